package mock_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func TestCommandsRunOnlyWhenFlushedOrWaitedFor(t *testing.T) {
	for name, start := range map[string]func(*rig, compute.Event) error{
		"flush":  func(r *rig, _ compute.Event) error { return r.q.Flush() },
		"finish": func(r *rig, _ compute.Event) error { return r.finish() },
		"wait":   func(r *rig, e compute.Event) error { return e.Wait(r.t.Context()) },
		"poll":   func(_ *rig, e compute.Event) error { _, err := e.Poll(); return err },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, mock.Options{})
			a, out := r.ints("", 1), []int32{-1}
			require.NoError(t, a.Fill(r.q, 0, 1, 5))
			e, err := a.ReadAsync(r.q, 0, out)
			require.NoError(t, err)
			require.NoError(t, r.queue(compute.QueueOptions{}).Finish(t.Context()))
			assert.Equal(t, []int32{-1}, out)
			require.NoError(t, start(r, e))
			assert.Equal(t, []int32{5}, out)
		})
	}
}

func TestWaitsCrossQueuesAndUserEvents(t *testing.T) {
	r := newRig(t, mock.Options{})
	second, third, gate := r.queue(compute.QueueOptions{}), r.queue(compute.QueueOptions{}), r.gate()
	r.mark(r.q, "a")
	last := r.mark(third, "d", r.mark(second, "c", r.mark(r.q, "b", gate)))
	require.NoError(t, third.Flush())
	assert.Equal(t, "a", r.marks())
	status, err := last.Poll()
	require.NoError(t, err)
	assert.Equal(t, compute.Submitted, status)
	require.NoError(t, gate.Complete())
	assert.Equal(t, "abcd", r.marks())
}

func TestFailedUserEventAbortsItsWaiters(t *testing.T) {
	r := newRig(t, mock.Options{})
	gate := r.gate()
	direct := r.mark(r.q, "a", gate)
	indirect, behind := r.mark(r.q, "b", direct), r.mark(r.q, "c")
	require.NoError(t, gate.Fail(errors.New("no input")))
	assert.ErrorIs(t, direct.Wait(t.Context()), compute.ErrAborted)
	assert.ErrorIs(t, indirect.Wait(t.Context()), compute.ErrAborted)
	assert.NoError(t, behind.Wait(t.Context()))
}

// orders returns the distinct orders that some seeds give, each of them twice.
func orders(t *testing.T, scenario func(*rig) string) []string {
	var seen []string
	for seed := range uint64(60) {
		order := scenario(newRig(t, mock.Options{Seed: seed + 1}))
		require.Equal(t, order, scenario(newRig(t, mock.Options{Seed: seed + 1})), "seed %d", seed+1)
		seen = append(seen, order)
	}
	slices.Sort(seen)
	return slices.Compact(seen)
}

func TestSeedGivesEveryLegalOrderOfCommands(t *testing.T) {
	outOfOrder := func(r *rig) string {
		q := r.queue(compute.QueueOptions{OutOfOrder: true})
		r.mark(q, "b", r.mark(q, "a"))
		r.mark(q, "c")
		require.NoError(t, q.Barrier())
		r.mark(q, "d")
		require.NoError(t, q.Finish(t.Context()))
		return r.marks()
	}
	assert.Equal(t, "abcd", outOfOrder(newRig(t, mock.Options{})))
	assert.Equal(t, []string{"abcd", "acbd", "cabd"}, orders(t, outOfOrder))

	twoQueues := func(r *rig) string {
		other := r.queue(compute.QueueOptions{})
		r.mark(r.q, "a")
		r.mark(r.q, "b")
		r.mark(other, "x")
		require.NoError(t, r.finish())
		require.NoError(t, other.Finish(t.Context()))
		return r.marks()
	}
	assert.Equal(t, []string{"abx", "axb", "xab"}, orders(t, twoQueues))
}

func TestSeedShufflesWorkItems(t *testing.T) {
	tickets := func(seed uint64) []int32 {
		r := newRig(t, mock.Options{Seed: seed})
		k := r.kernel(`kernel void k(global int* next, global int* out) { out[get_global_id(0)] = atomic_inc(next); }`)
		out := r.ints("", 16)
		require.NoError(t, r.run(k, compute.Range1D(16).WithLocal(4), r.ints("", 1), out))
		return r.read(out)
	}
	plain, shuffled := tickets(0), tickets(1)
	assert.True(t, slices.IsSorted(plain))
	assert.Equal(t, shuffled, tickets(1))
	assert.NotEqual(t, shuffled, tickets(2))
	assert.ElementsMatch(t, plain, shuffled)
}

