// What the scenes share: a frame's inputs, and the two ways to show a particle.
// A particle is shown as a float4: its position, and in w its tint, which is
// an index into the scene's palette.
#ifndef FRAME_H
#define FRAME_H

#include "kiln/matrix.h"

// How many tints a palette has.
#define TINTS 8

// Attractor is the line through the scene that lies under the mouse.
typedef struct {
    float4 origin;
    float4 direction; // of length 1
    float strength;   // 0 for no pull
} Attractor;

// Lens maps the scene to a canvas.
typedef struct {
    kiln_mat4 view_projection;
    uint width, height;
} Lens;

// attraction returns the acceleration towards the attractor. It is softened,
// so that particles swing through the line and do not pile up on it.
static inline float3 attraction(Attractor attractor, float3 position) {
    float3 away = attractor.origin.xyz - position;
    away -= dot(away, attractor.direction.xyz) * attractor.direction.xyz;
    float nearness = rsqrt(dot(away, away) + 0.02f);
    return away * (attractor.strength * nearness * nearness * nearness);
}

// dither returns a number in [0, 1) that stays the same for a key. A crowd of
// particles that each round a shade by their own dither shows a smooth ramp.
static inline float dither(uint key) {
    key *= 0x9E3779B9u;
    key = (key ^ (key >> 15)) * 0x85EBCA6Bu;
    return (float)(key >> 8) * 0x1p-24f;
}

// splat counts a particle in its pixel, which has a counter for each tint.
// Counting, where one might add colours, takes a single atomic operation, and
// no counter can overflow because there are fewer than 2^32 particles.
static inline void splat(global uint *counts, Lens lens, float4 particle) {
    float4 clip = kiln_mat4_transform(lens.view_projection, (float4)(particle.xyz, 1.0f));
    float2 size = (float2)((float)lens.width, (float)lens.height);
    float2 at = (clip.xy * native_recip(clip.w) + 1.0f) * 0.5f * size;
    if (clip.w > 0.01f && at.x >= 0.0f && at.y >= 0.0f && at.x < size.x && at.y < size.y) {
        uint pixel = (uint)at.y * lens.width + (uint)at.x;
        atomic_inc(&counts[pixel * TINTS + (uint)particle.w]);
    }
}

#endif
