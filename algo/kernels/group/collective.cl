// Operations of a whole work-group, in plain OpenCL C 1.2. They keep the order
// of the items, so the operator need not be commutative. Every item must call
// them.

#define SEGMENT_LENGTH 16
#define SEGMENT_COUNT (GROUP_SIZE / SEGMENT_LENGTH)

typedef struct {
	// The extra column spreads the segments over the memory's banks.
	Partial item[SEGMENT_COUNT][SEGMENT_LENGTH + 1];
	Partial segment[SEGMENT_COUNT];
	Partial total;
} GroupSpace;

// scan_local turns count values into their exclusive scan, and returns their total.
INLINE Partial scan_local(local Partial *values, uint count, Partial total) {
	for (uint i = 0; i < count; i++) {
		const Partial value = values[i];
		values[i] = total;
		total = join_partials(total, value);
	}
	return total;
}

// group_scan returns *total joined with the values of the items before this one,
// and then joins the values of all items to *total.
INLINE Partial group_scan(local GroupSpace *space, Partial value, Partial *total, Partial identity) {
	const uint id = get_local_id(0), segment = id / SEGMENT_LENGTH, column = id % SEGMENT_LENGTH;
	space->item[segment][column] = value;
	barrier(CLK_LOCAL_MEM_FENCE);
	if (id < SEGMENT_COUNT) {
		space->segment[id] = scan_local(space->item[id], SEGMENT_LENGTH, identity);
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	if (id == 0) {
		space->total = scan_local(space->segment, SEGMENT_COUNT, *total);
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	*total = space->total;
	return join_partials(space->segment[segment], space->item[segment][column]);
}

INLINE Partial group_total(local GroupSpace *space, Partial value, Partial identity) {
	Partial total = identity;
	group_scan(space, value, &total, identity);
	return total;
}

// group_fold_partials returns the total of count values.
INLINE Partial group_fold_partials(local GroupSpace *space, global const Partial *partials, uint count,
                                   Partial identity) {
	const uint share = (count + GROUP_SIZE - 1) / GROUP_SIZE, first = get_local_id(0) * share;
	Partial value = identity;
	for (uint i = first; i < min(first + share, count); i++) {
		value = join_partials(value, partials[i]);
	}
	return group_total(space, value, identity);
}
