kernel void scale(global float* x, float by) {
	if (by != 1.0f)
		x[get_global_id(0)] *= by;
}
