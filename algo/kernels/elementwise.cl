// Algorithms with one work-item for each element, the same on every device.

#ifdef IOTA

kernel void iota(global void *dst, uint limit, global const uint *lengths, uint lengthAt) {
	const uint i = get_global_id(0);
	if (i < active_length(limit, lengths, lengthAt)) {
		((global Element *)dst)[i] = (Element)i;
	}
}

#else

kernel void gather(global void *dst, global const void *src, uint srcLength, global const void *indices,
                   uint limit, global const uint *lengths, uint lengthAt) {
	const uint i = get_global_id(0);
	if (i >= active_length(limit, lengths, lengthAt)) {
		return;
	}
	const uint from = ((global const uint *)indices)[i];
	global Element *to = (global Element *)dst + i;
	if (from < srcLength) {
		*to = ((global const Element *)src)[from];
		return;
	}
	for (uint byte = 0; byte < sizeof(Element); byte++) {
		((global uchar *)to)[byte] = 0;
	}
}

#endif
