package compute

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
	"github.com/kiln/kiln/internal/holdback"
)

// Context owns the memory, programs and queues of one or more devices. Objects
// of different contexts do not mix.
type Context interface {
	// Device returns the first device, and Devices all of them.
	Device() Device
	Devices() []Device
	// Skipped says why [Open] took no better device: it lists the backends and
	// platforms that gave none, and then the devices that it passed over, the best
	// first. It is empty for a context from [NewContext].
	Skipped() []Skip
	Label() string
	// Options returns what the context was made with.
	Options() ContextOptions
	// Err returns nil while the context works, and then [ErrDeviceLost] or
	// [ErrClosed].
	Err() error

	// Queue returns the default queue, which runs on the first device. It is in
	// order unless the context's options say otherwise.
	Queue() *Queue
	// NewQueue makes another queue. Commands on different queues are ordered only
	// by events.
	NewQueue(opts ...QueueOptions) (*Queue, error)
	// NewUserEvent makes an event that the host completes.
	NewUserEvent(opts ...EventOptions) (UserEvent, error)

	// NewBuffer allocates untyped device memory; [NewArray] is its typed form.
	NewBuffer(BufferOptions) (Buffer, error)
	// NewSubBuffer makes a buffer of the size bytes at off in parent, sharing its
	// memory. The offset must be a multiple of the devices' Alignment. Closing
	// the parent closes it too.
	NewSubBuffer(parent Buffer, off, size int, opts ...SubBufferOptions) (Buffer, error)
	// NewImage allocates an image whose bytes are all zero.
	NewImage(ImageOptions) (Image, error)
	// ImageFormats lists the formats that images of this kind and access can have.
	ImageFormats(ImageKind, Access) ([]ImageFormat, error)
	NewSampler(SamplerOptions) (Sampler, error)

	// Build compiles a program for all devices, or takes it from the cache. It
	// blocks only its caller. A rejected program is [ErrBuild], with a log in the
	// source's own file names and lines.
	Build(Source) (Program, error)
	// BuildKernel builds a program and returns one kernel of it. The name may be
	// empty if there is only one.
	BuildKernel(src Source, name string, opts ...KernelOptions) (Kernel, error)
	// Load makes a program from the result of [Program.Binary]. If that was saved
	// with another backend, device, driver or compiler, it builds the source that
	// the binary carries. A damaged binary is [ErrBuild].
	Load(binary []byte, opts ...LoadOptions) (Program, error)

	// Close completes unfinished user events, waits for queued work, and closes
	// everything that the context owns. It returns the faults that no wait has
	// collected. Closing again does nothing.
	Close() error
	String() string

	asContext() *deviceContext
}

// ContextOptions configures a context. The zero value is the default.
type ContextOptions struct {
	Label string
	// Queue configures the default queue.
	Queue QueueOptions
	// Cache configures the cache of compiled programs.
	Cache CacheOptions
	// Logger, if not nil, is told of skipped devices, builds, compiler warnings,
	// cache trouble and a lost device.
	Logger *slog.Logger
}

type deviceContext struct {
	life
	// native takes all calls. It is direct, the driver's own context, unless held
	// wraps that. Only direct has the driver's optional interfaces.
	native, direct driver.Context
	held           *holdback.Context

	traits  driver.Traits
	devices []driver.Device
	skipped []Skip
	options ContextOptions
	log     *slog.Logger
	queue   *Queue
	lost    atomic.Pointer[Error]

	mu         sync.Mutex
	serial     uint64
	objects    map[*object]struct{}
	queues     map[*Queue]struct{}
	userEvents map[*userEvent]struct{}
	// gated is len(userEvents). While it is not zero, a command may never finish, so
	// Kiln must not start a wait of its own, as the throttle does.
	gated atomic.Int32

	closeOnce sync.Once
	attached  attachments
	hostAreas hostAreas
	staging   staging
	mailbox   mailbox
}

// NewContext makes a context over one or more devices of one platform.
func NewContext(devices []Device, opts ...ContextOptions) (Context, error) {
	o, err := option(site{op: "new context"}, opts)
	if err != nil {
		return nil, err
	}
	at := site{"new context", o.Label}
	if len(devices) == 0 {
		return nil, at.errorf(ErrArgument, "the list of devices is empty; get one from Choose or Platform.Devices")
	}
	var natives []driver.Device
	for _, d := range devices {
		native := unseal(d, Device.asDevice)
		switch {
		case native == nil:
			return nil, at.missing("device")
		case d.Platform() != devices[0].Platform():
			return nil, at.errorf(ErrArgument, "%v and %v are of different platforms; make a context for each", devices[0], d)
		case slices.Contains(natives, native):
			return nil, at.errorf(ErrArgument, "%v is listed twice; list each device once", d)
		case !native.Info().Available:
			return nil, at.errorf(ErrNoDevice, "%v %s; choose another device", d, cmp.Or(native.Info().UnavailableReason, "is not available"))
		}
		natives = append(natives, native)
	}
	native, err := natives[0].Platform().NewContext(natives)
	if err != nil {
		return nil, at.wrap(err)
	}
	return adoptContext(native, natives, o)
}

// adoptContext takes over a driver's context, even if it fails.
func adoptContext(native driver.Context, devices []driver.Device, o ContextOptions) (Context, error) {
	c := &deviceContext{
		native: native, direct: native, traits: native.Traits(), devices: devices, options: o, log: o.Logger,
		objects:    map[*object]struct{}{},
		queues:     map[*Queue]struct{}{},
		userEvents: map[*userEvent]struct{}{},
	}
	if c.traits.HoldOnHost {
		c.held = holdback.Wrap(native)
		c.native = c.held
	}
	if c.log == nil {
		c.log = slog.New(slog.DiscardHandler)
	}
	c.start()
	var err error
	if c.queue, err = c.NewQueue(o.Queue); err != nil {
		return nil, join(err, c.Close())
	}
	c.log.Debug("opened context", "label", o.Label, "device", c.Device().String())
	if reporter, ok := native.(bridge.WorkaroundReporter); ok {
		for name, fault := range reporter.Workarounds() {
			c.log.Info("using a driver workaround", "name", name, "fault", fault)
		}
	}
	return c, nil
}

