package texel

import "github.com/kiln/kiln/compute/driver"

// Image is a view of pixels in memory. Extents that its kind lacks are ignored.
//
// Coordinates come in the kernel's own order: x, then y and z as far as the kind
// has them, then the layer of an array. Lanes beyond those are ignored.
type Image struct {
	Kind   driver.ImageKind
	Format driver.ImageFormat

	Width, Height, Depth, Layers int

	// RowPitch is the bytes from one row to the next. SlicePitch is the bytes
	// between the slices of a 3D image, and the layers of either kind of array.
	RowPitch, SlicePitch int

	Data []byte
}

// axis is one coordinate of an image.
type axis struct {
	extent int // in pixels
	pitch  int // in bytes
}

// axes returns the image's axes, of which the first spatial ones are filtered.
// If count is greater, the last one picks the layer.
func (im *Image) axes() (axes [3]axis, spatial, count int) {
	x := axis{im.Width, im.Format.PixelSize()}
	y := axis{im.Height, im.RowPitch}
	layer := axis{im.Layers, im.SlicePitch}
	switch im.Kind {
	case driver.Image2D:
		return [3]axis{x, y}, 2, 2
	case driver.Image3D:
		return [3]axis{x, y, {im.Depth, im.SlicePitch}}, 3, 3
	case driver.Image1DArray:
		return [3]axis{x, layer}, 1, 2
	case driver.Image2DArray:
		return [3]axis{x, y, layer}, 2, 3
	default:
		return [3]axis{x}, 1, 1
	}
}

func (a axis) contains(i int) bool { return uint(i) < uint(a.extent) }

func (a axis) clamp(i int) int { return max(min(i, a.extent-1), 0) }

// Offset returns where in Data the pixel at c starts, and whether c lies in the
// image. Writing outside it is undefined, and so is reading without a sampler.
func (im *Image) Offset(c [3]int32) (offset int, ok bool) {
	axes, _, count := im.axes()
	for i, a := range axes[:count] {
		if !a.contains(int(c[i])) {
			return 0, false
		}
		offset += int(c[i]) * a.pitch
	}
	return offset, true
}
