package opencl

import (
	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
)

const (
	canarySize = 4

	lostAdvice = "the device has stopped working, as it does when a kernel reaches outside its buffers " +
		"or runs too long; close the context and open another, and try the kernel on the mock backend"
)

// explain settles the kind of an error from a call on this context.
//
// OpenCL has no code for a lost device. After a kernel's wild access, drivers
// answer with codes that otherwise mean something mild, or with their own. So
// the device is asked to do something trivial, and is lost if it cannot.
func (c *clContext) explain(err error) error {
	if err == nil {
		return nil
	}
	if e := failure(err); cl.Code(e.Code).MayMeanLoss() && c.touchCanary() != nil {
		e.Kind, e.Detail = driver.ErrDeviceLost, lostAdvice+": "+e.Detail
		return e
	}
	return err
}

// commandError explains the negative status of an event.
func (c *clContext) commandError(status cl.Code) error {
	e := failure(cl.Check("the command failed", status))
	if c.aborted.Load() && status.MayMeanAbort() {
		e.Kind, e.Detail = driver.ErrAborted, "an event that the command waited for has failed"
	} else if !status.MayMeanLoss() && status != cl.MemObjectAllocationFailure {
		e.Kind = nil // Drivers use any negative number here.
	}
	if e.Kind != driver.ErrAborted && c.touchCanary() != nil { //nolint:errorlint // a kind, not a chain
		e.Kind, e.Detail = driver.ErrDeviceLost, lostAdvice
	}
	return e
}

func (c *clContext) touchCanary() error {
	call := cl.Begin()
	defer call.End()
	const blocking = 1
	_, err := cl.Enqueue[uintptr](call, &c.api.EnqueueWriteBuffer, nil, false,
		c.private.id, uintptr(c.canary), blocking, 0, canarySize, call.Words(0))
	if err != nil {
		return err
	}
	return call.Run(&c.api.Finish, c.private.id)
}
