// A spiral galaxy, of radius about 1, in the plane y = 0.
//
// Its arms are a density wave. Every particle falls towards the centre as if
// on a spring, and so runs round a fixed ellipse, outer ones more slowly. The
// ellipses are turned a little further with each step outwards, and where they
// crowd together there is an arm. Particles pass through it; the arm stays.

#include "frame.h"
#include "kiln/noise.h"
#include "kiln/random.h"

// The speed that orbits approach far from the centre.
#define GALAXY_SPEED 0.12f
// How far the ellipses turn, in radians, for each e-fold of their size.
#define GALAXY_TWIST (-3.7f)

// The galaxy's tints. Stars go from gold to blue with speed.
enum GalaxyTint {
    GALAXY_SLOW_ABOVE, // above the dust
    GALAXY_SLOW_BELOW,
    GALAXY_MEDIUM,
    GALAXY_FAST,
    GALAXY_NEWBORN,
    GALAXY_NEBULA,
    GALAXY_HAZE,
    GALAXY_DUST
};

// What a particle is follows from the last four bits of its index, so it needs
// no memory. Each value is the first of its kind.
enum Kind { KIND_BULGE = 0, KIND_DISC = 3, KIND_CLUSTER = 9, KIND_GAS = 11, KIND_DUST = 12, KIND_COUNT = 16 };

// Particles are stored in bands from the centre outwards. Those that a device
// works on together then fall in one ring of the canvas, which fits its cache,
// yet on enough pixels not to queue for the same counter.
#define GALAXY_BANDS 32u
// How many clouds of each kind a band has.
#define GALAXY_CLOUDS 128u

// Orbit is where a particle was at time 0, and how it moves.
typedef struct {
    float3 start;  // its place if the orbit were a circle
    float rate;    // radians a second
    float stretch; // how far the orbit is from a circle
} Orbit;

static inline float orbit_rate(float radius) {
    return GALAXY_SPEED / (radius + 0.2f);
}

// arm_angle returns the direction of the ellipses' long axis.
static inline float arm_angle(float radius) {
    return GALAXY_TWIST * native_log(radius + 0.06f) + 0.09f * native_sin(17.0f * radius);
}

// disc_radius maps a share of the disc's particles to the radius that holds them.
static inline float disc_radius(float share) {
    float depth = -log(1.0f - 0.9995f * share);
    return 0.24f * sqrt(depth) + 0.15f * depth - 0.008f * depth * depth;
}

static inline float3 on_circle(float radius, float turns) {
    return radius * (float3)(cospi(2.0f * turns), 0.0f, sinpi(2.0f * turns));
}

static inline float3 random_blur(kiln_rng *rng) {
    float2 flat = kiln_normal2(kiln_rng_uint2(rng));
    return (float3)(flat.x, kiln_rng_normal(rng), flat.y);
}

static inline Orbit bulge_orbit(kiln_rng *rng) {
    float size = 0.008f + 0.15f * pow(kiln_rng_uniform(rng), 1.2f);
    float3 start = random_blur(rng) * size * (float3)(1.0f, 0.6f, 1.0f);
    Orbit orbit = {start, orbit_rate(length(start)), 0.05f};
    return orbit;
}

static inline Orbit disc_orbit(kiln_rng *rng, uint band) {
    float radius = disc_radius(((float)band + kiln_rng_uniform(rng)) / GALAXY_BANDS);
    float3 start = on_circle(radius, kiln_rng_uniform(rng));
    start += random_blur(rng) * (float3)(0.02f, 0.014f, 0.02f);
    Orbit orbit = {start, orbit_rate(radius), 0.075f};
    return orbit;
}

// dust_orbit places a grain in a streak along the arms, torn by turbulence.
static inline Orbit dust_orbit(kiln_rng *rng, float radius, float turns, float size) {
    float3 blur = random_blur(rng);
    float along = blur.x * (0.012f + 0.05f * size) * (0.4f + radius);
    float3 start = on_circle(radius + blur.z * 0.002f + 0.7f * along / GALAXY_TWIST, turns + along / (6.3f * radius));
    start.y = 0.002f * blur.y;
    start += 0.0034f * kiln_curl3(start * 11.0f, 1u);
    start += 0.0011f * kiln_curl3(start * 43.0f, 4u);
    start.y *= 0.5f;
    Orbit orbit = {start, orbit_rate(radius), 0.11f};
    return orbit;
}

