// Package bridge lets Kiln's other packages reach behind compute's sealed
// interfaces. The unexported types of package compute implement the interfaces
// in bridge.go, so callers assert: c.(bridge.Context). Their methods take a [Key],
// which code outside the module cannot spell. Kiln's own backends implement those
// in backend.go, which are no part of package driver so that they can change.
//
// Values of type any are the compute objects named in the comments; this package
// cannot import them.
package bridge

import (
	"errors"

	"github.com/kiln/kiln/compute/driver"
)

// ErrNoBuffer is the error of [Context.CheckBuffer] for a nil or zero buffer.
var ErrNoBuffer = errors.New("the buffer is nil or a zero value")

// Key keeps the bridge's methods private to the module.
type Key struct{}

// Platform is implemented by every compute.Platform.
type Platform interface {
	Driver(Key) driver.Platform
}

// Device is implemented by every compute.Device.
type Device interface {
	Driver(Key) driver.Device
	// Favoured reports whether the device has the name that KILN_DEVICE asks for,
	// as all do if it asks for none. Want is a compute.Want.
	Favoured(_ Key, want any) bool
	// Adopt makes a compute.Context that owns native, a context over this device
	// alone; options is a compute.ContextOptions. On failure native is released.
	Adopt(_ Key, native driver.Context, options any) (any, error)
	// OpenOr makes a compute.Context on this device or else on the first of others,
	// a []compute.Device, that works. It fails as compute.Open does.
	OpenOr(_ Key, others, options any) (any, error)
}

// Context is implemented by every compute.Context. Its errors are
// *compute.Error values for the operation op.
type Context interface {
	// Hold returns the driver's context, which stays alive until Drop.
	Hold(_ Key, op string) (driver.Context, error)
	Drop(Key)

	// LockQueue returns the driver's queue behind q, a *compute.Queue of this
	// context, for enqueueing until UnlockQueue. Do not wait meanwhile. It first
	// waits for the user events that hold commands of q on the host.
	LockQueue(_ Key, op string, q any) (driver.Queue, error)
	UnlockQueue(_ Key, q any)
	// WaitOnDevice spares LockQueue that wait, if the driver has user events: it
	// leaves the held commands to wait in the driver.
	WaitOnDevice(_ Key, q any)
	// CheckQueue fails unless q is an open queue of this context.
	CheckQueue(_ Key, op string, q any) error

	// Wrap turns a driver's error into a *compute.Error, and notes a lost device.
	Wrap(_ Key, op, label string, err error) error

	// AdoptBuffer and AdoptImage make a compute.Buffer or compute.Image that owns
	// native. The description gives its label, size, access and format. On
	// failure native is released.
	AdoptBuffer(_ Key, native driver.Memory, desc driver.BufferDesc) (any, error)
	AdoptImage(_ Key, native driver.Memory, desc driver.ImageDesc) (any, error)

	// Memory returns what is behind a compute.Buffer or compute.Image of this
	// context: a typed view, a sub-buffer, or a struct that embeds one, too. It
	// does not allocate, and v does not have to outlive the call.
	Memory(_ Key, op string, v any) (Memory, error)

	// CheckBuffer says why a kernel on q, a *compute.Queue, may not use the
	// compute.Buffer b now. Both must be open and of one context, and b neither
	// mapped for writing nor left with OpenGL. If b has a nil where its memory
	// should be, the error is [ErrNoBuffer]. It queues nothing and does not allocate.
	CheckBuffer(_ Key, op string, q, b any) error

	// Native returns the driver's object behind a *compute.Queue, Buffer, Image,
	// Sampler, Program, Kernel or unfinished Event of this context.
	Native(_ Key, op string, v any) (any, error)

	// Explain completes Context.Skipped, before anyone else sees the context. Its
	// device was chosen from b for want, a compute.Want. Better devices that meet
	// want and have not been tried get the given reason.
	Explain(_ Key, b driver.Backend, want any, reason error)

	// CloseAndAudit closes the context, and describes the buffers and images that
	// neither their maker nor attached state had closed.
	CloseAndAudit(Key) (leaks []string, err error)
}

// Program is implemented by every compute.Program.
type Program interface {
	// Shapes describes each kernel's parameters. Equal descriptions take the same
	// arguments.
	Shapes(Key) map[string][]string
	// ParamNames gives the names of each kernel's parameters. An unknown one is empty.
	ParamNames(Key) map[string][]string
}

// Kernel is implemented by every compute.Kernel.
type Kernel interface {
	// Forward makes launches run successor, a compute.Kernel that takes the same
	// arguments, once this kernel has been closed.
	Forward(_ Key, successor any)
}

// Memory is the allocation behind a buffer or an image. For a sub-buffer it is
// the parent's.
type Memory interface {
	// Hold returns the handle, which stays valid until Drop.
	Hold(_ Key, op string) (driver.Memory, error)
	Drop(Key)

	// Share marks the memory, before anyone else sees it, as usable only between
	// Admit and Revoke. Owner comes back from Owner. If freed is not nil, it is
	// called, on any goroutine, once the handle has been released.
	Share(_ Key, owner any, freed func())
	// Owner returns what Share was given, or nil.
	Owner(Key) any
	// Admit allows use on q, a *compute.Queue. ReadOnly memory can be written only
	// with copying, which the owner sets while it copies the contents in or out.
	Admit(_ Key, q any, copying bool)
	Revoke(Key)
}
