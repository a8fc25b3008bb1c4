package compute

import (
	"math"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/texel"
)

// Pixels is the host's side of an image transfer.
type Pixels struct {
	// Data starts with the region's first pixel, in the image's format.
	Data []byte
	// RowPitch and SlicePitch are the bytes of one step along the region's second
	// and third axis, as in [Layout]. Zero means no gap.
	RowPitch, SlicePitch int
}

// Color is a pixel as a kernel sees it: red, green, blue and alpha. They run from
// 0 or -1 to 1 for normalized formats, and are whole numbers for integer ones.
type Color [4]float64

// area checks a region of an image, and returns its size with 1 on unused axes.
func (m *memory) area(at site, what string, r Region) (driver.Area, [3]int, error) {
	size, extent := r.Size, m.image.extent
	for i := range size {
		if i >= m.image.dims && size[i] == 0 {
			size[i] = 1
		}
		if r.Origin[i] < 0 || size[i] < 0 || size[i] > extent[i]-r.Origin[i] {
			return driver.Area{}, size, at.errorf(ErrRange, "%s: %v pixels at %v do not fit in its %v; keep within Bounds",
				named(what, m.label), r.Size, r.Origin, extent)
		}
	}
	return driver.Area{Memory: m.handle, Origin: r.Origin}, size, nil
}

// borrowArea borrows an image of which a region will be touched.
func (q *Queue) borrowArea(at site, what string, m *memory, region Region, r role) (driver.Area, [3]int, error) {
	if err := q.borrow(at, what, m, r); err != nil {
		return driver.Area{}, [3]int{}, err
	}
	area, size, err := m.area(at, what, region)
	if err != nil {
		m.drop()
	}
	return area, size, err
}

// inBytes turns the first axis of a size from m's pixels into bytes.
func (m *memory) inBytes(size [3]int) [3]int {
	size[0] *= m.image.format.PixelSize()
	return size
}

// WriteImage copies src into a region of img, and waits.
func (q *Queue) WriteImage(img Image, region Region, src Pixels) error {
	_, err := q.transferImage(command{mode: blocking}, imageOf(img), region, src, hostWrites)
	return err
}

// ReadImage copies a region of img into dst, and waits.
func (q *Queue) ReadImage(img Image, region Region, dst Pixels) error {
	_, err := q.transferImage(command{mode: blocking}, imageOf(img), region, dst, hostReads)
	return err
}

// WriteImageAsync is to [Queue.WriteImage] what [Queue.WriteAsync] is to Write.
func (q *Queue) WriteImageAsync(img Image, region Region, src Pixels, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("write", opts)
	if err != nil {
		return nil, err
	}
	return q.transferImage(cmd, imageOf(img), region, src, hostWrites)
}

// ReadImageAsync is to [Queue.ReadImage] what [Queue.ReadAsync] is to Read.
func (q *Queue) ReadImageAsync(img Image, region Region, dst Pixels, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("read", opts)
	if err != nil {
		return nil, err
	}
	return q.transferImage(cmd, imageOf(img), region, dst, hostReads)
}

func (q *Queue) transferImage(cmd command, m *memory, region Region, p Pixels, r role) (Event, error) {
	cmd.at = site{r.op(), m.name()}
	area, size, err := q.borrowArea(cmd.at, "image", m, region, r)
	if err != nil {
		return nil, err
	}
	defer m.drop()
	if region == (Region{}) && len(p.Data) > 0 {
		return nil, cmd.at.errorf(ErrRange, "the region is empty but the data is not; pass Bounds() for the whole image")
	}
	host, err := Layout{RowPitch: p.RowPitch, SlicePitch: p.SlicePitch}.host(cmd.at, p.Data, m.inBytes(size))
	if err != nil {
		return nil, err
	}
	if empty(size) {
		return q.run(cmd, nil)
	}
	cmd.host = host.Data
	return q.run(cmd, func(o driver.Order) (driver.Event, error) {
		if r == hostWrites {
			return q.native.WriteImage(area, host, size, o)
		}
		return q.native.ReadImage(host, area, size, o)
	})
}

