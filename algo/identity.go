package algo

import (
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/bridge"
)

// identityOf returns a value that is equal for all views of one allocation, or
// nil if the buffer has been closed.
func identityOf(b compute.Buffer) bridge.Memory {
	if c, ok := b.Context().(bridge.Context); ok {
		if memory, err := c.Memory(bridge.Key{}, "", b); err == nil {
			return memory
		}
	}
	return nil
}

// isShared reports whether b belongs to OpenGL.
func isShared(b compute.Buffer) bool {
	memory := identityOf(b)
	return memory != nil && memory.Owner(bridge.Key{}) != nil
}

// isClosed reports whether q has been closed, without flushing it.
func isClosed(q *compute.Queue) bool {
	c, ok := q.Context().(bridge.Context)
	if !ok {
		return true
	}
	_, err := c.Native(bridge.Key{}, "", q)
	return err != nil
}
