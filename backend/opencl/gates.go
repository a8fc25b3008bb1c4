package opencl

import (
	"slices"
	"sync"

	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

// gates tracks which commands depend on pending user events, for a driver that
// runs commands inside clFlush and would spin there for ever on such a command.
// Those flushes are put off until the events are set.
type gates struct {
	sync.Mutex
	// events holds the pending user events behind each event, itself included.
	events map[driver.Event][]driver.Event
	// queues holds the queues that have a command behind a pending user event.
	queues map[uintptr]*gatedQueue
}

type gatedQueue struct {
	queue queue
	// some are the user events behind any of the queue's commands, and later
	// those behind all commands yet to come.
	some, later []driver.Event
	released    bool
}

func newGates() *gates {
	return &gates{events: map[driver.Event][]driver.Event{}, queues: map[uintptr]*gatedQueue{}}
}

func union(a, b []driver.Event) []driver.Event {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func (g *gates) add(user driver.Event) {
	g.Lock()
	defer g.Unlock()
	g.events[user] = []driver.Event{user}
}

// note records a command that p has queued. The caller holds the lock.
func (g *gates) note(q *queue, p *cl.Proc, wait []driver.Event, event driver.Event) {
	state := g.queues[q.id]
	var behind []driver.Event
	for _, e := range wait {
		behind = union(behind, g.events[e])
	}
	if state == nil {
		if len(behind) == 0 {
			return
		}
		state = &gatedQueue{queue: *q}
		g.queues[q.id] = state
	}
	barrier := p == &q.api.EnqueueBarrierWithWaitList
	behind = union(behind, state.later)
	if len(wait) == 0 && (barrier || p == &q.api.EnqueueMarkerWithWaitList) {
		behind = union(behind, state.some)
	}
	state.some = union(state.some, behind)
	if barrier || !q.outOfOrder {
		state.later = behind
	}
	if event != 0 && len(behind) > 0 {
		g.events[event] = behind
	}
}

func (g *gates) flush(q *queue) error {
	g.Lock()
	defer g.Unlock()
	if g.queues[q.id] != nil {
		return nil
	}
	return q.flush()
}

// blocked reports whether an event is behind a pending user event.
func (g *gates) blocked(e driver.Event) bool {
	g.Lock()
	defer g.Unlock()
	return g.events[e] != nil
}

func (g *gates) forget(e driver.Event) {
	g.Lock()
	defer g.Unlock()
	delete(g.events, e)
}

// postponeRelease reports whether the queue is gated, and open will release it.
func (g *gates) postponeRelease(q *queue) bool {
	g.Lock()
	defer g.Unlock()
	state := g.queues[q.id]
	if state != nil {
		state.released = true
	}
	return state != nil
}

// open runs the queues that nothing holds back now that a user event is set.
func (g *gates) open(user driver.Event) {
	g.Lock()
	defer g.Unlock()
	without := func(events []driver.Event) []driver.Event {
		return slices.DeleteFunc(slices.Clone(events), func(e driver.Event) bool { return e == user })
	}
	for event, behind := range g.events {
		if g.events[event] = without(behind); len(g.events[event]) == 0 {
			delete(g.events, event)
		}
	}
	for id, state := range g.queues {
		if state.some, state.later = without(state.some), without(state.later); len(state.some) > 0 {
			continue
		}
		delete(g.queues, id)
		_ = state.queue.flush() // The commands' events carry any failure.
		if state.released {
			cl.Release(&state.queue.api.ReleaseCommandQueue, id)
		}
	}
}
