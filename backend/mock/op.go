package mock

import "github.com/kiln/kiln/internal/enum"

// Op is a kind of call that reaches the backend.
type Op uint8

// The kinds of call. Those from OpLaunch on are commands, which go through a
// queue. Transfers cover buffers and images alike.
const (
	OpAny Op = iota // in a [Failure], any of the others
	OpNewContext
	OpNewQueue
	OpNewBuffer // sub-buffers too
	OpNewImage
	OpNewSampler
	OpNewPinned
	OpNewUserEvent
	OpBuild     // from source or from a binary
	OpNewKernel // a build from source also makes each of its kernels once
	OpLaunch
	OpWrite
	OpRead
	OpCopy
	OpFill
	OpMap
	OpUnmap
	OpMarker
	OpBarrier
)

// String returns the call's name in lower case, such as "new buffer".
func (op Op) String() string {
	return enum.Name(op, "any call", "new context", "new queue", "new buffer", "new image", "new sampler",
		"new pinned memory", "new user event", "build", "new kernel",
		"launch", "write", "read", "copy", "fill", "map", "unmap", "marker", "barrier")
}
