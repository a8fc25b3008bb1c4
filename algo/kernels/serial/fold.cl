// Reduction and scan for CPUs: each group is one work-item, which walks one
// contiguous part of the array.

#define PART_STEP 64

// A commutative fold keeps CHAIN_COUNT independent totals, which fill vector
// registers. Restarting them for each block bounds the rounding of float sums.
#define CHAIN_COUNT 16
#define BLOCK_LENGTH 4096

INLINE Partial fold_span(global const Element *src, IndexSpan span, Partial identity) {
	Partial total = identity;
	size_t at = span.begin;
#ifdef COMMUTATIVE
	while (span.end - at >= CHAIN_COUNT) {
		const size_t stop = at + min((uint)(span.end - at) / CHAIN_COUNT * CHAIN_COUNT, (uint)BLOCK_LENGTH);
		Partial chains[CHAIN_COUNT];
		UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
			chains[i] = identity;
		}
		for (; at < stop; at += CHAIN_COUNT) {
			UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
				chains[i] = join_partials(chains[i], to_partial(src[at + i]));
			}
		}
		Partial block = identity;
		UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
			block = join_partials(block, chains[i]);
		}
		total = join_partials(total, block);
	}
#endif
	for (; at < span.end; at++) {
		total = join_partials(total, to_partial(src[at]));
	}
	return total;
}

INLINE Partial fold_partials(global const Partial *partials, uint count, Partial identity) {
	for (uint i = 0; i < count; i++) {
		identity = join_partials(identity, partials[i]);
	}
	return identity;
}

// reduce_parts reports one Partial for each part.
GROUP_KERNEL void reduce_parts(global const Elements *src, uint limit, global const uint *lengths, uint lengthAt,
                               Partial identity, global void *result, uint resultAt) {
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), PART_STEP);
	global Partial *partials = (global Partial *)((global uchar *)result + resultAt);
	partials[get_group_id(0)] = fold_span((global const Element *)src, span, identity);
}

GROUP_KERNEL void reduce_partials(global const void *partials, uint count, Partial identity, global void *result,
                                  uint resultAt) {
	report(result, resultAt, fold_partials((global const Partial *)partials, count, identity));
}

#ifdef SCANS

INLINE Partial scan_span(global Element *dst, global const Element *src, IndexSpan span, Partial total,
                         uint inclusive) {
#pragma unroll 4
	for (size_t i = span.begin; i < span.end; i++) {
		dst[i] = scan_step(&total, src[i], inclusive);
	}
	return total;
}

GROUP_KERNEL void scan_parts(global Elements *dst, global const Elements *src, uint limit, global const uint *lengths,
                             uint lengthAt, Partial identity, uint inclusive, global const void *partials,
                             global void *result, uint resultAt) {
	const IndexSpan span = part_span(active_length(limit, lengths, lengthAt), PART_STEP);
	Partial total = fold_partials((global const Partial *)partials, get_group_id(0), identity);
	// Two loops, so that neither tests inclusive.
	if (inclusive) {
		total = scan_span((global Element *)dst, (global const Element *)src, span, total, 1);
	} else {
		total = scan_span((global Element *)dst, (global const Element *)src, span, total, 0);
	}
	if (is_last_part()) {
		report(result, resultAt, total);
	}
}

#endif
