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

// ImportBuffer makes a buffer of size zeros at the start of an allocation of
// total bytes.
func (c *Context) ImportBuffer(fd, total, size int) (name uint32, taken bool, err error) {
	memory := c.generate(c.createMemoryObjects)
	err = c.checked("import Vulkan memory", func() {
		c.importMemoryFd.Call4(uintptr(memory), uintptr(total), handleTypeOpaqueFd, uintptr(fd))
	})
	if taken = err == nil; taken {
		name, err = c.newBuffer(size, func() { c.bufferStorageMem.Call4(copyWriteBuffer, uintptr(size), uintptr(memory), 0) })
	}
	if err != nil {
		c.remove(c.deleteMemoryObjects, memory)
		return 0, taken, err
	}
	c.memoryObjects[name] = memory
	return name, true, nil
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
