// tiny does next to nothing, so that launching it measures the host.
kernel void tiny(global float *dst, global const float *src, float scale, int n) {
	int i = get_global_id(0);
	if (i < n) dst[i] = scale * src[i];
}

// busy takes a time proportional to steps.
kernel void busy(global uint *state, int steps) {
	uint x = state[0];
	for (int i = 0; i < steps; i++) x = x * x + i;
	state[0] = x;
}
