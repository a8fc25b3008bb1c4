package opencl

import "time"

const (
	// spinOnGPU and spinOnCPU are how long a wait polls without sleeping.
	spinOnGPU = 2 * time.Millisecond
	spinOnCPU = 20 * time.Microsecond
	// lateness divides the time waited so far to give the next sleep, and so
	// bounds how late a wait ends.
	lateness = 64
	// maxSleep bounds how late a wait notices that it was cancelled.
	maxSleep = 2 * time.Millisecond
)

// pacer spaces the polls of one wait.
type pacer struct {
	start time.Time
	spin  time.Duration
}

func newPacer(onCPU bool) pacer {
	if onCPU {
		return pacer{start: time.Now(), spin: spinOnCPU}
	}
	return pacer{start: time.Now(), spin: spinOnGPU}
}

func (p pacer) pause() {
	if waited := time.Since(p.start); waited > p.spin {
		sleep(min(waited/lateness, maxSleep))
	}
}
