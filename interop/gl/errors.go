package gl

import (
	"errors"
	"fmt"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
)

// A site is where an error happens: an operation and its object's label.
type site struct{ op, label string }

func (at site) errorf(kind error, format string, args ...any) error {
	return &compute.Error{Op: at.op, Label: at.label, Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// wrap makes a *compute.Error of an error from OpenGL or Vulkan, which may be nil.
func (at site) wrap(err error) error {
	if _, done := errors.AsType[*compute.Error](err); done || err == nil {
		return err
	}
	e := &compute.Error{Op: at.op, Label: at.label, Detail: err.Error()}
	if d, ok := errors.AsType[*driver.Error](err); ok {
		e.Kind, e.Detail, e.Code, e.CodeName = d.Kind, d.Detail, d.Code, d.CodeName
	}
	return e
}

// join is [errors.Join], but leaves a single error as it is.
func join(first, second error) error {
	switch {
	case second == nil:
		return first
	case first == nil:
		return second
	}
	return errors.Join(first, second)
}

// only returns the optional last argument of a call.
func only[T any](op string, opts []T) (o T, err error) {
	switch len(opts) {
	case 0:
		return o, nil
	case 1:
		return opts[0], nil
	}
	return o, site{op: op}.errorf(compute.ErrArgument, "pass at most one %T, not %d", o, len(opts))
}
