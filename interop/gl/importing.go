package gl

import (
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/vk"
)

// importing is the [bridge.Exporter] of a device that only imports. Vulkan allocates
// each object, the device imports one descriptor of it, and the caller gets another.
type importing struct {
	driver.Importer
	vulkan allocator
}

// An allocator is a [vk.Exporter].
type allocator interface {
	ExportMemory(size int) (files vk.Files, total int, err error)
	ExportSemaphore() (vk.Files, error)
	Close()
}

func (p *importing) ExportBuffer(size int) (m driver.Memory, fd, total int, err error) {
	files, total, err := p.vulkan.ExportMemory(size)
	if err != nil {
		return 0, -1, 0, err
	}
	if m, err = p.ImportBuffer(files[1], total); err != nil {
		files.Close()
	}
	return m, files[0], total, err
}

func (p *importing) ExportSemaphore() (s driver.Semaphore, fd int, err error) {
	files, err := p.vulkan.ExportSemaphore()
	if err != nil {
		return 0, -1, err
	}
	if s, err = p.ImportSemaphore(files[1]); err != nil {
		files.Close()
	}
	return s, files[0], err
}
