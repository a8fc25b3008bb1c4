package cl

import (
	"unsafe"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
)

// Launch sets the arguments that have changed and queues the kernel, all in one
// crossing into C. It points the driver straight at the fields of l, where an int
// is a size_t and a handle a pointer.
func (c *Call) Launch(api *API, queue, kernel uintptr, l *driver.Launch, o *driver.Order) (driver.Event, error) {
	c.launch = l
	if cap(c.steps) <= len(l.Args) {
		c.steps = make([]ffi.Step, 0, len(l.Args)+1)
	}
	steps, n := c.steps[:len(l.Args)+1], 0
	for i := range l.Args {
		if arg := &l.Args[i]; arg.Changed {
			s := &steps[n]
			s.Func, s.Len, s.Args[0], s.Args[1] = api.SetKernelArg.fn, 4, kernel, uintptr(i)
			s.Args[2], s.Args[3] = argument(arg)
			n++
		}
	}
	s := &steps[n]
	s.Func, s.Len = api.EnqueueNDRangeKernel.fn, 9
	a := &s.Args
	a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8] = queue, kernel, uintptr(l.Dims), 0, Held(&l.Global), 0, 0, 0, 0
	if l.Offset[0]|l.Offset[1]|l.Offset[2] != 0 {
		a[3] = Held(&l.Offset)
	}
	if l.Local[0] != 0 {
		a[5] = Held(&l.Local)
	}
	if len(o.Wait) > 0 {
		a[6], a[7] = uintptr(len(o.Wait)), Slice(c, o.Wait)
	}
	if c.event = 0; o.Event {
		a[8] = Held(&c.event)
	}
	c.steps = steps[:n+1]
	switch code := Code(c.invoke(api)); {
	case code == 0:
		return driver.Event(c.takeEvent(&api.EnqueueNDRangeKernel)), nil
	case c.succeeded < n:
		return 0, Check(api.SetKernelArg.Name, code)
	default:
		return 0, Check(api.EnqueueNDRangeKernel.Name, code)
	}
}

// argument returns the last two arguments of clSetKernelArg.
func argument(arg *driver.Arg) (size, value uintptr) {
	switch arg.Kind {
	case driver.ArgValue:
		return uintptr(len(arg.Bytes)), Held(unsafe.SliceData(arg.Bytes))
	case driver.ArgSampler:
		return WordSize, Held(&arg.Sampler)
	case driver.ArgLocal:
		return uintptr(arg.Size), 0
	default:
		return WordSize, Held(&arg.Memory)
	}
}
