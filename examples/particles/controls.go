//go:build cgo

package main

import (
	"image"

	"github.com/kiln/kiln/examples/particles/display"
	"github.com/kiln/kiln/examples/particles/sim"
)

// The attractor's strength under the mouse, and with its button held.
const gentlePull, hardPull = 0.0008, 0.01

// controls are the state that the user steers.
type controls struct {
	camera sim.Camera
	paused bool
}

// apply returns the frame that follows from the input after some seconds.
func (c *controls) apply(input display.Input, size image.Point, seconds float32) sim.Frame {
	c.camera.Move(input.Turn.Mul(seconds), input.Zoom*seconds+0.1*input.Wheel)
	frame := sim.Frame{Seconds: seconds, Lens: c.camera.Lens(size)}
	if c.paused = c.paused != input.Pause; c.paused {
		frame.Seconds = 0
	}
	switch {
	case input.Pressing:
		frame.Attractor = c.camera.Attractor(size, input.Mouse, hardPull)
	case input.Pointing:
		frame.Attractor = c.camera.Attractor(size, input.Mouse, gentlePull)
	}
	return frame
}
