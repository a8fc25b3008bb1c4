package kernellib_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/kernellib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The plane functions get the signatures of the solid ones, so both take the same tests.
const noiseKernels = `
#include "kiln/noise.h"

#define ITEM get_global_id(0)
kernel void solid(global float4 *out, global const float4 *at, uint seed) {
    out[ITEM] = (float4)(kiln_simplex3_gradient(at[ITEM].xyz, seed).xyz, kiln_simplex3(at[ITEM].xyz, seed));
}
kernel void plane(global float4 *out, global const float4 *at, uint seed) {
    out[ITEM] = (float4)(kiln_simplex2_gradient(at[ITEM].xy, seed).xy, 0.0f, kiln_simplex2(at[ITEM].xy, seed));
}
kernel void solid_curl(global float4 *out, global const float4 *at, uint seed) {
    out[ITEM] = (float4)(kiln_curl3(at[ITEM].xyz, seed), 0.0f);
}
kernel void plane_curl(global float4 *out, global const float4 *at, uint seed) {
    out[ITEM] = (float4)(kiln_curl2(at[ITEM].xy, seed), 0.0f, 0.0f);
}`

func scattered(n int) []mgl32.Vec4 {
	random := rand.New(kernellib.NewRNG(1, 0))
	points := make([]mgl32.Vec4, n)
	for i := range points {
		points[i] = mgl32.Vec4{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Mul(30)
	}
	return points
}

func sample(t *testing.T, d device, field string, points []mgl32.Vec4, seed uint32) []mgl32.Vec4 {
	t.Helper()
	return run[mgl32.Vec4](t, d, field, len(points), upload(t, d, points), seed)
}

// slopes returns a field's central differences along an axis.
func slopes(t *testing.T, d device, field string, points []mgl32.Vec4, axis int) []mgl32.Vec4 {
	t.Helper()
	const step = 1.0 / 256
	var pairs []mgl32.Vec4
	for _, point := range points {
		var nudge mgl32.Vec4
		nudge[axis] = step
		pairs = append(pairs, point.Add(nudge), point.Sub(nudge))
	}
	values := sample(t, d, field, pairs, 0)
	for i := range points {
		values[i] = values[2*i].Sub(values[2*i+1]).Mul(0.5 / step)
	}
	return values[:len(points)]
}

func TestNoise(t *testing.T) {
	d := build(t, noiseKernels)
	for _, field := range []string{"solid", "plane"} {
		t.Run(field+" fills its range and depends on the seed", func(t *testing.T) { testRange(t, d, field) })
		t.Run(field+" has the gradient that it reports", func(t *testing.T) { testGradient(t, d, field) })
		t.Run(field+" has no seams", func(t *testing.T) { testSeams(t, d, field) })
		t.Run(field+" curl has no divergence", func(t *testing.T) { testDivergence(t, d, field+"_curl") })
	}
}

// A hash that sums its inputs gives the same field again at these lattice points.
func TestNoiseDoesNotRepeat(t *testing.T) {
	d := build(t, noiseKernels)
	for _, twin := range []struct {
		cell mgl32.Vec4
		seed uint32
	}{
		{mgl32.Vec4{-1039, 243, -1146}, 0},
		{mgl32.Vec4{310, -205, -804}, 1},
		{mgl32.Vec4{-579, -180, -143}, 2},
	} {
		unskew := (twin.cell.X() + twin.cell.Y() + twin.cell.Z()) / 6
		points := scattered(500)
		here := sample(t, d, "solid", points, 0)
		for i := range points {
			points[i] = points[i].Add(twin.cell).Sub(mgl32.Vec4{unskew, unskew, unskew})
		}
		var product float32
		for i, there := range sample(t, d, "solid", points, twin.seed) {
			product += here[i].W() * there.W() / float32(len(points))
		}
		assert.InDelta(t, 0, product, 0.03, "%+v", twin)
	}
}

func testRange(t *testing.T, d device, field string) {
	points := scattered(2000)
	first, second := sample(t, d, field, points, 0), sample(t, d, field, points, 1)
	var lowest, highest, mean, product float32
	for i, value := range first {
		lowest, highest = min(lowest, value.W()), max(highest, value.W())
		mean += value.W() / float32(len(points))
		product += value.W() * second[i].W() / float32(len(points))
	}
	assert.InDelta(t, -0.9, lowest, 0.1)
	assert.InDelta(t, 0.9, highest, 0.1)
	assert.InDelta(t, 0, mean, 0.05)
	assert.InDelta(t, 0, product, 0.03)
}

func testGradient(t *testing.T, d device, field string) {
	points := scattered(200)
	values := sample(t, d, field, points, 0)
	for axis := range 3 {
		for i, slope := range slopes(t, d, field, points, axis) {
			require.InDelta(t, slope.W(), values[i][axis], 0.01, "at %v along axis %d", points[i], axis)
		}
	}
}

// testSeams walks through many cells, some of the way along the diagonal where
// all axes tie, and requires each small step to follow the gradient.
func testSeams(t *testing.T, d device, field string) {
	for _, step := range []mgl32.Vec4{{0.004, 0.004, 0.004}, {0.007, -0.003, 0.005}} {
		points := make([]mgl32.Vec4, 1000)
		for i := range points {
			points[i] = step.Mul(float32(i - len(points)/2))
		}
		values := sample(t, d, field, points, 0)
		for i, before := range values[:len(values)-1] {
			after := values[i+1]
			require.InDelta(t, before.Add(after).Dot(step)/2, after.W()-before.W(), 1e-4, "at %v", points[i])
		}
	}
}

func testDivergence(t *testing.T, d device, field string) {
	points := scattered(100)
	divergence := make([]float32, len(points))
	var steepest float64
	for axis := range 3 {
		for i, slope := range slopes(t, d, field, points, axis) {
			divergence[i] += slope[axis]
			steepest = math.Max(steepest, float64(slope[axis]))
		}
	}
	assert.Greater(t, steepest, 10.0)
	assert.InDeltaSlice(t, make([]float32, len(points)), divergence, 0.1)
}
