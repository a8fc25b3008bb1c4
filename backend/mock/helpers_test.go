package mock_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

// A rig is a context on a fresh backend, which must hold nothing once it closes.
type rig struct {
	t       *testing.T
	backend *mock.Backend
	c       compute.Context
	q       *compute.Queue
}

func newRig(t *testing.T, o mock.Options) *rig {
	t.Helper()
	b := mock.New(o)
	c, err := compute.Open(b, compute.Want{}, compute.ContextOptions{Queue: compute.QueueOptions{Label: "main"}})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, c.Close())
		assert.Zero(t, b.Live())
	})
	return &rig{t: t, backend: b, c: c, q: c.Queue()}
}

func onDevice(d compute.DeviceInfo) mock.Options {
	return mock.Options{Devices: []compute.DeviceInfo{d}}
}

// kernel builds the kernel k of the file test.cl.
func (r *rig) kernel(text string) compute.Kernel {
	r.t.Helper()
	k, err := r.c.BuildKernel(compute.Source{Name: "test.cl", Text: text}, "k")
	require.NoError(r.t, err)
	return k
}

func (r *rig) ints(label string, n int) *compute.Array[int32] {
	r.t.Helper()
	a, err := compute.NewArray[int32](r.c, n, compute.ArrayOptions{Label: label})
	require.NoError(r.t, err)
	return a
}

func (r *rig) queue(o compute.QueueOptions) *compute.Queue {
	r.t.Helper()
	q, err := r.c.NewQueue(o)
	require.NoError(r.t, err)
	return q
}

func (r *rig) gate() compute.UserEvent {
	r.t.Helper()
	e, err := r.c.NewUserEvent()
	require.NoError(r.t, err)
	return e
}

func (r *rig) read(a *compute.Array[int32]) []int32 {
	r.t.Helper()
	out := make([]int32, a.Len())
	require.NoError(r.t, a.Read(r.q, 0, out))
	return out
}

// run launches k, and returns the result of waiting for it.
func (r *rig) run(k compute.Kernel, space compute.Range, args ...any) error {
	r.t.Helper()
	require.NoError(r.t, r.q.Launch(k, space, args...))
	return r.finish()
}

func (r *rig) finish() error { return r.q.Finish(r.t.Context()) }

// mark queues a small command with a label on q.
func (r *rig) mark(q *compute.Queue, label string, wait ...compute.Event) compute.Event {
	r.t.Helper()
	e, err := q.SubmitFill(r.ints("", 1), 0, 4, []byte{1}, compute.CommandOptions{Label: label, Wait: wait})
	require.NoError(r.t, err)
	return e
}

// marks joins the labels of the marks that have ended, in order.
func (r *rig) marks() (labels string) {
	for _, c := range r.backend.Commands(mock.OpFill) {
		labels += c.Label
	}
	return labels
}

func requireFault(t *testing.T, err error) *mock.Fault {
	t.Helper()
	require.ErrorIs(t, err, compute.ErrKernelFault)
	var fault *mock.Fault
	require.ErrorAs(t, err, &fault)
	return fault
}

const increment = `kernel void k(global int* data) { data[get_global_id(0)] += 1; }`
