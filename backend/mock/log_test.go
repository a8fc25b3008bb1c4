package mock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func TestCommandLog(t *testing.T) {
	r := newRig(t, mock.Options{})
	k, a, b := r.kernel(increment), r.ints("a", 200), r.ints("b", 2)
	require.NoError(t, a.Write(r.q, 0, []int32{1, 2}))
	_, err := r.q.Submit(k, compute.Range{Global: [3]int{100}, Offset: [3]int{7}}, compute.LaunchOptions{Label: "step"}, a)
	require.NoError(t, err)
	require.NoError(t, b.Copy(r.q, 0, a, 0, 2))
	r.read(b)
	assert.Equal(t, `[write 8 bytes to "a" launch k [100] copy 8 bytes from "a" to "b" read 8 bytes from "b"]`,
		fmt.Sprint(r.backend.Commands()))

	launch := r.backend.Commands(mock.OpLaunch)[0]
	assert.Positive(t, launch.Times.Duration())
	assert.Equal(t, mock.Command{
		Op: mock.OpLaunch, Queue: "main", Label: "step", Kernel: "k", Memory: []string{"a"},
		Global: [3]int{100}, Local: [3]int{50}, Offset: [3]int{7}, Times: launch.Times,
	}, launch)

	r.backend.ClearCommands()
	assert.Empty(t, r.backend.Commands())
}

func TestCommandLogKeepsTheNewest(t *testing.T) {
	for size, want := range map[int]string{3: "cde", 0: "abcde", -1: ""} {
		r := newRig(t, mock.Options{LogSize: size})
		for _, label := range "abcde" {
			r.mark(r.q, string(label))
		}
		require.NoError(t, r.finish())
		assert.Equal(t, want, r.marks())
	}
}

func TestLiveObjects(t *testing.T) {
	r := newRig(t, mock.Options{})
	a := r.ints("", 64)
	part, err := a.Slice(32, 64)
	require.NoError(t, err)
	r.kernel(increment)
	r.gate()
	require.NoError(t, errorOf(r.c.NewImage(compute.ImageOptions{Width: 2, Height: 2})))
	require.NoError(t, errorOf(r.c.NewSampler(compute.SamplerOptions{})))
	require.NoError(t, errorOf(compute.NewPinned[byte](r.c, 1)))
	assert.Equal(t, mock.Objects{
		Contexts: 1, Queues: 1, Events: 1, Buffers: 2, Images: 1, Samplers: 1, Programs: 1, Kernels: 1, Pinned: 1,
		Bytes: 256 + 16,
	}, r.backend.Live())
	require.NoError(t, part.Close())
	require.NoError(t, a.Close())
	assert.EqualValues(t, 16, r.backend.Live().Bytes)
}

func TestPrintf(t *testing.T) {
	var out strings.Builder
	device := mock.DefaultDevice()
	device.PrintfBufferSize = 20
	r := newRig(t, mock.Options{Printf: &out, Devices: []compute.DeviceInfo{device}})
	k := r.kernel(`kernel void k() { printf("item %d\n", (int)get_global_id(0)); }`)
	require.NoError(t, r.run(k, compute.Range1D(9)))
	require.NoError(t, r.run(k, compute.Range1D(1)))
	assert.Equal(t, "item 0\nitem 1\n"+
		"mock: kernel \"k\" filled the printf buffer of 20 bytes; the rest is dropped\n"+
		"item 0\n", out.String())
}
