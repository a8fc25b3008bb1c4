package gltest_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	glshare "github.com/kiln/kiln/interop/gl"
	"github.com/kiln/kiln/interop/gl/gltest"
)

const glTexture3D, glCubeFace, glR8, glRGB8 = 0x806F, 0x8515, 0x8229, 0x8051

// clearPicture is the engine's code, which cannot tell that OpenGL is missing.
func clearPicture(s *glshare.Link, texture uint32) error {
	picture, err := s.WrapTexture(texture)
	if err != nil {
		return err
	}
	defer picture.Close()
	q := s.Context().Queue()
	return s.Use(q, func() error {
		return q.WriteImage(picture, picture.Bounds(), compute.Pixels{Data: []byte{255, 128, 0, 255}})
	}, picture)
}

func Example() {
	var gl gltest.GL
	if err := gl.SetTexture(3, gltest.Part{}, gltest.Image{Size: [3]int{1, 1}}); err != nil {
		log.Fatal(err)
	}
	s, err := gl.Open(mock.New(), glshare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	fmt.Printf("%v %d\n", clearPicture(s, 3), gl.Texture(3, gltest.Part{}).Pixels)
	// Output: <nil> [255 128 0 255]
}

func open(t *testing.T) (*gltest.GL, *glshare.Link, *compute.Queue) {
	g := new(gltest.GL)
	s, err := g.Open(mock.New(), glshare.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return g, s, s.Context().Queue()
}

func TestOnlyWrittenBytesChange(t *testing.T) {
	g, s, q := open(t)
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.Byte(), 1, 64).Draw(t, "contents")
		offset := rapid.IntRange(0, len(want)-1).Draw(t, "offset")
		size := rapid.IntRange(1, len(want)-offset).Draw(t, "size")
		at := rapid.IntRange(0, size-1).Draw(t, "at")
		g.SetBuffer(1, want)
		b, err := s.WrapBuffer(1, glshare.BufferOptions{Offset: offset, Size: size, Access: compute.WriteOnly})
		require.NoError(t, err)
		defer b.Close()
		want[offset+at]++
		require.NoError(t, s.Use(q, func() error { return q.Write(b, at, want[offset+at:][:1]) }, b))
		assert.Equal(t, want, g.Buffer(1))
	})
}

func TestImages(t *testing.T) {
	g, s, q := open(t)
	part := gltest.Part{Target: glTexture3D, Level: 1}
	require.NoError(t, g.SetTexture(1, part, gltest.Image{Size: [3]int{1, 2, 2}, InternalFormat: glR8, Pixels: []byte{1, 2, 3, 4}}))
	require.NoError(t, g.SetRenderbuffer(1, gltest.Image{Size: [3]int{1, 1}}))
	volume, err := s.WrapTexture(1, glshare.ImageOptions{Target: part.Target, Level: part.Level})
	require.NoError(t, err)
	flat, err := s.WrapRenderbuffer(1)
	require.NoError(t, err)
	require.NoError(t, s.Use(q, func() error {
		pixels := compute.Pixels{Data: make([]byte, 4)}
		require.NoError(t, q.ReadImage(volume, volume.Bounds(), pixels))
		return q.WriteImage(flat, flat.Bounds(), pixels)
	}, volume, flat))
	assert.Equal(t, []byte{1, 2, 3, 4}, g.Renderbuffer(1).Pixels)

	use := func(image *glshare.Image) error { return s.Use(q, func() error { return nil }, image) }
	require.NoError(t, g.SetRenderbuffer(1, gltest.Image{Size: [3]int{2, 1}}))
	assert.ErrorContains(t, use(flat), "changed from 1x1x1 GL_RGBA8 to 2x1x1 GL_RGBA8")
	g.DeleteRenderbuffer(1)
	assert.ErrorContains(t, use(flat), "is no renderbuffer")
	assert.NoError(t, use(volume))
	g.DeleteTexture(1)
	assert.ErrorContains(t, use(volume), "is no texture")
}

func TestWrongImages(t *testing.T) {
	g, s, _ := open(t)
	for _, image := range []gltest.Image{
		{}, {Size: [3]int{1, -1}}, {Size: [3]int{1 << 20, 1 << 20}}, {Size: [3]int{1}, Pixels: []byte{1}}, {Size: [3]int{2, 2, 3}},
	} {
		assert.ErrorIs(t, g.SetTexture(1, gltest.Part{}, image), compute.ErrRange)
	}
	require.NoError(t, g.SetTexture(1, gltest.Part{Target: glCubeFace}, gltest.Image{Size: [3]int{1}, InternalFormat: glRGB8}))
	for target, text := range map[uint32]string{0: "does not have target", glCubeFace: "GL_RGB8", glCubeFace + 1: "no storage"} {
		_, err := s.WrapTexture(1, glshare.ImageOptions{Target: target})
		assert.ErrorContains(t, err, text)
	}
}

func TestChangedBuffer(t *testing.T) {
	g, s, q := open(t)
	g.SetBuffer(1, []byte{1, 2})
	b, err := s.WrapBuffer(1, glshare.BufferOptions{Label: "mesh"})
	require.NoError(t, err)
	g.SetBuffer(1, []byte{1})
	assert.ErrorContains(t, s.Use(q, func() error { return nil }, b), `("mesh") changed from 2 to 1 bytes`)
	g.DeleteBuffer(1)
	assert.ErrorContains(t, s.Use(q, func() error { return nil }, b), "is no buffer")
	assert.Nil(t, g.Buffer(1))
}