// contextOf returns what is behind a Context from the user.
func contextOf(at site, c Context) (*deviceContext, error) {
	if impl := unseal(c, Context.asContext); impl != nil {
		return impl, nil
	}
	return nil, at.missing("context")
}

func (c *deviceContext) asContext() *deviceContext { return c }
func (c *deviceContext) Device() Device            { return device{c.devices[0]} }
func (c *deviceContext) Label() string             { return c.options.Label }
func (c *deviceContext) Options() ContextOptions   { return c.options }
func (c *deviceContext) Queue() *Queue             { return c.queue }
func (c *deviceContext) String() string            { return named("context", c.options.Label) }
func (c *deviceContext) Err() error                { return c.check(site{"use context", c.options.Label}) }

func (c *deviceContext) Devices() []Device {
	devices := make([]Device, len(c.devices))
	for i, d := range c.devices {
		devices[i] = device{d}
	}
	return devices
}

// deviceIndex finds d among the context's devices. Nil means the first.
func (c *deviceContext) deviceIndex(at site, d Device) (int, error) {
	if d == nil {
		return 0, nil
	}
	native := unseal(d, Device.asDevice)
	if native == nil {
		return 0, at.missing("device")
	}
	if i := slices.Index(c.devices, native); i >= 0 {
		return i, nil
	}
	return 0, at.errorf(ErrArgument, "%v is not in the context; use one of Context.Devices", d)
}

// check fails if the context is closed or lost.
func (c *deviceContext) check(at site) error {
	if !c.open() {
		return c.closedError(at)
	}
	if lost := c.lost.Load(); lost != nil {
		e := *lost
		e.Op, e.Label = at.op, at.label
		return &e
	}
	return nil
}

func (c *deviceContext) closedError(at site) *Error {
	return at.errorf(ErrClosed, "%v is closed, and with it all that it owned; close it last", c)
}

// use holds a working context for one call. The caller drops it.
func (c *deviceContext) use(at site) error {
	if err := c.check(at); err != nil {
		return err
	}
	if !c.hold() {
		return c.closedError(at)
	}
	return nil
}

func (c *deviceContext) drop() {
	if c.life.drop() {
		c.native.Release()
	}
}

// wrap is site.wrap for errors of this context's driver, which may be nil. It
// makes the loss of the device stick.
func (c *deviceContext) wrap(at site, err error) error {
	if err == nil {
		return nil
	}
	e := at.wrap(err)
	if !errors.Is(e, ErrDeviceLost) {
		if lost := c.check(at); errors.Is(e, ErrAborted) && errors.Is(lost, ErrDeviceLost) {
			return lost
		}
		return e
	}
	lost := *e
	lost.Detail = "the device was lost in " + named(at.op, at.label) + "; close the context and open a new one"
	if e.Detail != "" {
		lost.Detail += ": " + e.Detail
	}
	if c.lost.CompareAndSwap(nil, &lost) {
		c.log.Error("lost the device", "context", c.options.Label, "error", e)
		c.resolveUserEvents(&lost) // Wakes those who wait for them.
	}
	return e
}

// own makes the context, which the caller holds, the owner of a new object. If
// the context or the object's owner has been closed meanwhile, it frees the
// object and fails.
func (c *deviceContext) own(at site, o *object) error {
	o.ctx = c
	o.start()
	c.holdAgain()
	c.mu.Lock()
	c.serial++
	o.serial = c.serial
	alive := c.open() && (o.owner == nil || o.owner.open())
	if alive {
		c.objects[o] = struct{}{}
		if o.owner != nil {
			if o.owner.owned == nil {
				o.owner.owned = map[*object]struct{}{}
			}
			o.owner.owned[o] = struct{}{}
		}
	}
	c.mu.Unlock()
	if !alive {
		o.close()
		return o.closedError(at)
	}
	return nil
}

// forget removes a closed object, and returns those that it owned.
func (c *deviceContext) forget(o *object) []*object {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.objects, o)
	if o.owner != nil {
		delete(o.owner.owned, o)
	}
	return newestFirst(o.owned)
}

func newestFirst(set map[*object]struct{}) []*object {
	return slices.SortedFunc(maps.Keys(set), func(a, b *object) int { return int(b.serial) - int(a.serial) })
}

func (c *deviceContext) Close() error {
	_, err := c.closeAndAudit()
	return err
}

// closeAndAudit closes the context, and names the memory that was left open.
func (c *deviceContext) closeAndAudit() (leaks []string, err error) {
	c.closeOnce.Do(func() {
		c.resolveUserEvents(nil) // Attached state may wait for its work.
		err = c.attached.close()
		c.mu.Lock()
		c.closeAndHold()
		objects := newestFirst(c.objects)
		queues := slices.SortedFunc(maps.Keys(c.queues), func(a, b *Queue) int {
			return int(a.obj.serial) - int(b.obj.serial)
		})
		c.mu.Unlock()
		c.resolveUserEvents(nil)
		for _, q := range queues {
			q.stop()
			err = join(err, q.closeAndWait())
		}
		for _, o := range objects {
			if o.audited && o.open() {
				leaks = append(leaks, o.String())
			}
			o.close()
		}
		c.drop()
	})
	slices.Reverse(leaks)
	return leaks, err
}