// CopyImage queues a copy of a region of src to origin in dst, and does not wait.
// The images have the same format, and the two regions do not overlap.
func (q *Queue) CopyImage(dst Image, origin [3]int, src Image, region Region) error {
	_, err := q.copyImage(command{}, imageOf(dst), origin, imageOf(src), region)
	return err
}

// SubmitCopyImage is [Queue.CopyImage] with a wait list, a label and an event.
func (q *Queue) SubmitCopyImage(dst Image, origin [3]int, src Image, region Region, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("copy", opts)
	if err != nil {
		return nil, err
	}
	return q.copyImage(cmd, imageOf(dst), origin, imageOf(src), region)
}

func (q *Queue) copyImage(cmd command, dst *memory, origin [3]int, src *memory, region Region) (Event, error) {
	cmd.at = site{"copy", dst.name()}
	from, size, err := q.borrowArea(cmd.at, "source image", src, region, onDevice)
	if err != nil {
		return nil, err
	}
	defer src.drop()
	to, _, err := q.borrowArea(cmd.at, "destination image", dst, Region{origin, size}, onDevice)
	if err != nil {
		return nil, err
	}
	defer dst.drop()
	switch {
	case dst.image.format != src.image.format:
		return nil, cmd.at.errorf(ErrArgument, "the source is %v and the destination %v; convert with a kernel",
			src.image.format, dst.image.format)
	case empty(size):
		return q.run(cmd, nil)
	case dst.root == src.root && (dst != src || intersect(origin, region.Origin, size)):
		return nil, cmd.at.errorf(ErrArgument, "the source and the destination overlap in %v; copy through another image",
			dst.root)
	}
	return q.run(cmd, func(o driver.Order) (driver.Event, error) { return q.native.CopyImage(to, from, size, o) })
}

func intersect(a, b, size [3]int) bool {
	for i := range size {
		if max(a[i]-b[i], b[i]-a[i]) >= size[i] {
			return false
		}
	}
	return true
}

// FillImage queues the filling of a region with one colour, and does not wait.
func (q *Queue) FillImage(img Image, region Region, c Color) error {
	_, err := q.fillImage(command{}, imageOf(img), region, c)
	return err
}

// SubmitFillImage is [Queue.FillImage] with a wait list, a label and an event.
func (q *Queue) SubmitFillImage(img Image, region Region, c Color, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("fill", opts)
	if err != nil {
		return nil, err
	}
	return q.fillImage(cmd, imageOf(img), region, c)
}

func (q *Queue) fillImage(cmd command, m *memory, region Region, c Color) (Event, error) {
	cmd.at = site{"fill", m.name()}
	area, size, err := q.borrowArea(cmd.at, "image", m, region, onDevice)
	if err != nil {
		return nil, err
	}
	defer m.drop()
	bits, ok := c.bits(m.image.format)
	switch {
	case !ok:
		return nil, cmd.at.errorf(ErrArgument, "the colour %v does not suit %v; give whole numbers that its channels hold",
			c, m.image.format)
	case empty(size):
		return q.run(cmd, nil)
	}
	return q.run(cmd, func(o driver.Order) (driver.Event, error) { return q.native.FillImage(area, size, bits, o) })
}

// bits returns the colour as a kernel would write it, and whether the format can
// hold it.
func (c Color) bits(f ImageFormat) (bits texel.Color, ok bool) {
	class := texel.ClassOf(f)
	low, high := 0.0, channelMax(f)
	if class == texel.Signed {
		low = -high - 1
	}
	for i, v := range c {
		switch {
		case class == texel.Float:
			bits[i] = math.Float32bits(float32(v))
		case v != math.Trunc(v) || v < low || v > high:
			return bits, false
		default:
			bits[i] = uint32(int64(v))
		}
	}
	return bits, true
}

