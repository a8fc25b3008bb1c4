package mock

import (
	"container/heap"
	"errors"
	"time"

	"github.com/kiln/kiln/compute/driver"
)

// The methods in this file are called with the simulation locked.

// flush lets the commands of q run. With a seed, other queues may start too, as
// they may on a real device.
func (s *simulation) flush(q *queue) {
	if s.shuffle != nil && q.unflushed != nil {
		for _, other := range s.queues {
			if other != q && other.unflushed != nil && s.shuffle.IntN(3) != 0 {
				s.submit(other)
			}
		}
	}
	s.submit(q)
}

// submit flushes q and the queues that its commands wait for.
func (s *simulation) submit(q *queue) {
	for c := q.unflushed; c != nil; c = c.next {
		c.status, c.Times.Submitted = driver.Submitted, s.clock.after(0)
		s.unblock(c)
	}
	q.unflushed = nil
	for len(q.needs) > 0 {
		other := q.needs[len(q.needs)-1]
		q.needs = q.needs[:len(q.needs)-1]
		s.submit(other)
	}
}

func (s *simulation) unblock(c *command) {
	if c.blockers--; c.blockers > 0 {
		return
	}
	rank := c.sequence
	if s.shuffle != nil {
		rank = s.shuffle.Uint64()
	}
	s.ready = append(s.ready, rankedCommand{c, rank})
	heap.Fix(&s.ready, len(s.ready)-1) // heap.Push would allocate.
}

// canRun reports whether runNext may be called.
func (s *simulation) canRun() bool { return s.current == nil && len(s.ready) > 0 }

// runNext runs the first ready command, and unlocks the simulation meanwhile.
func (s *simulation) runNext() {
	c, _ := heap.Pop(&s.ready).(*command)
	s.current, c.status, c.Times.Start = c, driver.Running, s.clock.after(0)
	switch {
	case s.lost != nil:
		c.failure = s.lost
	case c.failure == nil && c.late != nil:
		c.failure = c.late
		s.noteLoss(c.late)
		if !c.hasEvent && s.lost == nil {
			c.queue.faults.add(c.late)
		}
	}

	s.checkWatched(c)
	var cost time.Duration
	if c.failure == nil {
		s.mu.Unlock()
		var fault error
		cost, fault = s.execute(c)
		s.mu.Lock()
		c.report(fault)
		c.failure = s.lost
	}
	s.refreshWatched(c)

	s.current, c.Times.End = nil, s.clock.after(commandCost+cost)
	s.complete(c)
}

// execute does the work of s.current, with the simulation unlocked. It returns the
// cost on the virtual clock.
func (s *simulation) execute(c *command) (cost time.Duration, fault error) {
	if c.Op == OpLaunch {
		steps, fault := s.runner.launch(c)
		return time.Duration(steps) * stepCost, fault
	}
	s.move(c)
	return time.Duration(c.Bytes / bytesPerNs), nil
}

// report keeps a fault for the log and for the next wait on the command's queue.
func (c *command) report(fault error) {
	if fault != nil {
		c.Err = fault
		c.queue.faults.add(fault)
	}
}

// complete ends a command that has had its turn, or a user event.
func (s *simulation) complete(c *command) {
	c.status = driver.Complete
	for _, d := range c.dependents {
		if d.listed {
			d.command.inherit(c)
		}
		s.unblock(d.command)
	}
	if c.queue != nil {
		if c.failure != nil {
			c.Err = c.failure
		}
		c.queue.remove(c)
		s.backend.record(c)
	}
	c.forgetWork()
	s.wakeWaiters()
	s.pool.drop(c)
}

// noteLoss ends the simulation if err says that the device is lost.
func (s *simulation) noteLoss(err error) {
	if err != nil && errors.Is(err, driver.ErrDeviceLost) {
		s.lose(err)
	}
}

// lose makes every pending command fail with err.
func (s *simulation) lose(err error) {
	if s.lost != nil {
		return
	}
	s.lost = err
	close(s.runner.cancel)
	for _, q := range s.queues {
		s.submit(q)
	}
	for _, c := range s.events.objects {
		if c != nil && c.queue == nil && c.status != driver.Complete {
			c.failure = err
			s.complete(c)
		}
	}
	for s.canRun() {
		s.runNext()
	}
}

// A readyList is a heap of the commands that wait for nothing.
type readyList []rankedCommand

type rankedCommand struct {
	command *command
	rank    uint64
}

func (l *readyList) Len() int           { return len(*l) }
func (l *readyList) Less(i, j int) bool { return (*l)[i].rank < (*l)[j].rank }
func (l *readyList) Swap(i, j int)      { (*l)[i], (*l)[j] = (*l)[j], (*l)[i] }

func (l *readyList) Push(element any) {
	ranked, _ := element.(rankedCommand)
	*l = append(*l, ranked)
}

// Pop returns a *command.
func (l *readyList) Pop() any {
	n := len(*l) - 1
	c := (*l)[n].command
	*l = (*l)[:n]
	return c
}
