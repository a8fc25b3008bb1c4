// What a reduction or scan computes. A Partial is the result for a run of
// elements, and join_partials gives that for two runs, a before b. The host
// defines one of:
//
//   USER_OPERATOR  the caller's expression is in user_operator
//   FOLD_BOUNDS    the least and the greatest of each lane
//   FOLD_SUM, FOLD_MIN or FOLD_MAX
//
// COMMUTATIVE lets a reduction take the elements in any order.

// A comparison keeps a unless b beats it. As every fold starts from the
// identity, a NaN never gets in.
#define LANE_MIN(a, b) ((b) < (a) ? (b) : (a))
#define LANE_MAX(a, b) ((b) > (a) ? (b) : (a))

#ifdef FOLD_BOUNDS

typedef struct {
	Element lo, hi;
} Partial;

INLINE Partial to_partial(Element x) {
	Partial p;
	p.lo = x;
	p.hi = x;
	return p;
}

INLINE Partial join_partials(Partial a, Partial b) {
	UNROLL for (int i = 0; i < LANE_COUNT; i++) {
		a.lo.lane[i] = LANE_MIN(a.lo.lane[i], b.lo.lane[i]);
		a.hi.lane[i] = LANE_MAX(a.hi.lane[i], b.hi.lane[i]);
	}
	return a;
}

#else

typedef Element Partial;

INLINE Partial to_partial(Element x) { return x; }

INLINE Partial join_partials(Partial a, Partial b) {
#ifdef USER_OPERATOR
	return user_operator(a, b);
#else
	UNROLL for (int i = 0; i < LANE_COUNT; i++) {
#if defined FOLD_SUM
		a.lane[i] += b.lane[i];
#elif defined FOLD_MIN
		a.lane[i] = LANE_MIN(a.lane[i], b.lane[i]);
#else
		a.lane[i] = LANE_MAX(a.lane[i], b.lane[i]);
#endif
	}
	return a;
#endif
}

#endif

// A Pack is PACK_COUNT elements that one wide access moves.
typedef struct __attribute__((aligned(PACK_ALIGNMENT))) {
	Element item[PACK_COUNT];
} ElementPack;

INLINE Partial fold_pack(Partial total, ElementPack pack) {
	UNROLL for (int i = 0; i < PACK_COUNT; i++) {
		total = join_partials(total, to_partial(pack.item[i]));
	}
	return total;
}

#ifdef SCANS

// scan_step adds x to *total, and returns the total before or after that.
INLINE Element scan_step(Partial *total, Element x, uint inclusive) {
	const Partial before = *total;
	*total = join_partials(before, x);
	if (inclusive) {
		return *total;
	}
	return before;
}

// load_pack reads the pack that starts at element at. The identity stands in
// for elements from end on.
INLINE ElementPack load_pack(global const Element *src, uint at, uint end, Partial identity) {
	if (at + PACK_COUNT <= end) {
		return *(global const ElementPack *)(src + at);
	}
	ElementPack pack;
	UNROLL for (int i = 0; i < PACK_COUNT; i++) {
		pack.item[i] = identity;
		if (at + i < end) {
			pack.item[i] = src[at + i];
		}
	}
	return pack;
}

// store_scanned_pack continues the scan from *total over pack, and writes the
// results that lie before end.
INLINE void store_scanned_pack(global Element *dst, uint at, uint end, ElementPack pack, Partial *total,
                               uint inclusive) {
	UNROLL for (int i = 0; i < PACK_COUNT; i++) {
		pack.item[i] = scan_step(total, pack.item[i], inclusive);
	}
	if (at + PACK_COUNT <= end) {
		*(global ElementPack *)(dst + at) = pack;
		return;
	}
	UNROLL for (int i = 0; i < PACK_COUNT; i++) {
		if (at + i < end) {
			dst[at + i] = pack.item[i];
		}
	}
}

#endif
