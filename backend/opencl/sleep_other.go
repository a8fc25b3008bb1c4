//go:build !linux

package opencl

import "time"

func sleep(d time.Duration) { time.Sleep(d) }
