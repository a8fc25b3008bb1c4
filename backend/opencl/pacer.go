package opencl

import "time"

const (
	// eagerPolls come first on a GPU, with nothing between them. They take some
	// tens of microseconds, which covers a tiny kernel.
	eagerPolls = 128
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
	onCPU bool
	polls int
	start time.Time
}

// eager counts a poll, and reports whether the next should follow at once.
func (p *pacer) eager() bool {
	p.polls++
	return !p.onCPU && p.polls < eagerPolls
}

func (p *pacer) pause() {
	if p.start.IsZero() {
		p.start = time.Now()
	}
	if waited := time.Since(p.start); waited > spinOnGPU || p.onCPU && waited > spinOnCPU {
		sleep(min(waited/lateness, maxSleep))
	}
}
