package opencl

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/compute/driver"
)

// A command queues something.
type command func(*queue, driver.Order) (driver.Event, error)

// An aside queues the backend's own commands on a native queue. It has arguments
// of its own, so it may run beside the commands of package compute.
type aside struct {
	mu    sync.Mutex
	queue queue
	// retired is the marker of the last Finish, or 0.
	retired atomic.Uintptr
}

// start queues a command and flushes.
func (a *aside) start(enqueue command) (driver.Event, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	q := &a.queue
	event, err := enqueue(q, driver.Order{Event: true})
	if err != nil {
		return 0, err
	}
	if err := q.Flush(); err != nil {
		q.context.ReleaseEvent(event)
		return 0, err
	}
	return event, nil
}

// retire keeps a marker in place of the last, which it releases. That way each
// is released while the device works, and not while the caller could go on.
func (a *aside) retire(marker driver.Event) {
	if last := a.retired.Swap(uintptr(marker)); last != 0 {
		a.queue.context.ReleaseEvent(driver.Event(last))
	}
}

func (a *aside) waitForMarker(ctx context.Context) error {
	marker, err := a.start((*queue).Marker)
	if err != nil {
		return err
	}
	a.retire(0)
	defer a.retire(marker)
	return a.queue.context.Wait(ctx, marker)
}

func (q *queue) Finish(ctx context.Context) error {
	c := q.context
	if c.waitsNatively(ctx) {
		return c.explain(run(&q.api.Finish, q.id))
	}
	// An aborted command takes the marker with it, perhaps before earlier commands
	// are done. Its own event reports that, and the queue goes on.
	const attempts = 8
	for i := 1; ; i++ {
		err := q.aside.waitForMarker(ctx)
		if err == nil || i == attempts || !failure(err).Is(driver.ErrAborted) {
			return err
		}
	}
}
