// How a radix sort reads its keys. Keys are handled as unsigned integers of
// KEY_TYPE and never altered. FLOAT_INFINITY is defined, as the bits of positive
// infinity, if they are floats. The values are the Elements, and move only if
// WITH_VALUES is defined.

#define DIGIT_BITS 8
#define DIGIT_COUNT 256

typedef KEY_TYPE SortKey;

#define SIGN_BIT ((SortKey)1 << (sizeof(SortKey) * 8 - 1))
#define ALL_BITS (~(SortKey)0)

// The bits of a kernel's order argument.
#define ORDER_DESCENDING 1
#define ORDER_SIGNED 2

// order_mask returns the bits to invert so that unsigned order is the order wanted.
INLINE SortKey order_mask(uint order) {
	return (order & ORDER_DESCENDING ? ALL_BITS : 0) ^ (order & ORDER_SIGNED ? SIGN_BIT : 0);
}

// key_rank maps a key to an integer that sorts as the key should. Among floats
// every NaN becomes 0, the two zeros meet, and infinity becomes ALL_BITS.
INLINE SortKey key_rank(SortKey key, SortKey mask) {
#ifdef FLOAT_INFINITY
	const SortKey magnitude = key & ~SIGN_BIT;
	const SortKey number = (key & SIGN_BIT ? -magnitude : magnitude) + ~(SortKey)FLOAT_INFINITY;
	key = magnitude > FLOAT_INFINITY ? 0 : number;
#endif
	return key ^ mask;
}

INLINE uint key_digit(SortKey key, SortKey mask, uint shift) {
	return (uint)(key_rank(key, mask) >> shift) % DIGIT_COUNT;
}

// last_key returns a key whose rank is ALL_BITS.
INLINE SortKey last_key(SortKey mask) {
#ifdef FLOAT_INFINITY
	return mask ? ALL_BITS : FLOAT_INFINITY;
#else
	return ~mask;
#endif
}

// DigitCount says how often a digit occurs in the parts before this group's, and in all.
typedef struct {
	uint before, all;
} DigitCount;

// count_digit reads the table that sort_count wrote, which has a row for each part.
INLINE DigitCount count_digit(global const uint *table, uint digit) {
	DigitCount count = {0, 0};
	for (uint part = 0; part < get_group_id(0); part++) {
		count.before += table[part * DIGIT_COUNT + digit];
	}
	count.all = count.before;
	for (uint part = get_group_id(0); part < get_num_groups(0); part++) {
		count.all += table[part * DIGIT_COUNT + digit];
	}
	return count;
}
