package half_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/texel/half"
)

// value defines the magnitude of a half, taking infinity as the next step up.
func value(h uint16) float64 {
	exponent, fraction := int(h>>10), float64(h&0x3ff)
	if exponent == 0 {
		return math.Ldexp(fraction, -24)
	}
	return math.Ldexp(1024+fraction, exponent-25)
}

// modes returns x rounded to nearest, toward zero, up and down.
func modes(x float64) [4]uint16 {
	return [4]uint16{half.From(x), half.Round(x, math.Trunc), half.Round(x, math.Ceil), half.Round(x, math.Floor)}
}

func TestEveryFiniteHalf(t *testing.T) {
	const minus = 0x8000
	for h := range uint16(0x7c00) {
		x, middle := value(h), (value(h)+value(h+1))/2
		if float64(half.Float(h)) != x || float64(half.Float(h|minus)) != -x || modes(x) != [4]uint16{h, h, h, h} {
			require.Failf(t, "an exact value changed", "%#x", h)
		}
		for y, nearest := range map[float64]uint16{math.Nextafter(middle, 0): h, middle: h + h&1, math.Nextafter(middle, 1e9): h + 1} {
			if modes(y) != [4]uint16{nearest, h, h + 1, h} || modes(-y) != [4]uint16{nearest | minus, h | minus, h | minus, (h + 1) | minus} {
				require.Failf(t, "wrong rounding", "%x gives %x and %x", y, modes(y), modes(-y))
			}
		}
	}
}

func TestExtremes(t *testing.T) {
	assert.Equal(t, [4]uint16{0x7c00, 0x7bff, 0x7c00, 0x7bff}, modes(1e300))
	assert.Equal(t, [4]uint16{0xfc00, 0xfbff, 0xfbff, 0xfc00}, modes(-65536))
	assert.Equal(t, [4]uint16{0, 0, 1, 0}, modes(math.SmallestNonzeroFloat64))
	assert.Equal(t, [4]uint16{0xfc00, 0xfc00, 0xfc00, 0xfc00}, modes(math.Inf(-1)))
	assert.Equal(t, uint16(0x7e00), half.From(math.NaN()))
	assert.Equal(t, float32(math.Inf(-1)), half.Float(0xfc00))
	assert.Equal(t, uint32(0x7fc00000), math.Float32bits(half.Float(0xfc01)))
}
