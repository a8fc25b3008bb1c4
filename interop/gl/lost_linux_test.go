package gl_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute"
)

var loseDevice = flag.Bool("lose-device", false, "with one of -routes, crash a kernel, which may end the GPU's use for the process")

// With Options.Blocking, OpenGL must not wait for ever for a kernel that has crashed.
func TestLostDevice(t *testing.T) {
	if !*loseDevice || *routes == "" {
		t.Skip("give -lose-device and -routes")
	}
	s := setups(t)[0]
	s.blocking = true
	r := newRig(t, s).link()
	b := r.newBuffer(64)
	wild, err := r.c.BuildKernel(compute.Source{Text: "kernel void wild(global uint *p, ulong at) { p[at] = 1; }"}, "")
	require.NoError(t, err)
	r.busy()
	err = r.s.Use(r.q, func() error { return r.q.Launch(wild, compute.Range1D(1), b, uint64(1)<<40) }, b)
	assert.ErrorIs(t, err, compute.ErrDeviceLost)
	r.glRead(b.Name(), 64)
	t.Log("OpenGL went on")
	assert.ErrorIs(t, r.s.Use(r.q, func() error { return nil }, b), compute.ErrDeviceLost)
	t.Log("Close:", r.s.Close())
}
