package sim

import (
	"image"
	"io"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rig runs the demo's real kernels. On the mock, which computetest.Open gives
// by default, any race or stray access in them fails the test.
type rig struct {
	*testing.T
	c compute.Context
	q *compute.Queue
	k *kernels.Kernels
}

func newRig(t *testing.T) rig {
	t.Helper()
	c := computetest.Open(t)
	k, err := kernels.Build(c)
	require.NoError(t, err)
	r := rig{t, c, c.Queue(), k}
	r.closeLater(k)
	return r
}

func (r rig) closeLater(object io.Closer) { r.Cleanup(func() { assert.NoError(r, object.Close()) }) }

// start returns a scene that has been reset, and its points.
func (r rig) start(scene Scene, n int) (Simulation, *Points) {
	r.Helper()
	points := &Points{upload(r, make([]compute.Float4, n)), upload(r, make([]uint32, CommandLen))}
	simulation, err := scene.New(r.c, r.k, n, points)
	require.NoError(r, err)
	r.closeLater(simulation)
	require.NoError(r, simulation.Reset(r.q))
	return simulation, points
}

func (r rig) newCanvas(size image.Point) *Canvas {
	r.Helper()
	canvas, err := NewCanvas(r.c, r.k, size)
	require.NoError(r, err)
	r.closeLater(canvas)
	return canvas
}

func upload[T any](r rig, values []T) *compute.Array[T] {
	r.Helper()
	array, err := compute.ArrayOf(r.c, values)
	require.NoError(r, err)
	r.closeLater(array)
	return array
}

func download[T any](r rig, array *compute.Array[T]) []T {
	r.Helper()
	values := make([]T, array.Len())
	require.NoError(r, array.Read(r.q, 0, values))
	return values
}

func xyz(v compute.Float4) mgl32.Vec3 { return mgl32.Vec4(v).Vec3() }

func TestScenesPauseAndReset(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			r := newRig(t)
			simulation, points := r.start(scene, 100)
			after := func(seconds float32) []compute.Float4 {
				require.NoError(t, simulation.Step(r.q, Frame{Seconds: seconds, Lens: scene.Camera.Lens(image.Pt(4, 3))}))
				return download(r, points.Vertices)[:download(r, points.Command)[0]]
			}
			first := after(0.1)
			assert.Equal(t, first, after(0), "paused")
			assert.NotEqual(t, first, after(0.1), "running")
			require.NoError(t, simulation.Reset(r.q))
			assert.Equal(t, first, after(0.1), "after a reset")
		})
	}
}

func TestMostRespectsEveryLimit(t *testing.T) {
	assert.Equal(t, 250, Galaxy().Most(compute.DeviceInfo{GlobalMemory: 10_000, MaxAllocation: 1 << 20}, 1000))
	assert.Equal(t, 100, Galaxy().Most(compute.DeviceInfo{GlobalMemory: 1 << 20, MaxAllocation: 1600}, 0))
	assert.Equal(t, 1<<31-1, Galaxy().Most(compute.DeviceInfo{GlobalMemory: 1 << 50, MaxAllocation: 1 << 50}, 0))
	assert.Zero(t, Galaxy().Most(compute.DeviceInfo{GlobalMemory: 1000, MaxAllocation: 1000}, 2000))
}

func TestAttractorLiesUnderTheMouse(t *testing.T) {
	camera, size, mouse := Galaxy().Camera, image.Pt(1600, 900), mgl32.Vec2{0.7, -0.4}
	attractor := camera.Attractor(size, mouse, 1)
	onLine := xyz(attractor.Origin).Add(xyz(attractor.Direction).Mul(2))
	seen := mgl32.TransformCoordinate(onLine, camera.Lens(size).ViewProjection)
	assert.InDeltaSlice(t, mouse[:], seen[:2], 1e-4)
}
