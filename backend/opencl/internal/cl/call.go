package cl

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/kiln/kiln/internal/ffi"
)

// Call holds the arguments of one call at a time, on the heap, where a growing
// stack cannot move them. Addresses of Go memory come only from its methods,
// from [Ref] and from [Slice], and are good for the next call alone. None of
// this allocates.
type Call struct {
	// Out receives results through the addresses from OutAt.
	Out [2]uintptr

	// proc is the function being called, or the one from Before that has failed.
	proc   *Proc
	before *Proc
	steps  []ffi.Step
	args   []uintptr
	result uintptr
	code   int32
	event  uintptr
	refs   []unsafe.Pointer
	words  []uintptr
	done   chan struct{}
}

const (
	maxArgs  = 14 // as clEnqueueReadBufferRect has
	maxWords = 16
)

// NewCall returns a Call for one owner to keep and reuse.
func NewCall() *Call {
	return &Call{
		args:  make([]uintptr, 0, maxArgs),
		refs:  make([]unsafe.Pointer, 0, maxArgs),
		words: make([]uintptr, 0, maxWords),
		done:  make(chan struct{}, 1),
	}
}

var calls = sync.Pool{New: func() any { return NewCall() }}

// Begin borrows a Call until its End.
func Begin() *Call { return calls.Get().(*Call) }

// End gives back a Call from [Begin].
func (c *Call) End() { calls.Put(c) }

// Ref returns the address of *p, which it forces onto the heap.
func Ref[T any](c *Call, p *T) uintptr {
	c.refs = append(c.refs, unsafe.Pointer(p))
	return uintptr(unsafe.Pointer(p))
}

// Slice returns the address of the elements of s, or null if there are none.
func Slice[T any](c *Call, s []T) uintptr {
	if len(s) == 0 {
		return 0
	}
	return Ref(c, &s[0])
}

// String returns the address of a zero-terminated copy of s.
func (c *Call) String(s string) uintptr { return Ref(c, ffi.CString(s)) }

// Words returns the address of a copy of a few words.
func (c *Call) Words(words ...uintptr) uintptr {
	start := len(c.words)
	c.words = append(c.words, words...)
	return Slice(c, c.words[start:])
}

// Sizes returns the address of a size_t[3].
func (c *Call) Sizes(v [3]int) uintptr { return c.Words(uintptr(v[0]), uintptr(v[1]), uintptr(v[2])) }

// OutAt zeroes Out[i] and returns its address. A narrower result reads correctly
// from it, since all supported machines are little-endian.
func (c *Call) OutAt(i int) uintptr {
	c.Out[i] = 0
	return Ref(c, &c.Out[i])
}

// Raw calls p and returns its result.
func (c *Call) Raw(p *Proc, args ...uintptr) uintptr {
	c.args = append(c.args[:0], args...)
	return c.invoke(p)
}

// Run calls a function that returns an error code.
func (c *Call) Run(p *Proc, args ...uintptr) error { return Check(p.Name, Code(c.Raw(p, args...))) }

// Create calls a function that makes an object, adding its last argument, which
// receives the error code. Pass the object to [Release] in the end.
func (c *Call) Create(p *Proc, args ...uintptr) (uintptr, error) {
	c.args = append(c.args[:0], args...)
	handle, err := c.invokeWithCode(p)
	if err == nil {
		p.api.live.Add(1)
	}
	return handle, err
}

// Before makes the next [Enqueue], of at most ten arguments, call p first, and
// stop if that returns an error. This costs less than a call of its own. All
// calls before one Enqueue must be of the same p.
func (c *Call) Before(p *Proc, a1, a2, a3, a4 uintptr) {
	c.before = p
	c.steps = append(c.steps, ffi.Step{Func: p.fn, Args: [10]uintptr{a1, a2, a3, a4}})
}

// Enqueue calls a function that queues a command, adding its last three
// arguments: the wait list and, if wanted, the event.
func Enqueue[E ~uintptr](c *Call, p *Proc, wait []E, wantEvent bool, args ...uintptr) (E, error) {
	c.order(args, len(wait), Slice(c, wait), wantEvent)
	if code := Code(c.invoke(p)); code != 0 {
		return 0, Check(c.proc.Name, code)
	}
	return E(c.takeEvent(p)), nil
}

// EnqueueMap is like [Enqueue] for the functions that return a mapped address.
func EnqueueMap[E ~uintptr](c *Call, p *Proc, wait []E, wantEvent bool, args ...uintptr) (uintptr, E, error) {
	c.order(args, len(wait), Slice(c, wait), wantEvent)
	address, err := c.invokeWithCode(p)
	if err != nil {
		return 0, 0, err
	}
	return address, E(c.takeEvent(p)), nil
}

// Release calls one of the functions that release an object.
func Release(p *Proc, handle uintptr) {
	c := Begin()
	c.Raw(p, handle) // On a lost device this may fail, and nothing can be done.
	c.End()
	p.api.live.Add(-1)
}

func (c *Call) order(args []uintptr, waits int, list uintptr, wantEvent bool) {
	var event uintptr
	if c.event = 0; wantEvent {
		event = Ref(c, &c.event)
	}
	c.args = append(append(c.args[:0], args...), uintptr(waits), list, event)
}

func (c *Call) takeEvent(p *Proc) uintptr {
	if c.event != 0 {
		p.api.live.Add(1)
	}
	return c.event
}

func (c *Call) invokeWithCode(p *Proc) (uintptr, error) {
	c.code = 0
	c.args = append(c.args, Ref(c, &c.code))
	result := c.invoke(p)
	if c.code == 0 && result == 0 {
		return 0, Check(p.Name+" returned null", OutOfResources)
	}
	return result, Check(p.Name, Code(c.code))
}

func (c *Call) invoke(p *Proc) uintptr {
	c.proc = p
	if thread := p.api.thread; thread != nil {
		thread <- c
		<-c.done
	} else {
		c.execute()
	}
	c.Reset()
	return c.result
}

func (c *Call) execute() {
	last := len(c.steps)
	if last == 0 {
		c.result = c.proc.fn.CallWords(c.args)
		return
	}
	c.steps = append(c.steps, ffi.Step{Func: c.proc.fn})
	copy(c.steps[last].Args[:], c.args)
	succeeded := ffi.Sequence(c.steps)
	if succeeded < last {
		c.proc = c.before
	}
	c.result = c.steps[min(succeeded, last)].Result
}

// Reset lets go of the arguments of a call that will not be made after all.
func (c *Call) Reset() {
	clear(c.refs)
	c.refs, c.words, c.steps = c.refs[:0], c.words[:0], c.steps[:0]
}

// OnOneThread makes all later calls through a run in turn on one thread, which
// lasts as long as the process. Call it before sharing a.
func (a *API) OnOneThread() {
	a.thread = make(chan *Call)
	go func() {
		runtime.LockOSThread()
		for c := range a.thread {
			c.execute()
			c.done <- struct{}{}
		}
	}()
}
