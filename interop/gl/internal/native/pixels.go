package native

import (
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// PrepareCopies checks that an image can be packed and unpacked. A renderbuffer
// takes no pixels from a buffer, so it gets a shadow texture to blit from.
func (c *Context) PrepareCopies(image *graphics.Image, pack, unpack bool) error {
	if pack && c.readsThroughFramebuffer(image) && !c.readable(image) {
		return graphics.Errorf(driver.ErrUnsupported, "this OpenGL context cannot read %s back as %s; use a format "+
			"that it renders to, such as GL_RGBA8, or set Discard", graphics.Name(image.GLImage), image.Format.Name)
	}
	if !unpack || image.Target != graphics.Renderbuffer {
		return nil
	}
	image.Shadow = c.generate(c.genTextures)
	return c.checked("make a texture for "+graphics.Name(image.GLImage), func() {
		defer c.bindImage(shadowOf(image)).restore()
		store := c.unpackFrom(0)
		defer store.restore()
		c.texImage2D.Call9(graphics.Texture2D, 0, uintptr(image.InternalFormat), uintptr(image.Size[0]),
			uintptr(image.Size[1]), 0, uintptr(image.Format.Pixels), uintptr(image.Format.Type), 0)
	})
}

// EndCopies frees what PrepareCopies made.
func (c *Context) EndCopies(image *graphics.Image) {
	c.remove(c.deleteTextures, image.Shadow)
	image.Shadow = 0
}

func shadowOf(image *graphics.Image) driver.GLImage {
	return driver.GLImage{Name: image.Shadow, Target: graphics.Texture2D}
}

func (c *Context) readsThroughFramebuffer(image *graphics.Image) bool {
	return c.es || image.Target == graphics.Renderbuffer
}

// readable reports whether glReadPixels gives the image's own bytes. OpenGL ES
// offers one format for each class of image, and one of the driver's choice, and
// may clamp signed normalized values to zero.
func (c *Context) readable(image *graphics.Image) (ok bool) {
	c.Isolate(func() {
		defer c.detach(c.attach(readFramebuffer, image.GLImage, 0))
		if uint32(c.checkFramebufferStatus.Call1(readFramebuffer)) != framebufferComplete {
			return
		}
		f := image.Format
		standard := f.Compute.Order == driver.OrderRGBA && (f.Compute.Type == driver.ChannelUNorm8 || f.Compute.PixelSize() == 16)
		signed := f.Compute.Type == driver.ChannelSNorm8 || f.Compute.Type == driver.ChannelSNorm16
		ok = !c.es || standard || !signed && c.integer(implementationColorReadFormat) == uintptr(f.Pixels) &&
			c.integer(implementationColorReadType) == uintptr(f.Type)
	})
	return ok
}

// PackImage copies an image into a buffer without padding.
func (c *Context) PackImage(buffer uint32, image *graphics.Image) {
	store := c.packInto(buffer)
	defer store.restore()
	pixels, kind := uintptr(image.Format.Pixels), uintptr(image.Format.Type)
	if !c.readsThroughFramebuffer(image) {
		defer c.bindImage(image.GLImage).restore()
		c.getTexImage.Call5(uintptr(image.Target), uintptr(image.Level), pixels, kind, 0)
		return
	}
	if !c.es {
		defer c.turnOn(framebufferSRGB, c.turnOff(framebufferSRGB))
	}
	for layer := range image.Size[2] {
		attached := c.attach(readFramebuffer, image.GLImage, layer)
		c.readPixels.Call7(0, 0, uintptr(image.Size[0]), uintptr(image.Size[1]), pixels, kind,
			uintptr(layer*(image.Bytes()/image.Size[2])))
		c.detach(attached)
	}
}

// UnpackImage copies tightly packed pixels from a buffer into an image.
func (c *Context) UnpackImage(image *graphics.Image, buffer uint32) {
	if image.Target != graphics.Renderbuffer {
		c.unpack(image.GLImage, image, buffer)
		return
	}
	c.unpack(shadowOf(image), image, buffer)
	defer c.detach(c.attach(readFramebuffer, shadowOf(image), 0))
	defer c.detach(c.attach(drawFramebuffer, image.GLImage, 0))
	defer c.turnOn(scissorTest, c.turnOff(scissorTest))
	defer c.turnOn(rasterizerDiscard, c.turnOff(rasterizerDiscard))
	if !c.es {
		defer c.turnOn(framebufferSRGB, c.turnOff(framebufferSRGB))
	}
	width, height := uintptr(image.Size[0]), uintptr(image.Size[1])
	ninth, tenth, _ := lastWords(packsStack, colorBufferBit, nearest, 0)
	c.blitFramebuffer.Call10(0, 0, width, height, 0, 0, width, height, ninth, tenth)
}

func (c *Context) unpack(texture driver.GLImage, image *graphics.Image, buffer uint32) {
	store := c.unpackFrom(buffer)
	defer store.restore()
	c.subImage(texture, image.Format, [3]int{}, image.Size)
}

// subImage fills a box of a texture from the start of the unpack buffer.
func (c *Context) subImage(texture driver.GLImage, f graphics.Format, origin, size [3]int) {
	defer c.bindImage(texture).restore()
	target, level := uintptr(texture.Target), uintptr(texture.Level)
	x, y, width, height := uintptr(origin[0]), uintptr(origin[1]), uintptr(size[0]), uintptr(size[1])
	switch target {
	case graphics.Texture1D:
		c.texSubImage1D.Call7(target, level, x, width, uintptr(f.Pixels), uintptr(f.Type), 0)
	case graphics.Texture3D, graphics.Texture2DArray:
		ninth, tenth, eleventh := lastWords(packsStack, f.Pixels, f.Type, 0)
		c.texSubImage3D.Call11(target, level, x, y, uintptr(origin[2]), width, height, uintptr(size[2]), ninth, tenth, eleventh)
	default:
		c.texSubImage2D.Call9(target, level, x, y, width, height, uintptr(f.Pixels), uintptr(f.Type), 0)
	}
}

// An attachment is a framebuffer of our own, and the binding that it replaced.
type attachment struct {
	framebuffer uint32
	old         setting
}

// attach binds a new framebuffer with one layer of an image in it. A framebuffer
// that is used again can stay incomplete on NVIDIA's OpenGL ES.
func (c *Context) attach(target uintptr, image driver.GLImage, layer int) attachment {
	framebuffer, query := c.generate(c.genFramebuffers), uintptr(readFramebufferBinding)
	if target == drawFramebuffer {
		query = drawFramebufferBinding
	}
	old := c.change(c.bindFramebuffer, target, query, uintptr(framebuffer))
	name, level := uintptr(image.Name), uintptr(image.Level)
	switch image.Target {
	case graphics.Renderbuffer:
		c.framebufferRenderbuffer.Call4(target, colorAttachment0, graphics.Renderbuffer, name)
	case graphics.Texture3D, graphics.Texture2DArray:
		c.framebufferTextureLayer.Call5(target, colorAttachment0, name, level, uintptr(layer))
	default:
		c.framebufferTexture2D.Call5(target, colorAttachment0, uintptr(image.Target), name, level)
	}
	return attachment{framebuffer, old}
}

func (c *Context) detach(a attachment) {
	a.old.restore()
	c.remove(c.deleteFramebuffers, a.framebuffer)
}
