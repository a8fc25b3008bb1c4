// Radix sort for NVIDIA GPUs, after Adinets and Merrill's Onesweep. One launch
// counts the digits of all passes. Then each pass reads and writes every key
// once: a group orders its tile in local memory, and learns where each digit
// goes by looking back at the tiles before.
//
// GROUP_SIZE is at least DIGIT_COUNT, so that each digit has a work-item.

#define PASS_COUNT ((int)sizeof(SortKey))
#define WARP_LENGTH (ROW_COUNT * 32)
#define TILE_LENGTH (WARP_COUNT * WARP_LENGTH)

// The status has a row of DIGIT_COUNT words for each tile, twice: a pass uses
// one copy and clears the other for the next. A word is zero, or a flag and a
// count: of the tile's own keys, or of all keys that precede the next tile's.
#define STATUS_OWN 0x40000000u
#define STATUS_INCLUSIVE 0x80000000u
#define STATUS_COUNT 0x3fffffffu

// How many tiles a work-item looks back at with one wait for memory.
#define LOOK_COUNT 4

INLINE uint status_index(uint tile, uint pass, uint digit) { return (tile * 2 + pass % 2) * DIGIT_COUNT + digit; }

#define KEY_PACK_COUNT (16 / PASS_COUNT)

typedef struct __attribute__((aligned(16))) {
	SortKey key[KEY_PACK_COUNT];
} KeyPack;

INLINE void count_key(local uint *counts, SortKey key, SortKey mask) {
	UNROLL for (int pass = 0; pass < PASS_COUNT; pass++) {
		atomic_inc(&counts[pass * DIGIT_COUNT + key_digit(key, mask, pass * DIGIT_BITS)]);
	}
}

INLINE void count_pack(local uint *counts, KeyPack pack, SortKey mask) {
	UNROLL for (int i = 0; i < KEY_PACK_COUNT; i++) {
		count_key(counts, pack.key[i], mask);
	}
}

// sort_totals adds to totals, which is zero between sorts, how often each digit
// occurs in each pass.
GROUP_KERNEL void sort_totals(global const void *keys, uint limit, global const uint *lengths, uint lengthAt,
                              uint order, global uint *totals, global uint *status) {
	local uint counts[PASS_COUNT * DIGIT_COUNT];
	const uint n = active_length(limit, lengths, lengthAt), id = get_global_id(0), stride = get_global_size(0);
	const SortKey mask = order_mask(order);
	for (uint i = get_local_id(0); i < PASS_COUNT * DIGIT_COUNT; i += GROUP_SIZE) {
		counts[i] = 0;
	}
	for (uint i = id; i < (n + TILE_LENGTH - 1) / TILE_LENGTH * DIGIT_COUNT; i += stride) {
		status[status_index(i / DIGIT_COUNT, 0, i % DIGIT_COUNT)] = 0;
	}
	barrier(CLK_LOCAL_MEM_FENCE);

	global const KeyPack *packs = (global const KeyPack *)keys;
	const uint count = n / KEY_PACK_COUNT;
	uint at = id;
	for (; at + stride < count; at += 2 * stride) {
		const KeyPack a = packs[at], b = packs[at + stride];
		count_pack(counts, a, mask);
		count_pack(counts, b, mask);
	}
	if (at < count) {
		count_pack(counts, packs[at], mask);
	}
	if (id < n % KEY_PACK_COUNT) {
		count_key(counts, ((global const SortKey *)keys)[count * KEY_PACK_COUNT + id], mask);
	}

	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint i = get_local_id(0); i < PASS_COUNT * DIGIT_COUNT; i += GROUP_SIZE) {
		if (counts[i]) {
			atomic_add(&totals[i], counts[i]);
		}
	}
}

typedef struct {
	// For each warp and digit: first a count, then the next slot in the tile.
	uint slots[WARP_COUNT][DIGIT_COUNT];
	// For each digit, what turns a slot into an index in the output.
	uint offsets[DIGIT_COUNT];
	uint sums[2][WARP_COUNT];
	SortKey tile[TILE_LENGTH];
} SortSpace;

