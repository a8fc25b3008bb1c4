// Package splat measures the particle demo's own kernels.
package splat

import (
	"image"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/bench/internal/measure"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/kiln/kiln/examples/particles/sim"
)

const (
	// stepped is the number of particles in GalaxyStep and GalaxyCopy. Each is
	// two float4 that are read and written.
	stepped      = 1 << 24
	steppedBytes = stepped * 64
	seconds      = 1.0 / 60
)

func must(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func open(b *testing.B) (compute.Context, *compute.Queue, *kernels.Kernels) {
	c := measure.Open(b)
	k, err := kernels.Build(c)
	require.NoError(b, err)
	return c, c.Queue(), k
}

// placed returns the positions and velocities of a galaxy.
func placed(b *testing.B, c compute.Context, k *kernels.Kernels) (state [2]*compute.Array[compute.Float4]) {
	for i := range state {
		var err error
		state[i], err = compute.NewArray[compute.Float4](c, stepped)
		require.NoError(b, err)
	}
	must(b, k.GalaxyPlace(c.Queue(), compute.Range1D(stepped).WithLocal(256), state[0], state[1], stepped, 0, 1, 0))
	return state
}

// stream times work that is queued back to back, after one untimed round.
func stream(b *testing.B, q *compute.Queue, work func() error) {
	must(b, work())
	must(b, q.Finish(b.Context()))
	b.SetBytes(steppedBytes)
	b.ResetTimer()
	for range b.N {
		must(b, work())
	}
	must(b, q.Finish(b.Context()))
	b.StopTimer()
}

func BenchmarkGalaxyStep(b *testing.B) {
	c, q, k := open(b)
	state := placed(b, c, k)
	stream(b, q, func() error {
		r := compute.Range1D(stepped).WithLocal(256)
		return k.GalaxyStep(q, r, state[0], state[1], stepped, kernels.Attractor{}, seconds)
	})
}

// BenchmarkGalaxyCopy moves as many bytes as GalaxyStep, in one copy on the device.
func BenchmarkGalaxyCopy(b *testing.B) {
	c, q, k := open(b)
	state := placed(b, c, k)
	var halves [2]*compute.Array[compute.Float4]
	for i := range halves {
		var err error
		halves[i], err = compute.NewArray[compute.Float4](c, 2*stepped)
		require.NoError(b, err)
		must(b, halves[0].Copy(q, i*stepped, state[i], 0, stepped))
	}
	stream(b, q, func() error { return halves[1].Copy(q, 0, halves[0], 0, 2*stepped) })
}

// BenchmarkGalaxySplat clears a 1920×1080 canvas, steps and splats a galaxy, and waits.
func BenchmarkGalaxySplat(b *testing.B) {
	c, q, k := open(b)
	n, size := 1<<21, image.Pt(1920, 1080)
	if info := c.Device().Info(); info.Type == compute.GPU && info.GlobalMemory >= 16<<30 {
		n = 250_000_000
	}
	galaxy, err := sim.Galaxy().New(c, k, n, nil)
	require.NoError(b, err)
	canvas, err := sim.NewCanvas(c, k, size)
	require.NoError(b, err)
	camera := sim.Camera{Distance: 3, Pitch: 0.6}
	frame := func() {
		must(b, galaxy.Splat(q, sim.Frame{Seconds: seconds, Lens: camera.Lens(size)}, canvas))
		must(b, q.Finish(b.Context()))
	}
	must(b, galaxy.Reset(q))
	frame()
	for b.Loop() {
		frame()
	}
	shown, err := canvas.Count(q)
	require.NoError(b, err)
	b.ReportMetric(float64(n), "particles")
	b.ReportMetric(100*float64(shown)/float64(n), "%on-screen")
}
