package sim

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
)

// Galaxy is a spiral galaxy with dust lanes and nebulae.
func Galaxy() Scene {
	return Scene{
		Name:    "galaxy",
		Camera:  Camera{Target: mgl32.Vec3{0, -0.12, 0}, Distance: 2.5, Yaw: 0.9, Pitch: 0.64, Roll: -0.22},
		New:     newGalaxy,
		palette: galaxyPalette,
		bytes:   32, widest: 16,
	}
}

func galaxyPalette(camera Camera) kernels.Palette {
	above := mgl32.Clamp(0.5+4*camera.Pitch, 0, 1)
	return kernels.Palette{
		Colours: [kernels.Tints]compute.Float4{
			kernels.GalaxySlowAbove: {11, 6.9, 3.6},
			kernels.GalaxySlowBelow: {11, 6.9, 3.6},
			kernels.GalaxyMedium:    {4.6, 3.2, 2.3},
			kernels.GalaxyFast:      {1.1, 1.7, 3.4},
			kernels.GalaxyNewborn:   {9, 17, 36},
			kernels.GalaxyNebula:    {44, 9, 17},
			kernels.GalaxyHaze:      {0, 0, 0, 4.5},
			kernels.GalaxyDust:      {0, 0, 0, 17},
		},
		Behind: [kernels.Tints]float32{
			kernels.GalaxySlowAbove: 1 - 0.6*above,
			kernels.GalaxySlowBelow: 0.4 + 0.6*above,
			kernels.GalaxyMedium:    0.95,
			kernels.GalaxyFast:      0.95,
			kernels.GalaxyNewborn:   0.92,
			kernels.GalaxyNebula:    0.5,
		},
		Sky: compute.Float4{0.002, 0.003, 0.007},
	}
}

// mendingFrames is how many frames it takes to put every particle back on its
// orbit, which undoes the attractor's work. A prime spreads each frame's turn
// over all kinds of particle.
const mendingFrames = 601

type galaxy struct {
	workspace
	n                     uint32
	points                *Points
	positions, velocities *compute.Array[compute.Float4]
	time                  float64 // in seconds
	frame                 uint32
}

func newGalaxy(c compute.Context, k *kernels.Kernels, n int, points *Points) (Simulation, error) {
	g := &galaxy{workspace: newWorkspace(c, k), n: uint32(n), points: points}
	g.velocities = newArray[compute.Float4](&g.workspace, "velocities", n)
	if points != nil {
		g.positions = points.Vertices // The kernels step the very memory that is drawn.
	} else {
		g.positions = newArray[compute.Float4](&g.workspace, "positions", n)
	}
	if g.err != nil {
		return nil, g.Close()
	}
	return g, nil
}

func (g *galaxy) Reset(q *compute.Queue) error {
	g.time, g.frame = 0, 0
	if g.points != nil {
		if err := g.points.setCommand(q, int(g.n)); err != nil {
			return err
		}
	}
	return g.kernels.GalaxyPlace(q, g.items(int(g.n)), g.positions, g.velocities, g.n, 0, 1, 0)
}

func (g *galaxy) Step(q *compute.Queue, f Frame) error {
	if err := g.mend(q, f.Seconds); err != nil {
		return err
	}
	return g.kernels.GalaxyStep(q, g.items(int(g.n)), g.positions, g.velocities, g.n, f.Attractor, f.Seconds)
}

func (g *galaxy) Splat(q *compute.Queue, f Frame, canvas *Canvas) error {
	if err := errors.Join(canvas.clear(q), g.mend(q, f.Seconds)); err != nil {
		return err
	}
	return g.kernels.GalaxySplat(q, g.items(int(g.n)), g.positions, g.velocities, g.n, f.Attractor, f.Seconds,
		canvas.counts, f.Lens)
}

// mend puts this frame's share of the particles back, and moves the clock on.
func (g *galaxy) mend(q *compute.Queue, seconds float32) error {
	if seconds == 0 {
		return nil
	}
	first, now := g.frame%mendingFrames, float32(g.time)
	g.frame++
	g.time += float64(seconds)
	share := g.items(int(g.n)/mendingFrames + 1)
	return g.kernels.GalaxyPlace(q, share, g.positions, g.velocities, g.n, first, mendingFrames, now)
}

func (g *galaxy) Count(*compute.Queue) (int, error) { return int(g.n), nil }
