package driver

// Semaphore is a binary semaphore that another API shares.
type Semaphore uintptr

// ExternalDevice is a [Device] that may import what Vulkan exports from the
// device with the same UUID, as opaque file descriptors.
type ExternalDevice interface {
	// Imports reports what the device can import. If it is anything, the device's
	// contexts are each an [Importer] and their queues each an [ExternalQueue].
	Imports() (memory, semaphores bool)
}

// Importer imports file descriptors. It owns one after success, and the caller
// still does after failure.
type Importer interface {
	// ImportBuffer makes a buffer of the first size bytes of an allocation. It is
	// used only while it is acquired.
	ImportBuffer(fd, size int) (Memory, error)
	ImportSemaphore(fd int) (Semaphore, error)
	// ReleaseSemaphore is called when no queued command uses the semaphore.
	ReleaseSemaphore(Semaphore)
}

// ExternalQueue passes shared memory between another API and the device. Its
// methods queue a command as those of [Queue] do, and should not allocate.
type ExternalQueue interface {
	AcquireExternal([]Memory) error
	ReleaseExternal([]Memory) error
	WaitSemaphore(Semaphore) error
	SignalSemaphore(Semaphore) error
}
