// Reduction and scan for CPUs: each group is one work-item, which walks one
// contiguous part of the array.

#define PART_STEP 64

#ifdef COMMUTATIVE

// Independent chains of totals fill vector registers. They restart for each
// block, which bounds the rounding of float sums. Reading several streams at
// once keeps more of memory busy.
#define CHAIN_COUNT 16
#define BLOCK_LENGTH 1024
#define STREAM_COUNT 4

// fold_block returns the total of length elements from each stream.
INLINE Partial fold_block(global const Element *src, size_t length, size_t stride, Partial identity) {
	Partial chains[CHAIN_COUNT];
	UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
		chains[i] = identity;
	}
	for (size_t at = 0; at < length; at += CHAIN_COUNT) {
		for (size_t stream = 0; stream < STREAM_COUNT; stream++) {
			UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
				chains[i] = join_partials(chains[i], to_partial(src[stream * stride + at + i]));
			}
		}
	}
	UNROLL for (int i = 0; i < CHAIN_COUNT; i++) {
		identity = join_partials(identity, chains[i]);
	}
	return identity;
}

#endif

INLINE Partial fold_span(global const Element *src, IndexSpan span, Partial identity) {
	Partial total = identity;
#ifdef COMMUTATIVE
	const uint stride = (span.end - span.begin) / (STREAM_COUNT * CHAIN_COUNT) * CHAIN_COUNT;
	for (uint at = 0; at < stride; at += BLOCK_LENGTH) {
		const uint length = min(stride - at, (uint)BLOCK_LENGTH);
		total = join_partials(total, fold_block(src + span.begin + at, length, stride, identity));
	}
	span.begin += STREAM_COUNT * stride;
#endif
	for (size_t at = span.begin; at < span.end; at++) {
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

// A scan has one part for each thread, and needs the total of all but the last.
// Cutting those into pieces shares that work among all threads.
#define PIECE_COUNT 4

GROUP_KERNEL void scan_pieces(global const Elements *src, uint limit, global const uint *lengths, uint lengthAt,
                              Partial identity, global void *partials) {
	const uint n = active_length(limit, lengths, lengthAt), piece = get_group_id(0);
	const IndexSpan span = split_span(n, PART_STEP, piece, get_num_groups(0) + PIECE_COUNT);
	((global Partial *)partials)[piece] = fold_span((global const Element *)src, span, identity);
}

GROUP_KERNEL void scan_parts(global Elements *dst, global const Elements *src, uint limit, global const uint *lengths,
                             uint lengthAt, Partial identity, uint inclusive, global const void *partials,
                             global void *result, uint resultAt) {
	const uint n = active_length(limit, lengths, lengthAt);
	const uint first = get_group_id(0) * PIECE_COUNT, pieces = get_num_groups(0) * PIECE_COUNT;
	IndexSpan span = split_span(n, PART_STEP, first, pieces);
	span.end = split_span(n, PART_STEP, first + PIECE_COUNT - 1, pieces).end;
	Partial total = fold_partials((global const Partial *)partials, first, identity);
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
