package computetest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

// recorder is a test whose failures are only noted.
type recorder struct {
	testing.TB
	failures string
	cleanup  func()
}

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...) }
func (r *recorder) Cleanup(f func())                  { r.cleanup = f }

func TestOpenReportsLeaksAndFaults(t *testing.T) {
	t.Setenv("KILN_BACKEND", "")
	run := func(o computetest.Options, items int, tidy bool) string {
		r := &recorder{TB: t}
		c := computetest.Open(r, o)
		k, err := c.BuildKernel(compute.Source{Text: "kernel void k(global int *p) { p[get_global_id(0)] = 1; }"}, "k")
		require.NoError(t, err)
		a, err := compute.NewArray[int32](c, 1, compute.ArrayOptions{Label: "cells"})
		require.NoError(t, err)
		_, err = c.Queue().Call(k, compute.Range1D(1), compute.Out([]int32{0})) // Kiln's own memory is no leak.
		require.NoError(t, err)
		require.NoError(t, a.Upload(c.Queue(), 0, []int32{0}))
		require.NoError(t, c.Queue().Launch(k, compute.Range1D(items), a))
		if tidy {
			require.NoError(t, a.Close())
		}
		r.cleanup()
		assert.ErrorIs(t, c.Err(), compute.ErrClosed)
		return r.failures
	}
	assert.Empty(t, run(computetest.Options{}, 1, true))
	assert.Contains(t, run(computetest.Options{}, 1, false), `leaked buffer "cells";`)
	assert.Empty(t, run(computetest.Options{AllowOpen: true}, 1, false))
	assert.Contains(t, run(computetest.Options{}, 2, true), "no wait collected")
}

func TestBackendFollowsTheEnvironment(t *testing.T) {
	for value, name := range map[string]string{"": "mock", "mock": "mock", "OpenCL": "opencl"} {
		t.Setenv("KILN_BACKEND", value)
		assert.Equal(t, name, computetest.Backend(t).Name())
	}
	r := &recorder{TB: t}
	t.Setenv("KILN_BACKEND", "cuda")
	computetest.Backend(r)
	assert.Contains(t, r.failures, `KILN_BACKEND="cuda"`)
}

func TestOpenFailsWithoutADevice(t *testing.T) {
	r := &recorder{TB: t}
	computetest.Open(r, computetest.Options{Backend: mock.New(mock.Options{Platforms: []mock.Platform{}})})
	assert.Contains(t, r.failures, "choose device")
}
