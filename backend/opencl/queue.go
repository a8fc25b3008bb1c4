package opencl

import (
	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

const nonBlocking = 0

type queue struct {
	api        *cl.API
	context    *clContext
	id         uintptr
	outOfOrder bool
	// call holds the arguments of the command being queued.
	call  *cl.Call
	aside *aside
}

func bitIf(set bool, bit uintptr) uintptr {
	if set {
		return bit
	}
	return 0
}

func (c *clContext) NewQueue(d driver.Device, desc driver.QueueDesc) (driver.Queue, error) {
	q, err := c.newQueue(as[*device](d), desc)
	if err != nil {
		return nil, c.explain(err)
	}
	c.late.watch(q)
	return q, nil
}

func (c *clContext) newQueue(d *device, desc driver.QueueDesc) (*queue, error) {
	call := cl.NewCall()
	id, err := call.Create(&c.api.CreateCommandQueue, c.id, d.id,
		bitIf(desc.OutOfOrder, cl.QueueOutOfOrderExecModeEnable)|bitIf(desc.Profiling, cl.QueueProfilingEnable))
	if err != nil {
		return nil, err
	}
	q := &queue{api: c.api, context: c, id: id, outOfOrder: desc.OutOfOrder, call: call}
	q.aside = &aside{queue: *q}
	q.aside.queue.call = cl.NewCall()
	return q, nil
}

// enqueue calls p with args, the wait list and the event. Addresses in args
// come from q.call.
func (q *queue) enqueue(p *cl.Proc, o driver.Order, args ...uintptr) (event driver.Event, err error) {
	if !q.context.hasUserEvents.Load() {
		event, err = cl.Enqueue(q.call, p, o.Wait, o.Event, args...)
		return event, q.context.explain(err)
	}
	keep, err := q.begin(o)
	if err == nil {
		event, err = cl.Enqueue(q.call, p, o.Wait, o.Event || keep, args...)
	}
	return q.end(p, o, keep, event, err)
}

// enqueueMap is enqueue for the commands that return an address.
func (q *queue) enqueueMap(
	p *cl.Proc, o driver.Order, args ...uintptr,
) (address uintptr, event driver.Event, err error) {
	keep, err := q.begin(o)
	if err == nil {
		address, event, err = cl.EnqueueMap(q.call, p, o.Wait, o.Event || keep, args...)
	}
	event, err = q.end(p, o, keep, event, err)
	return address, event, err
}

// begin takes the locks that user events need, and end gives them back.
// It refuses a command that would wait for a failed event, on which PoCL would
// stop the queue for good. It reports whether the [keeper] needs an event.
func (q *queue) begin(o driver.Order) (keep bool, err error) {
	c := q.context
	c.aborting.RLock()
	if c.gates != nil {
		c.gates.Lock()
	}
	if c.aborted.Load() {
		for _, e := range o.Wait {
			if _, err := c.Poll(e); err != nil {
				q.call.Reset()
				return false, err
			}
		}
	}
	return c.keeper.active(), nil
}

// end returns the event, if o asks for one.
func (q *queue) end(p *cl.Proc, o driver.Order, keep bool, event driver.Event, err error) (driver.Event, error) {
	c := q.context
	if kept := event; keep && err == nil {
		if o.Event {
			cl.Retain(&q.api.RetainEvent, uintptr(event))
		} else {
			event = 0
		}
		c.keeper.keep(kept)
	}
	if c.gates != nil {
		if err == nil {
			c.gates.note(q, p, o.Wait, event)
		}
		c.gates.Unlock()
	}
	c.aborting.RUnlock()
	return event, c.explain(err)
}

// inSteps queues n commands in a row, as if they were one with the order o.
func (q *queue) inSteps(
	o driver.Order, n int, enqueue func(step int, o driver.Order) (driver.Event, error),
) (driver.Event, error) {
	last, err := enqueue(0, driver.Order{Wait: o.Wait, Event: o.Event || n > 1})
	for step := 1; step < n && err == nil; step++ {
		previous := last
		last, err = enqueue(step, driver.Order{Wait: []driver.Event{previous}, Event: o.Event || step < n-1})
		q.context.ReleaseEvent(previous)
	}
	return last, err
}

func (q *queue) Launch(l *driver.Launch, o driver.Order) (event driver.Event, err error) {
	k := as[*kernel](l.Kernel)
	if !q.context.hasUserEvents.Load() {
		if event, err = q.call.Launch(q.api, q.id, k.id, l, &o); err == nil {
			return event, nil
		}
		return 0, launchError(q.context.explain(err))
	}
	keep, err := q.begin(o)
	if err == nil {
		event, err = q.call.Launch(q.api, q.id, k.id, l, &driver.Order{Wait: o.Wait, Event: o.Event || keep})
	}
	if event, err = q.end(&q.api.EnqueueNDRangeKernel, o, keep, event, err); err != nil {
		return 0, launchError(err)
	}
	return event, nil
}

// launchError names what a working device has run out of.
func launchError(err error) error {
	e := failure(err)
	if cl.Code(e.Code) == cl.OutOfResources && !e.Is(driver.ErrDeviceLost) {
		e.Kind = driver.ErrLimit
		e.Detail = "the kernel needs more registers or local memory than the device has; try a smaller work-group"
	}
	return e
}

func (q *queue) Marker(o driver.Order) (driver.Event, error) {
	return q.enqueue(&q.api.EnqueueMarkerWithWaitList, o, q.id)
}

func (q *queue) Barrier(o driver.Order) (driver.Event, error) {
	return q.enqueue(&q.api.EnqueueBarrierWithWaitList, o, q.id)
}

func (q *queue) Flush() error {
	if g := q.context.gates; g != nil {
		return g.flush(q)
	}
	return q.flush()
}

func (q *queue) flush() error { return q.context.explain(run(&q.api.Flush, q.id)) }

func (q *queue) Release() {
	q.context.late.forget(q)
	q.aside.retire(0)
	if g := q.context.gates; g != nil && g.postponeRelease(q) {
		return
	}
	cl.Release(&q.api.ReleaseCommandQueue, q.id)
}
