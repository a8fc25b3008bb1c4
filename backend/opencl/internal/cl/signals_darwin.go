package cl

// sigaction is the C library's struct of that name.
type sigaction struct {
	handler uintptr
	_       uint32 // mask
	flags   int32
}

// onStack is SA_ONSTACK.
const onStack = 1
