// Package driver is the contract between package compute and a backend.
// Programs that use Kiln do not import it.
//
// Package compute checks every call before it reaches a driver, so a driver may
// assume that handles are alive and its own, that ranges are in bounds and not
// empty, and that arguments fit their parameters. A driver reports only what
// the caller cannot foresee, such as a lost device or exhausted memory, and
// does so with an [*Error].
//
// Every method must be safe for concurrent use unless it says otherwise. An
// object is released once, after the last call that uses it has returned, but
// possibly while queued commands still need it: those commands must complete.
// A [Context] is released last, after its queues have drained.
//
// The contract grows only by optional interfaces and by new struct fields whose
// zero value keeps the old meaning. Package computetest checks an
// implementation.
package driver

import "context"

// Backend is one way to reach devices.
type Backend interface {
	// Name is a short lower-case word, such as "opencl".
	Name() string
	// Platforms lists the platforms that work, and gives equal (==) values for
	// the same platform on every call. If there are none, the error should be
	// of kind [ErrNoDevice] and say what to install.
	Platforms() ([]Platform, error)
}

// Platform is one vendor's implementation. It must be comparable.
type Platform interface {
	// Info describes the platform. The caller does not modify it.
	Info() *PlatformInfo
	// Devices lists all devices, with equal (==) values on every call.
	Devices() ([]Device, error)
	// NewContext opens one or more distinct devices of this platform.
	NewContext(devices []Device) (Context, error)
	// UnloadCompiler frees what the compiler holds until the next build.
	UnloadCompiler() error
}

// Device is one processor. It must be comparable.
type Device interface {
	// Info describes the device. The caller does not modify it.
	Info() *DeviceInfo
	Platform() Platform
}

// Handles name objects within their [Context]. Zero names nothing, and a
// released handle's value may come back.
type (
	// Memory is a buffer or an image.
	Memory uintptr
	// Sampler says how a kernel reads an image.
	Sampler uintptr
	// Event follows one command.
	Event uintptr
)

// Context owns the memory, programs and queues of some devices.
type Context interface {
	Traits() Traits
	NewQueue(Device, QueueDesc) (Queue, error)

	// NewBuffer returns once the first contents are visible to every queue,
	// without waiting for any of them.
	NewBuffer(BufferDesc) (Memory, error)
	// NewSubBuffer aliases an aligned, non-empty range of a buffer that is not
	// itself a sub-buffer.
	NewSubBuffer(parent Memory, offset, size int, access Access, label string) (Memory, error)
	// NewImage is like NewBuffer. Pixels start as zero bytes, except that an
	// image over a buffer shows that buffer.
	NewImage(ImageDesc) (Memory, error)
	ImageFormats(ImageKind, Access) ([]ImageFormat, error)
	ReleaseMemory(Memory)

	// NewHostMemory allocates size > 0 zeroed bytes, aligned to at least 128,
	// that the devices reach at full speed when they are the host side of a
	// transfer.
	NewHostMemory(size int) (HostMemory, error)

	NewSampler(SamplerDesc) (Sampler, error)
	ReleaseSampler(Sampler)

	// Build makes a program for all devices. A rejected source, option or
	// binary is an [*Error] of kind [ErrBuild], with the log.
	Build(ProgramDesc) (Program, error)

	// NewUserEvent makes an event that stays pending until SetUserEvent, which
	// is called exactly once. If ok is false, commands that wait for the event
	// fail instead of running.
	NewUserEvent() (Event, error)
	SetUserEvent(e Event, ok bool) error
	// Poll returns an event's status. It neither blocks nor flushes, and may be
	// called at any time from a timer, so it must have no visible effect. A
	// command that failed is [Complete] with an error.
	Poll(Event) (Status, error)
	// Wait blocks, without keeping a core busy, until the event is complete and
	// returns its failure, or until ctx ends and returns ctx.Err(). All queues
	// that the event depends on have been flushed, but see [Traits]. It must not
	// allocate.
	Wait(ctx context.Context, e Event) error
	// Times reads the clocks of a complete command from a profiling queue.
	Times(Event) (Times, error)
	ReleaseEvent(Event)

	Release()
}

// Traits tell package compute how best to drive a context.
type Traits struct {
	// CacheBinaries is set if loading a binary is faster than compiling.
	CacheBinaries bool
	// StageTransfers is set if transfers from [HostMemory] are much faster than
	// those from ordinary memory.
	StageTransfers bool
	// WaitFlushes is set if [Context.Wait] and [Queue.Finish] flush whatever they
	// depend on by themselves. Flush is then left out on the way to a wait, so it
	// may block.
	WaitFlushes bool
	// HoldOnHost has package compute keep a command that depends on a pending user
	// event until the event is set, and drop it if the event fails. The driver's
	// NewUserEvent may then fail with [ErrUnsupported]: it is only for work that
	// cannot wait on the host, such as handing memory back to OpenGL. The driver's
	// events must keep out of the highest 1<<28 values.
	HoldOnHost bool
}

