// Package spirv writes kernels as compute shaders for Vulkan.
//
// [Compile] takes a checked program and what a device offers, and gives one
// [Module] for each kernel: the SPIR-V, and what the runtime must know to launch
// it. It needs no driver. After package lower has made the IR, there are two steps.
//
// The first, in the files legal_*.go, rewrites the IR until each operation is one
// that Vulkan has, with the same meaning. It stays in the IR so that constants
// fold. For example, a byte is stored to local memory that is also used as floats:
//
//	store @0 8-bit v1 v2    becomes    v3 = shr_s.i32 v1 2
//	                                   ... shift v2 and its mask into place ...
//	                                   atomic.i32 and @0 v3 v7
//	                                   atomic.i32 or @0 v3 v6
//
// The second, in write_*.go, spells each operation as an instruction or two.
// Variables and arrays are left to the driver to put into registers. Both steps
// avoid the faults of NVIDIA's driver through disguise.go.
//
// A global pointer is a 64-bit integer that becomes a pointer at each access, so
// casts, null and aliasing need no work. Each private or local object is an array
// of unsigned integers. No floating-point instruction may be contracted.
package spirv
