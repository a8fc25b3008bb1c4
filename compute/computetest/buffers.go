package computetest

import (
	"bytes"
	"errors"
	"math"

	"github.com/stretchr/testify/assert"

	"github.com/kiln/kiln/compute"
)

var bufferCases = []testCase{
	{"Buffer/StartsZeroed", func(f *fixture) {
		for _, size := range []int{1, 7, 4096, 100_003} {
			f.ok(f.buffer(ramp(size)).Close()) // Leaves dirty memory to be reused.
			f.equal(make([]byte, size), f.bytes(must(f.c.NewBuffer(compute.BufferOptions{Size: size}))))
		}
	}},
	{"Buffer/Queries", func(f *fixture) {
		b := must(f.c.NewBuffer(compute.BufferOptions{
			Label: "b", Size: 12, Access: compute.ReadOnly, HostAccess: compute.HostWriteOnly, Uninitialized: true,
		}))
		f.equal([]any{"b", 12, compute.ReadOnly, compute.HostWriteOnly, 0},
			[]any{b.Label(), b.Size(), b.Access(), b.HostAccess(), b.Offset()})
		assert.Same(f, f.c, b.Context())
		assert.Nil(f, b.Parent())
		f.ok(f.q.Write(b, 0, ramp(12)))
		f.fails(f.q.Read(b, 0, make([]byte, 12)), compute.ErrArgument, "HostWriteOnly")
		f.equal(3, must(compute.View[float32](b)).Len())
		f.fails(errOf(compute.View[float64](b)), compute.ErrRange)
	}},
	{"Buffer/BadOptions", func(f *fixture) {
		f.fails(errOf(f.c.NewBuffer(compute.BufferOptions{Size: -1})), compute.ErrRange)
		f.fails(errOf(f.c.NewBuffer(compute.BufferOptions{Size: 3, Data: ramp(4)})), compute.ErrRange)
		f.fails(errOf(f.c.NewBuffer(compute.BufferOptions{Size: 4, Access: 9})), compute.ErrArgument)
		f.fails(errOf(f.c.NewBuffer(compute.BufferOptions{Size: math.MaxInt})), compute.ErrLimit, f.info.Name)
		f.fails(errOf(compute.NewArray[compute.Float4](f.c, math.MaxInt/8+2)), compute.ErrLimit)
		f.fails(errOf(compute.NewArray[float32](f.c, -1)), compute.ErrRange)
		f.fails(errOf(compute.NewArray[int](f.c, 1)), compute.ErrArgument, "int32")
		f.fails(errOf(compute.NewArray[struct{}](f.c, 1)), compute.ErrArgument)
		f.fails(errOf(compute.NewArray[struct{ Next [2]*int32 }](f.c, 1)), compute.ErrArgument, "*int32 in Next[0]")
	}},
	{"Buffer/Empty", func(f *fixture) {
		a := zeros[int32](f, 0)
		f.equal(0, a.Len())
		f.ok(a.Write(f.q, 0, nil))
		f.ok(a.Read(f.q, 0, nil))
		f.ok(a.Upload(f.q, 0, nil))
		f.ok(a.Fill(f.q, 0, 0, 1))
		f.ok(a.Copy(f.q, 0, a, 0, 0))
		f.wait(must(a.WriteAsync(f.q, 0, nil)))
		f.ok(a.Map(f.q, 0, 0, compute.MapRead, func(s []int32) error { assert.Empty(f, s); return nil }))
		f.equal(0, must(arrayOf[int32](f, 1, 2, 3).Slice(1, 1)).Len())
		none := zeros[float32](f, 0)
		f.ok(f.q.Launch(f.kernel("basic", "saxpy"), one, none, none, 1, 0))
		f.finish(f.q)
		f.fails(a.Write(f.q, 0, []int32{1}), compute.ErrRange)
	}},
	{"Buffer/SubBuffers", func(f *fixture) {
		step := f.info.Alignment / 4
		a := must(compute.NewArray[int32](f.c, 4*step, compute.ArrayOptions{Label: "a"}))
		outer := must(a.Slice(step, 4*step))
		inner := must(outer.Slice(step, step+2))
		f.equal([]int{8, 4 * step, 12 * step}, []int{inner.Size(), inner.Offset(), inner.Parent().Size()})
		f.ok(f.q.Launch(f.kernel("basic", "set"), compute.Range1D(2), inner, 9))
		f.ok(outer.Copy(f.q, 0, inner, 0, 2))
		want := make([]int32, 4*step)
		want[step], want[step+1], want[2*step], want[2*step+1] = 9, 9, 9, 9
		f.equal(want, contents(f, a))

		f.fails(a.Copy(f.q, 2*step+1, inner, 0, 2), compute.ErrArgument, "overlap")
		f.fails(errOf(a.Slice(1, 2)), compute.ErrRange, "multiple of", "elements")
		f.fails(errOf(a.Slice(step, 5*step)), compute.ErrRange)
		f.fails(errOf(f.c.NewSubBuffer(a, 0, -1)), compute.ErrRange)
		readOnly := must(f.c.NewSubBuffer(a, 0, 4, compute.SubBufferOptions{Access: compute.ReadOnly}))
		f.equal(compute.ReadOnly, must(f.c.NewSubBuffer(readOnly, 0, 4)).Access())
		f.fails(errOf(f.c.NewSubBuffer(readOnly, 0, 4, compute.SubBufferOptions{Access: compute.WriteOnly})), compute.ErrArgument)
		f.ok(a.Close())
		f.fails(inner.Write(f.q, 0, []int32{1}), compute.ErrClosed, "parent")
	}},
	{"Buffer/Fill", func(f *fixture) {
		for _, c := range []struct{ off, pattern, copies int }{
			{0, 1, 5}, {3, 1, 8}, {4, 4, 3}, {2, 4, 3}, {0, 3, 7}, {12, 12, 20_000}, {128, 128, 2}, {0, 256, 3}, {1, 36, 1},
		} {
			size := c.pattern * c.copies
			want := make([]byte, c.off+size+5)
			b := f.buffer(want)
			copy(want[c.off:], bytes.Repeat(ramp(c.pattern), c.copies))
			f.wait(must(f.q.SubmitFill(b, c.off, size, ramp(c.pattern))))
			assert.True(f, bytes.Equal(want, f.bytes(b)), "%+v", c)
		}
		a := zeros[[3]float32](f, 3)
		f.ok(a.Fill(f.q, 1, 2, [3]float32{1, 2, 3}))
		f.equal([][3]float32{{}, {1, 2, 3}, {1, 2, 3}}, contents(f, a))
		f.fails(f.q.Fill(a, 0, 10, ramp(4)), compute.ErrRange)
		f.fails(f.q.Fill(a, 0, 4, nil), compute.ErrArgument)
	}},
	{"Buffer/Copy", func(f *fixture) {
		a, b := arrayOf[int16](f, 1, 2, 3, 4, 5), zeros[int16](f, 4)
		f.ok(b.Copy(f.q, 1, a, 2, 3))
		f.wait(must(f.q.SubmitCopy(a, 0, a, 6, 4)))
		f.equal([]int16{0, 3, 4, 5}, contents(f, b))
		f.equal([]int16{4, 5, 3, 4, 5}, contents(f, a))
		f.fails(a.Copy(f.q, 0, a, 1, 2), compute.ErrArgument, "overlap")
		f.fails(f.q.Copy(b, 0, a, 8, 4), compute.ErrRange, "source")
		f.fails(f.q.Copy(b, 6, a, 0, 4), compute.ErrRange, "destination")
	}},
	{"Buffer/MapConflicts", func(f *fixture) {
		n, nothing := f.info.Alignment, func([]byte) error { return nil }
		whole := zeros[byte](f, 2*n)
		left, right, twin := must(whole.Slice(0, n)), must(whole.Slice(n, 2*n)), must(whole.Slice(n, 2*n))
		f.ok(right.Map(f.q, 0, 8, compute.MapReadWrite, func([]byte) error {
			f.fails(whole.Fill(f.q, 0, 2*n, 1), compute.ErrArgument, "mapped for writing")
			f.fails(twin.Fill(f.q, 0, n, 1), compute.ErrArgument, "mapped for writing")
			f.fails(right.Map(f.q, 7, 2, compute.MapDiscard, nothing), compute.ErrArgument, "mapped already")
			f.fails(whole.Map(f.q, n, 1, compute.MapRead, nothing), compute.ErrArgument, "mapped already")
			return errors.Join(left.Fill(f.q, 0, n, 1), right.Map(f.q, 8, 8, compute.MapReadWrite, nothing))
		}))
		f.ok(whole.Map(f.q, 0, 8, compute.MapRead, func([]byte) error {
			f.fails(whole.Map(f.q, 4, 8, compute.MapReadWrite, nothing), compute.ErrArgument, "mapped already")
			return whole.Map(f.q, 4, 8, compute.MapRead, nothing)
		}))
		f.equal([]byte{1, 0}, contents(f, whole)[n-1:n+1])
	}},
	{"Buffer/Map", func(f *fixture) {
		for _, visible := range []bool{false, true} {
			a := must(compute.ArrayOf(f.c, []int32{1, 2, 3, 4}, compute.ArrayOptions{HostVisible: visible}))
			f.equal([]bool{visible, visible}, []bool{a.HostVisible(), must(a.Slice(0, 1)).HostVisible()})
			f.ok(a.Map(f.q, 1, 2, compute.MapReadWrite, func(s []int32) error {
				f.equal([]int32{2, 3}, s)
				f.equal(2, cap(s))
				s[1] = 30
				f.fails(a.Write(f.q, 0, []int32{0}), compute.ErrArgument, "mapped")
				return nil
			}))
			mine := errors.New("mine")
			assert.ErrorIs(f, a.Map(f.q, 3, 1, compute.MapDiscard, func(s []int32) error { s[0] = 40; return mine }), mine)
			assert.Panics(f, func() {
				_ = a.Map(f.q, 0, 1, compute.MapReadWrite, func(s []int32) error { s[0] = 10; panic(mine) })
			})
			f.equal([]int32{10, 2, 30, 40}, contents(f, a))
			f.fails(a.Map(f.q, 3, 2, compute.MapRead, func([]int32) error { return nil }), compute.ErrRange)
			f.fails(a.Map(f.q, 0, 1, compute.MapRead, nil), compute.ErrArgument)
		}
	}},
}
