// Counter-based random numbers. A result depends only on its inputs, so there
// is no state to keep in memory, and integers are the same on every device.
// Not for cryptography.
#ifndef KILN_RANDOM_H
#define KILN_RANDOM_H

// kiln_philox returns the 128 random bits of Philox4x32-10 for a counter and a key.
static inline uint4 kiln_philox(uint4 counter, uint2 key) {
    for (int i = 0; i < 10; i++) {
        uint hi0 = mul_hi(0xD2511F53u, counter.x), lo0 = 0xD2511F53u * counter.x;
        uint hi1 = mul_hi(0xCD9E8D57u, counter.z), lo1 = 0xCD9E8D57u * counter.z;
        counter = (uint4)(hi1 ^ counter.y ^ key.x, lo1, hi0 ^ counter.w ^ key.y, lo0);
        key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return counter;
}

// kiln_uniform maps random bits to a multiple of 2^-24 in [0, 1).
static inline float kiln_uniform(uint bits) {
    return (float)(bits >> 8) * 0x1p-24f;
}

// kiln_uniform4 is kiln_uniform on each lane.
static inline float4 kiln_uniform4(uint4 bits) {
    return convert_float4(bits >> 8) * 0x1p-24f;
}

// kiln_normal2 maps random bits to two independent normal numbers with mean 0
// and deviation 1. They are finite for all bits, and within 5.77 of 0.
static inline float2 kiln_normal2(uint2 bits) {
    float radius = sqrt(fmax(-2.0f * log(1.0f - kiln_uniform(bits.x)), 0.0f));
    float angle = 2.0f * M_PI_F * kiln_uniform(bits.y);
    return radius * (float2)(cos(angle), sin(angle));
}

// kiln_on_sphere maps random bits to a unit vector, all directions being equally likely.
static inline float3 kiln_on_sphere(uint2 bits) {
    float height = 1.0f - 2.0f * kiln_uniform(bits.x);
    float radius = sqrt(fmax(1.0f - height * height, 0.0f));
    float angle = 2.0f * M_PI_F * kiln_uniform(bits.y);
    return (float3)(radius * cos(angle), radius * sin(angle), height);
}

// kiln_rng is a sequence of random numbers in a work-item's private memory.
// Its fields are private.
typedef struct {
    uint4 counter; // xy: the number of the next block; zw: the stream
    uint4 block;   // unused words, the next one first
    uint2 key;
    uint left;
} kiln_rng;

// kiln_rng_new starts a sequence. Sequences that differ in seed or stream are
// independent: pass, say, the frame number and get_global_id(0).
static inline kiln_rng kiln_rng_new(ulong seed, ulong stream) {
    kiln_rng rng;
    rng.counter = (uint4)(0u, 0u, (uint)stream, (uint)(stream >> 32));
    rng.block = (uint4)(0u);
    rng.key = (uint2)((uint)seed, (uint)(seed >> 32));
    rng.left = 0u;
    return rng;
}

// kiln_rng_uint returns the next 32 bits.
static inline uint kiln_rng_uint(kiln_rng *rng) {
    if (rng->left == 0u) {
        rng->block = kiln_philox(rng->counter, rng->key);
        rng->left = 4u;
        rng->counter.x += 1u;
        rng->counter.y += rng->counter.x == 0u ? 1u : 0u;
    }
    uint word = rng->block.x;
    rng->block = rng->block.yzwx;
    rng->left--;
    return word;
}

// kiln_rng_uint2 returns the next two words, in order.
static inline uint2 kiln_rng_uint2(kiln_rng *rng) {
    uint first = kiln_rng_uint(rng);
    return (uint2)(first, kiln_rng_uint(rng));
}

// kiln_rng_uniform returns a number in [0, 1). It uses one word.
static inline float kiln_rng_uniform(kiln_rng *rng) {
    return kiln_uniform(kiln_rng_uint(rng));
}

// kiln_rng_normal returns a normal number with mean 0 and deviation 1. It uses two words.
static inline float kiln_rng_normal(kiln_rng *rng) {
    return kiln_normal2(kiln_rng_uint2(rng)).x;
}

// kiln_rng_on_sphere returns a random unit vector. It uses two words.
static inline float3 kiln_rng_on_sphere(kiln_rng *rng) {
    return kiln_on_sphere(kiln_rng_uint2(rng));
}

#endif
