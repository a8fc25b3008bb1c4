package opencl

import (
	"runtime"
	"unsafe"

	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

const pageSize = 4096

func pin(data []byte) *runtime.Pinner {
	pinner := new(runtime.Pinner)
	if len(data) > 0 {
		pinner.Pin(&data[0])
	}
	return pinner
}

// plainMemory serves devices that reach all host memory equally fast.
type plainMemory []byte

func (m plainMemory) Bytes() []byte { return m }
func (plainMemory) Release()        {}

// pages allocates size zeroed bytes that start at a page boundary.
func pages(size int) []byte {
	block := make([]byte, size+pageSize)
	skip := int(-uintptr(unsafe.Pointer(&block[0])) % pageSize)
	return block[skip : skip+size : skip+size]
}

// mappedMemory is a buffer in page-locked memory that stays mapped.
type mappedMemory struct {
	context *clContext
	buffer  driver.Memory
	mapped  driver.Host
}

func (c *clContext) NewHostMemory(size int) (driver.HostMemory, error) {
	if !c.discrete() {
		return plainMemory(pages(size)), nil
	}
	buffer, err := c.createBuffer(cl.MemReadWrite|cl.MemAllocHostPtr, size, nil)
	if err != nil {
		return nil, c.explain(err)
	}
	m := &mappedMemory{context: c, buffer: buffer}
	if _, err = c.initialize(buffer, nil, func(q *queue, o driver.Order) (event driver.Event, err error) {
		m.mapped, event, err = q.MapBuffer(buffer, 0, size, driver.MapDiscard, o)
		return event, err
	}); err != nil {
		return nil, err
	}
	clear(m.mapped.Data)
	return m, nil
}

func (m *mappedMemory) Bytes() []byte { return m.mapped.Data }

func (m *mappedMemory) Release() {
	// If the device is lost, the buffer still has to go.
	_ = m.context.privately(func(q *queue, o driver.Order) (driver.Event, error) {
		return q.Unmap(m.buffer, m.mapped, o)
	})
	m.context.ReleaseMemory(m.buffer)
}
