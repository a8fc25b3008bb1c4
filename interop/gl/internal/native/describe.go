package native

import (
	"unsafe"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// Describe finds an image's layout. OpenGL ES 3.0 cannot tell a texture's, so
// there it is the hint.
func (c *Context) Describe(image driver.GLImage, hint graphics.Layout) (graphics.Layout, error) {
	if !c.exists(image) {
		return hint, graphics.NoImage(image)
	}
	layout, bound := hint, false
	// A wrong target or level raises an error, and also shows in the results.
	c.Isolate(func() {
		defer c.bindImage(image).restore()
		if bound = c.isBound(image); bound && c.canDescribe(image) {
			layout = c.layout(image)
		}
	})
	switch {
	case !bound:
		return layout, graphics.WrongTarget(image)
	case !c.canDescribe(image) && (hint.Size[0] < 1 || hint.InternalFormat == 0):
		return layout, graphics.Errorf(driver.ErrArgument,
			"OpenGL ES 3.0 cannot describe texture %d; set ImageOptions.Size and InternalFormat", image.Name)
	case !c.canDescribe(image) && !c.holds(image, hint):
		return layout, graphics.Errorf(driver.ErrArgument, "%s does not hold %v; correct ImageOptions.Size and InternalFormat",
			graphics.Name(image), hint)
	case layout.Size[0] == 0 || layout.Size[1] == 0 || layout.Size[2] == 0:
		return layout, graphics.NoStorage(image)
	}
	return layout, c.checkSamples(image)
}

// Verify fails if an image no longer is what Describe found.
func (c *Context) Verify(image graphics.Image) error {
	if !c.exists(image.GLImage) {
		return graphics.NoImage(image.GLImage)
	}
	defer c.bindImage(image.GLImage).restore()
	if !c.isBound(image.GLImage) { // The name was deleted, and now has another target.
		return graphics.WrongTarget(image.GLImage)
	}
	if !c.canDescribe(image.GLImage) {
		return nil
	}
	if now := c.layout(image.GLImage); now != image.Layout {
		return graphics.Changed(image, now)
	}
	return c.checkSamples(image.GLImage)
}

// holds tests a hint by writing no pixels at its far corner. It cannot tell a
// size that is too small, which wraps a part of the texture.
func (c *Context) holds(image driver.GLImage, hint graphics.Layout) bool {
	format, err := graphics.FormatOf(hint.InternalFormat)
	if err != nil {
		return true // The caller refuses the format by name.
	}
	return c.checked("", func() {
		store := c.unpackFrom(0)
		defer store.restore()
		c.subImage(image, format, hint.Size, [3]int{})
	}) == nil
}

func (c *Context) exists(image driver.GLImage) bool {
	if image.Target == graphics.Renderbuffer {
		return truth(c.isRenderbuffer.Call1(uintptr(image.Name)))
	}
	return truth(c.isTexture.Call1(uintptr(image.Name)))
}

func (c *Context) isBound(image driver.GLImage) bool {
	_, query := bindingOf(image.Target)
	return image.Target == graphics.Renderbuffer || c.integer(query) == uintptr(image.Name)
}

func (c *Context) canDescribe(image driver.GLImage) bool {
	return image.Target == graphics.Renderbuffer || c.getTexLevelParameteriv != 0
}

func (c *Context) checkSamples(image driver.GLImage) error {
	if image.Target != graphics.Renderbuffer {
		return nil
	}
	defer c.bindImage(image).restore()
	if samples := c.imageParameter(image, renderbufferSamples, 0); samples > 0 {
		return graphics.Errorf(driver.ErrUnsupported, "renderbuffer %d has %d samples a pixel; "+
			"resolve it into one without multisampling, and wrap that", image.Name, samples)
	}
	return nil
}

// layout describes the bound image.
func (c *Context) layout(image driver.GLImage) graphics.Layout {
	layout := graphics.Layout{
		Size: [3]int{
			c.imageParameter(image, renderbufferWidth, textureWidth),
			c.imageParameter(image, renderbufferHeight, textureHeight),
			1,
		},
		InternalFormat: uint32(c.imageParameter(image, renderbufferInternalFormat, textureInternalFormat)),
	}
	if image.Target == graphics.Texture3D || image.Target == graphics.Texture2DArray {
		layout.Size[2] = c.imageParameter(image, 0, textureDepth)
	}
	sized := graphics.Sized(layout.InternalFormat)
	if sized != layout.InternalFormat && c.imageParameter(image, renderbufferRedSize, textureRedSize) == 8 {
		layout.InternalFormat = sized
	}
	return layout
}

func (c *Context) imageParameter(image driver.GLImage, ofRenderbuffer, ofTexture uintptr) int {
	c.word = 0
	if image.Target == graphics.Renderbuffer {
		c.getRenderbufferParameteriv.Call3(graphics.Renderbuffer, ofRenderbuffer, uintptr(unsafe.Pointer(&c.word)))
	} else {
		c.getTexLevelParameteriv.Call4(uintptr(image.Target), uintptr(image.Level), ofTexture, uintptr(unsafe.Pointer(&c.word)))
	}
	return int(c.word)
}
