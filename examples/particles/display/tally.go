//go:build cgo

package display

import (
	"image"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// tally adds up points' light without blending, which is slow where many points
// meet. It counts the points of each colour on each pixel, and weighs the counts.
type tally struct {
	count, weigh program
	counts       uint32 // an array texture with a layer for each colour
	size         image.Point
}

// newTally returns nil if OpenGL has no atomics on images.
func newTally() (t *tally, err error) {
	if !supports("GL_ARB_shader_image_load_store") {
		return nil, nil
	}
	t = new(tally)
	if t.count, err = link("stars.vert", "tally.frag"); err != nil {
		return nil, err
	}
	if t.weigh, err = link("cover.vert", "weigh.frag"); err != nil {
		return nil, err
	}
	gl.GenTextures(1, &t.counts)
	return t, nil
}

// add replaces the target of drawing with the light of the points that draw draws.
func (t *tally) add(points *Points, size image.Point, draw func(*Points)) error {
	if size != t.size {
		gl.BindTexture(gl.TEXTURE_2D_ARRAY, t.counts)
		gl.TexImage3D(gl.TEXTURE_2D_ARRAY, 0, gl.R32UI, int32(size.X), int32(size.Y), int32(len(points.Colours)), 0,
			gl.RED_INTEGER, gl.UNSIGNED_INT, nil)
		gl.TexParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
		gl.TexParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
		gl.BindImageTexture(0, t.counts, 0, true, 0, gl.READ_WRITE, gl.R32UI)
		if err := check("making the counts of points"); err != nil {
			return err
		}
		t.size = size
		t.collect(points) // This clears the new counts.
	}
	t.count.useFor(points)
	gl.ColorMask(false, false, false, false)
	draw(points)
	gl.ColorMask(true, true, true, true)
	gl.MemoryBarrier(gl.SHADER_IMAGE_ACCESS_BARRIER_BIT)
	t.collect(points)
	return nil
}

func (t *tally) collect(points *Points) {
	t.weigh.useFor(points)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	gl.MemoryBarrier(gl.SHADER_IMAGE_ACCESS_BARRIER_BIT)
}
