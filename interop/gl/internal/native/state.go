package native

import (
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// setting is the engine's value of something that set(key, value) changes.
type setting struct {
	set        ffi.Func
	key, value uintptr
}

func (s setting) restore() {
	if s.set != 0 {
		s.set.Call2(s.key, s.value)
	}
}

// change calls set(key, value), unless query says that it has that value.
func (c *Context) change(set ffi.Func, key, query, value uintptr) setting {
	old := c.integer(query)
	if old == value {
		return setting{}
	}
	set.Call2(key, value)
	return setting{set, key, old}
}

// bindCopy binds a buffer to a copy target, which is also its own query. It
// binds even the name that is bound, since that may be a deleted buffer's.
func (c *Context) bindCopy(target uintptr, name uint32) setting {
	old := setting{c.bindBuffer, target, c.integer(target)}
	c.bindBuffer.Call2(target, uintptr(name))
	return old
}

// bindImage binds a texture on the active unit, or a renderbuffer.
func (c *Context) bindImage(image driver.GLImage) setting {
	if image.Target == graphics.Renderbuffer {
		return c.change(c.bindRenderbuffer, graphics.Renderbuffer, renderbufferBinding, uintptr(image.Name))
	}
	target, query := bindingOf(image.Target)
	return c.change(c.bindTexture, target, query, uintptr(image.Name))
}

func bindingOf(imageTarget uint32) (target, query uintptr) {
	switch target = uintptr(imageTarget); target {
	case graphics.Texture1D:
		return target, textureBinding1D
	case graphics.Texture2D:
		return target, textureBinding2D
	case graphics.Texture3D:
		return target, textureBinding3D
	case graphics.TextureRectangle:
		return target, textureBindingRectangle
	case graphics.Texture1DArray:
		return target, textureBinding1DArray
	case graphics.Texture2DArray:
		return target, textureBinding2DArray
	}
	return graphics.TextureCubeMap, textureBindingCubeMap
}

// pixelStore is the engine's state for pixel transfers in one direction.
type pixelStore [9]setting

func (p *pixelStore) restore() {
	for _, s := range p {
		s.restore()
	}
}

// packInto makes pixel transfers write tightly packed into a buffer.
func (c *Context) packInto(buffer uint32) pixelStore {
	store := pixelStore{
		c.change(c.bindBuffer, pixelPackBuffer, pixelPackBufferBinding, uintptr(buffer)),
		c.store(packAlignment, 1), c.store(packRowLength, 0), c.store(packSkipRows, 0), c.store(packSkipPixels, 0),
	}
	if !c.es {
		store[5], store[6] = c.store(packImageHeight, 0), c.store(packSkipImages, 0)
		store[7], store[8] = c.store(packSwapBytes, 0), c.change(c.clampColor, clampReadColor, clampReadColor, 0)
	}
	return store
}

// unpackFrom makes pixel transfers read tightly packed from a buffer.
func (c *Context) unpackFrom(buffer uint32) pixelStore {
	store := pixelStore{
		c.change(c.bindBuffer, pixelUnpackBuffer, pixelUnpackBufferBinding, uintptr(buffer)),
		c.store(unpackAlignment, 1), c.store(unpackRowLength, 0), c.store(unpackSkipRows, 0),
		c.store(unpackSkipPixels, 0), c.store(unpackImageHeight, 0), c.store(unpackSkipImages, 0),
	}
	if !c.es {
		store[7] = c.store(unpackSwapBytes, 0)
	}
	return store
}

func (c *Context) store(key, value uintptr) setting { return c.change(c.pixelStorei, key, key, value) }

// turnOff disables a capability, and reports whether it was enabled.
func (c *Context) turnOff(capability uintptr) bool {
	was := truth(c.isEnabled.Call1(capability))
	switch {
	case was && capability == scissorTest && c.disablei != 0:
		c.disablei.Call2(capability, 0) // the other viewports keep theirs
	case was:
		c.disable.Call1(capability)
	}
	return was
}

// turnOn undoes turnOff.
func (c *Context) turnOn(capability uintptr, was bool) {
	switch {
	case was && capability == scissorTest && c.enablei != 0:
		c.enablei.Call2(capability, 0)
	case was:
		c.enable.Call1(capability)
	}
}

// errorFlags is a set of OpenGL errors, with one bit for each from invalidEnum.
type errorFlags uint16

func (f errorFlags) has(code int) bool { return f&(1<<(code-invalidEnum)) != 0 }

// takeErrors clears OpenGL's error flags. A lost context never runs out of them.
func (c *Context) takeErrors() (flags errorFlags) {
	for range 16 {
		code := uint32(c.getError.Call0())
		if code == 0 {
			break
		}
		flags |= 1 << min(code-invalidEnum, 15)
	}
	return flags
}

// raiseErrors sets the engine's flags again, by harmless wrong calls. The flags
// for memory and framebuffers cannot be set so, and are lost.
func (c *Context) raiseErrors(flags errorFlags) {
	if flags.has(invalidEnum) {
		c.isEnabled.Call1(0)
	}
	if flags.has(invalidValue) {
		c.deleteBuffers.Call2(^uintptr(0), 0)
	}
	if flags.has(invalidOperation) {
		old := c.bindCopy(copyReadBuffer, 0)
		c.unmapBuffer.Call1(copyReadBuffer)
		old.restore()
	}
}

// checked runs calls that may fail, apart from the engine's pending errors.
func (c *Context) checked(what string, calls func()) error {
	defer c.raiseErrors(c.takeErrors())
	calls()
	switch flags := c.takeErrors(); {
	case flags == 0:
		return nil
	case flags.has(contextLost):
		return graphics.Errorf(driver.ErrUnsupported, "OpenGL cannot %s: its context is lost; make a new one", what)
	case flags.has(outOfMemory):
		return graphics.Errorf(driver.ErrOutOfMemory, "OpenGL has too little memory to %s", what)
	}
	return graphics.Errorf(driver.ErrUnsupported, "OpenGL refused to %s", what)
}

// Isolate runs a compute driver's calls, and hides the errors that those raise
// in the engine's context.
func (c *Context) Isolate(calls func()) {
	defer c.raiseErrors(c.takeErrors())
	calls()
	c.takeErrors()
}
