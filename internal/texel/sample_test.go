package texel_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/texel"
)

// counting returns an image of four pixels a side, with padded rows and slices,
// whose red channel at (x, y, z) is 1 + x + 10y + 100z.
func counting(kind driver.ImageKind) *texel.Image {
	im := &texel.Image{
		Kind: kind, Format: driver.ImageFormat{Order: driver.OrderR, Type: driver.ChannelFloat},
		Width: 4, Height: 4, Depth: 4, Layers: 4, RowPitch: 20, SlicePitch: 100, Data: make([]byte, 400),
	}
	for i := range 64 {
		x, y, z := i%4, i/4%4, i/16
		texel.Encode(im.Data[4*x+20*y+100*z:], im.Format, floats(float32(1+x+10*y+100*z), 0, 0, 0))
	}
	return im
}

func TestAddressingAndFiltering(t *testing.T) {
	im := counting(driver.Image1D)
	at := []float32{-1.125, -0.125, 0, 0.25, 0.4375, 0.875, 1, 1.375}
	for s, want := range map[texel.Sampler][]float32{
		normalized(driver.AddressClampToEdge, driver.FilterNearest):    {1, 1, 1, 2, 2, 4, 4, 4},
		normalized(driver.AddressClampToEdge, driver.FilterLinear):     {1, 1, 1, 1.5, 2.25, 4, 4, 4},
		normalized(driver.AddressClamp, driver.FilterNearest):          {0, 0, 1, 2, 2, 4, 0, 0},
		normalized(driver.AddressClamp, driver.FilterLinear):           {0, 0, 0.5, 1.5, 2.25, 4, 2, 0},
		normalized(driver.AddressRepeat, driver.FilterNearest):         {4, 4, 1, 2, 2, 4, 1, 2},
		normalized(driver.AddressRepeat, driver.FilterLinear):          {4, 4, 2.5, 1.5, 2.25, 4, 2.5, 2},
		normalized(driver.AddressMirroredRepeat, driver.FilterNearest): {4, 1, 1, 2, 2, 4, 4, 3},
		normalized(driver.AddressMirroredRepeat, driver.FilterLinear):  {4, 1, 1, 1.5, 2.25, 4, 4, 3},
	} {
		for i, x := range at {
			got, err := im.SampleFloat(s, [3]float32{x}, nil)
			require.NoError(t, err)
			assert.Equal(t, floats(want[i], 0, 0, 1), got, "%v at %v", s, x)
		}
	}
}

func TestKinds(t *testing.T) {
	linear := texel.Sampler{Filter: driver.FilterLinear}
	for kind, want := range map[driver.ImageKind]struct {
		blended, picked float32
		pixels          int
	}{
		driver.Image1D: {1.5, 2, 2}, driver.Image1DBuffer: {1.5, 2, 2}, driver.Image1DArray: {201.5, 202, 2},
		driver.Image2D: {14, 22, 4}, driver.Image2DArray: {214, 322, 4}, driver.Image3D: {189, 322, 8},
	} {
		im := counting(kind)
		var fp texel.Footprint
		got, err := im.SampleFloat(linear, [3]float32{1, 1.75, 2.25}, &fp)
		require.NoError(t, err)
		assert.Equal(t, floats(want.blended, 0, 0, 1), got, kind)
		assert.Equal(t, want.pixels, fp.N, kind)

		got, err = im.SampleInt(texel.Sampler{}, [3]int32{1, 2, 9}, &fp)
		require.NoError(t, err)
		assert.Equal(t, floats(want.picked, 0, 0, 1), got, kind)
		offset, ok := im.Offset([3]int32{1, 2, 3})
		assert.True(t, ok)
		assert.Equal(t, []int{offset}, fp.Offsets[:fp.N], kind)
	}
}

func TestLayerIsNeverNormalized(t *testing.T) {
	im := counting(driver.Image1DArray)
	for layer, want := range map[float32]float32{-3: 1, 0.5: 1, 0.75: 101, 1.5: 201, 2.5: 201, 9: 301} {
		got, err := im.SampleFloat(normalized(driver.AddressRepeat, driver.FilterNearest), [3]float32{0, layer}, nil)
		require.NoError(t, err)
		assert.Equal(t, floats(want, 0, 0, 1), got, layer)
	}
}

func TestBorder(t *testing.T) {
	for order, alpha := range map[driver.ChannelOrder]int32{driver.OrderR: 1, driver.OrderRx: 0, driver.OrderRG: 1, driver.OrderRGBA: 0} {
		im := counting(driver.Image2D)
		im.Format = driver.ImageFormat{Order: order, Type: driver.ChannelInt8}
		got, err := im.SampleInt(texel.Sampler{Addressing: driver.AddressClamp}, [3]int32{0, -1}, nil)
		require.NoError(t, err)
		assert.Equal(t, ints(0, 0, 0, alpha), got, order)
	}
}

func TestUndefinedReads(t *testing.T) {
	im := counting(driver.Image2DArray)
	for _, c := range [][3]int32{{-1, 0, 0}, {0, 4, 0}, {0, 0, 4}} {
		_, ok := im.Offset(c)
		assert.False(t, ok, c)
	}
	none := texel.Sampler{Addressing: driver.AddressNone}
	_, err := im.SampleInt(none, [3]int32{4}, nil)
	require.ErrorIs(t, err, texel.ErrOutOfRange)

	none.Filter = driver.FilterLinear
	_, err = im.SampleFloat(none, [3]float32{0.1, 3.9}, nil)
	require.NoError(t, err, "the coordinates are inside, though the filter reaches out")
	_, err = im.SampleFloat(none, [3]float32{-0.1, 1}, nil)
	require.ErrorIs(t, err, texel.ErrOutOfRange)

	for _, s := range []texel.Sampler{{Normalized: true}, {Addressing: driver.AddressRepeat}, {Filter: driver.FilterLinear}} {
		_, err = im.SampleInt(s, [3]int32{}, nil)
		require.ErrorIs(t, err, texel.ErrSampler)
	}
	im.Format.Type = driver.ChannelUint32
	for _, s := range []texel.Sampler{{Addressing: driver.AddressMirroredRepeat}, {Filter: driver.FilterLinear}} {
		_, err = im.SampleFloat(s, [3]float32{}, nil)
		require.ErrorIs(t, err, texel.ErrSampler)
	}
}

func TestAnyCoordinateIsSafe(t *testing.T) {
	odd := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), -1e-30, 1, math.MaxFloat32}
	coordinate := rapid.OneOf(rapid.Float32(), rapid.SampledFrom(odd))
	rapid.Check(t, func(t *rapid.T) {
		im := counting(driver.ImageKind(rapid.IntRange(0, int(driver.Image3D)).Draw(t, "kind")))
		c := [3]float32{coordinate.Draw(t, "x"), coordinate.Draw(t, "y"), coordinate.Draw(t, "z")}
		for i := range 2 * int(driver.AddressNone) {
			s := normalized(driver.Addressing(i/2), driver.Filter(i%2))
			got, err := im.SampleFloat(s, c, nil)
			require.NoError(t, err)
			require.InDelta(t, 167, math.Float32frombits(got[0]), 167)
		}
	})
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	im := counting(driver.Image3D)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var fp texel.Footprint
		_, _ = im.SampleFloat(texel.Sampler{Filter: driver.FilterLinear}, [3]float32{1, 1, 1}, &fp)
	}))
}

func normalized(a driver.Addressing, f driver.Filter) texel.Sampler {
	return texel.Sampler{Normalized: true, Addressing: a, Filter: f}
}
