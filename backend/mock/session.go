package mock

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/kiln/kiln/compute/driver"
)

// A session is a driver.Context. It runs one command at a time, over all its
// queues and devices.
type session struct {
	backend *Backend
	options *Options
	devices []*device
	runner  runner // used only while running s.current

	// mu guards everything below, and the session's queues and commands.
	mu       sync.Mutex
	lost     error
	memories table[driver.Memory, memory]
	samplers table[driver.Sampler, driver.SamplerDesc]
	events   table[driver.Event, command]
	queues   []*queue
	pool     commandPool
	clock    clock

	sequence uint64     // of the newest command
	shuffle  *rand.Rand // nil without a seed
	ready    readyList
	current  *command   // the command that is running, with mu unlocked
	watched  []*command // the pending writes whose host memory is being watched

	working      bool   // a goroutine is in work
	work         func() // s.drain, bound once so that starting it does not allocate
	waiters      []*waiter
	spareWaiters []*waiter
}

func newSession(b *Backend, devices []*device) *session {
	s := &session{backend: b, options: &b.options, devices: devices, clock: newClock(b.options.Unchecked)}
	s.work = s.drain
	s.runner.init(b)
	if seed := b.options.Seed; seed != 0 {
		s.shuffle = rand.New(rand.NewPCG(seed, seed))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sessions = append(b.sessions, s)
	b.live.Contexts++
	return s
}

func (s *session) Traits() driver.Traits { return driver.Traits{WaitFlushes: true} }

func (s *session) Release() {
	if coverage := s.options.Coverage; coverage != nil {
		coverage.retire(s)
	}
	b := s.backend
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sessions = without(b.sessions, s)
	b.live.Contexts--
}

// without removes an element, and keeps the order of the rest.
func without[T comparable](list []T, element T) []T {
	if i := slices.Index(list, element); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// admit decides whether a call that makes an object may go ahead. The lock is
// held.
func (s *session) admit(op Op, label string) error {
	if s.lost != nil {
		return s.lost
	}
	_, err := s.backend.injected(op, label)
	s.noteLoss(err)
	return err
}

// admitUnlocked is admit for calls that do not need the lock afterwards.
func (s *session) admitUnlocked(op Op, label string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.admit(op, label)
}

func (s *session) NewSampler(desc driver.SamplerDesc) (driver.Sampler, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(OpNewSampler, ""); err != nil {
		return 0, err
	}
	s.backend.count(&s.backend.live.Samplers, 1)
	return s.samplers.add(&desc), nil
}

func (s *session) ReleaseSampler(handle driver.Sampler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.samplers.remove(handle)
	s.backend.count(&s.backend.live.Samplers, -1)
}

func (s *session) NewUserEvent() (driver.Event, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(OpNewUserEvent, ""); err != nil {
		return 0, err
	}
	c := s.pool.get()
	c.status = driver.Submitted
	return s.newEvent(c), nil
}

func (s *session) newEvent(c *command) driver.Event {
	c.holds++
	c.hasEvent = true
	s.backend.count(&s.backend.live.Events, 1)
	return s.events.add(c)
}

func (s *session) SetUserEvent(e driver.Event, ok bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lost != nil {
		return s.lost
	}
	c := s.events.get(e)
	if !ok {
		c.failure = errorf(driver.ErrAborted, "a user event failed")
	}
	s.complete(c)
	s.settle()
	return nil
}

func (s *session) Poll(e driver.Event) (driver.Status, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch c := s.events.get(e); {
	case c.status == driver.Complete:
		return driver.Complete, c.failure
	case s.lost != nil && c != s.current:
		return driver.Complete, s.lost
	default:
		return c.status, nil
	}
}

func (s *session) Wait(ctx context.Context, e driver.Event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.events.get(e)
	if c.status == driver.Complete {
		return c.failure
	}
	if c.queue != nil {
		s.flush(c.queue)
	}
	if err := s.await(ctx, goal{command: c}); err != nil {
		return err
	}
	return c.failure
}

func (s *session) Times(e driver.Event) (driver.Times, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.events.get(e).Times, nil
}

func (s *session) ReleaseEvent(e driver.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pool.drop(s.events.remove(e))
	s.backend.count(&s.backend.live.Events, -1)
}
