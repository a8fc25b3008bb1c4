package driver

import (
	"errors"
	"fmt"
)

// The kinds of error. Package compute documents them under the same names.
var (
	ErrNoDevice    = errors.New("no device")
	ErrArgument    = errors.New("invalid argument")
	ErrRange       = errors.New("out of range")
	ErrBuild       = errors.New("build failed")
	ErrClosed      = errors.New("closed")
	ErrLimit       = errors.New("limit exceeded")
	ErrUnsupported = errors.New("unsupported")
	ErrOutOfMemory = errors.New("out of memory")
	ErrDeviceLost  = errors.New("device lost")
	ErrKernelFault = errors.New("kernel fault")
	ErrAborted     = errors.New("aborted")
)

// Error is a failure that a driver reports.
type Error struct {
	// Kind is one of this package's Err values, or nil if none fits.
	// [ErrDeviceLost] ends the context for good.
	Kind error
	// Detail names the native call, or says what happened and what to do.
	Detail string
	// Code is the native error code and CodeName its name, if there is one.
	Code     int
	CodeName string
	// Log is the compiler's output for [ErrBuild].
	Log string
	// Cause is an optional error with more to tell, for [errors.As].
	Cause error
}

func (e *Error) Error() string {
	text := e.Detail
	switch {
	case text == "" && e.Cause != nil:
		text = e.Cause.Error()
	case text == "" && e.Kind != nil:
		text = e.Kind.Error()
	}
	if e.Code != 0 {
		text += fmt.Sprintf(": %s (%d)", e.CodeName, e.Code)
	}
	return text
}

// Is matches the error's kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }
