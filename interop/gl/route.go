package gl

import (
	"fmt"
	"strings"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/enum"
)

// RouteKind is a way to bring OpenGL's memory to kernels.
type RouteKind uint8

// The routes, the best first.
const (
	// Auto asks for the best route that works.
	Auto RouteKind = iota
	// Sharing has the compute driver work on OpenGL's own objects.
	Sharing
	// External has Vulkan allocate memory that both sides import.
	External
	// Copy goes through host memory, and works with every backend.
	Copy
)

func (k RouteKind) String() string { return enum.Name(k, "auto", "sharing", "external", "copy") }

// MarshalText returns the route's name.
func (k RouteKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads "auto", "sharing", "external" or "copy".
func (k *RouteKind) UnmarshalText(text []byte) error {
	for kind := Auto; kind <= Copy; kind++ {
		if kind.String() == string(text) {
			*k = kind
			return nil
		}
	}
	return site{op: "parse route"}.errorf(compute.ErrArgument, "%q is no route; use auto, sharing, external or copy", text)
}

// Route is the route that [Open] took.
type Route struct {
	// Kind is never [Auto].
	Kind RouteKind
	// Blocks is set if [Link.Use] waits on the calling thread for OpenGL and for
	// the kernels. If not, only an object that travels by [HostCopy] makes it wait,
	// or an out-of-order queue on [External].
	Blocks bool
	// Skipped lists the better routes that were tried and did not work.
	Skipped []Skip
}

// Skip says why a route was passed over.
type Skip struct {
	Kind   RouteKind
	Reason error
}

// String gives the route's name, and then the reasons in brackets if there are
// any.
func (r Route) String() string {
	if len(r.Skipped) == 0 {
		return r.Kind.String()
	}
	reasons := make([]string, len(r.Skipped))
	for i, skip := range r.Skipped {
		reasons[i] = fmt.Sprintf("not %v: %v", skip.Kind, skip.Reason)
	}
	return fmt.Sprintf("%v (%s)", r.Kind, strings.Join(reasons, "; "))
}

// Travel is how one object's contents pass between OpenGL and kernels.
type Travel uint8

// The ways to travel, the fastest first.
const (
	ZeroCopy   Travel = iota // both sides use the same memory
	DeviceCopy               // copied on the device
	HostCopy                 // copied through host memory
)

func (t Travel) String() string { return enum.Name(t, "zero-copy", "device copy", "host copy") }

// MarshalText returns the name of the way to travel.
func (t Travel) MarshalText() ([]byte, error) { return []byte(t.String()), nil }
