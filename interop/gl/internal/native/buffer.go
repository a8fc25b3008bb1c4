package native

import (
	"fmt"
	"unsafe"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// BufferSize fails if name is no buffer, or is mapped so that OpenGL may not
// touch it.
func (c *Context) BufferSize(name uint32) (int, error) {
	if !truth(c.isBuffer.Call1(uintptr(name))) {
		return 0, graphics.NoBuffer(name)
	}
	defer c.bindCopy(copyReadBuffer, name).restore()
	if c.bufferParameter(bufferMapped) != 0 && c.bufferParameter(bufferAccessFlags)&mapPersistentBit == 0 {
		return 0, graphics.Errorf(driver.ErrArgument, "OpenGL buffer %d is mapped; call glUnmapBuffer first", name)
	}
	return c.bufferParameter(bufferSize), nil
}

func (c *Context) bufferParameter(name uintptr) int {
	c.long = 0
	c.getBufferParameteri64v.Call3(copyReadBuffer, name, uintptr(unsafe.Pointer(&c.long)))
	return int(c.long)
}

// NewBuffer makes a buffer of zeros.
func (c *Context) NewBuffer(size int) (uint32, error) {
	return c.newBuffer(size, func() { c.bufferData.Call4(copyWriteBuffer, uintptr(size), 0, dynamicDraw) })
}

// newBuffer has allocate give storage to the buffer at copyWriteBuffer, and
// clears that.
func (c *Context) newBuffer(size int, allocate func()) (uint32, error) {
	name := c.generate(c.genBuffers)
	old := c.bindCopy(copyWriteBuffer, name)
	what := fmt.Sprintf("make a buffer of %d bytes", size)
	err := c.checked(what, allocate)
	old.restore()
	if err == nil && size > 0 {
		err = c.checked(what, func() { c.clear(name, size) })
	}
	if err != nil {
		c.DeleteBuffer(name)
		return 0, err
	}
	return name, nil
}

// clear copies a few zeros in and then doubles them, which works on every
// version and on immutable storage.
func (c *Context) clear(name uint32, size int) {
	zeros := make([]byte, min(size, 64<<10))
	seed := c.generate(c.genBuffers)
	defer c.DeleteBuffer(seed)
	old := c.bindCopy(copyReadBuffer, seed)
	c.bufferData.Call4(copyReadBuffer, uintptr(len(zeros)), uintptr(unsafe.Pointer(&zeros[0])), dynamicDraw)
	old.restore()
	c.CopyBuffer(graphics.Range{Name: name}, graphics.Range{Name: seed, Size: len(zeros)})
	for done := len(zeros); done < size; {
		step := min(done, size-done, 1<<30)
		c.CopyBuffer(graphics.Range{Name: name, Offset: done}, graphics.Range{Name: name, Size: step})
		done += step
	}
}

// DeleteBuffer deletes a buffer, and the memory that was imported for it.
func (c *Context) DeleteBuffer(name uint32) {
	c.remove(c.deleteBuffers, name)
	c.forgetImport(c.imported[name])
	delete(c.imported, name)
}

// CopyBuffer copies src.Size bytes on the device.
func (c *Context) CopyBuffer(dst, src graphics.Range) {
	defer c.bindCopy(copyReadBuffer, src.Name).restore()
	defer c.bindCopy(copyWriteBuffer, dst.Name).restore()
	c.copyBufferSubData.Call5(copyReadBuffer, copyWriteBuffer, uintptr(src.Offset), uintptr(dst.Offset), uintptr(src.Size))
}
