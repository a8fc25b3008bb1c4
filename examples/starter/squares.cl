// squares sets each element to the square of its index.
kernel void squares(global float *out) {
    size_t i = get_global_id(0);
    out[i] = (float)i * i;
}
