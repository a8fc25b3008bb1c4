//go:build cgo

package main

import (
	"errors"
	"image"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/display"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/kiln/kiln/examples/particles/sim"
	glshare "github.com/kiln/kiln/interop/gl"
)

// renderer runs one scene and gets it to the screen. Close it even if start fails.
type renderer interface {
	start(scene sim.Scene, particles int) error
	reset() error
	step(frame sim.Frame) error
	draw(frame sim.Frame, palette kernels.Palette) error
	close() error
}

// stage is what renderers work with.
type stage struct {
	screen  *display.Screen
	link    *glshare.Link
	queue   *compute.Queue
	kernels *kernels.Kernels
}

// pointRenderer has kernels write a vertex buffer, which OpenGL draws.
type pointRenderer struct {
	stage
	painter    *display.Painter
	vertices   *glshare.Array[compute.Float4]
	command    *glshare.Array[uint32]
	simulation sim.Simulation
	blended    bool
	owned      closers
}

func (r *pointRenderer) start(scene sim.Scene, particles int) (err error) {
	r.blended = scene.Blended
	r.vertices, err = glshare.NewArray[compute.Float4](r.link, particles,
		glshare.BufferOptions{Label: "vertices", GLReadOnly: true})
	if err != nil {
		return err
	}
	r.owned.add(r.vertices.Close)
	r.command, err = glshare.NewArray[uint32](r.link, sim.CommandLen,
		glshare.BufferOptions{Label: "draw command", GLReadOnly: true})
	if err != nil {
		return err
	}
	r.owned.add(r.command.Close)
	points := &sim.Points{Vertices: r.vertices.Array, Command: r.command.Array}
	if r.simulation, err = scene.New(r.link.Context(), r.kernels, particles, points); err != nil {
		return err
	}
	r.owned.add(r.simulation.Close)
	return r.reset()
}

func (r *pointRenderer) reset() error {
	return r.link.Use(r.queue, func() error { return r.simulation.Reset(r.queue) }, r.vertices, r.command)
}

func (r *pointRenderer) step(frame sim.Frame) error {
	// Inside Use the buffers belong to the kernels. After it, OpenGL sees what they wrote.
	return r.link.Use(r.queue, func() error { return r.simulation.Step(r.queue, frame) }, r.vertices, r.command)
}

func (r *pointRenderer) draw(frame sim.Frame, palette kernels.Palette) error {
	points := display.Points{
		Vertices: r.vertices.Name(), Command: r.command.Name(), Blended: r.blended,
		ViewProjection: frame.Lens.ViewProjection, Sky: palette.Sky,
		Sparsity: float32(frame.Lens.Width*frame.Lens.Height) / float32(r.vertices.Len()),
	}
	for tint, colour := range palette.Colours {
		points.Colours[tint] = colour
	}
	return r.painter.Draw(&points)
}

func (r *pointRenderer) close() error { return r.owned.close() }

// splatRenderer has kernels draw the whole picture in a texture, which OpenGL shows.
type splatRenderer struct {
	stage
	simulation sim.Simulation
	canvas     *sim.Canvas
	texture    *display.Texture
	picture    *glshare.Image // the texture, as kernels see it
	owned      closers
	sized      closers // what goes when the window is resized
}

func (r *splatRenderer) start(scene sim.Scene, particles int) (err error) {
	if r.simulation, err = scene.New(r.link.Context(), r.kernels, particles, nil); err != nil {
		return err
	}
	r.owned.add(r.simulation.Close)
	return errors.Join(r.resize(r.screen.Size()), r.reset())
}

func (r *splatRenderer) resize(size image.Point) (err error) {
	if err := r.sized.close(); err != nil {
		return err
	}
	if r.canvas, err = sim.NewCanvas(r.link.Context(), r.kernels, size); err != nil {
		return err
	}
	r.sized.add(r.canvas.Close)
	if r.texture, err = display.NewTexture(size); err != nil {
		return err
	}
	r.sized.add(r.texture.Close)
	r.picture, err = r.link.WrapTexture(r.texture.Name(),
		glshare.ImageOptions{Label: "picture", Access: compute.WriteOnly, Discard: true})
	if err != nil {
		return err
	}
	r.sized.add(r.picture.Close)
	return nil
}

func (r *splatRenderer) reset() error { return r.simulation.Reset(r.queue) }

func (r *splatRenderer) step(frame sim.Frame) error {
	if size := r.screen.Size(); size != r.canvas.Size() {
		if err := r.resize(size); err != nil {
			return err
		}
	}
	// This touches nothing that OpenGL has, so it needs no Use, and runs on after the call.
	return errors.Join(r.simulation.Splat(r.queue, frame, r.canvas), r.queue.Flush())
}

func (r *splatRenderer) draw(_ sim.Frame, palette kernels.Palette) error {
	err := r.link.Use(r.queue, func() error { return r.canvas.Develop(r.queue, palette, r.picture) }, r.picture)
	if err != nil {
		return err
	}
	return r.screen.Show(r.texture)
}

// onScreen returns the share of the live particles that are on the canvas.
func (r *splatRenderer) onScreen() (float64, error) {
	live, err := r.simulation.Count(r.queue)
	if err != nil || live == 0 {
		return 0, err
	}
	shown, err := r.canvas.Count(r.queue)
	return float64(shown) / float64(live), err
}

func (r *splatRenderer) close() error { return errors.Join(r.sized.close(), r.owned.close()) }
