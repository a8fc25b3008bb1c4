// A fountain at night, in a pool of radius about 1 in the plane y = 0.
// The live drops are the first *count of an array.

#include "frame.h"
#include "kiln/noise.h"
#include "kiln/random.h"

#define FOUNTAIN_GRAVITY 0.9f
// The share of its speed that a drop loses to the air in a second.
#define FOUNTAIN_DRAG 0.12f
// No drop lives longer, in seconds.
#define FOUNTAIN_LIFETIME 3.8f

// The first tints run from slow drops to fast ones. The rest are the same for
// drops that are seen as a reflection in the pool.
#define FOUNTAIN_SHADES 5

// Drop is a particle of water.
typedef struct {
    float4 position; // w: the seconds that it has left
    float4 velocity; // w: its own random number in [0, 1)
} Drop;

// Nozzle is where a jet starts, and how it is aimed.
typedef struct {
    float3 position, velocity;
    float spread;
} Nozzle;

// ring_nozzle returns one of a ring's nozzles, picked by luck.
static inline Nozzle ring_nozzle(float luck, float nozzles, float radius, float outwards, float upwards, float spread) {
    float turns = 2.0f * floor(luck * nozzles) / nozzles;
    float3 out = (float3)(cospi(turns), 0.0f, sinpi(turns));
    Nozzle nozzle = {radius * out, outwards * out + (float3)(0.0f, upwards, 0.0f), spread};
    return nozzle;
}

static inline Nozzle pick_nozzle(kiln_rng *rng) {
    float ring = kiln_rng_uniform(rng), luck = kiln_rng_uniform(rng);
    if (ring < 0.3f) {
        return ring_nozzle(luck, 5.0f, 0.012f, 0.04f, 1.6f, 0.022f); // the plume
    }
    if (ring < 0.68f) {
        return ring_nozzle(luck, 10.0f, 0.1f, 0.25f, 1.2f, 0.011f); // the crown
    }
    return ring_nozzle(luck, 28.0f, 1.25f, -0.36f, 0.7f, 0.007f); // the arches
}

// new_drop returns a drop as it leaves its nozzle at the given time. Drops that
// leave together get the same swirl, which twists the jets into ropes. Some
// also share their random numbers, and fly as one glittering bead.
static inline Drop new_drop(kiln_rng *rng, float time) {
    bool in_bead = kiln_rng_uniform(rng) < 0.4f;
    uint stream = kiln_rng_uint(rng) % (in_bead ? 40u : UINT_MAX);
    kiln_rng shape = kiln_rng_new(~(ulong)convert_long(floor(120.0f * time)), stream);

    Nozzle nozzle = pick_nozzle(&shape);
    float3 scatter = kiln_rng_on_sphere(&shape) * (0.4f - (in_bead ? 1.3f : 0.6f) * log(1.0f - kiln_rng_uniform(&shape)));
    float3 swirl = kiln_curl3(nozzle.position * 20.0f + scatter * 0.3f + (float3)(0.0f, 3.0f * time, 0.0f), 0u);
    float3 velocity = nozzle.velocity + nozzle.spread * (scatter + 0.22f * swirl) + 0.0005f * kiln_rng_on_sphere(rng);
    float flight = 1.9f * nozzle.velocity.y / FOUNTAIN_GRAVITY;
    float life = fmin(flight + 0.7f * kiln_rng_uniform(rng), FOUNTAIN_LIFETIME);
    Drop drop = {(float4)(nozzle.position, life), (float4)(velocity, kiln_rng_uniform(rng))};
    return drop;
}

