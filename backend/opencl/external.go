package opencl

import (
	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

// The constants of cl_khr_external_memory and cl_khr_external_semaphore.
const (
	memoryHandleOpaqueFD    = 0x2060
	semaphoreHandleOpaqueFD = 0x2055
	semaphoreTypeProperty   = 0x203D
	semaphoreTypeBinary     = 1
)

// externalFunctions are a platform's entry points for imported objects.
type externalFunctions struct {
	memory, semaphores bool

	createBuffer, acquire, release                  *cl.Proc
	createSemaphore, releaseSemaphore, wait, signal *cl.Proc
}

func (p *platform) findExternal() *externalFunctions {
	f := new(externalFunctions)
	f.memory = p.info.Version.AtLeast(3, 0) && p.findAll(map[string]**cl.Proc{
		"clCreateBufferWithProperties":          &f.createBuffer,
		"clEnqueueAcquireExternalMemObjectsKHR": &f.acquire, "clEnqueueReleaseExternalMemObjectsKHR": &f.release,
	}) == nil
	f.semaphores = f.memory && p.findAll(map[string]**cl.Proc{
		"clCreateSemaphoreWithPropertiesKHR": &f.createSemaphore, "clReleaseSemaphoreKHR": &f.releaseSemaphore,
		"clEnqueueWaitSemaphoresKHR": &f.wait, "clEnqueueSignalSemaphoresKHR": &f.signal,
	}) == nil
	return f
}

func (d *device) Imports() (memory, semaphores bool) {
	if !d.info.HasExtension("cl_khr_external_memory_opaque_fd") {
		return false, false
	}
	f := d.platform.external()
	return f.memory, f.semaphores && d.info.HasExtension("cl_khr_external_semaphore_opaque_fd")
}

// Neither import lists its devices, which a context of one device allows. The
// key for that list has changed between versions of the extensions.

func (c *clContext) ImportBuffer(fd, size int) (driver.Memory, error) {
	call := cl.Begin()
	defer call.End()
	id, err := call.Create(c.platform.external().createBuffer,
		c.id, call.Words(memoryHandleOpaqueFD, uintptr(fd), 0), cl.MemReadWrite, uintptr(size), 0)
	return driver.Memory(id), c.explain(err)
}

func (c *clContext) ImportSemaphore(fd int) (driver.Semaphore, error) {
	call := cl.Begin()
	defer call.End()
	id, err := call.Create(c.platform.external().createSemaphore,
		c.id, call.Words(semaphoreTypeProperty, semaphoreTypeBinary, semaphoreHandleOpaqueFD, uintptr(fd), 0))
	return driver.Semaphore(id), c.explain(err)
}

func (c *clContext) ReleaseSemaphore(s driver.Semaphore) {
	cl.Release(c.platform.external().releaseSemaphore, uintptr(s))
}

func (q *queue) AcquireExternal(list []driver.Memory) error {
	return q.handOver(q.context.platform.external().acquire, list)
}

func (q *queue) ReleaseExternal(list []driver.Memory) error {
	return q.handOver(q.context.platform.external().release, list)
}

func (q *queue) WaitSemaphore(s driver.Semaphore) error {
	return q.semaphore(q.context.platform.external().wait, s)
}

func (q *queue) SignalSemaphore(s driver.Semaphore) error {
	return q.semaphore(q.context.platform.external().signal, s)
}

func (q *queue) semaphore(p *cl.Proc, s driver.Semaphore) error {
	_, err := q.enqueue(p, driver.Order{}, q.id, 1, q.call.Words(uintptr(s)), 0)
	return err
}
