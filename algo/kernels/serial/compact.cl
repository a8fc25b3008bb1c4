// Compaction for CPUs: each group is one work-item, which walks one contiguous
// part of the array.

#define PART_STEP 64
#define BLOCK_LENGTH 256

GROUP_KERNEL void compact_count(global const Elements *src, global const void *flags, uint limit,
                                global const uint *lengths, uint lengthAt, global uint *counts) {
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), PART_STEP);
	uint count = 0;
	for (size_t i = span.begin; i < span.end; i++) {
		count += is_kept((global const Element *)src, flags, i);
	}
	counts[get_group_id(0)] = count;
}

GROUP_KERNEL void compact_parts(global Elements *dst, global const Elements *src, global const void *flags, uint limit,
                                global const uint *lengths, uint lengthAt, global const uint *counts,
                                global void *result, uint resultAt) {
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), PART_STEP);
	global const Element *from = (global const Element *)src;
	size_t to = 0;
	for (uint part = 0; part < get_group_id(0); part++) {
		to += counts[part];
	}
	for (uint block = span.begin; block < span.end; block += BLOCK_LENGTH) {
		// Listing the survivors first takes no branch that could be mispredicted.
		uint kept[BLOCK_LENGTH];
		size_t count = 0;
		const size_t end = min(block + BLOCK_LENGTH, span.end);
		for (size_t i = block; i < end; i++) {
			kept[count] = i;
			count += is_kept(from, flags, i);
		}
		for (size_t i = 0; i < count; i++) {
			((global Element *)dst)[to++] = from[kept[i]];
		}
	}
	if (is_last_part()) {
		report(result, resultAt, to);
	}
}
