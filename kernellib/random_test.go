package kernellib_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/kernellib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const randomKernels = `
#include "kiln/random.h"

kernel void philox(global uint4 *out, uint4 counter, uint2 key) { *out = kiln_philox(counter, key); }

typedef struct { uint words[9]; float uniform; } Draws;
kernel void draws(global Draws *out, ulong seed, ulong first) {
    size_t i = get_global_id(0);
    kiln_rng rng = kiln_rng_new(seed, first + i);
    for (int j = 0; j < 9; j++) out[i].words[j] = kiln_rng_uint(&rng);
    out[i].uniform = kiln_rng_uniform(&rng);
}

kernel void samples(global float4 *out) {
    kiln_rng rng = kiln_rng_new(1, get_global_id(0));
    float3 direction = kiln_rng_on_sphere(&rng);
    out[get_global_id(0)] = (float4)(direction, kiln_rng_normal(&rng));
}

kernel void extremes(global float16 *out, uint bits) {
    *out = (float16)(kiln_uniform4((uint4)(bits)), kiln_on_sphere((uint2)(bits)), kiln_normal2((uint2)(bits)),
                     kiln_uniform(bits), (float4)(0), (float2)(0));
}`

// The answers are those that D. E. Shaw Research publishes in Random123's kat_vectors.
func TestPhiloxGivesThePublishedAnswers(t *testing.T) {
	const ones = math.MaxUint32
	d := build(t, randomKernels)
	for _, known := range []struct {
		counter, want [4]uint32
		key           [2]uint32
	}{
		{want: [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{
			counter: [4]uint32{ones, ones, ones, ones}, key: [2]uint32{ones, ones},
			want: [4]uint32{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
		},
		{
			counter: [4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, key: [2]uint32{0xa4093822, 0x299f31d0},
			want: [4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1},
		},
	} {
		assert.Equal(t, known.want, kernellib.Philox(known.counter, known.key), "in Go")
		assert.Equal(t, known.want, run[[4]uint32](t, d, "philox", 1, known.counter, known.key)[0], "in a kernel")
	}
}

func TestRNGGivesTheKernelsNumbers(t *testing.T) {
	type draws struct {
		Words   [9]uint32
		Uniform float32
	}
	const seed, first = uint64(0xfedcba9876543210), uint64(math.MaxUint32 - 20) // The streams cross 2³².
	for i, got := range run[draws](t, build(t, randomKernels), "draws", 64, seed, first) {
		rng := kernellib.NewRNG(seed, first+uint64(i))
		var want draws
		for j := range want.Words {
			want.Words[j] = rng.Uint32()
		}
		want.Uniform = rng.Float32()
		require.Equal(t, want, got, "stream %d", i)
	}
}

func TestZeroRNGStartsWithTheFirstBlock(t *testing.T) {
	var rng kernellib.RNG
	assert.Equal(t, uint64(0xe169c58d_6627e8d5), rng.Uint64())
}

// The bounds are about four standard errors.
func TestDistributions(t *testing.T) {
	const n = 10_000
	var mean, square [4]float64
	var beyondTwo, inCap float64
	for _, sample := range run[mgl32.Vec4](t, build(t, randomKernels), "samples", n) {
		require.InDelta(t, 1, sample.Vec3().Len(), 1e-5)
		for lane, value := range sample {
			mean[lane] += float64(value) / n
			square[lane] += float64(value*value) / n
		}
		if mgl32.Abs(sample.W()) > 2 {
			beyondTwo += 1.0 / n
		}
		if sample.Vec3().Dot(mgl32.Vec3{1, 1, 1}.Normalize()) > 0.5 {
			inCap += 1.0 / n
		}
	}
	assert.InDeltaSlice(t, []float64{0, 0, 0}, mean[:3], 0.024, "directions")
	assert.InDeltaSlice(t, []float64{1. / 3, 1. / 3, 1. / 3}, square[:3], 0.012, "directions")
	assert.InDelta(t, 0.25, inCap, 0.018, "the share in a quarter of the sphere")
	assert.InDelta(t, 0, mean[3], 0.04, "normal mean")
	assert.InDelta(t, 1, square[3], 0.06, "normal variance")
	assert.InDelta(t, 0.0455, beyondTwo, 0.009, "normal tails")
}

func TestExtremeBitsStayInRange(t *testing.T) {
	d := build(t, randomKernels)
	for bits, want := range map[uint32]struct{ uniform, normal float32 }{0: {0, 0}, math.MaxUint32: {1 - 0x1p-24, 5.768}} {
		got := run[compute.Float16](t, d, "extremes", 1, bits)[0]
		for _, uniform := range []float32{got[0], got[3], got[9], kernellib.Uniform(bits)} {
			assert.Equal(t, math.Float32bits(want.uniform), math.Float32bits(uniform))
		}
		assert.InDelta(t, 1, mgl32.Vec3(got[4:7]).Len(), 1e-5)
		assert.InDelta(t, want.normal, mgl32.Vec2(got[7:9]).Len(), 1e-3)
	}
}
