package mock

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/kiln/kiln/compute/driver"
)

// A simulation is a driver.Context. It runs one command at a time, over all its
// queues and devices.
type simulation struct {
	backend *Backend
	options *Options
	devices []*device
	runner  runner // used only while running s.current

	// mu guards everything below, and the simulation's queues and commands.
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

func newSimulation(b *Backend, devices []*device) *simulation {
	s := &simulation{backend: b, options: &b.options, devices: devices, clock: newClock(b.options.Unchecked)}
	s.work = s.drain
	s.runner.init(b)
	if seed := b.options.Seed; seed != 0 {
		s.shuffle = rand.New(rand.NewPCG(seed, seed))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.simulations = append(b.simulations, s)
	b.live.Contexts++
	return s
}

func (s *simulation) Traits() driver.Traits { return driver.Traits{WaitFlushes: true} }

func (s *simulation) Release() {
	if coverage := s.options.Coverage; coverage != nil {
		coverage.retire(s)
	}
	b := s.backend
	b.mu.Lock()
	defer b.mu.Unlock()
	b.simulations = without(b.simulations, s)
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
func (s *simulation) admit(op Op, label string) error {
	if s.lost != nil {
		return s.lost
	}
	_, err := s.backend.injected(op, label)
	s.noteLoss(err)
	return err
}

// admitUnlocked is admit for calls that do not need the lock afterwards.
func (s *simulation) admitUnlocked(op Op, label string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.admit(op, label)
}

func (s *simulation) NewSampler(desc driver.SamplerDesc) (driver.Sampler, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(OpNewSampler, ""); err != nil {
		return 0, err
	}
	s.backend.count(&s.backend.live.Samplers, 1)
	return s.samplers.add(&desc), nil
}

func (s *simulation) ReleaseSampler(handle driver.Sampler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.samplers.remove(handle)
	s.backend.count(&s.backend.live.Samplers, -1)
}

func (s *simulation) NewUserEvent() (driver.Event, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.admit(OpNewUserEvent, ""); err != nil {
		return 0, err
	}
	c := s.pool.get()
	c.status = driver.Submitted
	return s.newEvent(c), nil
}

func (s *simulation) newEvent(c *command) driver.Event {
	c.holds++
	c.hasEvent = true
	s.backend.count(&s.backend.live.Events, 1)
	return s.events.add(c)
}

func (s *simulation) SetUserEvent(e driver.Event, ok bool) error {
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

func (s *simulation) Poll(e driver.Event) (driver.Status, error) {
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

func (s *simulation) Wait(ctx context.Context, e driver.Event) error {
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

func (s *simulation) Times(e driver.Event) (driver.Times, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.events.get(e).Times, nil
}

func (s *simulation) ReleaseEvent(e driver.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pool.drop(s.events.remove(e))
	s.backend.count(&s.backend.live.Events, -1)
}
