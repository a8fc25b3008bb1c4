package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute/computetest"
)

func TestSpreadsADotOverItsSquare(t *testing.T) {
	t.Setenv("KILN_CACHE", "off")
	in, out := filepath.Join(t.TempDir(), "in.png"), filepath.Join(t.TempDir(), "out.png")
	dot := image.NewGray(image.Rect(0, 0, 7, 5))
	dot.SetGray(3, 2, color.Gray{Y: 180})
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, dot))
	require.NoError(t, os.WriteFile(in, file.Bytes(), 0o600))

	require.NoError(t, run(computetest.Backend(t), in, out, 1))

	data, err := os.ReadFile(out)
	require.NoError(t, err)
	got, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	require.Equal(t, dot.Rect, got.Bounds())
	for y := range 5 {
		for x := range 7 {
			want := color.RGBA{A: 255}
			if image.Pt(x, y).In(image.Rect(2, 1, 5, 4)) {
				want = color.RGBA{20, 20, 20, 255}
			}
			assert.Equal(t, want, got.At(x, y), "at %d, %d", x, y)
		}
	}
}
