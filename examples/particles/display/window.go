//go:build cgo

package display

import (
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"
)

// Keys describes the controls, for a help text.
const Keys = `  mouse            attract the particles; hold the left button to pull hard
  arrow keys       turn the camera
  + and -, wheel   move the camera in and out
  Space            pause
  R                reset the scene and the camera
  S or Tab         next scene
  Esc or Q         quit
`

// Input is what the user did during a frame.
type Input struct {
	// These were asked for once.
	Quit, Pause, Reset, NextScene bool
	// Turn (right, up) and Zoom (in) are -1, 0 or 1 for as long as keys are held.
	Turn mgl32.Vec2
	Zoom float32
	// Wheel counts notches, inwards.
	Wheel float32
	// Mouse runs from -1 to 1, rightwards and upwards. It counts only while Pointing.
	Mouse              mgl32.Vec2
	Pointing, Pressing bool
}

type window struct {
	*glfw.Window
	pending Input // filled by callbacks
	// A mouse that merely lies where the window opens is not pointing.
	resting [2]float64
}

func (s *Screen) openWindow(o Options) (err error) {
	defer func() {
		// GLFW only logs a display that it cannot reach, and panics at the next call.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
		if err != nil {
			err = fmt.Errorf("cannot open a window (-headless needs none): %w", err)
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	s.close = glfw.Terminate
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	native, err := glfw.CreateWindow(o.Size.X, o.Size.Y, "Kiln", nil, nil)
	if err != nil {
		return err
	}
	native.MakeContextCurrent()
	if o.VSync {
		glfw.SwapInterval(1)
	} else {
		glfw.SwapInterval(0)
	}
	s.window = &window{Window: native}
	native.SetKeyCallback(s.window.onKey)
	native.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { s.window.pending.Wheel += float32(notches) })
	s.window.resting[0], s.window.resting[1] = native.GetCursorPos()
	return gl.InitWithProcAddrFunc(glfw.GetProcAddress)
}

func (w *window) onKey(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
	if action != glfw.Press {
		return
	}
	switch key {
	case glfw.KeyEscape, glfw.KeyQ:
		w.SetShouldClose(true)
	case glfw.KeySpace:
		w.pending.Pause = !w.pending.Pause
	case glfw.KeyR:
		w.pending.Reset = true
	case glfw.KeyS, glfw.KeyTab:
		w.pending.NextScene = true
	default:
	}
}

func (w *window) poll() Input {
	w.pending = Input{}
	glfw.PollEvents()
	input := w.pending
	input.Quit = w.ShouldClose()
	input.Turn = mgl32.Vec2{w.held(glfw.KeyRight) - w.held(glfw.KeyLeft), w.held(glfw.KeyUp) - w.held(glfw.KeyDown)}
	input.Zoom = w.held(glfw.KeyEqual, glfw.KeyKPAdd) - w.held(glfw.KeyMinus, glfw.KeyKPSubtract)

	x, y := w.GetCursorPos()
	width, height := w.GetSize()
	input.Pressing = w.GetMouseButton(glfw.MouseButtonLeft) == glfw.Press
	input.Pointing = input.Pressing || w.GetAttrib(glfw.Hovered) == glfw.True && [2]float64{x, y} != w.resting
	if width > 0 && height > 0 {
		input.Mouse = mgl32.Vec2{2*float32(x)/float32(width) - 1, 1 - 2*float32(y)/float32(height)}
	}
	return input
}

// held returns 1 if any of the keys is down, or else 0.
func (w *window) held(keys ...glfw.Key) float32 {
	for _, key := range keys {
		if w.GetKey(key) == glfw.Press {
			return 1
		}
	}
	return 0
}
