package sim

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (r rig) startGalaxy(n int) *galaxy {
	simulation, _ := r.start(Galaxy(), n)
	return simulation.(*galaxy)
}

// coast steps a galaxy without mending it.
func (r rig) coast(g *galaxy, steps int, seconds float32, attractor kernels.Attractor) {
	for range steps {
		require.NoError(r, r.k.GalaxyStep(r.q, compute.Range1D(int(g.n)), g.positions, g.velocities, g.n, attractor, seconds))
	}
}

// placeAt puts every particle where it belongs at a time.
func (r rig) placeAt(g *galaxy, time float32) {
	require.NoError(r, r.k.GalaxyPlace(r.q, g.items(int(g.n)), g.positions, g.velocities, g.n, 0, 1, time))
}

func TestGalaxyConservesEnergyAndAngularMomentum(t *testing.T) {
	r := newRig(t)
	g := r.startGalaxy(64)
	invariants := func() (all []float32) {
		velocities := download(r, g.velocities)
		for i, position := range download(r, g.positions) {
			p, v, spring := xyz(position), xyz(velocities[i]), velocities[i][3]
			all = append(all, v.Dot(v)+spring*p.Dot(p), p.Cross(v).Y())
		}
		return all
	}
	before := invariants()
	r.coast(g, 200, 0.1, kernels.Attractor{})
	for i, after := range invariants() {
		require.InDelta(t, before[i], after, 0.002*math.Abs(float64(before[i]))+1e-9, "particle %d", i/2)
	}
}

// Mending is invisible only if stepping and placing agree.
func TestGalaxyStepsAlongItsOrbits(t *testing.T) {
	r := newRig(t)
	g := r.startGalaxy(64)
	start := download(r, g.positions)
	r.coast(g, 100, 0.05, kernels.Attractor{})
	stepped := download(r, g.positions)
	r.placeAt(g, 5)
	var travelled float32
	for i, placed := range download(r, g.positions) {
		require.Less(t, xyz(placed).Sub(xyz(stepped[i])).Len(), float32(1e-4), "particle %d", i)
		travelled += xyz(placed).Sub(xyz(start[i])).Len() / float32(g.n)
	}
	assert.Greater(t, travelled, float32(0.2))
}

// The arms are the part of the density that goes with twice the angle from a
// logarithmic spiral. With no arms its strength would be about 0.02.
func TestGalaxyArmsPersist(t *testing.T) {
	r := newRig(t)
	g := r.startGalaxy(4000)
	arms := func() complex128 {
		var sum, count complex128
		for _, p := range download(r, g.positions) {
			radius, angle := cmplx.Polar(complex(float64(p[0]), float64(p[2])))
			if radius > 0.25 {
				sum += cmplx.Rect(1, 2*(angle-kernels.GalaxyTwist*math.Log(radius+0.06)))
				count++
			}
		}
		return sum / count
	}
	before := arms()
	r.placeAt(g, 3600)
	assert.Greater(t, cmplx.Abs(before), 0.15)
	assert.Less(t, cmplx.Abs(arms()-before), 0.08, "an hour later")
}

func TestGalaxyStarsAreColouredBySpeed(t *testing.T) {
	r := newRig(t)
	g := r.startGalaxy(1000)
	var speed, count [kernels.Tints]float32
	velocities := download(r, g.velocities)
	for i, position := range download(r, g.positions) {
		speed[int(position[3])] += xyz(velocities[i]).Len()
		count[int(position[3])]++
	}
	assert.NotContains(t, count, float32(0), "every tint is in use")
	mean := func(tint int) float32 { return speed[tint] / count[tint] }
	assert.Less(t, mean(int(kernels.GalaxySlowAbove)), mean(int(kernels.GalaxyMedium)))
	assert.Less(t, mean(int(kernels.GalaxyMedium)), mean(int(kernels.GalaxyFast)))
}

func TestAttractorPullsTowardsItsLine(t *testing.T) {
	r := newRig(t)
	g := &galaxy{
		n:          3,
		positions:  upload(r, []compute.Float4{{2, 0, 0}, {1, 7, -2}, {1, -3, 0}}),
		velocities: upload(r, make([]compute.Float4, 3)),
	}
	r.coast(g, 1, 0.5, kernels.Attractor{Origin: compute.Float4{1, 0, 0}, Direction: compute.Float4{0, 1, 0}, Strength: 2})
	got := download(r, g.velocities)
	assert.InDeltaSlice(t, []float32{-1, 0, 0}, got[0][:3], 0.03, "at a distance of 1")
	assert.InDeltaSlice(t, []float32{0, 0, 0.25}, got[1][:3], 0.003, "at a distance of 2")
	assert.Zero(t, got[2], "on the line")
}

func TestGalaxyMendsItself(t *testing.T) {
	r := newRig(t)
	g := r.startGalaxy(20)
	r.coast(g, 1, 1, kernels.Attractor{Direction: compute.Float4{0, 1, 0}, Strength: 0.1})
	for range 20 {
		require.NoError(t, g.Step(r.q, Frame{Seconds: 0.01}))
	}
	mended := download(r, g.positions)
	r.placeAt(g, 0.2)
	for i, placed := range download(r, g.positions) {
		require.InDeltaSlice(t, placed[:3], mended[i][:3], 1e-5, "particle %d", i)
	}
}
