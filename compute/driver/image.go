package driver

import "github.com/kiln/kiln/internal/enum"

// ImageKind is the shape of an image.
type ImageKind uint8

// The kinds of image.
const (
	Image2D ImageKind = iota
	Image1D
	Image1DBuffer
	Image1DArray
	Image2DArray
	Image3D
)

func (k ImageKind) String() string {
	return enum.Name(k, "2D", "1D", "1D buffer", "1D array", "2D array", "3D")
}

// ChannelOrder lists a pixel's channels as they lie in memory.
type ChannelOrder uint8

// The channel orders. An x marks padding, which makes the border opaque or not
// as if the image had alpha.
const (
	OrderRGBA ChannelOrder = iota
	OrderR
	OrderA
	OrderRG
	OrderRA
	OrderRGB
	OrderBGRA
	OrderARGB
	OrderIntensity
	OrderLuminance
	OrderRx
	OrderRGx
	OrderRGBx
)

func (o ChannelOrder) String() string {
	return enum.Name(o, "RGBA", "R", "A", "RG", "RA", "RGB", "BGRA", "ARGB",
		"intensity", "luminance", "Rx", "RGx", "RGBx")
}

// Channels is the number of values stored for a pixel, or 0 for an unknown
// order.
func (o ChannelOrder) Channels() int {
	switch o {
	case OrderR, OrderA, OrderIntensity, OrderLuminance, OrderRx:
		return 1
	case OrderRG, OrderRA, OrderRGx:
		return 2
	case OrderRGB, OrderRGBx:
		return 3
	case OrderRGBA, OrderBGRA, OrderARGB:
		return 4
	}
	return 0
}

// ChannelType is how a channel is stored.
type ChannelType uint8

// The channel types. Kernels see UNorm as 0 to 1 and SNorm as -1 to 1. The 565,
// 555 and 101010 types pack a whole RGB or RGBx pixel.
const (
	ChannelUNorm8 ChannelType = iota
	ChannelUNorm16
	ChannelSNorm8
	ChannelSNorm16
	ChannelUNorm565
	ChannelUNorm555
	ChannelUNorm101010
	ChannelInt8
	ChannelInt16
	ChannelInt32
	ChannelUint8
	ChannelUint16
	ChannelUint32
	ChannelHalf
	ChannelFloat
)

func (t ChannelType) String() string {
	return enum.Name(t, "unorm8", "unorm16", "snorm8", "snorm16", "unorm565", "unorm555",
		"unorm101010", "int8", "int16", "int32", "uint8", "uint16", "uint32", "half", "float")
}

// ImageFormat is the layout of a pixel. The zero value is 8-bit RGBA.
type ImageFormat struct {
	Order ChannelOrder
	Type  ChannelType
}

func (f ImageFormat) String() string { return f.Order.String() + " " + f.Type.String() }

// PixelSize is the bytes in one pixel, or 0 if the order and the type do not go
// together.
func (f ImageFormat) PixelSize() int {
	var size int
	var packed, integer bool
	switch f.Type {
	case ChannelUNorm8, ChannelSNorm8:
		size = 1
	case ChannelUNorm16, ChannelSNorm16, ChannelHalf:
		size = 2
	case ChannelFloat:
		size = 4
	case ChannelInt8, ChannelUint8:
		size, integer = 1, true
	case ChannelInt16, ChannelUint16:
		size, integer = 2, true
	case ChannelInt32, ChannelUint32:
		size, integer = 4, true
	case ChannelUNorm565, ChannelUNorm555:
		size, packed = 2, true
	case ChannelUNorm101010:
		size, packed = 4, true
	}
	switch {
	case packed != (f.Order == OrderRGB || f.Order == OrderRGBx),
		size != 1 && (f.Order == OrderBGRA || f.Order == OrderARGB),
		integer && (f.Order == OrderIntensity || f.Order == OrderLuminance):
		return 0
	case packed:
		return size
	}
	return size * f.Order.Channels()
}

// Addressing says what a sampler reads outside the image.
type Addressing uint8

// The addressing modes. The repeating ones need normalized coordinates.
const (
	AddressClampToEdge    Addressing = iota // the nearest pixel
	AddressClamp                            // the border colour
	AddressRepeat                           // the image again
	AddressMirroredRepeat                   // the image again, flipped each time
	AddressNone                             // undefined: the kernel stays inside
)

func (a Addressing) String() string {
	return enum.Name(a, "clamp to edge", "clamp", "repeat", "mirrored repeat", "none")
}

// Filter says what a sampler reads between pixel centres.
type Filter uint8

// The filters.
const (
	FilterNearest Filter = iota
	FilterLinear
)

func (f Filter) String() string { return enum.Name(f, "nearest", "linear") }
