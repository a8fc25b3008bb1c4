// From counts of particles to a picture. A colour's w is the depth of dust.
//
// The glow is a pyramid of ever smaller, and so ever more blurred, copies of
// the picture, which are then added up again from the smallest.

#include "frame.h"

// Palette says how each tint looks.
typedef struct {
    float4 colours[TINTS]; // what one particle adds to its pixel
    float behind[TINTS];   // the share of the pixel's dust that is in front of the tint
    float4 sky;            // the light of an empty pixel
    float softness;        // from 0 to 1: how much of the dust is blurred, to hide the grain of few particles
} Palette;

// transmission returns the share of light that gets through dust, which stops blue most.
static inline float3 transmission(float depth) {
    return native_exp(-depth * (float3)(0.62f, 0.95f, 1.3f));
}

static inline float4 texel(global const float4 *level, int2 size, int2 at) {
    at = clamp(at, (int2)(0), size - 1);
    return level[at.y * size.x + at.x];
}

// enlarged interpolates a level at a pixel of the level that is twice as large.
static inline float4 enlarged(global const float4 *level, int2 size, int2 at) {
    int2 near = at / 2, far = near + (at & 1) * 2 - 1;
    float4 sides = texel(level, size, (int2)(near.x, far.y)) + texel(level, size, (int2)(far.x, near.y));
    return (9.0f * texel(level, size, near) + 3.0f * sides + texel(level, size, far)) * (1.0f / 16.0f);
}

static inline int2 this_pixel(void) {
    return (int2)((int)get_global_id(0), (int)get_global_id(1));
}

// canvas_gather makes the pyramid's largest level, of half the canvas's size.
kernel void canvas_gather(global float4 *level, int2 size, global const uint *counts, int2 canvas, Palette palette) {
    int2 at = this_pixel();
    if (any(at >= size)) {
        return;
    }
    float4 sum = (float4)(0.0f);
    for (int corner = 0; corner < 4; corner++) {
        int2 from = min(2 * at + (int2)(corner & 1, corner >> 1), canvas - 1);
        for (int tint = 0; tint < TINTS; tint++) {
            sum += (float)counts[(from.y * canvas.x + from.x) * TINTS + tint] * palette.colours[tint];
        }
    }
    level[at.y * size.x + at.x] = 0.25f * sum;
}

// canvas_shrink makes a level from the one that is twice as large.
kernel void canvas_shrink(global float4 *level, int2 size, global const float4 *larger, int2 larger_size) {
    int2 at = this_pixel();
    if (any(at >= size)) {
        return;
    }
    const float weights[4] = {0.125f, 0.375f, 0.375f, 0.125f};
    float4 sum = (float4)(0.0f);
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            sum += weights[x] * weights[y] * texel(larger, larger_size, 2 * at + (int2)(x - 1, y - 1));
        }
    }
    level[at.y * size.x + at.x] = sum;
}

// canvas_spread mixes a share of the next smaller level into a level.
kernel void canvas_spread(global float4 *level, int2 size, global const float4 *smaller, int2 smaller_size,
                          float4 share) {
    int2 at = this_pixel();
    if (all(at < size)) {
        int i = at.y * size.x + at.x;
        level[i] = mix(level[i], enlarged(smaller, smaller_size, at), share);
    }
}

// tone_map brings light of any strength into the range of a display. It works
// on the brightness, which keeps hues, and lets only the brightest go white.
static inline float3 tone_map(float3 light) {
    float brightness = fmax(light.x, fmax(light.y, light.z));
    float3 coloured = light / (1.0f + brightness), bleached = light / (1.0f + light);
    float3 mapped = mix(coloured, bleached, 0.35f + 0.65f * brightness / (4.0f + brightness));
    return native_powr(fmax(mapped, 1e-9f), (float3)(0.66f)); // A display's 1 / 2.2, with more contrast.
}

// canvas_develop writes the picture, whose first row is at the bottom.
kernel void canvas_develop(write_only image2d_t picture, global const uint *counts, int2 canvas,
                           global const float4 *glow, int2 glow_size, Palette palette) {
    int2 at = this_pixel();
    if (any(at >= canvas)) {
        return;
    }
    int pixel = at.y * canvas.x + at.x;
    float4 blurred = enlarged(glow, glow_size, at);
    float4 total = (float4)(0.0f);
    float3 shaded = (float3)(0.0f);
    for (int tint = 0; tint < TINTS; tint++) {
        float4 colour = (float)counts[pixel * TINTS + tint] * palette.colours[tint];
        total += colour;
        shaded += colour.xyz * palette.behind[tint];
    }
    float3 clear = transmission(mix(total.w, blurred.w, palette.softness));
    float3 light = total.xyz - shaded * (1.0f - clear);
    light = mix(light, blurred.xyz * (0.3f + 0.7f * clear), 0.22f + 0.2f * palette.softness);

    float grain = (dither((uint)pixel) - 0.5f) / 255.0f; // hides the steps of 8-bit colour
    write_imagef(picture, at, (float4)(tone_map(light + palette.sky.xyz) + grain, 1.0f));
}
