constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// blur sets each pixel to the mean of the square around it.
kernel void blur(write_only image2d_t dst, read_only image2d_t src, int radius) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += read_imagef(src, clamped, at + (int2)(x, y));
    float side = 2 * radius + 1;
    write_imagef(dst, at, sum / (side * side));
}
