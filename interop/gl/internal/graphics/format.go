package graphics

import (
	"fmt"

	"github.com/kiln/kiln/compute/driver"
)

// Format is a pixel format that both OpenGL and compute know.
type Format struct {
	Name    string
	Compute driver.ImageFormat
	// Pixels and Type are the arguments that transfer its bytes unchanged.
	Pixels, Type uint32
}

// family is the formats of one channel type, with 1, 2 and 4 channels.
type family struct {
	suffix   string
	internal [3]uint32
	channel  driver.ChannelType
	glType   uint32
	integer  bool
}

// The types of OpenGL's pixel transfers.
const (
	typeByte = 0x1400 + iota
	typeUnsignedByte
	typeShort
	typeUnsignedShort
	typeInt
	typeUnsignedInt
	typeFloat
	typeHalf = 0x140B
)

// RGBA8 is GL_RGBA8.
const RGBA8 = 0x8058

const (
	red, rg, rgba        = 0x1903, 0x8227, 0x1908
	srgbAlpha            = 0x8C42
	r8, rg8, srgb8Alpha8 = 0x8229, 0x822B, 0x8C43
)

func families() []family {
	return []family{
		{"8", [3]uint32{r8, rg8, RGBA8}, driver.ChannelUNorm8, typeUnsignedByte, false},
		{"16", [3]uint32{0x822A, 0x822C, 0x805B}, driver.ChannelUNorm16, typeUnsignedShort, false},
		{"8_SNORM", [3]uint32{0x8F94, 0x8F95, 0x8F97}, driver.ChannelSNorm8, typeByte, false},
		{"16_SNORM", [3]uint32{0x8F98, 0x8F99, 0x8F9B}, driver.ChannelSNorm16, typeShort, false},
		{"16F", [3]uint32{0x822D, 0x822F, 0x881A}, driver.ChannelHalf, typeHalf, false},
		{"32F", [3]uint32{0x822E, 0x8230, 0x8814}, driver.ChannelFloat, typeFloat, false},
		{"8I", [3]uint32{0x8231, 0x8237, 0x8D8E}, driver.ChannelInt8, typeByte, true},
		{"8UI", [3]uint32{0x8232, 0x8238, 0x8D7C}, driver.ChannelUint8, typeUnsignedByte, true},
		{"16I", [3]uint32{0x8233, 0x8239, 0x8D88}, driver.ChannelInt16, typeShort, true},
		{"16UI", [3]uint32{0x8234, 0x823A, 0x8D76}, driver.ChannelUint16, typeUnsignedShort, true},
		{"32I", [3]uint32{0x8235, 0x823B, 0x8D82}, driver.ChannelInt32, typeInt, true},
		{"32UI", [3]uint32{0x8236, 0x823C, 0x8D70}, driver.ChannelUint32, typeUnsignedInt, true},
	}
}

// format is the family's member with 1, 2 or 4 channels, for index 0, 1 or 2.
func (f family) format(index int) Format {
	pixels := [...]uint32{red, rg, rgba}
	if f.integer {
		pixels = [...]uint32{0x8D94, 0x8228, 0x8D99}
	}
	order := [...]driver.ChannelOrder{driver.OrderR, driver.OrderRG, driver.OrderRGBA}[index]
	return Format{
		Name:    "GL_" + order.String() + f.suffix,
		Compute: driver.ImageFormat{Order: order, Type: f.channel},
		Pixels:  pixels[index],
		Type:    f.glType,
	}
}

func lookup(internal uint32) (Format, bool) {
	if internal == srgb8Alpha8 {
		format, _ := lookup(RGBA8)
		format.Name = "GL_SRGB8_ALPHA8"
		return format, true
	}
	for _, f := range families() {
		for index, member := range f.internal {
			if member == internal {
				return f.format(index), true
			}
		}
	}
	return Format{}, false
}

