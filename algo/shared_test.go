package algo_test

import (
	"encoding/binary"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/algo"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
	glshare "github.com/kiln/kiln/interop/gl"
	"github.com/kiln/kiln/interop/gl/gltest"
)

// A scene is a link to an imaginary OpenGL whose buffers hold uint32.
type scene struct {
	*testing.T
	gl   gltest.GL
	link *glshare.Link
	q    *compute.Queue
}

func newScene(t *testing.T) *scene {
	s := &scene{T: t}
	t.Setenv("KILN_CACHE", "off")
	var err error
	s.link, err = s.gl.Open(computetest.Backend(t), glshare.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.link.Close()) })
	s.q = s.link.Context().Queue()
	return s
}

func (s *scene) wrap(name uint32, words []uint32, opts ...glshare.BufferOptions) *glshare.Array[uint32] {
	data, err := binary.Append(nil, binary.NativeEndian, words)
	require.NoError(s, err)
	s.gl.SetBuffer(name, data)
	b, err := s.link.WrapBuffer(name, opts...)
	require.NoError(s, err)
	a, err := glshare.View[uint32](b)
	require.NoError(s, err)
	return a
}

// drawn returns what OpenGL would draw from.
func (s *scene) drawn(name uint32) []uint32 {
	data := s.gl.Buffer(name)
	words := make([]uint32, len(data)/4)
	_, err := binary.Decode(data, binary.NativeEndian, words)
	require.NoError(s, err)
	return words
}

func TestFrameOnSharedBuffers(t *testing.T) {
	s := newScene(t)
	depths, visible := s.wrap(1, []uint32{5, 0, 9, 0, 7, 8}), s.wrap(2, []uint32{1, 1, 1, 1, 1, 1})
	order, command := s.wrap(3, make([]uint32, 6)), s.wrap(4, []uint32{77, 5, 77})
	live := algo.LenAt(command, 4)
	require.NoError(t, s.link.Use(s.q, func() error {
		_, err := algo.CompactIf(s.q, visible.Array, depths.Array, algo.Predicate{Expr: "x > 0"},
			algo.Options{Len: live, Result: algo.At(command, 4)})
		return errors.Join(err, algo.Iota(s.q, order.Array, algo.Options{Len: live}),
			algo.SortPairs(s.q, visible.Array, order.Array, algo.Options{Len: live, Descending: true}))
	}, depths, visible, order, command))
	assert.Equal(t, []uint32{9, 7, 5, 1, 1, 1}, s.drawn(2))
	assert.Equal(t, []uint32{1, 2, 0, 0, 0, 0}, s.drawn(3))
	assert.Equal(t, []uint32{77, 3, 77}, s.drawn(4))
}

func TestFoldsOnAPartOfASharedBuffer(t *testing.T) {
	s := newScene(t)
	skipped := s.link.Context().Device().Info().Alignment / 4
	part := s.wrap(1, append(make([]uint32, skipped), 1, 2, 3, 4), glshare.BufferOptions{Offset: 4 * skipped, Size: 12})
	var total uint32
	require.NoError(t, s.link.Use(s.q, func() (err error) {
		total, err = algo.Sum(s.q, part.Array)
		return errors.Join(err, algo.ExclusiveScan(s.q, part.Array, part.Array))
	}, part))
	assert.Equal(t, uint32(6), total)
	assert.Equal(t, append(make([]uint32, skipped), 0, 1, 3, 4), s.drawn(1))
}

func TestSharedBuffersNeedUse(t *testing.T) {
	s := newScene(t)
	keys, count := s.wrap(1, []uint32{2, 1}), s.wrap(2, []uint32{2})
	readOnly := s.wrap(3, []uint32{2, 1}, glshare.BufferOptions{Access: compute.ReadOnly})
	refused := func(err error, says string) {
		t.Helper()
		assert.ErrorIs(t, err, compute.ErrArgument)
		assert.ErrorContains(t, err, says)
	}
	refused(algo.Sort(s.q, keys.Array), "inside Use")
	require.NoError(t, s.link.Use(s.q, func() error {
		refused(algo.Sort(s.q, keys.Array, algo.Options{Len: algo.LenAt(count, 0)}), "Options.Len")
		refused(algo.Sort(s.q, readOnly.Array), "read-only")
		refused(algo.SortPairs(s.q, keys.Array, keys.Array), "overlaps")
		_, err := algo.Sum(s.q, keys.Array, algo.Options{Result: algo.At(readOnly, 0)})
		refused(err, "OpenGL would not see")
		sum, err := algo.Sum(s.q, readOnly.Array)
		assert.EqualValues(t, 3, sum)
		return err
	}, keys, readOnly))
	assert.Equal(t, []uint32{2, 1}, s.drawn(1))
}
