package sim

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fountainOf returns a fountain that holds only the given drops.
func (r rig) fountainOf(capacity int, drops ...kernels.Drop) *fountain {
	simulation, _ := r.start(Fountain(), capacity)
	f := simulation.(*fountain)
	require.NoError(r, f.drops.Write(r.q, 0, drops))
	require.NoError(r, f.count.Write(r.q, 0, []uint32{uint32(len(drops))}))
	return f
}

func (r rig) live(f *fountain) []kernels.Drop {
	count, err := f.Count(r.q)
	require.NoError(r, err)
	return download(r, f.drops)[:count]
}

func TestDropFliesAsGravityAndDragSay(t *testing.T) {
	r := newRig(t)
	f := r.fountainOf(1, kernels.Drop{Position: compute.Float4{0, 0, 0, 3}, Velocity: compute.Float4{0.5, 1.2, 0}})
	for range 20 {
		require.NoError(t, f.fall(r.q, Frame{Seconds: 0.05}))
	}
	const terminal = kernels.FountainGravity / kernels.FountainDrag
	coasted := (1 - math.Exp(-kernels.FountainDrag)) / kernels.FountainDrag
	want := []float64{0.5 * coasted, (1.2+terminal)*coasted - terminal, 0, 2}
	assert.InDeltaSlice(t, want, r.live(f)[0].Position[:], 0.003)
}

func TestDropSplashesAndLosesEnergy(t *testing.T) {
	r := newRig(t)
	f := r.fountainOf(1, kernels.Drop{Position: compute.Float4{0, 0.01, 0, 3}, Velocity: compute.Float4{0, -1, 0, 0.6}})
	require.NoError(t, f.fall(r.q, Frame{Seconds: 0.05}))
	drop := r.live(f)[0]
	assert.Positive(t, drop.Position[1])
	assert.Positive(t, drop.Velocity[1])
	assert.Less(t, xyz(drop.Velocity).Len(), float32(0.5))
}

func TestDeadDropsAreRemovedInOrder(t *testing.T) {
	r := newRig(t)
	var drops []kernels.Drop
	for x, life := range []float32{0.05, 1, 0.09, 2, 3} {
		drops = append(drops, kernels.Drop{Position: compute.Float4{float32(x), 1, 0, life}})
	}
	f := r.fountainOf(8, drops...)
	require.NoError(t, f.fall(r.q, Frame{Seconds: 0.1}))
	var left []int
	for _, drop := range r.live(f) {
		left = append(left, int(drop.Position[0]))
	}
	assert.Equal(t, []int{1, 3, 4}, left)
}

func TestEmissionStopsAtTheCapacity(t *testing.T) {
	r := newRig(t)
	f := r.fountainOf(10, make([]kernels.Drop, 7)...)
	require.NoError(t, f.emit(r.q, 0, 2))
	assert.Len(t, r.live(f), 10)
}

func TestFountainStaysNearlyFull(t *testing.T) {
	const capacity = 400
	r := newRig(t)
	simulation, _ := r.start(Fountain(), capacity)
	f := simulation.(*fountain)
	for range 12 { // longer than any drop lives
		require.InDelta(t, 0.92*capacity, len(r.live(f)), 0.08*capacity)
		require.NoError(t, f.advance(r.q, Frame{Seconds: 0.35}))
	}
	for _, drop := range r.live(f) {
		require.GreaterOrEqual(t, drop.Position[1], float32(0), "under the pool")
	}
}

func TestFountainDrawsItsLiveDropsFromFarToNear(t *testing.T) {
	r, scene := newRig(t), Fountain()
	simulation, points := r.start(scene, 300)
	lens := scene.Camera.Lens(image.Pt(16, 9))
	require.NoError(t, simulation.Step(r.q, Frame{Seconds: 0.02, Lens: lens}))

	count := len(r.live(simulation.(*fountain)))
	require.Equal(t, []uint32{uint32(count), 1, 0, 0}, download(r, points.Command))
	var depths []float32
	for _, vertex := range download(r, points.Vertices)[:count] {
		depths = append(depths, mgl32.Mat4(lens.ViewProjection).Row(3).Dot(xyz(vertex).Vec4(1)))
	}
	sorted := slices.Sorted(slices.Values(depths))
	slices.Reverse(sorted)
	assert.InDeltaSlice(t, sorted, depths, 1e-5)
	assert.Greater(t, depths[0]-depths[count-1], float32(1))
}