// cloud_orbit places a member of a cloud. Members share the cloud's random
// numbers and its rate, so that it stays together. Low-numbered clouds are heavier.
static inline Orbit cloud_orbit(kiln_rng *rng, uint band, uint kind) {
    float pick = kiln_rng_uniform(rng), clouds = kind >= KIND_GAS ? GALAXY_CLOUDS / 4u : GALAXY_CLOUDS;
    uint cloud = band * GALAXY_CLOUDS + (uint)(clouds * pick * pick);
    kiln_rng shared = kiln_rng_new(kind, cloud);
    float share = ((float)band + kiln_rng_uniform(&shared)) / GALAXY_BANDS;
    float turns = kiln_rng_uniform(&shared), size = kiln_rng_uniform(&shared);
    if (kind >= KIND_DUST) {
        return dust_orbit(rng, 0.04f + disc_radius(0.92f * pow(share, 0.65f)), turns, size);
    }
    // A knot has a few bright cores in a wide skirt.
    kiln_rng core = kiln_rng_new(kind + KIND_COUNT * (1u + kiln_rng_uint(rng) % 5u), cloud);
    float radius = 0.14f + disc_radius(0.93f * share), skirt = kiln_rng_uniform(rng);
    float3 start = on_circle(radius, turns) + random_blur(&core) * (0.002f + 0.009f * size);
    start += random_blur(rng) * (0.0005f + (kind == KIND_GAS ? 0.007f : 0.045f) * (0.3f + size) * skirt * skirt);
    start.y *= 0.5f;
    Orbit orbit = {start, orbit_rate(radius), 0.08f};
    return orbit;
}

// sky_orbit places a particle in one of the still stars behind the galaxy.
// Low-numbered stars get more particles, and so are brighter.
static inline Orbit sky_orbit(kiln_rng *rng) {
    kiln_rng star = kiln_rng_new(0u, (uint)(6000.0f * pown(kiln_rng_uniform(rng), 3)));
    Orbit orbit = {random_blur(&star) * 0.9f + random_blur(rng) * 0.0005f, 0.0f, 0.0f};
    return orbit;
}

static inline Orbit orbit_of(uint i, uint n) {
    kiln_rng rng = kiln_rng_new(~0ul, i);
    uint kind = i % KIND_COUNT, band = (uint)((ulong)i * GALAXY_BANDS / n);
    if (kind < KIND_DISC) {
        return bulge_orbit(&rng);
    }
    if (kind < KIND_CLUSTER) {
        return kiln_rng_uniform(&rng) < 0.03f ? sky_orbit(&rng) : disc_orbit(&rng, band);
    }
    return cloud_orbit(&rng, band, kind);
}

// turn rotates a point of the plane.
static inline float2 turn(float2 point, float angle) {
    float c = cos(angle), s = sin(angle);
    return (float2)(c * point.x - s * point.y, s * point.x + c * point.y);
}

// in_arm returns 1 on an arm and 0 between arms. Lag moves the arms downstream.
static inline float in_arm(float2 at, float lag) {
    float square = dot(at, at) + 1e-9f, radius = native_sqrt(square);
    float phase = 2.0f * arm_angle(radius) + lag;
    float wave = ((at.x * at.x - at.y * at.y) * native_cos(phase) + 2.0f * at.x * at.y * native_sin(phase)) *
                 native_recip(square);
    // Further out, two lesser arms lie between the main ones.
    float crest = wave > 0.0f ? wave : -wave * clamp(2.2f * radius - 0.4f, 0.0f, 0.72f);
    return crest * crest;
}

