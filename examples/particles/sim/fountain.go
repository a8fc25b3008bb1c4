package sim

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/algo"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
)

// Fountain is a lit fountain whose drops are born, fall, splash and die. Their
// number stays on the device, so a frame never waits to learn it.
func Fountain() Scene {
	return Scene{
		Name:    "fountain",
		Camera:  Camera{Target: mgl32.Vec3{0, 0.45, 0}, Distance: 3.6, Yaw: 0.15, Pitch: 0.17},
		Blended: true,
		New:     newFountain,
		palette: fountainPalette,
		bytes:   112, widest: 32, // with the sort's scratch memory
	}
}

func fountainPalette(Camera) kernels.Palette {
	return kernels.Palette{
		Colours: [kernels.Tints]compute.Float4{
			{0.25, 1, 4.5}, {0.9, 4, 9}, {6.5, 9, 10}, {19, 10, 3.4}, {28, 9, 2}, // slow to fast
			{0.1, 0.6, 3.2}, {1.5, 3, 4.6}, {10, 3.4, 0.7}, // their reflections
		},
		Sky: compute.Float4{0.002, 0.004, 0.009},
	}
}

// turnover is the time in which as many drops are born as there is room for,
// in seconds. It is just above the mean life, so the arrays stay nearly full.
const turnover = 2.85

type fountain struct {
	workspace
	capacity     uint32
	points       *Points
	drops, spare *compute.Array[kernels.Drop]
	alive        *compute.Array[uint8]
	count        *compute.Array[uint32] // of live drops
	depths       *compute.Array[float32]
	time         float64 // in seconds
	owed         float64 // the fraction of a drop that is still to be born
	batch        uint32
}

func newFountain(c compute.Context, k *kernels.Kernels, n int, points *Points) (Simulation, error) {
	f := &fountain{workspace: newWorkspace(c, k), capacity: uint32(n), points: points}
	f.drops = newArray[kernels.Drop](&f.workspace, "drops", n)
	f.spare = newArray[kernels.Drop](&f.workspace, "drops", n)
	f.alive = newArray[uint8](&f.workspace, "alive", n)
	f.count = newArray[uint32](&f.workspace, "count", 1)
	if points != nil {
		f.depths = newArray[float32](&f.workspace, "depths", n)
	}
	if f.err != nil {
		return nil, f.Close()
	}
	return f, nil
}

// Reset starts with the water already running.
func (f *fountain) Reset(q *compute.Queue) error {
	f.time, f.owed, f.batch = 0, 0, 0
	if f.points != nil {
		if err := f.points.setCommand(q, 0); err != nil {
			return err
		}
	}
	if err := f.count.Fill(q, 0, 1, 0); err != nil {
		return err
	}
	// Drops are born with ages, a slice of the past at a time, so that the dead ones make room.
	const slices = 8
	for slice := slices - 1; slice >= 0; slice-- {
		const span = kernels.FountainLifetime / slices
		if err := f.emit(q, float32(slice)*span, span); err != nil {
			return err
		}
		if err := f.fall(q, Frame{}); err != nil {
			return err
		}
	}
	return nil
}

func (f *fountain) Step(q *compute.Queue, frame Frame) error {
	if err := f.advance(q, frame); err != nil {
		return err
	}
	err := f.kernels.FountainShow(q, f.items(f.drops.Len()), f.points.Vertices, f.depths, f.drops, f.count, frame.Lens)
	if err != nil {
		return err
	}
	farFirst := algo.Options{Len: algo.LenAt(f.count, 0), Descending: true}
	if err := algo.SortPairs(q, f.depths, f.points.Vertices, farFirst); err != nil {
		return err
	}
	return f.points.Command.Copy(q, 0, f.count, 0, 1)
}

func (f *fountain) Splat(q *compute.Queue, frame Frame, canvas *Canvas) error {
	if err := errors.Join(canvas.clear(q), f.advance(q, frame)); err != nil {
		return err
	}
	return f.kernels.FountainSplat(q, f.items(f.drops.Len()), f.drops, f.count, canvas.counts, frame.Lens)
}

func (f *fountain) advance(q *compute.Queue, frame Frame) error {
	if frame.Seconds == 0 {
		return nil
	}
	f.time += float64(frame.Seconds)
	if err := f.fall(q, frame); err != nil {
		return err
	}
	return f.emit(q, 0, frame.Seconds)
}

// fall moves the drops, and closes the gaps that the dead ones leave.
func (f *fountain) fall(q *compute.Queue, frame Frame) error {
	err := f.kernels.FountainStep(q, f.items(f.drops.Len()), f.drops, f.alive, f.count, frame.Attractor, frame.Seconds)
	if err != nil {
		return err
	}
	onDevice := algo.Options{Len: algo.LenAt(f.count, 0), Result: algo.At(f.count, 0)}
	_, err = algo.Compact(q, f.spare, f.drops, f.alive, onDevice)
	f.drops, f.spare = f.spare, f.drops
	return err
}

// emit adds the drops that are now from youngest to youngest+span seconds old.
func (f *fountain) emit(q *compute.Queue, youngest, span float32) error {
	births, owed := math.Modf(f.owed + float64(span)/turnover*float64(f.capacity))
	f.owed = owed
	f.batch++
	err := f.kernels.FountainEmit(q, f.items(int(births)), f.drops, f.count, f.capacity, uint32(births), f.batch,
		float32(f.time), youngest, span)
	if err != nil {
		return err
	}
	return f.kernels.FountainAdmit(q, compute.Range1D(1), f.count, f.capacity, uint32(births))
}

func (f *fountain) Count(q *compute.Queue) (int, error) {
	var count [1]uint32
	err := f.count.Read(q, 0, count[:])
	return int(count[0]), err
}
