package bridge

import (
	"iter"

	"github.com/kiln/kiln/compute/driver"
)

// Composite is a backend that passes on the platforms of several others.
type Composite interface {
	// Survey is called after Platforms has succeeded.
	Survey(Key) Survey
}

// Survey is what a [Composite] knows besides its platforms.
type Survey struct {
	// Places orders devices of one type, the lowest first, before their sizes do.
	// Backends measure sizes in different ways.
	Places map[driver.Device]int
	// Absent lists the backends that gave no platform.
	Absent []Absence
}

// Absence says why a backend gave no platform.
type Absence struct {
	Backend string
	Reason  error
}

// WorkaroundReporter is a [driver.Context] that steers round faults of the software
// beneath it. Package compute logs them when the context opens.
type WorkaroundReporter interface {
	// Workarounds gives the name and the fault of each one that is active.
	Workarounds() iter.Seq2[string, string]
}

// ExportingDevice is a [driver.Device] that may export its own memory, as opaque file
// descriptors, to another API whose device and driver have the same UUIDs.
type ExportingDevice interface {
	// Exports reports what the device can export. If it is anything, the device's
	// contexts are each an [Exporter] and their queues each a [driver.ExternalQueue].
	Exports() (driverUUID [16]byte, memory, semaphores bool)
}

// Exporter makes objects that another API imports. The caller owns each descriptor.
type Exporter interface {
	// ExportBuffer makes a buffer of undefined contents at the start of an allocation
	// of total bytes. It is used only while it is acquired.
	ExportBuffer(size int) (m driver.Memory, fd, total int, err error)
	ExportSemaphore() (s driver.Semaphore, fd int, err error)
	// ReleaseSemaphore is called when no queued command uses the semaphore.
	ReleaseSemaphore(driver.Semaphore)
}
