package opencl

import (
	"slices"
	"sync"

	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

// A keeper holds a reference to the event of every command that a user event may
// yet abort. PoCL uses an aborted command's event after letting go of it, and
// ends the process if nobody else holds it. A nil keeper keeps nothing.
type keeper struct {
	api *cl.API

	mu sync.Mutex
	// unset counts the user events that are pending.
	unset  int
	events []driver.Event
	// pruneAt is the length of events at which to look for finished ones.
	pruneAt int
	// failed events stay to the end, since commands that they waited for may
	// still point to them.
	failed []driver.Event
}

// active reports whether a command queued now needs an event.
func (k *keeper) active() bool {
	if k == nil {
		return false
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.unset > 0
}

// count notes a new user event with 1, and one that has been set with -1.
func (k *keeper) count(change int) {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.unset += change; k.unset == 0 {
		k.prune()
	}
}

// keep takes over a reference.
func (k *keeper) keep(e driver.Event) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.events = append(k.events, e); len(k.events) >= k.pruneAt {
		k.prune()
	}
}

// prune lets go of the events that can no longer be aborted.
func (k *keeper) prune() {
	k.events = slices.DeleteFunc(k.events, func(e driver.Event) bool {
		word, _ := k.api.GetEventInfo.Of(uintptr(e)).Word(cl.EventCommandExecutionStatus, cl.IntSize)
		switch status := int32(word); {
		case status < 0:
			k.failed = append(k.failed, e)
		case status == cl.Complete || k.unset == 0:
			cl.Release(&k.api.ReleaseEvent, uintptr(e))
		default:
			return false
		}
		return true
	})
	const slack = 64
	k.pruneAt = 2*len(k.events) + slack
}

// release is for the end of the context.
func (k *keeper) release() {
	if k == nil {
		return
	}
	for _, e := range slices.Concat(k.events, k.failed) {
		cl.Release(&k.api.ReleaseEvent, uintptr(e))
	}
}