// FormatOf translates a sized internal format.
func FormatOf(internal uint32) (Format, error) {
	format, ok := lookup(internal)
	if !ok {
		return format, Errorf(driver.ErrUnsupported, "format %s has no compute counterpart; use an uncompressed "+
			"R, RG or RGBA format with 8, 16 or 32 bits a channel, such as GL_RGBA8 or GL_R32F", FormatName(internal))
	}
	return format, nil
}

// Sized gives the 8-bit format that GL_RED, GL_RG, GL_RGBA or GL_SRGB_ALPHA
// usually stands for, and any other format unchanged.
func Sized(internal uint32) uint32 {
	switch internal {
	case red:
		return r8
	case rg:
		return rg8
	case rgba:
		return RGBA8
	case srgbAlpha:
		return srgb8Alpha8
	}
	return internal
}

// FormatName names an internal format, or gives its number.
func FormatName(internal uint32) string {
	if format, ok := lookup(internal); ok {
		return format.Name
	}
	name, ok := map[uint32]string{
		0x1902: "DEPTH_COMPONENT", 0x1903: "RED", 0x1906: "ALPHA", 0x1907: "RGB", 0x1908: "RGBA",
		0x1909: "LUMINANCE", 0x190A: "LUMINANCE_ALPHA", 0x8227: "RG", 0x84F9: "DEPTH_STENCIL",
		0x8051: "RGB8", 0x8054: "RGB16", 0x8056: "RGBA4", 0x8057: "RGB5_A1", 0x8059: "RGB10_A2",
		0x81A5: "DEPTH_COMPONENT16", 0x81A6: "DEPTH_COMPONENT24", 0x81A7: "DEPTH_COMPONENT32",
		0x8815: "RGB32F", 0x881B: "RGB16F", 0x88F0: "DEPTH24_STENCIL8", 0x8C3A: "R11F_G11F_B10F",
		0x8C3D: "RGB9_E5", 0x8C41: "SRGB8", 0x8CAC: "DEPTH_COMPONENT32F", 0x8CAD: "DEPTH32F_STENCIL8",
		0x8D48: "STENCIL_INDEX8", 0x8D62: "RGB565", 0x8D71: "RGB32UI", 0x8D77: "RGB16UI", 0x8D7D: "RGB8UI",
		0x8D83: "RGB32I", 0x8D89: "RGB16I", 0x8D8F: "RGB8I", 0x8F96: "RGB8_SNORM", 0x8F9A: "RGB16_SNORM",
		0x906F: "RGB10_A2UI", 0x83F0: "COMPRESSED_RGB_S3TC_DXT1", 0x83F1: "COMPRESSED_RGBA_S3TC_DXT1",
		0x83F2: "COMPRESSED_RGBA_S3TC_DXT3", 0x83F3: "COMPRESSED_RGBA_S3TC_DXT5",
		0x8DBB: "COMPRESSED_RED_RGTC1", 0x8DBD: "COMPRESSED_RG_RGTC2", 0x8E8C: "COMPRESSED_RGBA_BPTC_UNORM",
		0x9274: "COMPRESSED_RGB8_ETC2", 0x9278: "COMPRESSED_RGBA8_ETC2_EAC",
		0x803C: "ALPHA8", 0x8040: "LUMINANCE8", 0x8045: "LUMINANCE8_ALPHA8", 0x804B: "INTENSITY8",
		0x2A10: "R3_G3_B2", 0x804F: "RGB4", 0x8050: "RGB5", 0x8052: "RGB10", 0x8053: "RGB12",
		0x8055: "RGBA2", 0x805A: "RGBA12", 0x80E1: "BGRA", 0x93A1: "BGRA8", 0x8C40: "SRGB", 0x8C42: "SRGB_ALPHA",
		0x8DBC: "COMPRESSED_SIGNED_RED_RGTC1", 0x8DBE: "COMPRESSED_SIGNED_RG_RGTC2",
		0x8E8D: "COMPRESSED_SRGB_ALPHA_BPTC_UNORM", 0x8E8E: "COMPRESSED_RGB_BPTC_SIGNED_FLOAT",
		0x8E8F: "COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT",
	}[internal]
	if !ok {
		return fmt.Sprintf("%#04x", internal)
	}
	return "GL_" + name
}
