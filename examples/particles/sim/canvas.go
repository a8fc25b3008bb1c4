package sim

import (
	"fmt"
	"image"

	"github.com/kiln/kiln/algo"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/examples/particles/kernels"
)

// glowRows is the most rows in the glow's smallest level. The glow reaches about
// one of those, and so covers the same share of a picture of any size.
const glowRows = 12

// Canvas counts the particles of each tint in each pixel, and makes a picture of that.
type Canvas struct {
	workspace
	size   compute.Int2
	counts *compute.Array[uint32]
	glow   []level
}

type level struct {
	size   compute.Int2
	texels *compute.Array[compute.Float4]
}

// CanvasBytes returns about how much device memory a canvas and its picture take.
func CanvasBytes(size image.Point) int64 {
	const perPixel = 4*kernels.Tints + 6 + 4 // counts, glow and picture
	return perPixel * int64(size.X) * int64(size.Y)
}

// mostPixels returns the size of the largest canvas that a device can hold.
func mostPixels(device compute.DeviceInfo) int64 {
	return min(device.MaxAllocation/(4*kernels.Tints), usable(device)/CanvasBytes(image.Pt(1, 1)))
}

// NewCanvas returns an empty canvas of the given size in pixels.
func NewCanvas(c compute.Context, k *kernels.Kernels, size image.Point) (*Canvas, error) {
	device := c.Device().Info()
	if most := mostPixels(device); int64(size.X)*int64(size.Y) > most {
		return nil, fmt.Errorf("a picture of %dx%d is too large to splat on %s: the most that fits is %d pixels",
			size.X, size.Y, device.Name, most)
	}
	canvas := &Canvas{workspace: newWorkspace(c, k), size: compute.Int2{int32(size.X), int32(size.Y)}}
	canvas.counts = newArray[uint32](&canvas.workspace, "counts", size.X*size.Y*kernels.Tints)
	for len(canvas.glow) == 0 || size.Y > glowRows {
		size = size.Add(image.Pt(1, 1)).Div(2)
		texels := newArray[compute.Float4](&canvas.workspace, "glow", size.X*size.Y)
		canvas.glow = append(canvas.glow, level{compute.Int2{int32(size.X), int32(size.Y)}, texels})
	}
	if canvas.err != nil {
		return nil, canvas.Close()
	}
	return canvas, nil
}

// Size returns the canvas's size in pixels.
func (c *Canvas) Size() image.Point { return image.Pt(int(c.size[0]), int(c.size[1])) }

func (c *Canvas) clear(q *compute.Queue) error { return c.counts.Fill(q, 0, c.counts.Len(), 0) }

// Count waits for the queue and returns the number of particles on the canvas.
func (c *Canvas) Count(q *compute.Queue) (int, error) {
	total, err := algo.Sum(q, c.counts)
	return int(total), err
}

// Develop tone-maps the canvas into a picture of its size.
func (c *Canvas) Develop(q *compute.Queue, palette kernels.Palette, picture compute.Image) error {
	top := c.glow[0]
	err := c.kernels.CanvasGather(q, c.pixels(top.size), top.texels, top.size, c.counts, c.size, palette)
	if err != nil {
		return err
	}
	if err := c.blur(q, c.glow, palette.Softness); err != nil {
		return err
	}
	return c.kernels.CanvasDevelop(q, c.pixels(c.size), picture, c.counts, c.size, top.texels, top.size, palette)
}

// blur mixes ever smaller copies of the first level into it. Light spreads
// further than dust does.
func (c *Canvas) blur(q *compute.Queue, levels []level, softness float32) error {
	if len(levels) == 1 {
		return nil
	}
	large, small := levels[0], levels[1]
	err := c.kernels.CanvasShrink(q, c.pixels(small.size), small.texels, small.size, large.texels, large.size)
	if err != nil {
		return err
	}
	if err := c.blur(q, levels[1:], softness/4); err != nil {
		return err
	}
	share := compute.Float4{0.7, 0.72, 0.75, 0.7 * softness}
	return c.kernels.CanvasSpread(q, c.pixels(large.size), large.texels, large.size, small.texels, small.size, share)
}

func (c *Canvas) pixels(size compute.Int2) compute.Range {
	return compute.Range2D(int(size[0]), int(size[1])).WithLocal(c.group, 1).RoundedUp()
}
