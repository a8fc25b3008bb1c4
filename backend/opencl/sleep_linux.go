package opencl

import (
	"syscall"
	"time"
)

// sleep avoids time.Sleep, which on Linux takes at least a millisecond when the
// program is otherwise idle.
func sleep(d time.Duration) {
	span := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&span, nil) // A signal only makes the next poll come early.
}
