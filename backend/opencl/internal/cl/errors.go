package cl

import (
	"errors"

	"github.com/kiln/kiln/compute/driver"
)

// Code is an OpenCL error code. Zero is success.
type Code int32

// The codes that callers tell apart.
const (
	DeviceNotFound                     Code = -1
	DeviceNotAvailable                 Code = -2
	MemObjectAllocationFailure         Code = -4
	OutOfResources                     Code = -5
	OutOfHostMemory                    Code = -6
	MapFailure                         Code = -12
	ExecStatusErrorForEventsInWaitList Code = -14
	InvalidValue                       Code = -30
	InvalidContext                     Code = -34
	InvalidCommandQueue                Code = -36
	PlatformNotFound                   Code = -1001
)

// Check returns nil for success, and otherwise a new [*driver.Error] about what.
// An unknown code is kept, with no kind.
func Check(what string, code Code) error {
	if code == 0 {
		return nil
	}
	return &driver.Error{Kind: codes[code].kind, Detail: what, Code: int(code), CodeName: code.String()}
}

// CodeOf returns the code in an error, or 0.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return Code(e.Code)
	}
	return 0
}

func (c Code) String() string {
	if known, ok := codes[c]; ok {
		return known.name
	}
	return "unknown OpenCL error"
}

// MayMeanLoss reports whether some driver gives this code, among its other
// uses, once a device has stopped working.
func (c Code) MayMeanLoss() bool {
	switch c {
	case DeviceNotAvailable, MemObjectAllocationFailure, OutOfResources, OutOfHostMemory, MapFailure,
		InvalidContext, InvalidCommandQueue:
		return true
	default:
		_, known := codes[c]
		return c != 0 && !known
	}
}

// MayMeanAbort reports whether some driver gives this status to a command that
// waited for a failed event. PoCL's is -1.
func (c Code) MayMeanAbort() bool { return c == ExecStatusErrorForEventsInWaitList || c == -1 }
