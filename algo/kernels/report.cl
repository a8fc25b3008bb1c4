INLINE void report(global void *result, uint resultAt, Partial value) {
	if (result) {
		*(global Partial *)((global uchar *)result + resultAt) = value;
	}
}