// HostMemory is page-locked memory. It is released only when no transfer uses
// it.
type HostMemory interface {
	// Bytes must stay valid after Release, since users may keep the slice.
	Bytes() []byte
	Release()
}

// Program is a set of compiled kernels.
type Program interface {
	// Log holds the compiler's warnings.
	Log() string
	// Binaries returns one binary for each device of the context, in order.
	Binaries() ([][]byte, error)
	KernelNames() []string
	// NewKernel instantiates one of KernelNames. The program is released after
	// all its kernels.
	NewKernel(name string) (Kernel, error)
	Release()
}

// Kernel is one entry point with its own argument slots.
type Kernel interface {
	// Params has one entry for each parameter. An entry that the driver cannot
	// describe, as may happen after loading a binary, is the zero Param.
	Params() []Param
	// WorkGroup gives the kernel's limits on one device. It is called before
	// any argument is set.
	WorkGroup(Device) (WorkGroupInfo, error)
	Release()
}

// Queue runs commands on one device.
//
// The methods that take an [Order] queue a command and return without waiting
// for it. They are never called concurrently on one queue, and must not keep
// their arguments' slices, except [Host.Data], which stays pinned until the
// command's event is complete. Launch, WriteBuffer, ReadBuffer, CopyBuffer,
// FillBuffer and Marker should not allocate.
type Queue interface {
	// Launch is never called concurrently for one kernel.
	Launch(*Launch, Order) (Event, error)

	// Buffer transfers move size[0] bytes in each of size[1] rows in each of
	// size[2] slices. When size[1] and size[2] are 1, pitches mean nothing. The
	// sides of a copy do not overlap.
	WriteBuffer(dst Span, src Host, size [3]int, o Order) (Event, error)
	ReadBuffer(dst Host, src Span, size [3]int, o Order) (Event, error)
	CopyBuffer(dst, src Span, size [3]int, o Order) (Event, error)
	// FillBuffer repeats a pattern whose length is a power of two up to 128 and
	// divides offset and size.
	FillBuffer(dst Memory, offset, size int, pattern []byte, o Order) (Event, error)

	// Image transfers count pixels. The layer of an array image is the axis
	// after its last dimension, and unused axes have size 1. Host pitches follow
	// the axes too: RowPitch steps between the layers of a 1D array. An
	// image over a buffer is reached only by kernels.
	WriteImage(dst Area, src Host, size [3]int, o Order) (Event, error)
	ReadImage(dst Host, src Area, size [3]int, o Order) (Event, error)
	// CopyImage gets two distinct images of one kind, which are not arrays.
	CopyImage(dst, src Area, size [3]int, o Order) (Event, error)
	// FillImage takes the bits of four float32, int32 or uint32 values, as the
	// image's channel type demands, in RGBA order. For channels of 8 and 16 bits
	// they are rounded already, to the nearest value that the channel holds.
	FillImage(dst Area, size [3]int, color [4]uint32, o Order) (Event, error)
	// The buffer side of these two is tightly packed, at an offset that is a
	// multiple of the pixel size.
	CopyBufferToImage(dst Area, src Memory, offset int, size [3]int, o Order) (Event, error)
	CopyImageToBuffer(dst Memory, offset int, src Area, size [3]int, o Order) (Event, error)

	// The result of a map is valid from the command's completion until Unmap.
	// Its Data starts at the first byte asked for and ends with the last. No two
	// mappings of one allocation start at the same place at the same time.
	MapBuffer(m Memory, offset, size int, mode MapMode, o Order) (Host, Event, error)
	MapImage(a Area, size [3]int, mode MapMode, o Order) (Host, Event, error)
	Unmap(m Memory, mapped Host, o Order) (Event, error)

	// Marker completes after its wait list or, if that is empty, after all
	// earlier commands. Barrier also holds back all later commands.
	Marker(Order) (Event, error)
	Barrier(Order) (Event, error)

	// Flush starts the queued commands.
	Flush() error
	// Finish flushes and then waits, as [Context.Wait] does, for all commands
	// queued so far.
	Finish(ctx context.Context) error
	Release()
}

// FaultReporter is a [Queue] that detects bugs in the commands that it runs. A
// faulty command completes as if it had succeeded, so that the queue stays
// usable.
type FaultReporter interface {
	// TakeFault returns and forgets the faults since the last call, or nil.
	// Package compute calls it after each of the user's waits.
	TakeFault() error
}