// galaxy_tint colours stars by speed. Dust thickens as it enters an arm, and
// clouds light up with new stars as they leave it.
static inline float galaxy_tint(uint i, float3 position, float4 velocity) {
    uint kind = i % KIND_COUNT;
    float luck = dither(i), arm = in_arm(position.xz, kind >= KIND_DUST ? 1.0f : 1.95f);
    float speed = native_sqrt(dot(velocity.xyz, velocity.xyz)) * (1.0f / GALAXY_SPEED);
    float shade = (velocity.w > 0.0f ? speed : 0.66f) + 0.35f * (luck - 0.5f); // Stars of the sky are white.
    int tint = position.y > 0.0f ? GALAXY_SLOW_ABOVE : GALAXY_SLOW_BELOW;
    tint = shade > 0.52f ? GALAXY_MEDIUM : tint;
    tint = shade > 0.67f ? GALAXY_FAST : tint;
    tint = shade > 0.4f && luck < (kind < KIND_CLUSTER ? 0.16f * arm : 0.03f + arm) ? GALAXY_NEWBORN : tint;
    tint = kind == KIND_GAS && luck < 2.0f * arm - 0.9f ? GALAXY_NEBULA : tint;
    tint = kind >= KIND_DUST ? (luck < arm * arm ? GALAXY_DUST : GALAXY_HAZE) : tint;
    return (float)tint;
}

// galaxy_place puts the particles first, first + stride, ... where they are at
// the given time if nothing has disturbed them. A velocity's w is the square
// of the orbit's rate.
kernel void galaxy_place(global float4 *positions, global float4 *velocities, uint n, uint first, uint stride,
                         float time) {
    uint i = first + (uint)get_global_id(0) * stride;
    if (i >= n) {
        return;
    }
    // An ellipse is a circle plus a smaller one that runs backwards.
    Orbit orbit = orbit_of(i, n);
    float angle = orbit.rate * time;
    float2 forwards = turn(orbit.start.xz, angle);
    float2 backwards = orbit.stretch * turn((float2)(forwards.x, -forwards.y), 2.0f * arm_angle(length(forwards)));
    float2 flat = forwards + backwards, sweep = forwards - backwards;

    // Heights swing too. Those of clouds start in step, so that clouds keep their shape.
    float swing = angle + (i % KIND_COUNT < KIND_CLUSTER && orbit.rate > 0.0f ? 2.0f * M_PI_F * dither(~i) : 0.0f);
    float height = orbit.start.y * (orbit.rate > 0.0f ? M_SQRT2_F : 1.0f);
    float3 position = (float3)(flat.x, height * cos(swing), flat.y);
    float4 velocity = orbit.rate * (float4)(-sweep.y, -height * sin(swing), sweep.x, orbit.rate);

    positions[i] = (float4)(position, galaxy_tint(i, position, velocity));
    velocities[i] = velocity;
}

// galaxy_move advances particle i by a leapfrog step, which neither gains nor
// loses energy over time, and returns it.
static inline float4 galaxy_move(global float4 *positions, global float4 *velocities, uint i, Attractor attractor,
                                 float dt) {
    float4 position = positions[i], velocity = velocities[i];
    position.xyz += 0.5f * dt * velocity.xyz;
    velocity.xyz += dt * (attraction(attractor, position.xyz) - velocity.w * position.xyz);
    position.xyz += 0.5f * dt * velocity.xyz;
    position.w = galaxy_tint(i, position.xyz, velocity);
    positions[i] = position;
    velocities[i] = velocity;
    return position;
}

// galaxy_step advances n particles by dt seconds.
kernel void galaxy_step(global float4 *positions, global float4 *velocities, uint n, Attractor attractor, float dt) {
    uint i = (uint)get_global_id(0);
    if (i < n) {
        galaxy_move(positions, velocities, i, attractor, dt);
    }
}

// galaxy_splat is galaxy_step that also counts each particle on a canvas, while
// it is still in registers.
kernel void galaxy_splat(global float4 *positions, global float4 *velocities, uint n, Attractor attractor, float dt,
                         global uint *counts, Lens lens) {
    uint i = (uint)get_global_id(0);
    if (i < n) {
        splat(counts, lens, galaxy_move(positions, velocities, i, attractor, dt));
    }
}
