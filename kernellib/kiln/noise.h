// Simplex and curl noise: smooth, repeatable, with features about one unit
// wide, and with no tables. Keep coordinates within about 100,000 of the
// origin; further out a float has too few bits left for the detail.
#ifndef KILN_NOISE_H
#define KILN_NOISE_H

// kiln_private_gradient returns the random unit vector of a lattice point. The
// axes enter the hash one by one, and the seed twice. Were they merely summed,
// the field would repeat, and another seed would only shift it.
static inline float3 kiln_private_gradient(uint3 cell, uint seed) {
    uint key = seed * 0x9E3779B9u;
    uint bits = (cell.x + key) * 0x8DA6B343u;
    bits = ((bits ^ (bits >> 15)) + cell.y) * 0xD8163841u;
    bits = ((bits ^ (bits >> 15)) + cell.z) * 0xCB1AB31Fu;
    bits = (bits ^ (bits >> 16) ^ key) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    bits ^= bits >> 16;
    // The half keeps every lane, and so the length, away from zero.
    float3 arrow = convert_float3((uint3)(bits, bits >> 10, bits >> 20) & 1023u) - 511.5f;
    return arrow * rsqrt(dot(arrow, arrow));
}

// kiln_private_corner returns what one lattice point adds to the gradient
// (xyz) and the value (w) at an offset from it. Its reach, the square root of
// a half, ends at the opposite face of the simplex, so the sum has no seams.
static inline float4 kiln_private_corner(float3 offset, float3 arrow) {
    float falloff = fmax(0.5f - dot(offset, offset), 0.0f);
    float cube = falloff * falloff * falloff;
    float ramp = dot(arrow, offset);
    return cube * (float4)(falloff * arrow - 8.0f * ramp * offset, falloff * ramp);
}

// kiln_simplex3_gradient returns simplex noise at a point in w, and its exact
// gradient in xyz. Each seed gives an unrelated field.
static inline float4 kiln_simplex3_gradient(float3 point, uint seed) {
    float3 skewed = floor(point + (point.x + point.y + point.z) * (1.0f / 3.0f));
    float3 offset = point - skewed + (skewed.x + skewed.y + skewed.z) * (1.0f / 6.0f);
    uint3 cell = as_uint3(convert_int3_sat(skewed));

    // The path to the cell's far corner takes the axes from the largest offset to the least.
    uint xy = offset.x >= offset.y, yz = offset.y >= offset.z, xz = offset.x >= offset.z;
    uint3 rank = (uint3)(xy + xz, 1u - xy + yz, 2u - xz - yz);

    float4 sum = (float4)(0.0f);
    for (uint corner = 0u; corner < 4u; corner++) {
        uint3 hop = (rank + corner) / 3u;
        float3 from_corner = offset - convert_float3(hop) + (float)corner * (1.0f / 6.0f);
        sum += kiln_private_corner(from_corner, kiln_private_gradient(cell + hop, seed));
    }
    return 107.0f * sum;
}

// kiln_simplex3 returns simplex noise in [-1, 1].
static inline float kiln_simplex3(float3 point, uint seed) {
    return kiln_simplex3_gradient(point, seed).w;
}

// kiln_simplex2_gradient returns plane simplex noise at a point in z, and its
// exact gradient in xy.
static inline float3 kiln_simplex2_gradient(float2 point, uint seed) {
    const float skew = 0.36602540378f, unskew = 0.21132486540f; // (sqrt 3 - 1) / 2, (3 - sqrt 3) / 6
    float2 skewed = floor(point + (point.x + point.y) * skew);
    float2 offset = point - skewed + (skewed.x + skewed.y) * unskew;
    uint2 cell = as_uint2(convert_int2_sat(skewed));
    uint2 rank = offset.x >= offset.y ? (uint2)(1u, 0u) : (uint2)(0u, 1u);

    float4 sum = (float4)(0.0f);
    for (uint corner = 0u; corner < 3u; corner++) {
        uint2 hop = (rank + corner) / 2u;
        float2 from_corner = offset - convert_float2(hop) + (float)corner * unskew;
        float2 arrow = normalize(kiln_private_gradient((uint3)(cell + hop, 0u), seed).xy);
        sum += kiln_private_corner((float3)(from_corner, 0.0f), (float3)(arrow, 0.0f));
    }
    return 99.0f * sum.xyw;
}

// kiln_simplex2 returns plane simplex noise in [-1, 1].
static inline float kiln_simplex2(float2 point, uint seed) {
    return kiln_simplex2_gradient(point, seed).z;
}

// kiln_curl3 returns a swirling velocity with no divergence: particles that
// follow it neither bunch up nor thin out. Its length is about 4. It uses the
// fields of seed, seed + 1 and seed + 2.
static inline float3 kiln_curl3(float3 point, uint seed) {
    float4 of_x = kiln_simplex3_gradient(point, seed);
    float4 of_y = kiln_simplex3_gradient(point, seed + 1u);
    float4 of_z = kiln_simplex3_gradient(point, seed + 2u);
    return (float3)(of_z.y - of_y.z, of_x.z - of_z.x, of_y.x - of_x.y);
}

// kiln_curl2 returns a swirling velocity in the plane with no divergence.
static inline float2 kiln_curl2(float2 point, uint seed) {
    float3 slope = kiln_simplex2_gradient(point, seed);
    return (float2)(slope.y, -slope.x);
}

#endif
