package cl

// sigaction is the C library's struct of that name.
type sigaction struct {
	handler uintptr
	_       [128]byte // mask
	flags   int32
	_       uintptr // restorer
}

// onStack is SA_ONSTACK.
const onStack = 0x08000000
