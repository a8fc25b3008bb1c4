package sim

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplatCountsEachVisibleParticleInItsPixel(t *testing.T) {
	r, size := newRig(t), image.Pt(8, 4)
	canvas, nan := r.newCanvas(size), float32(math.NaN())
	positions := []compute.Float4{{0.3, 0.6}, {0.3, 0.6}, {-1, -1}, {1, 0}, {0, -1.01}, {nan, 0}, {0, 0, 2}}
	g := &galaxy{
		workspace: newWorkspace(r.c, r.k), n: uint32(len(positions)),
		positions: upload(r, positions), velocities: upload(r, make([]compute.Float4, len(positions))),
	}
	lens := kernels.Lens{ViewProjection: mgl32.Mat4{0: 1, 5: 1, 11: -1, 15: 1}, Width: 8, Height: 4} // w = 1 - z
	for range 2 {                                                                                    // Frames do not add up.
		require.NoError(t, g.Splat(r.q, Frame{Lens: lens}, canvas))
	}
	got := map[image.Point]uint32{}
	for i, count := range download(r, canvas.counts) {
		if pixel := i / kernels.Tints; count > 0 {
			got[image.Pt(pixel%size.X, pixel/size.X)] += count
		}
	}
	assert.Equal(t, map[image.Point]uint32{{5, 3}: 2, {0, 0}: 1}, got)
}

func TestTooLargeACanvasSaysWhatFits(t *testing.T) {
	r := newRig(t)
	_, err := NewCanvas(r.c, r.k, image.Pt(1<<20, 1<<20))
	require.Error(t, err)
	assert.Regexp(t, `1048576x1048576 is too large .* the most that fits is \d{6,} pixels`, err.Error())
}

func TestScenesFitTheirCameras(t *testing.T) {
	for _, scene := range Scenes() {
		t.Run(scene.Name, func(t *testing.T) {
			r, size := newRig(t), image.Pt(32, 18)
			simulation, _ := r.start(scene, 1000)
			canvas := r.newCanvas(size)
			require.NoError(t, simulation.Splat(r.q, Frame{Seconds: 0.02, Lens: scene.Camera.Lens(size)}, canvas))
			live, err := simulation.Count(r.q)
			require.NoError(t, err)
			shown, err := canvas.Count(r.q)
			require.NoError(t, err)
			assert.InDelta(t, 0.95, float64(shown)/float64(live), 0.0501)
		})
	}
}

// develop returns the red of each pixel of a 15×9 picture, in whose middle are
// some particles of a white tint and some of dust.
func (r rig) develop(white, dust uint32) (red [9][15]int) {
	canvas := r.newCanvas(image.Pt(15, 9))
	require.NoError(r, canvas.counts.Write(r.q, (4*15+7)*kernels.Tints, []uint32{white, dust}))
	picture, err := r.c.NewImage(compute.ImageOptions{Width: 15, Height: 9})
	require.NoError(r, err)
	r.closeLater(picture)
	palette := kernels.Palette{
		Colours: [kernels.Tints]compute.Float4{{0.01, 0.01, 0.01}, {3: 0.01}},
		Behind:  [kernels.Tints]float32{1},
	}
	require.NoError(r, canvas.Develop(r.q, palette, picture))
	pixels := make([]byte, 4*15*9)
	require.NoError(r, r.q.ReadImage(picture, picture.Bounds(), compute.Pixels{Data: pixels}))
	for i := range 15 * 9 {
		red[i/15][i%15] = int(pixels[4*i])
	}
	return red
}

func TestDevelop(t *testing.T) {
	r := newRig(t)
	star := r.develop(3000, 0)
	assert.Greater(t, star[4][7], 240, "the star")
	assert.Greater(t, star[4][7], star[4][8], "its glow")
	assert.Greater(t, star[4][8], star[4][14]+50, "its glow fades")
	assert.Less(t, r.develop(100, 300)[4][7], r.develop(100, 0)[4][7]-50, "dust dims it")
	assert.GreaterOrEqual(t, r.develop(math.MaxInt32, 0)[4][7], 254, "every particle in one pixel")
	assert.Zero(t, r.develop(0, 0), "no particles")
}