// channelMax is the value of a channel at full intensity, as a kernel sees it.
func channelMax(f ImageFormat) float64 {
	class := texel.ClassOf(f)
	if class == texel.Float {
		return 1
	}
	bits := 8 * f.PixelSize() / f.Order.Channels()
	if class == texel.Signed {
		bits--
	}
	return float64(int64(1)<<bits - 1)
}

// CopyToImage queues a copy from src, where layout places the pixels, to a region
// of dst, and does not wait.
func (q *Queue) CopyToImage(dst Image, region Region, src Buffer, layout Layout) error {
	_, err := q.copyPixels(command{}, imageOf(dst), region, bufferOf(src).memory, layout, true)
	return err
}

// CopyFromImage is the inverse of [Queue.CopyToImage].
func (q *Queue) CopyFromImage(dst Buffer, layout Layout, src Image, region Region) error {
	_, err := q.copyPixels(command{}, imageOf(src), region, bufferOf(dst).memory, layout, false)
	return err
}

// SubmitCopyToImage is [Queue.CopyToImage] with a wait list, a label and an event.
func (q *Queue) SubmitCopyToImage(dst Image, region Region, src Buffer, layout Layout, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("copy", opts)
	if err != nil {
		return nil, err
	}
	return q.copyPixels(cmd, imageOf(dst), region, bufferOf(src).memory, layout, true)
}

// SubmitCopyFromImage is [Queue.CopyFromImage] with a wait list, a label and an
// event.
func (q *Queue) SubmitCopyFromImage(dst Buffer, layout Layout, src Image, region Region, opts ...CommandOptions) (Event, error) {
	cmd, err := trackedCommand("copy", opts)
	if err != nil {
		return nil, err
	}
	return q.copyPixels(cmd, imageOf(src), region, bufferOf(dst).memory, layout, false)
}

func (q *Queue) copyPixels(cmd command, img *memory, region Region, buf *memory, layout Layout, toImage bool) (Event, error) {
	cmd.at = site{"copy", buf.name()}
	if toImage {
		cmd.at.label = img.name()
	}
	if err := q.borrowPair(cmd.at, "image", img, "buffer", buf); err != nil {
		return nil, err
	}
	defer img.drop()
	defer buf.drop()
	area, size, err := img.area(cmd.at, "image", region)
	if err != nil {
		return nil, err
	}
	block := img.inBytes(size)
	span, err := layout.span(cmd.at, "buffer", buf, block)
	switch {
	case err != nil:
		return nil, err
	case empty(size):
		return q.run(cmd, nil)
	case img.root == buf.root:
		return nil, cmd.at.errorf(ErrArgument, "%v is a view of %v; copy within the buffer instead", img, buf.root)
	}
	pixels := func(m driver.Memory, off int, o driver.Order) (driver.Event, error) {
		if toImage {
			return q.native.CopyBufferToImage(area, m, off, size, o)
		}
		return q.native.CopyImageToBuffer(m, off, area, size, o)
	}
	return q.run(cmd, func(o driver.Order) (driver.Event, error) {
		if span.SlicePitch == block[0]*block[1] && span.Offset%img.image.format.PixelSize() == 0 {
			return pixels(span.Memory, span.Offset, o)
		}
		// Drivers copy only pixels without gaps.
		withImage := func(m driver.Memory, o driver.Order) (driver.Event, error) { return pixels(m, 0, o) }
		withBuffer := func(m driver.Memory, o driver.Order) (driver.Event, error) {
			if toImage {
				return q.native.CopyBuffer(packed(m, block), span, block, o)
			}
			return q.native.CopyBuffer(span, packed(m, block), block, o)
		}
		if toImage {
			return q.throughScratch(product(block[:]...), o, withBuffer, withImage)
		}
		return q.throughScratch(product(block[:]...), o, withImage, withBuffer)
	})
}