// scan_digits returns the sum of the counts of the items before this one. Every
// item must call it.
INLINE uint scan_digits(Warp warp, local uint *sums, uint count) {
	const uint inclusive = warp_inclusive_scan(warp, count);
	if (warp.lane == 31) {
		sums[warp.index] = inclusive;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	uint before = inclusive - count;
	UNROLL for (uint i = 0; i < DIGIT_COUNT / 32 - 1; i++) {
		before += i < warp.index ? sums[i] : 0;
	}
	return before;
}

// take_slot returns where in the tile a lane's key goes.
INLINE uint take_slot(Warp warp, local SortSpace *space, uint digit) {
	local uint *next = &space->slots[warp.index][digit];
	const uint peers = warp_match(warp, digit);
	const uint slot = *next + popcount(peers & ((1u << warp.lane) - 1));
	warp_sync(warp);
	if (peers >> warp.lane == 1) {
		*next = slot + 1;
	}
	warp_sync(warp);
	return slot;
}

// look_back returns where this tile's first key with the digit goes. The first
// tile, which is always inclusive, ends the search at the latest.
INLINE uint look_back(global const uint *status, uint pass, uint digit) {
	uint before = 0;
	for (int tile = get_group_id(0) - 1;; tile -= LOOK_COUNT) {
		uint words[LOOK_COUNT];
		UNROLL for (int i = 0; i < LOOK_COUNT; i++) {
			words[i] = load_status32(status + status_index(max(tile - i, 0), pass, digit));
		}
		UNROLL for (int i = 0; i < LOOK_COUNT; i++) {
			while (!words[i]) {
				words[i] = load_status32(status + status_index(tile - i, pass, digit));
			}
			before += words[i] & STATUS_COUNT;
			if (words[i] & STATUS_INCLUSIVE) {
				return before;
			}
		}
	}
}

// A value of CARRIER_TYPE follows its key through the tile. For any other, its
// index does.
#ifdef CARRIER_TYPE
typedef CARRIER_TYPE Carrier;
#else
typedef uint Carrier;
#endif

INLINE Carrier load_carrier(global const void *values, uint i, uint n) {
#ifdef CARRIER_TYPE
	return i < n ? ((global const Carrier *)values)[i] : 0;
#else
	return min(i, n - 1);
#endif
}

INLINE void store_carrier(global void *dst, uint i, Carrier carrier, global const void *values) {
#ifdef CARRIER_TYPE
	((global Carrier *)dst)[i] = carrier;
#else
	((global Element *)dst)[i] = ((global const Element *)values)[carrier];
#endif
}

// move_values sends the values the way that their keys went: from a lane's rows
// to slots in the tile, and from there to targets in the output.
INLINE void move_values(local SortSpace *space, global void *dst, global const void *values, uint first, uint n,
                        const uint *slots, const uint *targets) {
	local Carrier *tile = (local Carrier *)space->tile;
	Carrier rows[ROW_COUNT];
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		rows[row] = load_carrier(values, first + row * 32, n);
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		tile[slots[row]] = rows[row];
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		if (targets[row] < n) {
			store_carrier(dst, targets[row], tile[row * GROUP_SIZE + get_local_id(0)], values);
		}
	}
}

GROUP_KERNEL void sort_once(global void *dstKeys, global void *dstValues, global const void *keys,
                            global const void *values, uint limit, global const uint *lengths, uint lengthAt,
                            uint order, uint pass, global uint *totals, global uint *status) {
	local SortSpace space;
	DECLARE_WARP(warp);
	const uint n = active_length(limit, lengths, lengthAt), tile = get_group_id(0), begin = tile * TILE_LENGTH;
	if (begin >= n) {
		return;
	}
	const uint id = get_local_id(0), first = begin + warp.index * WARP_LENGTH + warp.lane, shift = pass * DIGIT_BITS;
	const SortKey mask = order_mask(order);
	const bool hasDigit = GROUP_SIZE == DIGIT_COUNT || id < DIGIT_COUNT;

	// Load and count the keys. Those that fill the last tile rank after all others,
	// so their targets lie past the end.
	global const SortKey *from = (global const SortKey *)keys + first;
	SortKey rows[ROW_COUNT];
	if (n - begin >= TILE_LENGTH) {
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			rows[row] = from[row * 32];
		}
	} else {
		UNROLL for (int row = 0; row < ROW_COUNT; row++) {
			rows[row] = first + row * 32 < n ? from[row * 32] : last_key(mask);
		}
	}
	UNROLL for (int i = 0; i < DIGIT_COUNT; i += 32) {
		space.slots[warp.index][i + warp.lane] = 0;
	}
	warp_sync(warp);
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		atomic_inc(&space.slots[warp.index][key_digit(rows[row], mask, shift)]);
	}
	barrier(CLK_LOCAL_MEM_FENCE);

	// Publish the counts early, so that later tiles seldom wait.
	uint count = 0, target = 0;
	if (tile == 0) {
		if (hasDigit) {
			target = totals[pass * DIGIT_COUNT + id];
			totals[pass * DIGIT_COUNT + id] = 0;
		}
		target = scan_digits(warp, space.sums[0], target);
	}
	if (hasDigit) {
		UNROLL for (int i = 0; i < WARP_COUNT; i++) {
			count += space.slots[i][id];
		}
		store_status32(status + status_index(tile, pass, id), (tile ? STATUS_OWN : STATUS_INCLUSIVE) | (target + count));
		status[status_index(tile, pass + 1, id)] = 0;
	}

	// Order the tile.
	const uint start = scan_digits(warp, space.sums[1], count);
	if (hasDigit) {
		uint next = start;
		UNROLL for (int i = 0; i < WARP_COUNT; i++) {
			const uint taken = space.slots[i][id];
			space.slots[i][id] = next;
			next += taken;
		}
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	uint slots[ROW_COUNT];
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		slots[row] = take_slot(warp, &space, key_digit(rows[row], mask, shift));
		space.tile[slots[row]] = rows[row];
	}

	// Find each digit's place in the output, and store the tile.
	if (hasDigit) {
		if (tile > 0) {
			target = look_back(status, pass, id);
			store_status32(status + status_index(tile, pass, id), STATUS_INCLUSIVE | (target + count));
		}
		space.offsets[id] = target - start;
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	uint targets[ROW_COUNT];
	UNROLL for (int row = 0; row < ROW_COUNT; row++) {
		const uint slot = row * GROUP_SIZE + id;
		const SortKey key = space.tile[slot];
		targets[row] = space.offsets[key_digit(key, mask, shift)] + slot;
		if (targets[row] < n) {
			((global SortKey *)dstKeys)[targets[row]] = key;
		}
	}
#ifdef WITH_VALUES
	move_values(&space, dstValues, values, first, n, slots, targets);
#endif
}
