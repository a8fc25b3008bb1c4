package gl

import (
	"errors"
	"fmt"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
	"github.com/kiln/kiln/internal/vk"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// externalRoute has OpenGL import buffers that Vulkan allocates.
type externalRoute struct {
	gl     graphics.Shareable
	native driver.Context
	// exporter is the context itself, or else an [importing].
	exporter bridge.Exporter
	// signals is set if semaphores order the two sides' commands. Without them,
	// the calling thread waits for one side and then the other.
	signals    bool
	semaphores []semaphore
}

// A semaphore has a name on each side.
type semaphore struct {
	gl      uint32
	compute driver.Semaphore
}

// A handshake is the semaphores of one lease. Each is binary, and must be waited
// for before it is signalled again. The other semaphore sees to that, as long as
// acquire and release alternate on one queue.
type handshake struct{ toDevice, toGL semaphore }

func (f *finder) openExternal(gl graphics.Shareable) (*Link, error) {
	imports := gl.Imports()
	if !imports.Memory {
		return nil, errors.New("OpenGL lacks GL_EXT_memory_object_fd")
	}
	d := f.exporting(imports)
	if d == nil {
		d = f.withUUID(imports.Device)
	}
	if d == nil {
		return nil, errors.New("no wanted compute device has the UUID of the one that runs OpenGL")
	}
	semaphores, err := sharesWith(d, imports)
	if err != nil {
		return nil, err
	}
	if semaphores && imports.Semaphores && !f.Blocking {
		if s, err := f.externalOn(gl, d, true); err == nil {
			return s, nil
		}
	}
	return f.externalOn(gl, d, false)
}

// exporting returns a candidate that is OpenGL's device under OpenGL's driver, or nil.
// One GPU may have several Vulkan drivers.
func (f *finder) exporting(imports graphics.Imports) compute.Device {
	for _, d := range f.devices {
		if exporting, ok := driverOf(d).(bridge.ExportingDevice); ok && d.Info().UUID == imports.Device {
			if uuid, _, _ := exporting.Exports(); uuid == imports.Driver {
				return d
			}
		}
	}
	return nil
}

// sharesWith fails unless a device can share memory with OpenGL, and reports whether
// it can share semaphores too.
func sharesWith(d compute.Device, imports graphics.Imports) (semaphores bool, err error) {
	var memory bool
	switch native := driverOf(d).(type) {
	case bridge.ExportingDevice:
		uuid, memory, semaphores := native.Exports()
		if !memory || uuid != imports.Driver {
			return false, fmt.Errorf("%s exports no memory that OpenGL's driver can import", d.Info().Name)
		}
		return semaphores, nil
	case driver.ExternalDevice:
		memory, semaphores = native.Imports()
	}
	if !memory {
		return false, fmt.Errorf("%s cannot import Vulkan's memory", d.Info().Name)
	}
	return semaphores, nil
}

func (f *finder) externalOn(gl graphics.Shareable, d compute.Device, signals bool) (s *Link, err error) {
	var vulkan *vk.Exporter
	if _, exports := driverOf(d).(bridge.ExportingDevice); !exports {
		imports := gl.Imports()
		if vulkan, err = vk.OpenExporter(imports.Device, imports.Driver, signals); err != nil {
			return nil, err
		}
	}
	c, err := compute.NewContext([]compute.Device{d}, f.Context)
	if err == nil {
		s, err = newLink(gl, c, Route{Kind: External, Blocks: !signals})
	}
	if err != nil {
		if vulkan != nil {
			vulkan.Close()
		}
		return nil, err
	}
	route := &externalRoute{gl: gl, native: s.native, signals: signals}
	if vulkan != nil {
		route.exporter = &importing{as[driver.Importer](s.native), vulkan}
	} else {
		route.exporter = as[bridge.Exporter](s.native)
	}
	s.zeroCopy = route
	return s, s.prove()
}

func (p *externalRoute) newBuffer(size int) (uint32, driver.Memory, error) {
	const slack = 256 // Mesa wants some room past a buffer's end.
	m, fd, total, err := p.exporter.ExportBuffer(size + slack)
	if err != nil {
		return 0, 0, err
	}
	name, taken, err := p.gl.ImportBuffer(fd, total, size)
	if !taken {
		vk.CloseFd(fd)
	}
	if err != nil {
		p.native.ReleaseMemory(m)
		return 0, 0, err
	}
	return name, m, nil
}

func (p *externalRoute) newSemaphore() (s semaphore, err error) {
	var fd int
	if s.compute, fd, err = p.exporter.ExportSemaphore(); err != nil {
		return semaphore{}, err
	}
	if s.gl, err = p.gl.ImportSemaphore(fd); err != nil {
		vk.CloseFd(fd)
		p.exporter.ReleaseSemaphore(s.compute)
		return semaphore{}, err
	}
	p.semaphores = append(p.semaphores, s)
	return s, nil
}

// signalsOn keeps semaphores off out-of-order queues, whose drivers need not
// submit waits and signals in order.
func (p *externalRoute) signalsOn(l *lease) bool { return p.signals && !l.outOfOrder }

func (p *externalRoute) acquire(l *lease) error {
	if l.signalled = p.signalsOn(l); !l.signalled {
		p.gl.Finish()
	} else if err := p.signalDevice(l); err != nil {
		return err
	}
	err := l.enqueue(func(l *lease, q driver.Queue) error { return as[driver.ExternalQueue](q).AcquireExternal(l.shared) })
	if err != nil {
		l.handshake = handshake{}
	}
	return err
}

func (p *externalRoute) signalDevice(l *lease) (err error) {
	for _, s := range [...]*semaphore{&l.handshake.toDevice, &l.handshake.toGL} {
		if s.gl == 0 {
			if *s, err = p.newSemaphore(); err != nil {
				return err
			}
		}
	}
	p.gl.Signal(l.handshake.toDevice.gl, l.names)
	err = l.enqueue(func(l *lease, q driver.Queue) error {
		return as[driver.ExternalQueue](q).WaitSemaphore(l.handshake.toDevice.compute)
	})
	if err != nil {
		l.handshake = handshake{} // It is out of step now.
	}
	return err
}

func (p *externalRoute) release(l *lease, onGL bool) error {
	signal := l.signalled && p.signalsOn(l) && onGL
	err := l.enqueue(func(l *lease, q driver.Queue) error { return as[driver.ExternalQueue](q).ReleaseExternal(l.shared) })
	if signal && err == nil {
		err = l.enqueue(func(l *lease, q driver.Queue) error {
			return as[driver.ExternalQueue](q).SignalSemaphore(l.handshake.toGL.compute)
		})
	}
	if err == nil {
		err = l.mark()
	}
	if err == nil {
		err = l.submit(!signal)
	}
	if err != nil {
		l.handshake = handshake{} // OpenGL must not wait for a signal that may never come.
		return err
	}
	if signal {
		p.gl.Wait(l.handshake.toGL.gl, l.names)
	}
	if onGL {
		p.gl.Refresh(l.names)
	}
	return nil
}

func (p *externalRoute) closeCompute() {
	for _, s := range p.semaphores {
		p.exporter.ReleaseSemaphore(s.compute)
	}
}

func (p *externalRoute) closeGL() {
	for _, s := range p.semaphores {
		p.gl.DeleteSemaphore(s.gl)
	}
	if importing, ok := p.exporter.(*importing); ok {
		importing.vulkan.Close()
	}
}
