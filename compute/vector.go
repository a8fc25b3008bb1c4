package compute

import "github.com/kiln/kiln/internal/texel/half"

// Half is a 16-bit floating-point number, as kernels store it.
type Half uint16

// NewHalf returns the Half nearest to f.
func NewHalf(f float32) Half { return Half(half.From(float64(f))) }

// Float32 returns the exact value of h.
func (h Half) Float32() float32 { return half.Float(uint16(h)) }

type (
	// Char2 is OpenCL C's char2.
	Char2 [2]int8
	// Char3 is OpenCL C's char3, whose fourth lane is padding.
	Char3 [4]int8
	// Char4 is OpenCL C's char4.
	Char4 [4]int8
	// Char8 is OpenCL C's char8.
	Char8 [8]int8
	// Char16 is OpenCL C's char16.
	Char16 [16]int8
)

type (
	// Uchar2 is OpenCL C's uchar2.
	Uchar2 [2]uint8
	// Uchar3 is OpenCL C's uchar3, whose fourth lane is padding.
	Uchar3 [4]uint8
	// Uchar4 is OpenCL C's uchar4.
	Uchar4 [4]uint8
	// Uchar8 is OpenCL C's uchar8.
	Uchar8 [8]uint8
	// Uchar16 is OpenCL C's uchar16.
	Uchar16 [16]uint8
)

type (
	// Short2 is OpenCL C's short2.
	Short2 [2]int16
	// Short3 is OpenCL C's short3, whose fourth lane is padding.
	Short3 [4]int16
	// Short4 is OpenCL C's short4.
	Short4 [4]int16
	// Short8 is OpenCL C's short8.
	Short8 [8]int16
	// Short16 is OpenCL C's short16.
	Short16 [16]int16
)

type (
	// Ushort2 is OpenCL C's ushort2.
	Ushort2 [2]uint16
	// Ushort3 is OpenCL C's ushort3, whose fourth lane is padding.
	Ushort3 [4]uint16
	// Ushort4 is OpenCL C's ushort4.
	Ushort4 [4]uint16
	// Ushort8 is OpenCL C's ushort8.
	Ushort8 [8]uint16
	// Ushort16 is OpenCL C's ushort16.
	Ushort16 [16]uint16
)

type (
	// Int2 is OpenCL C's int2.
	Int2 [2]int32
	// Int3 is OpenCL C's int3, whose fourth lane is padding.
	Int3 [4]int32
	// Int4 is OpenCL C's int4.
	Int4 [4]int32
	// Int8 is OpenCL C's int8.
	Int8 [8]int32
	// Int16 is OpenCL C's int16.
	Int16 [16]int32
)

type (
	// Uint2 is OpenCL C's uint2.
	Uint2 [2]uint32
	// Uint3 is OpenCL C's uint3, whose fourth lane is padding.
	Uint3 [4]uint32
	// Uint4 is OpenCL C's uint4.
	Uint4 [4]uint32
	// Uint8 is OpenCL C's uint8.
	Uint8 [8]uint32
	// Uint16 is OpenCL C's uint16.
	Uint16 [16]uint32
)

type (
	// Long2 is OpenCL C's long2.
	Long2 [2]int64
	// Long3 is OpenCL C's long3, whose fourth lane is padding.
	Long3 [4]int64
	// Long4 is OpenCL C's long4.
	Long4 [4]int64
	// Long8 is OpenCL C's long8.
	Long8 [8]int64
	// Long16 is OpenCL C's long16.
	Long16 [16]int64
)

type (
	// Ulong2 is OpenCL C's ulong2.
	Ulong2 [2]uint64
	// Ulong3 is OpenCL C's ulong3, whose fourth lane is padding.
	Ulong3 [4]uint64
	// Ulong4 is OpenCL C's ulong4.
	Ulong4 [4]uint64
	// Ulong8 is OpenCL C's ulong8.
	Ulong8 [8]uint64
	// Ulong16 is OpenCL C's ulong16.
	Ulong16 [16]uint64
)

type (
	// Half2 is OpenCL C's half2.
	Half2 [2]Half
	// Half3 is OpenCL C's half3, whose fourth lane is padding.
	Half3 [4]Half
	// Half4 is OpenCL C's half4.
	Half4 [4]Half
	// Half8 is OpenCL C's half8.
	Half8 [8]Half
	// Half16 is OpenCL C's half16.
	Half16 [16]Half
)

type (
	// Float2 is OpenCL C's float2.
	Float2 [2]float32
	// Float3 is OpenCL C's float3, whose fourth lane is padding.
	Float3 [4]float32
	// Float4 is OpenCL C's float4.
	Float4 [4]float32
	// Float8 is OpenCL C's float8.
	Float8 [8]float32
	// Float16 is OpenCL C's float16.
	Float16 [16]float32
)

type (
	// Double2 is OpenCL C's double2.
	Double2 [2]float64
	// Double3 is OpenCL C's double3, whose fourth lane is padding.
	Double3 [4]float64
	// Double4 is OpenCL C's double4.
	Double4 [4]float64
	// Double8 is OpenCL C's double8.
	Double8 [8]float64
	// Double16 is OpenCL C's double16.
	Double16 [16]float64
)
