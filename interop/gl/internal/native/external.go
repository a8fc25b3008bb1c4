package native

import (
	"unsafe"

	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// Imports says what the context can import from Vulkan.
func (c *Context) Imports() graphics.Imports {
	imports := graphics.Imports{Memory: c.importMemoryFd != 0, Semaphores: c.importSemaphoreFd != 0}
	if imports.Memory {
		c.getUnsignedBytei.Call3(deviceUUID, 0, uintptr(unsafe.Pointer(&imports.Device)))
		c.getUnsignedBytev.Call2(driverUUID, uintptr(unsafe.Pointer(&imports.Driver)))
	}
	return imports
}

// An importedBuffer is what lies behind a buffer from ImportBuffer.
type importedBuffer struct {
	memory uint32
	// twin is a second buffer over the first bytes.
	twin graphics.Range
}

// ImportBuffer makes a buffer of size zeros at the start of an allocation of
// total bytes.
func (c *Context) ImportBuffer(fd, total, size int) (name uint32, taken bool, err error) {
	b := importedBuffer{memory: c.generate(c.createMemoryObjects), twin: graphics.Range{Size: min(size, 4)}}
	over := func(size int) (uint32, error) {
		return c.newBuffer(size, func() { c.bufferStorageMem.Call4(copyWriteBuffer, uintptr(size), uintptr(b.memory), 0) })
	}
	err = c.checked("import Vulkan memory", func() {
		c.importMemoryFd.Call4(uintptr(b.memory), uintptr(total), handleTypeOpaqueFd, uintptr(fd))
	})
	if taken = err == nil; taken {
		b.twin.Name, err = over(b.twin.Size)
	}
	if err == nil {
		name, err = over(size)
	}
	if err != nil {
		c.forgetImport(b)
		return 0, taken, err
	}
	c.imported[name] = b
	return name, true, nil
}

func (c *Context) forgetImport(b importedBuffer) {
	c.remove(c.deleteBuffers, b.twin.Name)
	c.remove(c.deleteMemoryObjects, b.memory)
}

// Refresh copies each buffer's first bytes onto themselves. NVIDIA's driver keeps
// a host copy of a buffer for glGetBufferSubData and some texture uploads, and
// drops it only when one of its own commands writes the buffer on the GPU.
func (c *Context) Refresh(buffers []uint32) {
	for _, name := range buffers {
		c.CopyBuffer(graphics.Range{Name: name}, c.imported[name].twin)
	}
}

// ImportSemaphore makes a semaphore.
func (c *Context) ImportSemaphore(fd int) (uint32, error) {
	name := c.generate(c.genSemaphores)
	err := c.checked("import a Vulkan semaphore", func() {
		c.importSemaphoreFd.Call3(uintptr(name), handleTypeOpaqueFd, uintptr(fd))
	})
	if err != nil {
		c.DeleteSemaphore(name)
		return 0, err
	}
	return name, nil
}

// DeleteSemaphore deletes a semaphore.
func (c *Context) DeleteSemaphore(name uint32) { c.remove(c.deleteSemaphores, name) }

// Signal signals a semaphore after all earlier commands, and starts them.
func (c *Context) Signal(semaphore uint32, buffers []uint32) {
	c.signalSemaphore.Call6(uintptr(semaphore), uintptr(len(buffers)), uintptr(unsafe.Pointer(&buffers[0])), 0, 0, 0)
	c.flush.Call0()
}

// Wait holds later commands back until a semaphore is signalled.
func (c *Context) Wait(semaphore uint32, buffers []uint32) {
	c.waitSemaphore.Call6(uintptr(semaphore), uintptr(len(buffers)), uintptr(unsafe.Pointer(&buffers[0])), 0, 0, 0)
}
