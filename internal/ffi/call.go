package ffi

import "sync"

// Func is the address of a C function. It must not be zero when called.
//
// To pass Go memory, write uintptr(unsafe.Pointer(p)) in the call expression
// itself. The compiler then keeps *p on the heap, where a growing stack cannot
// move it, and alive for the call. That allocates if *p is a local variable, so
// hot paths point into a struct that is on the heap already.
//
// Only as many bits of a result are defined as its C type has: convert a C int
// with int32(result).
//
// There is one method for each number of arguments because that guarantee would
// make a variadic method allocate its slice.
type Func uintptr

// frames holds the arguments of calls, which must be on the heap.
var frames = sync.Pool{New: func() any { return new([1]Step) }}

func (f Func) call(args ...uintptr) uintptr {
	frame := frames.Get().(*[1]Step)
	step := &frame[0]
	step.Func, step.Len = f, copy(step.Args[:], args)
	Sequence(frame[:])
	result := step.Result
	frames.Put(frame)
	return result
}

// Call0 calls f with no arguments.
func (f Func) Call0() uintptr { return f.call() }

// Call1 calls f with 1 argument.
//
//go:uintptrescapes
func (f Func) Call1(a1 uintptr) uintptr { return f.call(a1) }

// Call2 calls f with 2 arguments.
//
//go:uintptrescapes
func (f Func) Call2(a1, a2 uintptr) uintptr { return f.call(a1, a2) }

// Call3 calls f with 3 arguments.
//
//go:uintptrescapes
func (f Func) Call3(a1, a2, a3 uintptr) uintptr { return f.call(a1, a2, a3) }

// Call4 calls f with 4 arguments.
//
//go:uintptrescapes
func (f Func) Call4(a1, a2, a3, a4 uintptr) uintptr { return f.call(a1, a2, a3, a4) }

// Call5 calls f with 5 arguments.
//
//go:uintptrescapes
func (f Func) Call5(a1, a2, a3, a4, a5 uintptr) uintptr { return f.call(a1, a2, a3, a4, a5) }

// Call6 calls f with 6 arguments.
//
//go:uintptrescapes
func (f Func) Call6(a1, a2, a3, a4, a5, a6 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6)
}

// Call7 calls f with 7 arguments.
//
//go:uintptrescapes
func (f Func) Call7(a1, a2, a3, a4, a5, a6, a7 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7)
}

// Call8 calls f with 8 arguments.
//
//go:uintptrescapes
func (f Func) Call8(a1, a2, a3, a4, a5, a6, a7, a8 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8)
}

// Call9 calls f with 9 arguments.
//
//go:uintptrescapes
func (f Func) Call9(a1, a2, a3, a4, a5, a6, a7, a8, a9 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9)
}

// Call10 calls f with 10 arguments.
//
//go:uintptrescapes
func (f Func) Call10(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10)
}

// Call11 calls f with 11 arguments.
//
//go:uintptrescapes
func (f Func) Call11(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11)
}

// Call12 calls f with 12 arguments.
//
//go:uintptrescapes
func (f Func) Call12(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12)
}

// Call13 calls f with 13 arguments.
//
//go:uintptrescapes
func (f Func) Call13(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13)
}

// Call14 calls f with 14 arguments.
//
//go:uintptrescapes
func (f Func) Call14(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14 uintptr) uintptr {
	return f.call(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14)
}
