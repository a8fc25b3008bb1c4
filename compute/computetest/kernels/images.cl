kernel void swap_channels(write_only image2d_t dst, read_only image2d_t src) {
    const sampler_t plain = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at, read_imagef(src, plain, at).zyxw);
}

kernel void sample(global float *out, read_only image2d_t src, sampler_t s, float2 at) {
    *out = read_imagef(src, s, at).x;
}

kernel void fetch(global float *out, read_only image1d_buffer_t src, int at) {
    *out = read_imagef(src, at).x;
}