func TestVirtualClock(t *testing.T) {
	measure := func(procs int) (times []compute.Times) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(procs))
		r := newRig(t, mock.Options{})
		q, k, data := r.queue(compute.QueueOptions{Profiling: true}), r.kernel(increment), r.ints("", 20000)
		for _, n := range []int{2000, 20000} {
			e, err := q.Submit(k, compute.Range1D(n), compute.LaunchOptions{}, data)
			require.NoError(t, err)
			require.NoError(t, e.Wait(t.Context()))
			at, err := e.Times()
			require.NoError(t, err)
			assert.IsNonDecreasing(t, []int64{int64(at.Queued), int64(at.Submitted), int64(at.Start), int64(at.End)})
			times = append(times, at)
		}
		return times
	}
	times := measure(1)
	assert.Equal(t, times, measure(4))
	assert.Less(t, times[0].End, times[1].Start)
	assert.Greater(t, times[1].Duration(), 3*times[0].Duration())
}

func TestCancelledWaitLeavesTheWorkRunning(t *testing.T) {
	for name, wait := range map[string]func(context.Context, *rig, compute.Event) error{
		"finish": func(ctx context.Context, r *rig, _ compute.Event) error { return r.q.Finish(ctx) },
		"wait":   func(ctx context.Context, _ *rig, e compute.Event) error { return e.Wait(ctx) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			resume := make(chan struct{})
			r := newRig(t, mock.Options{Stubs: map[string]mock.Stub{"k": func(c *mock.Call) error {
				cancel()
				<-resume
				mock.Slice[int32](c, 0)[0] = 9
				return nil
			}}})
			data := r.ints("", 1)
			e, err := r.q.Submit(r.kernel(increment), compute.Range1D(1), compute.LaunchOptions{}, data)
			require.NoError(t, err)
			assert.ErrorIs(t, wait(ctx, r, e), context.Canceled)
			assert.ErrorIs(t, wait(ctx, r, e), context.Canceled)
			close(resume)
			assert.Equal(t, []int32{9}, r.read(data))
		})
	}
}

func TestQueueThatNobodyFlushesStaysBounded(t *testing.T) {
	const launches = 5000
	r := newRig(t, mock.Options{LogSize: launches})
	r.gate() // It keeps compute from pacing the queue itself.
	k, data := r.kernel(increment), r.ints("", 1)
	for range launches {
		require.NoError(t, r.q.Launch(k, compute.Range1D(1), data))
	}
	assert.GreaterOrEqual(t, len(r.backend.Commands()), launches-1024)
	assert.Equal(t, []int32{launches}, r.read(data))
}

func TestGoroutinesShareAContext(t *testing.T) {
	for _, o := range []mock.Options{{}, {Seed: 7}, {Unchecked: true}} {
		r := newRig(t, o)
		k := r.kernel(increment)
		var group sync.WaitGroup
		for i := range 6 {
			q, data, ctx := r.q, r.ints("", 128), t.Context()
			if i%2 == 0 {
				q, ctx = r.queue(compute.QueueOptions{}), context.Background()
			}
			group.Go(func() {
				out := make([]int32, 128)
				for round := range int32(40) {
					assert.NoError(t, q.Launch(k, compute.Range1D(128), data))
					assert.NoError(t, q.Flush())
					e, err := data.ReadAsync(q, 0, out)
					if assert.NoError(t, err) && assert.NoError(t, e.Wait(ctx)) {
						assert.Equal(t, round+1, out[127])
					}
				}
			})
		}
		group.Wait()
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, o := range []mock.Options{{Unchecked: true}, {LogSize: 16}} {
		r := newRig(t, o)
		k, data, host := r.kernel(increment), r.ints("data", 1024), make([]int32, 1024)
		ctx := t.Context()
		frame := func() {
			err := errors.Join(
				data.Fill(r.q, 0, 1024, 1),
				data.Upload(r.q, 0, host[:16]),
				r.q.Launch(k, compute.Range1D(1024), data),
				r.q.Flush(),
				r.q.Launch(k, compute.Range1D(1024), data),
				r.q.Finish(ctx),
				data.Read(r.q, 0, host),
			)
			if err != nil {
				t.Error(err)
			}
		}
		for range 20 {
			frame()
		}
		if allocations := testing.AllocsPerRun(50, frame); !raceDetector {
			assert.Zero(t, allocations)
		}
		assert.EqualValues(t, 3, host[1023])
	}
}

func TestUncheckedPresetComputesTheSameAndLogsNothing(t *testing.T) {
	const source = `kernel void k(global int* out, global int* total) {
		local int a[32];
		int l = get_local_id(0);
		a[l] = get_global_id(0) * 3;
		barrier(CLK_LOCAL_MEM_FENCE);
		out[get_global_id(0)] = a[31 - l];
		atomic_add(total, l);
	}`
	results := func(r *rig) []int32 {
		out, total := r.ints("", 4096), r.ints("", 1)
		require.NoError(t, r.run(r.kernel(source), compute.Range1D(4096).WithLocal(32), out, total))
		return append(r.read(out), r.read(total)...)
	}
	fast := newRig(t, mock.Options{Unchecked: true})
	assert.Equal(t, results(newRig(t, mock.Options{})), results(fast))
	assert.Empty(t, fast.backend.Commands())
}
