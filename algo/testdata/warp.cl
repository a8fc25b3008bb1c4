// Stands in for kernels/nvidia/warp.cl, so that the tuned kernels' logic runs on
// the mock. Lanes talk through local memory, between barriers of the whole group.

typedef struct {
	uint lane, index;
	local uint *lanes;
} Warp;

#define DECLARE_WARP(name)          \
	local uint exchange[GROUP_SIZE]; \
	const Warp name = {get_local_id(0) % 32, get_local_id(0) / 32, exchange + get_local_id(0) / 32 * 32}

// All warps must reach every barrier, so all do the leader's job.
INLINE bool warp_leads(Warp warp) { return true; }

INLINE void warp_sync(Warp warp) { barrier(CLK_LOCAL_MEM_FENCE); }

INLINE void show(Warp warp, uint x) {
	warp_sync(warp);
	warp.lanes[warp.lane] = x;
	warp_sync(warp);
}

INLINE uint lanes_showing(Warp warp, uint x) {
	uint lanes = 0;
	for (uint lane = 0; lane < 32; lane++) {
		lanes |= (uint)(warp.lanes[lane] == x) << lane;
	}
	return lanes;
}

INLINE uint warp_read(Warp warp, uint x, uint lane) {
	show(warp, x);
	return warp.lanes[lane];
}

INLINE uint warp_ballot(Warp warp, bool yes) {
	show(warp, yes);
	return lanes_showing(warp, true);
}

INLINE uint warp_match(Warp warp, uint digit) {
	show(warp, digit);
	return lanes_showing(warp, digit);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

INLINE uint load_status32(global const uint *p) { return atomic_add((global uint *)p, 0); }
INLINE ulong load_status64(global const ulong *p) { return atom_add((global ulong *)p, 0ul); }
INLINE void store_status32(global uint *p, uint x) { atomic_xchg(p, x); }

// The mock finishes each group before it starts the next, so a tile would always
// find the one before it inclusive. Hiding most such words makes it look further.
#if defined EXACT_OPERATOR
#define INCLUSIVE_STEP 40
#else
#define INCLUSIVE_STEP 5
#endif

INLINE void store_status64(global ulong *p, ulong x) {
	if ((x >> 32) % 2 == 0 || get_group_id(0) % INCLUSIVE_STEP == 0) {
		atom_xchg(p, x);
	}
}
