// Reduction and scan for any GPU: each group walks one contiguous part of the
// array, a tile at a time, and no group waits for another.

#define ITEM_LENGTH (ROW_COUNT * PACK_COUNT)
#define TILE_LENGTH (GROUP_SIZE * ITEM_LENGTH)

#ifdef COMMUTATIVE

INLINE Partial group_fold_span(local GroupSpace *space, global const Element *src, IndexSpan span, Partial identity) {
	const uint id = get_local_id(0);
	Partial value = identity;
	uint tile = span.begin;
	for (; span.end - tile >= TILE_LENGTH; tile += TILE_LENGTH) {
		Partial sum = identity;
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			sum = fold_pack(sum, ((global const ElementPack *)(src + tile))[row * GROUP_SIZE + id]);
		}
		value = join_partials(value, sum);
	}
	for (uint i = tile + id; i < span.end; i += GROUP_SIZE) {
		value = join_partials(value, to_partial(src[i]));
	}
	return group_total(space, value, identity);
}

#else

INLINE Partial group_fold_span(local GroupSpace *space, global const Element *src, IndexSpan span, Partial identity) {
	Partial total = identity;
	for (uint tile = span.begin; tile < span.end; tile += TILE_LENGTH) {
		const uint first = tile + get_local_id(0) * ITEM_LENGTH;
		Partial value = identity;
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			value = fold_pack(value, load_pack(src, first + row * PACK_COUNT, span.end, identity));
		}
		group_scan(space, value, &total, identity);
	}
	return total;
}

#endif

// reduce_parts reports one Partial for each part.
GROUP_KERNEL void reduce_parts(global const Elements *src, uint limit, global const uint *lengths, uint lengthAt,
                               Partial identity, global void *result, uint resultAt) {
	local GroupSpace space;
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), TILE_LENGTH);
	const Partial total = group_fold_span(&space, (global const Element *)src, span, identity);
	if (get_local_id(0) == 0) {
		((global Partial *)((global uchar *)result + resultAt))[get_group_id(0)] = total;
	}
}

GROUP_KERNEL void reduce_partials(global const void *partials, uint count, Partial identity, global void *result,
                                  uint resultAt) {
	local GroupSpace space;
	const Partial total = group_fold_partials(&space, (global const Partial *)partials, count, identity);
	if (get_local_id(0) == 0) {
		report(result, resultAt, total);
	}
}

#ifdef SCANS

GROUP_KERNEL void scan_parts(global Elements *dst, global const Elements *src, uint limit, global const uint *lengths,
                             uint lengthAt, Partial identity, uint inclusive, global const void *partials,
                             global void *result, uint resultAt) {
	local GroupSpace space;
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), TILE_LENGTH);
	Partial total = group_fold_partials(&space, (global const Partial *)partials, get_group_id(0), identity);
	for (uint tile = span.begin; tile < span.end; tile += TILE_LENGTH) {
		const uint first = tile + get_local_id(0) * ITEM_LENGTH;
		ElementPack rows[ROW_COUNT];
		Partial value = identity;
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			rows[row] = load_pack((global const Element *)src, first + row * PACK_COUNT, span.end, identity);
			value = fold_pack(value, rows[row]);
		}
		value = group_scan(&space, value, &total, identity);
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			store_scanned_pack((global Element *)dst, first + row * PACK_COUNT, span.end, rows[row], &value, inclusive);
		}
	}
	if (is_last_part() && get_local_id(0) == 0) {
		report(result, resultAt, total);
	}
}

#endif
