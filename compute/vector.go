package compute

import "github.com/kiln/kiln/internal/texel/half"

// Half is a 16-bit floating-point number, as kernels store it.
type Half uint16

// NewHalf returns the Half nearest to f.
func NewHalf(f float32) Half { return Half(half.From(float64(f))) }

// Float32 returns the exact value of h.
func (h Half) Float32() float32 { return half.Float(uint16(h)) }

// Vectors of char. The one with three lanes has a fourth of padding.
type (
	Char2  [2]int8
	Char3  [4]int8
	Char4  [4]int8
	Char8  [8]int8
	Char16 [16]int8
)

// Vectors of uchar. The one with three lanes has a fourth of padding.
type (
	Uchar2  [2]uint8
	Uchar3  [4]uint8
	Uchar4  [4]uint8
	Uchar8  [8]uint8
	Uchar16 [16]uint8
)

// Vectors of short. The one with three lanes has a fourth of padding.
type (
	Short2  [2]int16
	Short3  [4]int16
	Short4  [4]int16
	Short8  [8]int16
	Short16 [16]int16
)

// Vectors of ushort. The one with three lanes has a fourth of padding.
type (
	Ushort2  [2]uint16
	Ushort3  [4]uint16
	Ushort4  [4]uint16
	Ushort8  [8]uint16
	Ushort16 [16]uint16
)

// Vectors of int. The one with three lanes has a fourth of padding.
type (
	Int2  [2]int32
	Int3  [4]int32
	Int4  [4]int32
	Int8  [8]int32
	Int16 [16]int32
)

// Vectors of uint. The one with three lanes has a fourth of padding.
type (
	Uint2  [2]uint32
	Uint3  [4]uint32
	Uint4  [4]uint32
	Uint8  [8]uint32
	Uint16 [16]uint32
)

// Vectors of long. The one with three lanes has a fourth of padding.
type (
	Long2  [2]int64
	Long3  [4]int64
	Long4  [4]int64
	Long8  [8]int64
	Long16 [16]int64
)

// Vectors of ulong. The one with three lanes has a fourth of padding.
type (
	Ulong2  [2]uint64
	Ulong3  [4]uint64
	Ulong4  [4]uint64
	Ulong8  [8]uint64
	Ulong16 [16]uint64
)

// Vectors of half. The one with three lanes has a fourth of padding.
type (
	Half2  [2]Half
	Half3  [4]Half
	Half4  [4]Half
	Half8  [8]Half
	Half16 [16]Half
)

// Vectors of float. The one with three lanes has a fourth of padding.
type (
	Float2  [2]float32
	Float3  [4]float32
	Float4  [4]float32
	Float8  [8]float32
	Float16 [16]float32
)

// Vectors of double. The one with three lanes has a fourth of padding.
type (
	Double2  [2]float64
	Double3  [4]float64
	Double4  [4]float64
	Double8  [8]float64
	Double16 [16]float64
)
