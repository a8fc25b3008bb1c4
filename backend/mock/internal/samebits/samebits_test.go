// Package samebits_test checks that the mock computes the same on every machine.
// It stands apart from the mock's other tests so that it links statically, and
// runs under an emulator that has no C library.
package samebits_test

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

// call runs the only kernel of a source.
func call(t *testing.T, seed uint64, source string, items int, args ...any) {
	c, err := compute.Open(mock.New(mock.Options{Seed: seed}), compute.Want{})
	require.NoError(t, err)
	defer c.Close()
	k, err := c.BuildKernel(compute.Source{Text: source}, "k")
	require.NoError(t, err)
	_, err = c.Queue().Call(k, compute.Range1D(items), args...)
	require.NoError(t, err)
}

// Go fuses a multiplication and an addition on arm64. Fused, these give 2^-24 and
// 2^-54 instead of zero.
func TestDeterminismOfMultiplyAdd(t *testing.T) {
	const source = `kernel void k(global double* out, float a, float c, double x, double z) {
		float4 v = (float4)(a) * a + c;
		out[0] = a * a + c;
		out[1] = v.w;
		out[2] = x * x + z;
		out[3] = -z - x * x;
		out[4] = fma(a, a, c);
	}`
	out := make([]float64, 5)
	call(t, 0, source, 1, compute.Out(out), 1+0x1p-12, -1-0x1p-11, 1+0x1p-27, -1-0x1p-26)
	assert.Equal(t, []float64{0, 0, 0, 0, 0x1p-24}, out)
}

// The checksums were taken on amd64. They prove no result right, only that every
// machine gives the same bits.
func TestDeterminismOfWholeKernels(t *testing.T) {
	const source = `kernel void k(global float4* out, global int* next) {
		int i = get_global_id(0);
		float zero = i >> 20;
		float4 p = (float4)(i, -i, 1.0f / (i + 1), 0.37f) * 0.013f;
		for (int step = 0; step < 8; step++)
			p = mix(sin(p * 3 + 1), cross(p, p.wzyx), 0.3f) + normalize(p) * exp(-length(p)) + pow(fabs(p), 0.4f);
		int at = 2 * atomic_inc(next);
		out[at] = p;
		out[at + 1] = (float4)(zero / zero, INFINITY * zero + p.x, (int)(p.y * 1e12f), (float)(p.z * 0.1 + tan((double)p.w)));
	}`
	for seed, want := range map[uint64]uint32{0: 0x67d215f7, 5: 0x144ac7a3} {
		for _, procs := range []int{1, 4} {
			old := runtime.GOMAXPROCS(procs)
			out := make([]compute.Float4, 512)
			call(t, seed, source, 256, compute.Out(out), compute.In([]int32{0}))
			runtime.GOMAXPROCS(old)
			bits, err := binary.Append(nil, binary.LittleEndian, out)
			require.NoError(t, err)
			assert.Equal(t, want, crc32.ChecksumIEEE(bits), "seed %d", seed)
		}
	}
}