// fall advances a drop by dt seconds. One that hits the pool splashes.
static inline Drop fall(Drop drop, float3 pull, float dt) {
    float3 acceleration = pull - FOUNTAIN_DRAG * drop.velocity.xyz - (float3)(0.0f, FOUNTAIN_GRAVITY, 0.0f);
    drop.position += (float4)(drop.velocity.xyz + 0.5f * dt * acceleration, -1.0f) * dt;
    drop.velocity.xyz += dt * acceleration;
    if (drop.position.y < 0.0f) {
        uint key = as_uint(drop.velocity.w);
        float angle = 2.0f * M_PI_F * dither(key), impact = fabs(drop.velocity.y);
        float outwards = 0.25f * impact * dither(key + 1u), upwards = 0.25f * impact * dither(key + 2u);
        drop.velocity.xz = 0.5f * drop.velocity.xz + outwards * (float2)(native_cos(angle), native_sin(angle));
        drop.velocity.y = upwards;
        drop.position.y = upwards * dt * dither(key + 3u);
    }
    return drop;
}

// shown returns a drop's position and tint. A quarter of the drops stand for
// the reflection, which the pool's ripples break up.
static inline float4 shown(Drop drop) {
    float speed = native_sqrt(dot(drop.velocity.xyz, drop.velocity.xyz));
    float shade = clamp(speed * 0.85f - 0.08f, 0.0f, 0.999f), luck = dither(~as_uint(drop.velocity.w));
    float3 position = drop.position.xyz;
    if (drop.velocity.w >= 0.25f) {
        return (float4)(position, floor(shade * (FOUNTAIN_SHADES - 1) + luck));
    }
    float depth = position.y + 0.3f * position.z;
    float ripple = native_sin(95.0f * depth + 3.0f * native_sin(23.0f * depth + 7.0f * position.x));
    position.xz += 0.025f * native_sqrt(position.y) * (ripple + luck - 0.5f);
    position.y *= -0.6f;
    return (float4)(position, FOUNTAIN_SHADES + floor(shade * (TINTS - FOUNTAIN_SHADES - 1) + luck));
}

// fountain_emit adds drops after the live ones, as many of births as there is
// room for. At the given time they are from youngest to youngest + span seconds
// old, and have fallen that long. Each batch must have a number of its own.
kernel void fountain_emit(global Drop *drops, global const uint *count, uint capacity, uint births, uint batch,
                          float time, float youngest, float span) {
    uint i = (uint)get_global_id(0);
    if (i >= min(births, capacity - *count)) {
        return;
    }
    kiln_rng rng = kiln_rng_new(batch, i);
    float age = youngest + span * ((float)i + kiln_rng_uniform(&rng)) / (float)births;
    Drop drop = new_drop(&rng, time - age);
    for (; age > 0.0f; age -= 0.05f) {
        drop = fall(drop, (float3)(0.0f), fmin(age, 0.05f));
    }
    drops[*count + i] = drop;
}

// fountain_admit counts the drops that fountain_emit added. One work-item runs it.
kernel void fountain_admit(global uint *count, uint capacity, uint births) {
    *count += min(births, capacity - *count);
}

// fountain_step advances the live drops by dt seconds, and flags those that are still alive.
kernel void fountain_step(global Drop *drops, global uchar *alive, global const uint *count, Attractor attractor,
                          float dt) {
    uint i = (uint)get_global_id(0);
    if (i < *count) {
        Drop drop = drops[i];
        drop = fall(drop, 12.0f * attraction(attractor, drop.position.xyz), dt);
        drops[i] = drop;
        alive[i] = drop.position.w > 0.0f;
    }
}

// fountain_show writes a vertex for each live drop, and its distance from the camera to sort by.
kernel void fountain_show(global float4 *vertices, global float *depths, global const Drop *drops,
                          global const uint *count, Lens lens) {
    uint i = (uint)get_global_id(0);
    if (i < *count) {
        float4 vertex = shown(drops[i]);
        vertices[i] = vertex;
        depths[i] = dot(kiln_mat4_row(lens.view_projection, 3), (float4)(vertex.xyz, 1.0f));
    }
}

// fountain_splat counts each live drop on a canvas.
kernel void fountain_splat(global const Drop *drops, global const uint *count, global uint *counts, Lens lens) {
    uint i = (uint)get_global_id(0);
    if (i < *count) {
        splat(counts, lens, shown(drops[i]));
    }
}
