package mock

import (
	"context"
	"slices"

	"github.com/kiln/kiln/compute/driver"
)

// maxBacklog is how many commands a queue holds before it starts them unasked,
// as real drivers do too. It bounds the memory of a queue that nobody flushes.
const maxBacklog = 1024

type queue struct {
	simulation *simulation
	device     *device
	desc       driver.QueueDesc

	// The simulation's lock guards the rest.
	first, last *command // the unfinished commands
	length      int
	unflushed   *command // the first of them that is not flushed
	barrier     *command // the last of them that holds back later ones
	needs       []*queue // what unflushed commands wait for
	faults      faultList
}

func (s *simulation) NewQueue(d driver.Device, desc driver.QueueDesc) (driver.Queue, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(OpNewQueue, desc.Label); err != nil {
		return nil, err
	}
	q := &queue{simulation: s, desc: desc}
	q.device, _ = d.(*device)
	s.queues = append(s.queues, q)
	s.backend.count(&s.backend.live.Queues, 1)
	return q, nil
}

func (q *queue) Release() {
	s := q.simulation
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queues = without(s.queues, q)
	s.submit(q)
	s.startWorker()
	s.backend.count(&s.backend.live.Queues, -1)
}

func (q *queue) Flush() error {
	s := q.simulation
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flush(q)
	s.settle()
	return s.lost
}

func (q *queue) Finish(ctx context.Context) error {
	s := q.simulation
	s.mu.Lock()
	defer s.mu.Unlock()
	s.flush(q)
	if err := s.await(ctx, goal{queue: q}); err != nil {
		return err
	}
	return s.lost
}

// TakeFault implements driver.FaultReporter.
func (q *queue) TakeFault() error {
	q.simulation.mu.Lock()
	defer q.simulation.mu.Unlock()
	return q.faults.take()
}

func (q *queue) Marker(o driver.Order) (driver.Event, error) {
	return q.enqueue(OpMarker, o, func(*command) {})
}

func (q *queue) Barrier(o driver.Order) (driver.Event, error) {
	return q.enqueue(OpBarrier, o, func(*command) {})
}

// enqueue adds a command, which describe fills in with the simulation locked.
func (q *queue) enqueue(op Op, o driver.Order, describe func(*command)) (driver.Event, error) {
	s := q.simulation
	s.mu.Lock()
	defer s.mu.Unlock()
	if q.length >= maxBacklog {
		s.submit(q)
		_ = s.await(context.Background(), goal{idle: true}) // Nothing cancels it.
	}
	if s.lost != nil {
		return 0, s.lost
	}

	c := s.pool.get()
	c.Op, c.Queue, c.Label, c.queue = op, q.desc.Label, o.Label, q
	describe(c)
	late, err := s.backend.injected(op, c.Label, c.Kernel, c.Src, c.Dst)
	if err != nil && !late {
		s.pool.drop(c)
		s.noteLoss(err)
		return 0, err
	}
	c.late = err

	s.sequence++
	c.sequence, c.Times.Queued = s.sequence, s.clock.after(callCost)
	q.order(c, o.Wait)
	q.push(c)
	s.watch(c)
	if !o.Event {
		return 0, nil
	}
	return s.newEvent(c), nil
}

// order makes c wait for all that must come before it.
func (q *queue) order(c *command, wait []driver.Event) {
	c.blockers = 1
	for _, e := range wait {
		before := q.simulation.events.get(e)
		c.waitFor(before, true)
		if other := before.queue; other != nil && before.status == driver.Queued && !slices.Contains(q.needs, other) {
			q.needs = append(q.needs, other)
		}
	}
	c.joins = !q.desc.OutOfOrder || (c.Op == OpMarker || c.Op == OpBarrier) && len(wait) == 0
	if !c.joins {
		c.waitFor(q.barrier, false)
		return
	}
	for before := q.last; before != nil; before = before.prev {
		c.waitFor(before, false)
		if before.joins {
			break
		}
	}
}

func (c *command) waitFor(before *command, listed bool) {
	switch {
	case before == nil:
	case before.status != driver.Complete:
		c.blockers++
		before.dependents = append(before.dependents, dependent{c, listed})
	case listed:
		c.inherit(before)
	}
}

// inherit makes c fail if a command in its wait list did.
func (c *command) inherit(before *command) {
	if before.failure != nil && c.failure == nil {
		c.failure = errorf(driver.ErrAborted, "the command did not run, because an event that it waits for failed")
	}
}

func (q *queue) push(c *command) {
	if c.prev = q.last; c.prev != nil {
		c.prev.next = c
	} else {
		q.first = c
	}
	q.last = c
	q.length++
	if q.unflushed == nil {
		q.unflushed = c
	}
	if c.Op == OpBarrier {
		q.barrier = c
	}
}

func (q *queue) remove(c *command) {
	if c.prev != nil {
		c.prev.next = c.next
	} else {
		q.first = c.next
	}
	if c.next != nil {
		c.next.prev = c.prev
	} else {
		q.last = c.prev
	}
	c.prev, c.next = nil, nil
	q.length--
	if q.barrier == c {
		q.barrier = nil
	}
}
