package driver

import (
	"slices"
	"time"
)

// PlatformInfo describes a platform.
type PlatformInfo struct {
	Name, Vendor string
	// Backend is the [Backend.Name] of the backend that the platform belongs to, or empty
	// if that backend does not set it. It is never "auto", which only passes on others' platforms.
	Backend string
	// Profile is "FULL_PROFILE" or "EMBEDDED_PROFILE".
	Profile    string
	Version    Version
	Extensions []string
	// Simulated is set for a platform that stands in for hardware, such as the
	// mock's. A KILN_DEVICE that names none of its devices is no error.
	Simulated bool
}

// HasExtension reports whether the platform lists the extension.
func (p PlatformInfo) HasExtension(name string) bool { return slices.Contains(p.Extensions, name) }

// DeviceInfo describes a device. Sizes are in bytes. What a driver does not
// report is zero.
type DeviceInfo struct {
	Name, Vendor string
	VendorID     uint32
	// Type is never [DefaultDevice]; Default marks the platform's default.
	Type    DeviceType
	Default bool
	// Profile is "FULL_PROFILE" or "EMBEDDED_PROFILE".
	Profile string
	// Version is the device's OpenCL version, and LanguageVersion that of its
	// OpenCL C.
	Version, LanguageVersion, DriverVersion Version
	Extensions, BuiltInKernels              []string
	// UUID identifies the device across APIs.
	UUID [16]byte
	// CUDACapability is the compute capability, where NVIDIA's OpenCL driver runs
	// the device. Kernels for such a device may hold PTX.
	CUDACapability Version

	// UnavailableReason may say why a device is not Available, such as "lacks X".
	UnavailableReason           string
	Available, Compiler, Linker bool
	AddressBits                 int
	LittleEndian                bool
	ClockMHz, ComputeUnits      int

	// GlobalMemory is the device's memory, and MaxAllocation its largest buffer.
	GlobalMemory, MaxAllocation int64
	CacheKind                   CacheKind
	CacheSize                   int64
	CacheLineSize               int
	LocalMemoryKind             LocalMemoryKind
	LocalMemory                 int
	// Alignment is that of every buffer, and the step of sub-buffer offsets.
	Alignment int
	// MinTypeAlignment is the smallest alignment that suits every data type.
	MinTypeAlignment int
	// UnifiedMemory is set if the device and the host share their memory.
	UnifiedMemory, ErrorCorrection bool

	// MaxWorkGroupSize limits the items in a group, and MaxWorkItemSizes its
	// extent on each axis.
	MaxWorkGroupSize, MaxWorkItemDimensions int
	MaxWorkItemSizes                        [3]int
	// MinSubGroupSize and MaxSubGroupSize bound the size that a kernel's sub-groups
	// can get.
	MinSubGroupSize, MaxSubGroupSize int
	MaxConstantBuffer                int64
	MaxConstantArgs                  int
	// MaxParameterSize limits all arguments of a kernel together.
	MaxParameterSize int
	PrintfBufferSize int

	// Images is set if the device has images and samplers.
	Images      bool
	ImageLimits ImageLimits

	NativeVectorWidths, PreferredVectorWidths VectorWidths
	HalfConfig, FloatConfig, DoubleConfig     FloatConfig

	// OutOfOrderQueues and ProfilingQueues say which queue options work.
	OutOfOrderQueues, ProfilingQueues bool
	TimerResolution                   time.Duration
	// RunsKernels and RunsNativeKernels are the execution capabilities.
	RunsKernels, RunsNativeKernels bool
	// PrefersUserSync is set if the device would rather have the program
	// synchronise the memory that it shares with another API.
	PrefersUserSync bool
	Partition       PartitionInfo
}

// HasExtension reports whether the device lists the extension.
func (d DeviceInfo) HasExtension(name string) bool { return slices.Contains(d.Extensions, name) }

// HasDouble reports whether kernels can use double.
func (d DeviceInfo) HasDouble() bool { return d.DoubleConfig != 0 || d.HasExtension("cl_khr_fp64") }

// HasHalf reports whether kernels can compute with half. All can store it.
func (d DeviceInfo) HasHalf() bool { return d.HasExtension("cl_khr_fp16") }

// HasWritable3DImages reports whether kernels can write to 3D images.
func (d DeviceInfo) HasWritable3DImages() bool {
	return d.Images && d.HasExtension("cl_khr_3d_image_writes")
}

// HasGLSharing reports whether the device advertises sharing with OpenGL.
// Drivers err both ways; package interop/gl finds out what really works.
func (d DeviceInfo) HasGLSharing() bool {
	return d.HasExtension("cl_khr_gl_sharing") || d.HasExtension("cl_APPLE_gl_sharing")
}

// ImageLimits bounds a device's images, in pixels, and how many images and
// samplers one kernel can take.
type ImageLimits struct {
	// Max2D is the width and height of 2D images and arrays. Its width also
	// limits 1D images and arrays.
	Max2D [2]int
	Max3D [3]int
	// MaxBufferWidth limits a 1D image over a buffer.
	MaxBufferWidth, MaxLayers              int
	MaxReadArgs, MaxWriteArgs, MaxSamplers int
}

// VectorWidths gives a number of lanes for each scalar type, and 0 for a type
// that the device lacks.
type VectorWidths struct {
	Char, Short, Int, Long, Half, Float, Double int
}

// PartitionInfo says how a device can be split into sub-devices.
type PartitionInfo struct {
	MaxSubDevices                       int
	Equally, ByCounts, ByAffinityDomain bool
	// AffinityDomains holds some of "NUMA", "L4", "L3", "L2", "L1" and "next".
	AffinityDomains []string
}
