package ffi

import "unsafe"

// sequenceAddress is that of a function in assembly with C's calling convention.
var sequenceAddress Func

func sequence(steps []Step) int {
	if len(steps) < 2 {
		return stepByStep(steps)
	}
	return int(sequenceAddress.Call2(uintptr(unsafe.Pointer(&steps[0])), uintptr(len(steps))))
}
