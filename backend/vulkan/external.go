package vulkan

import (
	"fmt"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
	"github.com/kiln/kiln/internal/vk"
)

var (
	_ bridge.ExportingDevice = (*device)(nil)
	_ bridge.Exporter        = (*vkContext)(nil)
	_ driver.ExternalQueue   = (*queue)(nil)
)

func (d *device) Exports() (driverUUID [16]byte, memory, semaphores bool) {
	return d.ID.DriverUUID, d.Has(vk.ExtMemoryFd), d.ExportsSemaphores()
}

func (c *vkContext) ExportBuffer(size int) (m driver.Memory, fd, total int, err error) {
	if most := c.device.info.MaxAllocation; int64(size) > most {
		return 0, -1, 0, &driver.Error{Kind: driver.ErrLimit, Detail: fmt.Sprintf("%d bytes are more than the %d of an allocation", size, most)}
	}
	r, err := c.allocate(func() (region, error) { return c.allocator.takeExported(size) })
	if err != nil {
		return 0, -1, 0, err
	}
	if fd, err = c.api.MemoryFd(r.block.Block); err != nil {
		c.allocator.give(r)
		return 0, -1, 0, err
	}
	return c.register(&memory{region: r, owned: r}), fd, r.block.Size, nil
}

func (c *vkContext) ExportSemaphore() (s driver.Semaphore, fd int, err error) {
	semaphore, err := c.api.NewExportedSemaphore()
	if err != nil {
		return 0, -1, err
	}
	if fd, err = c.api.SemaphoreFd(semaphore); err != nil {
		c.api.Destroy(&c.api.DestroySemaphore, semaphore)
		return 0, -1, err
	}
	return driver.Semaphore(semaphore), fd, nil
}

func (c *vkContext) ReleaseSemaphore(s driver.Semaphore) {
	c.discard(region{}, func() { c.api.Destroy(&c.api.DestroySemaphore, vk.Handle(s)) })
}

func (q *queue) AcquireExternal(buffers []driver.Memory) error { return q.pass(buffers, true) }
func (q *queue) ReleaseExternal(buffers []driver.Memory) error { return q.pass(buffers, false) }

// pass takes buffers from the other API, or else gives them back.
func (q *queue) pass(buffers []driver.Memory, take bool) error {
	_, err := q.run(driver.Order{}, func(s *stream) error {
		if err := s.record(); err != nil {
			return err
		}
		for _, m := range buffers {
			s.vk.PassBuffer(q.c.memory(m).region.block.Buffer, take)
		}
		return nil
	})
	return err
}

func (q *queue) WaitSemaphore(semaphore driver.Semaphore) error {
	_, err := q.run(driver.Order{}, func(s *stream) error { return s.after(vk.Handle(semaphore), 0) })
	return err
}

func (q *queue) SignalSemaphore(semaphore driver.Semaphore) error {
	_, err := q.run(driver.Order{}, func(s *stream) error {
		if err := s.record(); err != nil {
			return err
		}
		s.vk.Signal(vk.Handle(semaphore))
		return s.submit()
	})
	return err
}
