// Package half converts to and from IEEE 754 half precision.
package half

import "math"

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietNaN = 0x7e00
)

// Float returns the value of h, which is always exact. Any NaN becomes the
// positive quiet NaN with no payload.
func Float(h uint16) float32 {
	sign := uint32(h&signBit) << 16
	magnitude := uint32(h &^ signBit)
	switch {
	case magnitude > infinity:
		return math.Float32frombits(0x7fc00000)
	case magnitude == infinity:
		return math.Float32frombits(sign | 0x7f800000)
	case magnitude < 0x400:
		return math.Float32frombits(sign | math.Float32bits(float32(magnitude)*0x1p-24))
	}
	return math.Float32frombits(sign | (magnitude+(127-15)<<10)<<13)
}

// From returns the half nearest to x, with ties going to the even one.
func From(x float64) uint16 { return Round(x, math.RoundToEven) }

// Round converts x in the direction in which round takes a number to an
// integer: it is [math.RoundToEven], [math.Trunc], [math.Ceil] or [math.Floor].
// Any NaN becomes the positive quiet NaN with no payload.
func Round(x float64, round func(float64) float64) uint16 {
	bits := math.Float64bits(x)
	sign := uint16(bits>>48) & signBit
	switch {
	case math.IsNaN(x):
		return quietNaN
	case math.IsInf(x, 0):
		return sign | infinity
	case math.Abs(x) >= 1<<16:
		if round(math.Copysign(0.75, x)) == 0 {
			return sign | (infinity - 1)
		}
		return sign | infinity
	}
	exponent := max(int(bits>>52&0x7ff)-1023, -14)
	perUnit := math.Float64frombits(uint64(1023+10-exponent) << 52)
	// The units include the leading one, so they carry into the exponent field.
	units := uint16(math.Abs(round(x * perUnit)))
	return sign | (uint16(exponent+14)<<10 + units)
}
