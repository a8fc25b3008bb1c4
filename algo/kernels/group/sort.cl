// One pass of a radix sort for any GPU: each group walks one contiguous part of
// the array, and no group waits for another.

#define WORD_COUNT (GROUP_SIZE / 32)

GROUP_KERNEL void sort_count(global const void *keys, uint limit, global const uint *lengths, uint lengthAt,
                             uint order, uint shift, global uint *table) {
	local uint counts[DIGIT_COUNT];
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), GROUP_SIZE);
	const SortKey mask = order_mask(order);
	const uint id = get_local_id(0);
	for (uint digit = id; digit < DIGIT_COUNT; digit += GROUP_SIZE) {
		counts[digit] = 0;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint i = span.begin + id; i < span.end; i += GROUP_SIZE) {
		atomic_inc(&counts[key_digit(((global const SortKey *)keys)[i], mask, shift)]);
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint digit = id; digit < DIGIT_COUNT; digit += GROUP_SIZE) {
		table[get_group_id(0) * DIGIT_COUNT + digit] = counts[digit];
	}
}

// sort_parts moves one key for each item at a time. The items that hold a digit
// each set their bit in its mask; the bits below an item's own give its rank.
GROUP_KERNEL void sort_parts(global void *dstKeys, global void *dstValues, global const void *keys,
                             global const void *values, uint limit, global const uint *lengths, uint lengthAt,
                             uint order, uint shift, global const uint *table) {
	local GroupSpace space;
	local uint targets[DIGIT_COUNT];
	local uint holders[WORD_COUNT][DIGIT_COUNT];
	const uint n = active_length(limit, lengths, lengthAt);
	const IndexSpan span = part_span(n, GROUP_SIZE);
	const SortKey mask = order_mask(order);
	const uint id = get_local_id(0), ownWord = id / 32, ownBit = 1u << id % 32;

	uint smaller = 0;
	for (uint first = 0; first < DIGIT_COUNT; first += GROUP_SIZE) {
		const DigitCount count = count_digit(table, first + id);
		targets[first + id] = group_scan(&space, count.all, &smaller, 0) + count.before;
		UNROLL for (int word = 0; word < WORD_COUNT; word++) {
			holders[word][first + id] = 0;
		}
	}

	for (uint tile = span.begin; tile < span.end; tile += GROUP_SIZE) {
		// Items past the end rank after all others, and store nothing.
		const uint i = tile + id;
		const SortKey key = i < span.end ? ((global const SortKey *)keys)[i] : last_key(mask);
		const uint digit = key_digit(key, mask, shift);
		barrier(CLK_LOCAL_MEM_FENCE);
		atomic_or(&holders[ownWord][digit], ownBit);
		barrier(CLK_LOCAL_MEM_FENCE);

		const uint neighbours = holders[ownWord][digit] & (ownBit - 1), target = targets[digit];
		uint rank = popcount(neighbours), count = 0;
		UNROLL for (uint word = 0; word < WORD_COUNT; word++) {
			rank += word == ownWord ? count : 0;
			count += popcount(holders[word][digit]);
		}
		if (i < span.end && target + rank < n) {
			((global SortKey *)dstKeys)[target + rank] = key;
#ifdef WITH_VALUES
			((global Element *)dstValues)[target + rank] = ((global const Element *)values)[i];
#endif
		}
		barrier(CLK_LOCAL_MEM_FENCE);
		if (neighbours == 0) {
			holders[ownWord][digit] = 0;
		}
		if (rank == 0) {
			targets[digit] = target + count;
		}
	}
}
