// Package graphics is what interop/gl needs from OpenGL, at the level of whole
// objects. A real context implements it, and so does memory in tests.
package graphics

import (
	"fmt"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
)

// API is one OpenGL context. Only Current may be called where the context is
// not current. No method changes state that the engine can see, and errors are
// [*driver.Error] values unless they come from a [Visitor].
type API interface {
	// Current fails unless the context is current on this thread.
	Current() error

	// BufferSize fails if name is no buffer, or is mapped.
	BufferSize(name uint32) (int, error)
	// NewBuffer makes a buffer of zeros.
	NewBuffer(size int) (uint32, error)
	DeleteBuffer(name uint32)
	CopyBuffer(dst, src Range)
	// ReadBuffer shows v the range piece by piece, and WriteBuffer has v fill it.
	ReadBuffer(r Range, v Visitor) error
	WriteBuffer(r Range, v Visitor) error

	// Describe finds an image's layout. Hint is what the engine says it is, and
	// counts only where OpenGL cannot be asked.
	Describe(image driver.GLImage, hint Layout) (Layout, error)
	// Verify fails if an image no longer is what Describe found. It does not
	// allocate otherwise.
	Verify(Image) error
	// PrepareCopies checks that PackImage will work if pack is set, and
	// UnpackImage if unpack is, and makes what they need.
	PrepareCopies(image *Image, pack, unpack bool) error
	// EndCopies frees what PrepareCopies made.
	EndCopies(*Image)
	// PackImage copies an image into a buffer without padding, and UnpackImage
	// copies it back.
	PackImage(buffer uint32, image *Image)
	UnpackImage(image *Image, buffer uint32)

	// Barrier orders the writes of earlier shaders before later commands.
	Barrier()
	// Finish waits for all earlier commands.
	Finish()
	Close()
}

// Provider is a compute backend that brings its own stand-in for OpenGL.
type Provider interface {
	Graphics(bridge.Key) (driver.Backend, API)
}

// Shareable is an [API] over a real context, whose memory a device may reach.
type Shareable interface {
	API
	Handles() driver.GLContext
	// Isolate runs a compute driver's calls, and hides the OpenGL errors that
	// those raise from the engine.
	Isolate(calls func())
	// Imports says what the context can import from Vulkan.
	Imports() Imports
	// ImportBuffer makes a buffer of size zeros at the start of an allocation of
	// total bytes. It owns fd if taken is set, and ImportSemaphore after success.
	ImportBuffer(fd, total, size int) (name uint32, taken bool, err error)
	ImportSemaphore(fd int) (uint32, error)
	DeleteSemaphore(name uint32)
	// Signal and Wait queue the operation, which covers the listed buffers. The
	// list is not empty.
	Signal(semaphore uint32, buffers []uint32)
	Wait(semaphore uint32, buffers []uint32)
	// Refresh tells OpenGL that another API has written imported buffers.
	Refresh(buffers []uint32)
}

// Imports describes a context's support for opaque file descriptors.
type Imports struct {
	Memory, Semaphores bool
	// Device and Driver are the UUIDs that the exporter must have.
	Device, Driver [16]byte
}

// Range is some bytes of a buffer.
type Range struct {
	Name         uint32
	Offset, Size int
}

// Visitor reads or fills the piece of a range that starts at an offset within
// the range. It does not keep the piece.
type Visitor func(offset int, piece []byte) error

// Errorf makes an error of one of the driver's kinds.
func Errorf(kind error, format string, args ...any) error {
	return &driver.Error{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// NoBuffer is the error for a name that is no buffer.
func NoBuffer(name uint32) error {
	return Errorf(driver.ErrArgument, "OpenGL name %d is no buffer: it was deleted, never bound, "+
		"or belongs to another context; bind it and give it storage first", name)
}
