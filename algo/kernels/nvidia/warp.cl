// What the tuned kernels need beyond OpenCL C, in PTX for compute capability 7.0
// and later. All 32 lanes of a warp must call the warp functions together.

typedef struct {
	uint lane, index;
} Warp;

#define DECLARE_WARP(name) const Warp name = {get_local_id(0) % 32, get_local_id(0) / 32}

// warp_leads picks the one warp that does a job for its group.
INLINE bool warp_leads(Warp warp) { return warp.index == 0; }

// warp_read returns the x of another lane.
INLINE uint warp_read(Warp warp, uint x, uint lane) {
	asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(x) : "r"(lane));
	return x;
}

// warp_ballot returns a bit for each lane that votes yes.
INLINE uint warp_ballot(Warp warp, bool yes) {
	uint lanes;
	asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
	             : "=r"(lanes)
	             : "r"((uint)yes));
	return lanes;
}

// warp_match returns a bit for each lane that has the same 8-bit digit. Eight
// ballots are faster than match.any when the digits differ.
INLINE uint warp_match(Warp warp, uint digit) {
	uint peers = ~0u;
	UNROLL for (uint bit = 1; bit < 256; bit *= 2) {
		uint agree;
		asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
		             "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
		             : "=r"(agree)
		             : "r"(digit), "r"(bit));
		peers &= agree;
	}
	return peers;
}

// warp_sync orders the lanes' accesses to local memory.
INLINE void warp_sync(Warp warp) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The status words, through which running groups talk, are read and written
// whole and past the caches of the multiprocessor.

INLINE uint load_status32(global const uint *p) {
	uint x;
	asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(x) : "l"((ulong)p) : "memory");
	return x;
}

INLINE ulong load_status64(global const ulong *p) {
	ulong x;
	asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(x) : "l"((ulong)p) : "memory");
	return x;
}

INLINE void store_status32(global uint *p, uint x) {
	asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"((ulong)p), "r"(x) : "memory");
}

INLINE void store_status64(global ulong *p, ulong x) {
	asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"((ulong)p), "l"(x) : "memory");
}
