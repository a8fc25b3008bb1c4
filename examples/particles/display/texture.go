//go:build cgo

package display

import (
	"fmt"
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// Texture is a 2D texture that can also be drawn into.
type Texture struct {
	name, framebuffer uint32
	size              image.Point
}

// NewTexture makes a texture of 8-bit RGBA pixels.
func NewTexture(size image.Point) (*Texture, error) {
	t := new(Texture)
	if err := t.allocate(gl.RGBA8, size); err != nil {
		t.free()
		return nil, err
	}
	return t, nil
}

// Name returns OpenGL's name for the texture.
func (t *Texture) Name() uint32 { return t.name }

// Close frees the texture.
func (t *Texture) Close() error {
	t.free()
	return check("freeing a texture")
}

func (t *Texture) free() {
	gl.DeleteFramebuffers(1, &t.framebuffer)
	gl.DeleteTextures(1, &t.name)
	*t = Texture{}
}

// allocate replaces the texture with a black one, which it leaves bound.
func (t *Texture) allocate(format int32, size image.Point) error {
	var most int32
	gl.GetIntegerv(gl.MAX_TEXTURE_SIZE, &most)
	if max(size.X, size.Y) > int(most) {
		return fmt.Errorf("a picture of %dx%d is too large: this OpenGL allows at most %dx%d", size.X, size.Y, most, most)
	}
	t.free()
	t.size = size
	gl.GenTextures(1, &t.name)
	gl.BindTexture(gl.TEXTURE_2D, t.name)
	gl.TexImage2D(gl.TEXTURE_2D, 0, format, int32(size.X), int32(size.Y), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	gl.GenFramebuffers(1, &t.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, t.name, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	return check("making a texture")
}

// drawInto makes the texture the target of drawing.
func (t *Texture) drawInto() {
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Viewport(0, 0, int32(t.size.X), int32(t.size.Y))
}

func (t *Texture) copyTo(framebuffer uint32, size image.Point) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, framebuffer)
	gl.BlitFramebuffer(0, 0, int32(t.size.X), int32(t.size.Y), 0, 0, int32(size.X), int32(size.Y),
		gl.COLOR_BUFFER_BIT, gl.NEAREST)
}
