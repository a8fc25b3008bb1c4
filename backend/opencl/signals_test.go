//go:build linux || darwin

package opencl_test

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/opencl"
	"github.com/kiln/kiln/compute"
)

//go:noinline
func dereference(p *int) int { return *p }

// requireGoHandlesSignals ends the process or fails unless Go's handlers are in
// place.
func requireGoHandlesSignals(t *testing.T, when string) {
	t.Helper()
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGUSR1)
	defer signal.Stop(received)
	require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGUSR1))
	select {
	case <-received:
	case <-time.After(30 * time.Second):
		require.Fail(t, "SIGUSR1 was swallowed", when)
	}

	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 200 {
				assert.Panics(t, func() { dereference(nil) }, when)
			}
		})
	}
	group.Wait()
}

func checkSignalsAtEveryStep(t *testing.T, b compute.Backend, want compute.Want) {
	t.Helper()
	_, err := compute.Platforms(b)
	require.NoError(t, err)
	requireGoHandlesSignals(t, "after discovery")
	c := open(t, b, want)
	requireGoHandlesSignals(t, "after making a context")

	var builds sync.WaitGroup
	for range 3 {
		builds.Go(func() {
			k, err := c.BuildKernel(compute.Source{Text: "kernel void k(void) {}"}, "k")
			if assert.NoError(t, err) {
				assert.NoError(t, c.Queue().Launch(k, compute.Range1D(1)))
			}
		})
	}
	builds.Wait()
	require.NoError(t, c.Queue().Finish(t.Context()))
	requireGoHandlesSignals(t, "after overlapping builds and launches")
}

func TestSignalsSurviveAThievingLibrary(t *testing.T) {
	const variable = "KILN_TEST_LIBRARY"
	path := os.Getenv(variable)
	if path == "" {
		path = compileFaulty(t, "-DSTEAL_SIGNALS")
	}
	if inChild(t, variable+"="+path) {
		checkSignalsAtEveryStep(t, opencl.New(opencl.Options{Library: path}), compute.Want{Name: "Faulty"})
	}
}

func TestSignalsSurviveTheDriver(t *testing.T) {
	needDriver(t)
	if inChild(t) {
		checkSignalsAtEveryStep(t, opencl.New(), compute.Want{})
	}
}

func TestKernelSurvivesDivisionByZero(t *testing.T) {
	needDriver(t)
	if !inChild(t) {
		return
	}
	c := openDriver(t)
	k := build(t, c, "kernel void k(global int *p) { p[0] = p[1] / p[2]; p[3] = 7; }")
	values := []int32{0, 1, 0, 0}
	a, err := compute.ArrayOf(c, values)
	require.NoError(t, err)
	require.NoError(t, c.Queue().Launch(k, compute.Range1D(1), a))
	require.NoError(t, a.Read(c.Queue(), 0, values))
	assert.Equal(t, int32(7), values[3])
	assert.Panics(t, func() { values[0] /= values[2] }, "Go's own division")
	requireGoHandlesSignals(t, "after the division")
}
