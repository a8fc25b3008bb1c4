//go:build cgo

// Package display is the demo's window and OpenGL plumbing: the part that an
// engine already has. It knows nothing of package compute.
//
// Use it from the main goroutine, locked to its thread.
package display

import (
	"fmt"
	"image"
	"os"
	"runtime"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/kiln/kiln/internal/headless"
)

// Options describe a Screen.
type Options struct {
	// Size is in pixels.
	Size image.Point
	// Headless draws through EGL, with no window.
	Headless bool
	// VSync makes Present wait for the monitor.
	VSync bool
}

// Screen is a current OpenGL context and a picture to draw in, which a window
// shows unless the screen is headless.
type Screen struct {
	window  *window // nil when headless
	close   func()
	size    image.Point // of the next picture
	picture Texture
}

// Available reports whether there seems to be a display for a window.
func Available() bool {
	return runtime.GOOS == "windows" || runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != ""
}

// Open makes a screen, with a context of OpenGL 3.3 or later.
func Open(o Options) (*Screen, error) {
	s := &Screen{size: o.Size}
	var err error
	if o.Headless {
		err = s.openHeadless()
	} else {
		err = s.openWindow(o)
	}
	if err == nil {
		err = s.beginPicture()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Screen) openHeadless() error {
	context, err := headless.Open(headless.Options{})
	if err != nil {
		return err
	}
	s.close = context.Close
	return gl.InitWithProcAddrFunc(context.ProcAddress)
}

// Close destroys the context, and every OpenGL object with it.
func (s *Screen) Close() {
	if s.close != nil {
		s.close()
	}
}

// Size returns the next picture's size in pixels.
func (s *Screen) Size() image.Point { return s.size }

// Resize sets the next picture's size.
func (s *Screen) Resize(size image.Point) { s.size = size }

// beginPicture makes the picture the target of drawing.
func (s *Screen) beginPicture() error {
	if s.picture.size != s.size {
		if err := s.picture.allocate(gl.RGBA8, s.size); err != nil {
			return err
		}
	}
	s.picture.drawInto()
	return nil
}

// Poll returns what the user has done since the last call, and resizes the
// screen to fit the window.
func (s *Screen) Poll() Input {
	if s.window == nil {
		return Input{}
	}
	input := s.window.poll()
	if width, height := s.window.GetFramebufferSize(); width > 0 && height > 0 { // A minimised window has none.
		s.Resize(image.Pt(width, height))
	}
	return input
}

// SetTitle sets the window's title.
func (s *Screen) SetTitle(title string) {
	if s.window != nil {
		s.window.SetTitle(title)
	}
}

// Show copies a texture to the picture.
func (s *Screen) Show(t *Texture) error {
	if err := s.beginPicture(); err != nil {
		return err
	}
	t.copyTo(s.picture.framebuffer, s.size)
	return nil
}

// Present shows the picture in the window.
func (s *Screen) Present() {
	if s.window != nil {
		s.picture.copyTo(0, s.size)
		s.window.SwapBuffers()
	}
}

// Finish waits until OpenGL has done all its work.
func (s *Screen) Finish() error {
	gl.Finish()
	return check("drawing")
}

// Capture returns a copy of the picture.
func (s *Screen) Capture() (image.Image, error) {
	size := s.picture.size
	picture := image.NewRGBA(image.Rectangle{Max: size})
	upsideDown := make([]byte, len(picture.Pix))
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, s.picture.framebuffer)
	gl.ReadPixels(0, 0, int32(size.X), int32(size.Y), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(upsideDown))
	for y := range size.Y {
		copy(picture.Pix[y*picture.Stride:][:picture.Stride], upsideDown[(size.Y-1-y)*picture.Stride:])
	}
	return picture, check("reading the picture")
}

// check returns OpenGL's pending error, if there is one.
func check(doing string) error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return fmt.Errorf("OpenGL ran out of memory while %s", doing)
	default:
		return fmt.Errorf("OpenGL reported error %#x while %s", code, doing)
	}
}

// supports reports whether OpenGL has an extension. The version does not tell:
// asked for 3.3, NVIDIA's driver reports 3.3 and lists all later features here.
func supports(extension string) bool {
	var count int32
	gl.GetIntegerv(gl.NUM_EXTENSIONS, &count)
	for i := range uint32(count) {
		if gl.GoStr(gl.GetStringi(gl.EXTENSIONS, i)) == extension {
			return true
		}
	}
	return false
}
