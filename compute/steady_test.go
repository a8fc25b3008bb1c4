package compute_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

func TestSteadyFrameDoesNotAllocate(t *testing.T) {
	c := computetest.Open(t, computetest.Options{Mock: mock.Options{Unchecked: true}, AllowOpen: true})
	k := must(c.BuildKernel(compute.Source{Text: `
		typedef struct { float a; int b; } Pair;
		kernel void k(global float *x, global float *y, local int *l, float f, int n, float3 v, Pair p) {}`}, ""))
	type pair struct {
		A float32
		B int32
	}
	q, x := must(c.NewQueue(compute.QueueOptions{UploadRing: 1024})), must(compute.NewArray[float32](c, 64))
	y, host, n := must(c.NewBuffer(compute.BufferOptions{Size: 256})), make([]float32, 64), 1000
	for name, frame := range map[string]func() error{
		"Launch": func() error {
			n++
			f := float32(n)
			return q.Launch(k, one, x, y, compute.Local(n%64+1), float64(n), n, [3]float32{f}, pair{f, int32(n)})
		},
		"Upload": func() error { return x.Upload(q, 0, host) },
		"Write":  func() error { return x.Write(q, 0, host) },
		"Read":   func() error { return x.Read(q, 0, host) },
		"Fill":   func() error { return x.Fill(q, 0, 64, float32(n)) },
		"Copy":   func() error { return q.Copy(y, 0, x, 0, 256) },
	} {
		var failure error
		allocs := testing.AllocsPerRun(200, func() { failure = errors.Join(failure, frame(), q.Finish(t.Context())) })
		require.NoError(t, failure)
		assert.Zero(t, allocs, name)
	}
}

// Arguments stay on the caller's stack, which moves as it grows.
func TestArgumentsSurviveStackGrowth(t *testing.T) {
	c := computetest.Open(t, computetest.Options{AllowOpen: true})
	k, a := must(c.BuildKernel(setValue, "")), must(compute.NewArray[int32](c, 1))
	var descend func(depth, value int) error
	descend = func(depth, value int) error {
		if depth > 0 {
			return descend(depth-1, value)
		}
		return c.Queue().Launch(k, one, struct{ compute.Buffer }{a}, value)
	}
	for depth := range 400 {
		done, got := make(chan error), []int32{0}
		go func() { done <- descend(depth, 1000+depth) }()
		require.NoError(t, errors.Join(<-done, a.Read(c.Queue(), 0, got)))
		require.Equal(t, int32(1000+depth), got[0])
	}
}

func TestCallReusesItsMemory(t *testing.T) {
	b := mock.New()
	c := open(t, b)
	k := must(c.BuildKernel(setValue, ""))
	must(c.Queue().Call(k, one, compute.Out(make([]int32, 1)), 1))
	b.Inject(mock.Failure{Op: mock.OpNewBuffer, Repeat: true})
	must(c.Queue().Call(k, one, compute.Out(make([]int32, 1)), 1))
	b.ClearFailures()

	short := []int32{7}
	assert.ErrorIs(t, errOf(c.Queue().Call(k, compute.Range1D(2), compute.InOut(short), 1)), compute.ErrKernelFault)
	assert.Equal(t, []int32{7}, short)
	for n := range 100 {
		must(c.Queue().Call(k, one, compute.Out(make([]int32, n+1)), 1))
	}
	assert.LessOrEqual(t, b.Live().Buffers, 32)
}

func TestLargeTransfersAreStaged(t *testing.T) {
	t.Setenv("KILN_DEVICE", "")
	b := disguise(mock.Options{Skip: mock.AllChecks})
	c := open(t, b)
	want := bytes.Repeat([]byte("0123456"), 3<<20)
	q, got, a := c.Queue(), make([]byte, len(want)), must(compute.NewArray[byte](c, len(want)+1))
	require.NoError(t, errors.Join(a.Write(q, 1, want), a.Read(q, 1, got)))
	assert.True(t, bytes.Equal(want, got))
	assert.Greater(t, len(b.Commands(mock.OpWrite)), 1)
	assert.Equal(t, 1, b.Live().Pinned)

	require.NoError(t, a.Read(q, 3, got[:4]))
	assert.Equal(t, "2345", string(got[:4]))
	assert.Equal(t, 2, b.Live().Pinned, "small reads have memory of their own")

	b.Inject(mock.Failure{Op: mock.OpRead, Nth: 2})
	assert.ErrorIs(t, a.Read(q, 1, got), compute.ErrOutOfMemory)

	b.ClearCommands()
	require.NoError(t, a.Read(q, 0, must(compute.NewPinned[byte](c, len(want))).Slice()))
	assert.Len(t, b.Commands(mock.OpRead), 1, "pinned memory needs no staging")
}

func TestTraceIsBoundedAndKeepsLabelsAsText(t *testing.T) {
	trace := &compute.Trace{Limit: 3}
	c := open(t, mock.New(), compute.ContextOptions{Queue: compute.QueueOptions{Label: "main", Trace: trace}})
	q, k, a := c.Queue(), must(c.BuildKernel(setValue, "")), must(compute.NewArray[int32](c, 1))
	const odd = "\"},\n\\ <é>"
	for i := range 5000 {
		must(q.Submit(k, one, compute.LaunchOptions{Label: fmt.Sprint(odd, i)}, a, 1))
	}
	require.NoError(t, q.Finish(t.Context()))
	var out bytes.Buffer
	require.NoError(t, trace.WriteJSON(&out))
	var file struct {
		TraceEvents []struct {
			Name, Ph string
			Ts, Dur  float64
			Args     map[string]string
		}
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &file))
	require.Len(t, file.TraceEvents, 4)
	assert.Contains(t, file.TraceEvents[0].Args["name"], "main")
	for i, e := range file.TraceEvents[1:] {
		assert.Equal(t, []string{fmt.Sprint(odd, 4997+i), "X"}, []string{e.Name, e.Ph})
		assert.Positive(t, e.Dur)
		assert.GreaterOrEqual(t, e.Ts, float64(i)*e.Dur)
	}
	totals, count := trace.Totals(), 0
	for _, total := range totals {
		count += total.Count
	}
	assert.Equal(t, 5000, count)
	assert.Less(t, len(totals), 5000)
	trace.Reset()
	assert.Empty(t, trace.Totals())
}
