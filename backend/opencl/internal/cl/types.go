package cl

import "structs"

// The sizes of cl_int, and of size_t, cl_ulong and handles.
const (
	IntSize  = 4
	WordSize = 8
)

// ImageFormat is cl_image_format.
type ImageFormat struct {
	_           structs.HostLayout
	Order, Type uint32
}

// ImageFormatKey is CL_IMAGE_FORMAT, whose name the type has taken.
const ImageFormatKey = 0x1110

// ImageDesc is cl_image_desc.
type ImageDesc struct {
	_                               structs.HostLayout
	Type                            uint32
	Width, Height, Depth, ArraySize uintptr
	RowPitch, SlicePitch            uintptr
	MipLevels, Samples              uint32
	Buffer                          uintptr
}
