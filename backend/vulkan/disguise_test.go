package vulkan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/backend/vulkan"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
	"github.com/kiln/kiln/internal/numeric"
	"github.com/kiln/kiln/internal/numeric/numerictest"
)

// The compiler writes these in other forms for NVIDIA's driver. Here any driver can check the forms.
func TestDisguisesKeepTheirValues(t *testing.T) {
	needDriver(t)
	device := computetest.Open(t, computetest.Options{Backend: vulkan.Disguising(t), AllowOpen: true})
	if device.Device().Info().DoubleConfig == 0 {
		t.Skip("the device has no doubles")
	}
	reference := computetest.Open(t, computetest.Options{Backend: mock.New(), AllowOpen: true})

	var pairs [][2]uint64
	random, edges := rand.New(rand.NewPCG(1, 2)), numerictest.Edges(numeric.Long)
	for _, a := range edges {
		for _, b := range numerictest.Corners(numeric.Long) {
			pairs = append(pairs, [2]uint64{a, b}, [2]uint64{b, a})
		}
	}
	for range 4000 {
		pairs = append(pairs, [2]uint64{random.Uint64() >> random.IntN(64), random.Uint64() >> random.IntN(64)})
	}

	for _, expression := range []string{
		"b ? a / b : 0", "b ? a % b : 0", "y == 0 || y == -1 ? 0 : x / y", "y == 0 || y == -1 ? 0 : x % y",
		"x / LONG_MIN", "x / -8 ^ x % -8", "x / 7 ^ x % -7", "a / ULONG_MAX + a % 3", "a / 16 ^ a % 16",
		"convert_long_sat((float)x)", "convert_ulong_sat(a / 4.0f)",
		"(a << 31) + b", "(uint)a", "-(uint)a", "(int)a >> 8", "(uint)a >> 8",
		"(a | b) != 0", "(uchar)(a | b) < 1", "0 < (x | y)", "(a & 1 | b & 2) == 3", "(x < 0 ? a ^ b : 0) > 9",
		"as_uint(a & 1 ? -0.0f : 2)", "as_ulong(a & 1 ? 3 : 0.0)", "as_uint(-0.0f * x)",
		"as_ulong((double)(float)x)", "y ? as_ulong((double)x / y) : 0", "as_ulong(sqrt((double)a))",
	} {
		t.Run(expression, func(t *testing.T) {
			run := func(c compute.Context) []uint64 {
				k := build(t, c, `kernel void k(global ulong *out, global const ulong *in) {
					size_t i = get_global_id(0); ulong a = in[2 * i], b = in[2 * i + 1]; long x = a, y = b; out[i] = `+expression+"; }")
				in, out := must(compute.View[uint64](must(compute.ArrayOf(c, pairs)))), must(compute.NewArray[uint64](c, len(pairs)))
				require.NoError(t, c.Queue().Launch(k, compute.Range1D(len(pairs)), out, in))
				return contents(t, out)
			}
			want := run(reference)
			for i, got := range run(device) {
				require.Equal(t, want[i], got, "a and b are %#x", pairs[i])
			}
		})
	}
}
