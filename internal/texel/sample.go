package texel

import (
	"errors"
	"fmt"
	"math"

	"github.com/kiln/kiln/compute/driver"
)

// The reads whose result the specification leaves undefined.
var (
	// ErrOutOfRange is a read outside the image with driver.AddressNone.
	ErrOutOfRange = errors.New("the coordinates are outside the image, and the sampler has CLK_ADDRESS_NONE")
	// ErrSampler matches every error for a sampler that does not suit the read.
	ErrSampler = errors.New("the sampler does not suit this read")

	errIntCoordinates = fmt.Errorf("%w: integer coordinates need CLK_NORMALIZED_COORDS_FALSE", ErrSampler)
	errRepeat         = fmt.Errorf("%w: repeating address modes need CLK_NORMALIZED_COORDS_TRUE", ErrSampler)
	errIntFilter      = fmt.Errorf("%w: integer coordinates and integer images need CLK_FILTER_NEAREST", ErrSampler)
)

// Sampler says how coordinates select and blend pixels.
type Sampler struct {
	Normalized bool // 0 to 1 spans the image
	Addressing driver.Addressing
	Filter     driver.Filter
}

func (s Sampler) repeats() bool {
	return s.Addressing == driver.AddressRepeat || s.Addressing == driver.AddressMirroredRepeat
}

// Footprint lists the pixels that decided a sample.
type Footprint struct {
	Offsets [8]int // in bytes from the start of Data
	N       int    // how many of Offsets are set
}

// place is where a pixel lies along the axes seen so far.
type place struct {
	offset  int
	outside bool
}

// step moves p to index i of another axis.
func (p place) step(a axis, i int, s Sampler) place {
	if s.Addressing == driver.AddressClampToEdge {
		i = a.clamp(i)
	}
	return place{p.offset + i*a.pitch, p.outside || !a.contains(i)}
}

// SampleInt reads the pixel at integer coordinates. If fp is not nil, it is set
// to the pixel read. The error matches [ErrOutOfRange] or [ErrSampler].
func (im *Image) SampleInt(s Sampler, c [3]int32, fp *Footprint) (Color, error) {
	fp.reset()
	switch {
	case s.Normalized:
		return Color{}, errIntCoordinates
	case s.repeats():
		return Color{}, errRepeat
	case s.Filter == driver.FilterLinear:
		return Color{}, errIntFilter
	}
	axes, spatial, count := im.axes()
	var p place
	for i, a := range axes[:spatial] {
		p = p.step(a, int(c[i]), s)
	}
	if count > spatial {
		p.offset += axes[spatial].clamp(int(c[spatial])) * axes[spatial].pitch
	}
	return im.fetch(p, s, fp)
}

// SampleFloat samples the image at floating-point coordinates, taking NaN as
// zero. If fp is not nil, it is set to the pixels read. The error matches
// [ErrOutOfRange] or [ErrSampler]. A pixel whose weight is zero is not read.
func (im *Image) SampleFloat(s Sampler, c [3]float32, fp *Footprint) (Color, error) {
	fp.reset()
	switch {
	case s.repeats() && !s.Normalized:
		return Color{}, errRepeat
	case s.Filter == driver.FilterLinear && ClassOf(im.Format) != Float:
		return Color{}, errIntFilter
	}
	axes, spatial, count := im.axes()
	places, weights, n := [8]place{}, [8]float32{1}, 1
	if count > spatial {
		layer := index(math.RoundToEven(float64(c[spatial])))
		places[0].offset = axes[spatial].clamp(layer) * axes[spatial].pitch
	}
	for i, a := range axes[:spatial] {
		first, second, share := s.taps(a, c[i])
		for j := range n {
			if share != 0 {
				places[n], weights[n] = places[j].step(a, second, s), weights[j]*share
				n++
			}
			places[j], weights[j] = places[j].step(a, first, s), weights[j]*(1-share)
		}
	}
	if n == 1 {
		return im.fetch(places[0], s, fp)
	}
	return im.blend(places[:n], weights[:n], s, fp)
}

// taps returns the two pixels along a that coordinate x falls between, and the
// weight of the second, which is zero for the nearest filter.
func (s Sampler) taps(a axis, x float32) (first, second int, share float32) {
	u := s.unnormalize(a, x)
	if s.Filter == driver.FilterLinear {
		u -= 0.5
		share = u - floor(u)
	}
	first = index(float64(floor(u)))
	second = first + 1
	if s.Addressing == driver.AddressNone && s.Filter == driver.FilterLinear && u >= -0.5 && u <= float32(a.extent)-0.5 {
		// The coordinate is inside the image, which is all that the kernel promised.
		return a.clamp(first), a.clamp(second), share
	}
	switch s.Addressing {
	case driver.AddressRepeat:
		return (first + a.extent) % a.extent, second % a.extent, share
	case driver.AddressMirroredRepeat:
		return a.clamp(first), a.clamp(second), share
	default:
		return first, second, share
	}
}

// unnormalize returns x in pixels, as a finite number.
func (s Sampler) unnormalize(a axis, x float32) float32 {
	if s.Addressing == driver.AddressRepeat {
		x -= floor(x)
	}
	if s.Addressing == driver.AddressMirroredRepeat {
		x = float32(math.Abs(float64(x) - float64(2*math.RoundToEven(0.5*float64(x)))))
	}
	if s.Normalized {
		x = float32(x * float32(a.extent))
	}
	if math.IsNaN(float64(x)) {
		return 0
	}
	return min(max(x, -farAway), farAway)
}

// farAway is outside every image.
const farAway = 1 << 30

func floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// index converts a whole number of any size, taking NaN as zero.
func index(x float64) int {
	if math.IsNaN(x) {
		return 0
	}
	return int(min(max(x, -farAway), farAway))
}

func (im *Image) fetch(p place, s Sampler, fp *Footprint) (Color, error) {
	switch {
	case !p.outside:
		fp.add(p.offset)
		return Decode(im.Data[p.offset:], im.Format), nil
	case s.Addressing == driver.AddressClamp:
		return border(im.Format), nil
	}
	return Color{}, ErrOutOfRange
}

// blend returns the weighted mean of some pixels. Dividing by the weights'
// total, which rounding keeps from being one, leaves a flat colour unchanged.
func (im *Image) blend(places []place, weights []float32, s Sampler, fp *Footprint) (Color, error) {
	var sums [4]float64
	var total float64
	for i, p := range places {
		if weights[i] == 0 {
			continue
		}
		c, err := im.fetch(p, s, fp)
		if err != nil {
			return Color{}, err
		}
		total += float64(weights[i])
		for j, bits := range c {
			sums[j] += float64(float64(weights[i]) * float64(math.Float32frombits(bits)))
		}
	}
	var c Color
	for j, sum := range sums {
		if c[j] = math.Float32bits(float32(sum / total)); math.IsNaN(sum) {
			c[j] = 0x7fc00000
		}
	}
	return c, nil
}

func (fp *Footprint) reset() {
	if fp != nil {
		fp.N = 0
	}
}

func (fp *Footprint) add(offset int) {
	if fp != nil {
		fp.Offsets[fp.N] = offset
		fp.N++
	}
}
