// Package sim runs the demo's particles on a compute device. It needs neither
// OpenGL nor cgo, so its tests run the real kernels on the mock backend.
//
// A frame of a [Simulation] ends in one of two ways: Step leaves [Points] for
// a graphics API to draw, and Splat counts the particles on a [Canvas].
// Both only queue work. Nothing here is safe for concurrent use.
package sim

import (
	"errors"
	"io"
	"math"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
)

// Scene is one thing to look at.
type Scene struct {
	Name string
	// Camera is the view to start from.
	Camera Camera
	// Blended says that the points come sorted from far to near, for alpha blending.
	Blended bool
	// New puts at most n particles on the device. They are shown in points, which
	// may be nil for a simulation that only splats. Call Reset before the first frame.
	New func(c compute.Context, k *kernels.Kernels, n int, points *Points) (Simulation, error)

	palette func(Camera) kernels.Palette
	// A particle takes bytes of memory in all, and at most widest in one buffer.
	bytes, widest int64
}

// Scenes returns all the scenes.
func Scenes() []Scene { return []Scene{Galaxy(), Fountain()} }

// Most returns the most particles that fit on a device, beside reserved bytes.
func (s Scene) Most(device compute.DeviceInfo, reserved int64) int {
	free := usable(device) - reserved
	return int(max(0, min(free/s.bytes, device.MaxAllocation/s.widest, math.MaxInt32)))
}

// usable leaves some of a device's memory to the driver and the desktop.
func usable(device compute.DeviceInfo) int64 { return device.GlobalMemory / 10 * 9 }

// Palette returns the scene's colours, exposed so that it looks equally bright
// with any number of particles, on a picture of any height, from any distance.
func (s Scene) Palette(camera Camera, particles, height int) kernels.Palette {
	scale := float32(height) / camera.Distance
	sparsity := scale * scale / float32(particles)
	palette := s.palette(camera)
	for tint := range palette.Colours {
		for lane := range palette.Colours[tint] {
			palette.Colours[tint][lane] *= sparsity
		}
	}
	palette.Softness = min(1, 12*float32(math.Sqrt(float64(sparsity))))
	return palette
}

// Simulation is a scene's particles on a device.
type Simulation interface {
	// Reset starts the scene again.
	Reset(q *compute.Queue) error
	// Step advances the particles and brings the Points up to date.
	Step(q *compute.Queue, f Frame) error
	// Splat advances the particles and replaces a canvas's counts with
	// them. The lens must have the canvas's size.
	Splat(q *compute.Queue, f Frame, canvas *Canvas) error
	// Count waits for the queue and returns the number of live particles.
	Count(q *compute.Queue) (int, error)
	// Close frees the particles, but not the Points.
	io.Closer
}

// Frame is what a frame depends on.
type Frame struct {
	// Seconds is how far to advance; 0 shows the particles where they are.
	Seconds   float32
	Attractor kernels.Attractor
	Lens      kernels.Lens
}

// Points is where a simulation shows its particles to a graphics API.
type Points struct {
	// Vertices holds a position and a tint for each particle.
	Vertices *compute.Array[compute.Float4]
	// Command is an indirect draw of CommandLen numbers, the first of which counts the vertices.
	Command *compute.Array[uint32]
}

// CommandLen is the length of [Points.Command].
const CommandLen = 4

func (p *Points) setCommand(q *compute.Queue, vertices int) error {
	return p.Command.Write(q, 0, []uint32{uint32(vertices), 1, 0, 0})
}

// groupSize suits the kernels here on every GPU, and devices with less get their most.
const groupSize = 256

// workspace is what the simulations and the canvas have in common. It makes
// their arrays, remembers the first failure, and closes all of them at once.
type workspace struct {
	context compute.Context
	kernels *kernels.Kernels
	group   int
	arrays  []io.Closer
	err     error
}

func newWorkspace(c compute.Context, k *kernels.Kernels) workspace {
	return workspace{context: c, kernels: k, group: min(groupSize, c.Device().Info().MaxWorkGroupSize)}
}

func newArray[T any](w *workspace, label string, n int) *compute.Array[T] {
	if w.err != nil {
		return nil
	}
	array, err := compute.NewArray[T](w.context, n, compute.ArrayOptions{Label: label})
	if w.err = err; err == nil {
		w.arrays = append(w.arrays, array)
	}
	return array
}

// items returns a range of at least n work-items. The kernels ignore the extra ones.
func (w *workspace) items(n int) compute.Range {
	return compute.Range1D(n).WithLocal(w.group).RoundedUp()
}

// Close frees the arrays. Its error includes any failure to make one.
func (w *workspace) Close() error {
	err := w.err
	for _, array := range w.arrays {
		err = errors.Join(err, array.Close())
	}
	return err
}
