package texel_test

import (
	"encoding/hex"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/texel"
)

func floats(r, g, b, a float32) texel.Color {
	return texel.Color{math.Float32bits(r), math.Float32bits(g), math.Float32bits(b), math.Float32bits(a)}
}

func ints(r, g, b, a int32) texel.Color {
	return texel.Color{uint32(r), uint32(g), uint32(b), uint32(a)}
}

func TestEncodeAndDecode(t *testing.T) {
	nan := float32(math.NaN())
	ramp := floats(0.2, 0.4, 0.6, 0.8)
	for _, c := range []struct {
		order   driver.ChannelOrder
		channel driver.ChannelType
		in      texel.Color
		stored  string
		out     texel.Color
	}{
		{driver.OrderRGBA, driver.ChannelUNorm8, ramp, "336699cc", ramp},
		{driver.OrderBGRA, driver.ChannelUNorm8, ramp, "996633cc", ramp},
		{driver.OrderARGB, driver.ChannelUNorm8, ramp, "cc336699", ramp},
		{driver.OrderR, driver.ChannelUNorm8, ramp, "33", floats(0.2, 0, 0, 1)},
		{driver.OrderRx, driver.ChannelUNorm8, ramp, "33", floats(0.2, 0, 0, 1)},
		{driver.OrderA, driver.ChannelUNorm8, ramp, "cc", floats(0, 0, 0, 0.8)},
		{driver.OrderRG, driver.ChannelUNorm16, ramp, "33336666", floats(0.2, 0.4, 0, 1)},
		{driver.OrderRA, driver.ChannelUNorm8, ramp, "33cc", floats(0.2, 0, 0, 0.8)},
		{driver.OrderIntensity, driver.ChannelUNorm8, ramp, "33", floats(0.2, 0.2, 0.2, 0.2)},
		{driver.OrderLuminance, driver.ChannelUNorm8, ramp, "33", floats(0.2, 0.2, 0.2, 1)},
		{driver.OrderRGBA, driver.ChannelUNorm8, floats(-1, 2, nan, 0.5), "00ff0080", floats(0, 1, 0, 128.0/255)},
		{driver.OrderRGBA, driver.ChannelSNorm8, floats(-1, -2, nan, 2), "8180007f", floats(-1, -1, 0, 1)},
		{driver.OrderR, driver.ChannelSNorm16, floats(-0.5, 0, 0, 0), "00c0", floats(-16384.0/32767, 0, 0, 1)},
		{driver.OrderRGB, driver.ChannelUNorm565, floats(1, 0, 1.0/31, 0), "01f8", floats(1, 0, 1.0/31, 1)},
		{driver.OrderRGBx, driver.ChannelUNorm555, floats(1, 0, 1.0/31, 0), "017c", floats(1, 0, 1.0/31, 1)},
		{driver.OrderRGB, driver.ChannelUNorm101010, floats(1, 0, 1.0/1023, 0), "0100f03f", floats(1, 0, 1.0/1023, 1)},
		{driver.OrderRGBA, driver.ChannelInt8, ints(-1, -999, 999, 5), "ff807f05", ints(-1, -128, 127, 5)},
		{driver.OrderRG, driver.ChannelInt16, ints(-99999, 258, 7, 7), "00800201", ints(-32768, 258, 0, 1)},
		{driver.OrderR, driver.ChannelInt32, ints(-2, 7, 7, 7), "feffffff", ints(-2, 0, 0, 1)},
		{driver.OrderRG, driver.ChannelUint8, ints(-1, 200, 7, 7), "ffc8", ints(255, 200, 0, 1)},
		{driver.OrderR, driver.ChannelUint16, ints(70000, 7, 7, 7), "ffff", ints(65535, 0, 0, 1)},
		{driver.OrderR, driver.ChannelUint32, ints(-2, 7, 7, 7), "feffffff", ints(-2, 0, 0, 1)},
		{driver.OrderRG, driver.ChannelHalf, floats(1.0001, -2, 7, 7), "003c00c0", floats(1, -2, 0, 1)},
		{driver.OrderR, driver.ChannelFloat, floats(-2, 7, 7, 7), "000000c0", floats(-2, 0, 0, 1)},
	} {
		f := driver.ImageFormat{Order: c.order, Type: c.channel}
		pixel := make([]byte, f.PixelSize())
		texel.Encode(pixel, f, c.in)
		assert.Equal(t, c.stored, hex.EncodeToString(pixel), f)
		assert.Equal(t, c.out, texel.Decode(pixel, f), f)
	}
}

func TestDecodedColorsSurviveEncoding(t *testing.T) {
	formats := texel.Formats()
	require.Len(t, formats, 7*12+2*3+2*4+2*6)
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "pixel")
		for _, f := range formats {
			c, pixel := texel.Decode(noise, f), make([]byte, f.PixelSize())
			texel.Encode(pixel, f, c)
			require.Equal(t, c, texel.Decode(pixel, f), f)
		}
	})
}
