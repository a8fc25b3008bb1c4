package gltest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// Image is one level of a texture, or a renderbuffer.
type Image struct {
	// Size counts pixels, then layers. Trailing zeros count as 1.
	Size [3]int
	// InternalFormat is OpenGL's constant. Zero means GL_RGBA8.
	InternalFormat uint32
	// Pixels are tightly packed, row 0 first. Nil means zeros.
	Pixels []byte
}

// Part picks one image of a texture. The zero value is level 0 of a 2D texture.
type Part struct {
	// Target is OpenGL's constant for a texture target or a cube face.
	Target uint32
	Level  int
}

func (p Part) of(name uint32) driver.GLImage {
	return driver.GLImage{Name: name, Target: cmp.Or(p.Target, graphics.Texture2D), Level: p.Level}
}

// SetTexture gives part of a texture a copy of image, and makes the texture if
// need be. Pixels of the wrong length, or a Size with more axes than the target
// has, are [compute.ErrRange].
func (g *GL) SetTexture(name uint32, part Part, image Image) error {
	return g.setImage(part.of(name), image)
}

// Texture returns a copy of part of a texture, or the zero Image if there is none.
func (g *GL) Texture(name uint32, part Part) Image { return g.image(part.of(name)) }

// DeleteTexture deletes all parts of a texture.
func (g *GL) DeleteTexture(name uint32) { g.deleteImages(Part{}.of(name)) }

// SetRenderbuffer is like [GL.SetTexture].
func (g *GL) SetRenderbuffer(name uint32, image Image) error {
	return g.setImage(renderbuffer(name), image)
}

// Renderbuffer is like [GL.Texture].
func (g *GL) Renderbuffer(name uint32) Image { return g.image(renderbuffer(name)) }

// DeleteRenderbuffer deletes a renderbuffer, if it exists.
func (g *GL) DeleteRenderbuffer(name uint32) { g.deleteImages(renderbuffer(name)) }

func renderbuffer(name uint32) driver.GLImage {
	return driver.GLImage{Name: name, Target: graphics.Renderbuffer}
}

// sameObject reports whether two images are of one texture or renderbuffer.
func sameObject(a, b driver.GLImage) bool {
	return a.Name == b.Name && (a.Target == graphics.Renderbuffer) == (b.Target == graphics.Renderbuffer)
}

// axesOf counts a target's axes, layers included. One that a link refuses may have any.
func axesOf(target uint32) int {
	switch kind, err := graphics.KindOf(target); {
	case err != nil || kind == driver.Image3D || kind == driver.Image2DArray:
		return 3
	case kind == driver.Image1D:
		return 1
	}
	return 2
}

func (g *GL) setImage(key driver.GLImage, image Image) error {
	fail := func(format string, args ...any) error {
		return &compute.Error{Op: "set " + graphics.Name(key), Kind: compute.ErrRange, Detail: fmt.Sprintf(format, args...)}
	}
	const maxPixels = 1 << 26
	image.Size[1], image.Size[2] = cmp.Or(image.Size[1], 1), cmp.Or(image.Size[2], 1)
	pixels := 1
	for _, extent := range image.Size {
		if extent < 1 || extent > maxPixels/pixels {
			return fail("Size is %v; it must be positive, with at most %d pixels", image.Size, maxPixels)
		}
		pixels *= extent
	}
	if axes := axesOf(key.Target); slices.ContainsFunc(image.Size[axes:], func(extent int) bool { return extent > 1 }) {
		return fail("Size is %v, but target %#04x has only %d of those axes; correct Size or Part.Target", image.Size, key.Target, axes)
	}
	image.InternalFormat = graphics.Sized(cmp.Or(image.InternalFormat, graphics.RGBA8))
	image.Pixels = slices.Clone(image.Pixels)
	// Any other format is kept as it is, for a link to refuse.
	if format, err := graphics.FormatOf(image.InternalFormat); err == nil {
		size := pixels * format.Compute.PixelSize()
		if image.Pixels == nil {
			image.Pixels = make([]byte, size)
		} else if len(image.Pixels) != size {
			return fail("Pixels has %d bytes, but %v of %s take %d", len(image.Pixels), image.Size, format.Name, size)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.images == nil {
		g.images = map[driver.GLImage]Image{}
	}
	g.images[key] = image
	return nil
}

func (g *GL) image(key driver.GLImage) Image {
	g.mu.Lock()
	defer g.mu.Unlock()
	image := g.images[key]
	image.Pixels = slices.Clone(image.Pixels)
	return image
}

func (g *GL) deleteImages(of driver.GLImage) {
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.images, func(key driver.GLImage, _ Image) bool { return sameObject(key, of) })
}
