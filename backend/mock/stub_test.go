package mock_test

import (
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func runStub(t *testing.T, stub mock.Stub) (*rig, *compute.Array[int32], error) {
	r := newRig(t, mock.Options{Stubs: map[string]mock.Stub{"k": stub}})
	k := r.kernel(`kernel void k(global int* out, int2 v, global int* none) { out[-1] = 0; }`)
	out := r.ints("", 3)
	return r, out, r.run(k, compute.Range2D(3, 2), out, compute.Int2{4, 5}, nil)
}

func TestStubReplacesTheBody(t *testing.T) {
	r, out, err := runStub(t, func(c *mock.Call) error {
		assert.Equal(t, "k", c.Kernel)
		assert.Equal(t, 2, c.Dims)
		assert.Equal(t, [3]int{3, 2, 1}, c.Global)
		assert.Nil(t, mock.Slice[int32](c, 2))
		assert.Empty(t, mock.Slice[compute.Int4](c, 0))
		assert.Len(t, mock.Slice[compute.Int2](c, 0), 1)
		v := mock.Value[compute.Int2](c, 1)
		copy(mock.Slice[int32](c, 0)[1:], v[:])
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int32{0, 4, 5}, r.read(out))
}

func TestStubFailuresAreFaults(t *testing.T) {
	for message, misuse := range map[string]func(*mock.Call){
		"panic: oops":                             func(*mock.Call) { panic("oops") },
		"ended its goroutine":                     func(*mock.Call) { runtime.Goexit() },
		"no argument 3: the kernel has 3":         func(c *mock.Call) { mock.Slice[int32](c, 3) },
		"argument 1 is not a buffer":              func(c *mock.Call) { mock.Slice[int32](c, 1) },
		"argument 0 is not passed by value":       func(c *mock.Call) { mock.Value[int32](c, 0) },
		"argument 1 has 8 bytes, but int32 has 4": func(c *mock.Call) { mock.Value[int32](c, 1) },
		"cannot be seen as [1]struct { P *int }":  func(c *mock.Call) { mock.Value[[1]struct{ P *int }](c, 1) },
	} {
		_, _, err := runStub(t, func(c *mock.Call) error { misuse(c); return nil })
		assert.ErrorContains(t, requireFault(t, err), message)
	}
	_, _, err := runStub(t, func(*mock.Call) error { return io.EOF })
	assert.ErrorIs(t, err, io.EOF)
	assert.EqualError(t, requireFault(t, err), `stub of kernel "k": EOF`)
}
