package compute

import "github.com/kiln/kiln/compute/driver"

// Backend is a way to reach devices, such as opencl.New() or mock.New().
type Backend = driver.Backend

// The fields and methods of these types are documented in package [driver].
type (
	// PlatformInfo describes a platform.
	PlatformInfo = driver.PlatformInfo
	// DeviceInfo describes a device.
	DeviceInfo = driver.DeviceInfo
	// ImageLimits bounds a device's images.
	ImageLimits = driver.ImageLimits
	// VectorWidths gives a number of lanes for each scalar type.
	VectorWidths = driver.VectorWidths
	// PartitionInfo says how a device can be split.
	PartitionInfo = driver.PartitionInfo
	// Version is a version as text and as numbers.
	Version = driver.Version
	// Param describes a kernel's parameter.
	Param = driver.Param
	// WorkGroupInfo holds a kernel's limits and needs on one device.
	WorkGroupInfo = driver.WorkGroupInfo
	// DeviceType is a class of device.
	DeviceType = driver.DeviceType
	// CacheKind is the kind of cache in front of global memory.
	CacheKind = driver.CacheKind
	// LocalMemoryKind is where local memory lives.
	LocalMemoryKind = driver.LocalMemoryKind
	// FloatConfig is a set of floating-point capabilities.
	FloatConfig = driver.FloatConfig
	// AddressSpace is where a parameter points.
	AddressSpace = driver.AddressSpace
)

// The device types. DefaultDevice selects a platform's default device, whatever
// its type.
const (
	CPU           = driver.CPU
	GPU           = driver.GPU
	Accelerator   = driver.Accelerator
	Custom        = driver.Custom
	DefaultDevice = driver.DefaultDevice
)

// The kinds of cache and of local memory.
const (
	CacheNone            = driver.CacheNone
	CacheReadOnly        = driver.CacheReadOnly
	CacheReadWrite       = driver.CacheReadWrite
	LocalMemoryNone      = driver.LocalMemoryNone
	LocalMemoryDedicated = driver.LocalMemoryDedicated
	LocalMemoryGlobal    = driver.LocalMemoryGlobal
)

// The floating-point capabilities.
const (
	FloatDenormals       = driver.FloatDenormals
	FloatInfNaN          = driver.FloatInfNaN
	FloatRoundToNearest  = driver.FloatRoundToNearest
	FloatRoundToZero     = driver.FloatRoundToZero
	FloatRoundToInf      = driver.FloatRoundToInf
	FloatFMA             = driver.FloatFMA
	FloatSoftware        = driver.FloatSoftware
	FloatExactDivideSqrt = driver.FloatExactDivideSqrt
)

// The address spaces of a [Param].
const (
	SpacePrivate  = driver.Private
	SpaceGlobal   = driver.Global
	SpaceConstant = driver.Constant
	SpaceLocal    = driver.Local
)

// Access says what kernels may do with a buffer or an image.
type Access = driver.Access

// The access modes.
const (
	ReadWrite = driver.ReadWrite
	ReadOnly  = driver.ReadOnly
	WriteOnly = driver.WriteOnly
)

// MapMode says what the host does with mapped memory.
type MapMode = driver.MapMode

// The map modes.
const (
	MapReadWrite = driver.MapReadWrite // read and change the contents
	MapRead      = driver.MapRead      // only read them
	MapDiscard   = driver.MapDiscard   // overwrite all of them; they start undefined
)

// Status is how far a command has come.
type Status = driver.Status

// The states of a command, in order.
const (
	Queued    = driver.Queued
	Submitted = driver.Submitted
	Running   = driver.Running
	Complete  = driver.Complete
)

// Times says when a command was queued, submitted, started and ended, on the
// device's clock.
type Times = driver.Times

// ImageKind is the shape of an image.
type ImageKind = driver.ImageKind

// The kinds of image.
const (
	Image2D       = driver.Image2D
	Image1D       = driver.Image1D
	Image1DBuffer = driver.Image1DBuffer
	Image1DArray  = driver.Image1DArray
	Image2DArray  = driver.Image2DArray
	Image3D       = driver.Image3D
)

// ImageFormat is a channel order and a channel type. The zero value is 8-bit
// RGBA.
type ImageFormat = driver.ImageFormat

// ChannelOrder lists a pixel's channels as they lie in memory.
type ChannelOrder = driver.ChannelOrder

// The channel orders.
const (
	OrderRGBA      = driver.OrderRGBA
	OrderR         = driver.OrderR
	OrderA         = driver.OrderA
	OrderRG        = driver.OrderRG
	OrderRA        = driver.OrderRA
	OrderRGB       = driver.OrderRGB
	OrderBGRA      = driver.OrderBGRA
	OrderARGB      = driver.OrderARGB
	OrderIntensity = driver.OrderIntensity
	OrderLuminance = driver.OrderLuminance
	OrderRx        = driver.OrderRx
	OrderRGx       = driver.OrderRGx
	OrderRGBx      = driver.OrderRGBx
)

// ChannelType is how a channel is stored.
type ChannelType = driver.ChannelType

// The channel types. Kernels see UNorm as 0 to 1 and SNorm as -1 to 1. The 565,
// 555 and 101010 types pack a whole RGB or RGBx pixel.
const (
	ChannelUNorm8      = driver.ChannelUNorm8
	ChannelUNorm16     = driver.ChannelUNorm16
	ChannelSNorm8      = driver.ChannelSNorm8
	ChannelSNorm16     = driver.ChannelSNorm16
	ChannelUNorm565    = driver.ChannelUNorm565
	ChannelUNorm555    = driver.ChannelUNorm555
	ChannelUNorm101010 = driver.ChannelUNorm101010
	ChannelInt8        = driver.ChannelInt8
	ChannelInt16       = driver.ChannelInt16
	ChannelInt32       = driver.ChannelInt32
	ChannelUint8       = driver.ChannelUint8
	ChannelUint16      = driver.ChannelUint16
	ChannelUint32      = driver.ChannelUint32
	ChannelHalf        = driver.ChannelHalf
	ChannelFloat       = driver.ChannelFloat
)

// Addressing says what a sampler reads outside the image.
type Addressing = driver.Addressing

// The addressing modes. The repeating ones need normalized coordinates.
const (
	AddressClampToEdge    = driver.AddressClampToEdge    // the nearest pixel
	AddressClamp          = driver.AddressClamp          // the border colour
	AddressRepeat         = driver.AddressRepeat         // the image again
	AddressMirroredRepeat = driver.AddressMirroredRepeat // the image again, flipped each time
	AddressNone           = driver.AddressNone           // undefined: the kernel stays inside
)

// Filter says what a sampler reads between pixel centres.
type Filter = driver.Filter

// The filters.
const (
	FilterNearest = driver.FilterNearest
	FilterLinear  = driver.FilterLinear
)
