package spirv

import (
	"bytes"
	"encoding/binary"

	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/internal/ir"
)

// Version goes up with every change to the compiler that changes what it writes
// or how a [Module] is run, so that saved modules are built again.
const Version = 5

// A Target is what a device offers beyond what every module needs: Vulkan 1.2,
// bufferDeviceAddress, shaderInt64 and scalarBlockLayout. The runtime enables
// each feature that it sets here.
type Target struct {
	PushConstants int // maxPushConstantsSize

	Doubles   bool // shaderFloat64
	Atomics64 bool // shaderBufferInt64Atomics and shaderSharedInt64Atomics
	// Narrow is shaderInt8, shaderInt16, storageBuffer8BitAccess and
	// storageBuffer16BitAccess. Without it, narrow stores are atomic operations
	// on the 4 bytes around them, so buffers are padded to whole words.
	Narrow bool
	// Images is shaderStorageImageWriteWithoutFormat.
	Images      bool
	MemoryModel bool // vulkanMemoryModel
	// SubGroups is the basic, ballot, shuffle and arithmetic operations in compute
	// shaders, shaderSubgroupExtendedTypes, and sub-groups of at most 64.
	SubGroups bool

	Float, Double FloatControls
	// FusedMulAdd is set if the driver is known to round Fma once.
	FusedMulAdd bool
	// FullDivide is set if the driver is known to divide accurately by floats
	// above 2^126, which Vulkan does not ask of it.
	FullDivide bool
	// FoldsZeros is set if the driver is known to compute wrongly with a constant
	// zero, such as by taking x*0 for 0 whatever x is, or to forget that a zero may be negative.
	FoldsZeros bool
	// MisroundsDoubles is set if the driver's Trunc and RoundEven are known to be wrong for doubles.
	MisroundsDoubles bool
	// MisordersLongs is set if the driver is known to compare a sign-extended int wrongly with a constant long.
	MisordersLongs bool
	// LoadsEarly is set if the driver is known to load from an address that all items
	// share even where none of them gets to, such as after the last test of a loop.
	LoadsEarly bool
	// BreaksIdioms is set if the driver is known to miscompile some idioms, and
	// modules that have certain operations. The file disguise.go lists both.
	BreaksIdioms bool
	// FencesWait is set if the driver is known to take a fence for a group, or a
	// sub-group's barrier, as a barrier that the whole group must reach. Both then
	// become fences for the device, so sub-groups must run in step.
	FencesWait bool
	// MaxNesting, if not 0, is how deep branches and loops may nest before the driver
	// computes wrongly. Each early return or continue adds a level to what follows it.
	MaxNesting int
	// MaxPrivate, if not 0, is the most bytes of private memory that the driver is known to take.
	MaxPrivate int
	// CloseExp2 is set if it has FusedMulAdd, and its Exp2 is known to be within 2.5 ULP.
	CloseExp2 bool
	// RegisterArray is the most words of a private array that the driver is known to
	// keep in registers, comparing a varying index with each place. It is 0 if unknown.
	RegisterArray int
}

// Plainest is a device with no optional feature, and Richest one with all of them.
var (
	Plainest = Target{PushConstants: 128}
	Richest  = Target{
		PushConstants: 256, Doubles: true, Atomics64: true, Narrow: true, Images: true, MemoryModel: true, SubGroups: true,
		Float: FloatControls{true, true, true}, Double: FloatControls{true, true, true},
		FusedMulAdd: true, FullDivide: true, CloseExp2: true,
	}
)

// FloatControls are the execution modes that a device has for one float type.
type FloatControls struct {
	Specials    bool // shaderSignedZeroInfNanPreserve
	Denormals   bool // shaderDenormPreserve
	RoundToEven bool // shaderRoundingModeRTE
}

// A Module is one kernel as a compute shader whose entry point is "main". It is
// plain data, which survives encoding.
//
// A dispatch reads one block of BlockSize bytes: the arguments at the offsets in
// Params, and then Inputs. The block is the push constants, unless Indirect is
// set. Then the push constants are 8 bytes, the device address of the block,
// which is a multiple of 16.
//
// Specialization constants 0, 1 and 2 are [Module.Dispatched] of the group's size, and
// the three from [LocalSizeConstant] are that size itself, even if RequiredSize is set.
// Constant [LocalArgConstant]+i is the bytes of local parameter i, rounded up to
// [ir.LocalAlign]. All are uint32.
type Module struct {
	Name string
	Code []uint32

	Params    []Param
	Inputs    []Input
	BlockSize int // a multiple of 4, and possibly 0
	Indirect  bool

	RequiredSize [3]int
	// AnyGroups is set if the kernel cannot tell how its items are grouped. The
	// runtime may then use any group size, and round the dispatch up to whole
	// groups: items past [Count] do nothing.
	AnyGroups bool
	// SubGroups is set if the kernel uses sub-groups.
	SubGroups bool
	// LocalMemory leaves out local arguments. PrivateMemory is that of one item.
	LocalMemory, PrivateMemory int

	// Samplers is set if bindings 0 to 3 of descriptor set 0 are samplers. They are
	// always the same: normalized and linear, with the address modes clamp to edge,
	// clamp to a transparent black border, repeat and mirrored repeat. Every other
	// kind of sampling is done in the shader, so a kernel's sampler is just bits.
	Samplers bool

	// Data is the constant data, to be placed at a multiple of 128. The runtime
	// adds that address to the 64-bit number at each offset in Relocs.
	Data   []byte
	Relocs []int
	// Prints is empty if the kernel does not print; see [Module.AppendPrinted].
	Prints []ir.PrintCall
}

// The specialization constants of a group's size on axis 0, and of a local parameter 0.
const (
	LocalSizeConstant = 3
	LocalArgConstant  = 6
)

// Dispatched returns the shape in which Vulkan runs a group. With sub-groups that is one
// row, since a driver may otherwise start a new sub-group with each row.
func (m *Module) Dispatched(group [3]int) [3]int {
	if m.SubGroups {
		return [3]int{group[0] * group[1] * group[2], 1, 1}
	}
	return group
}

// A Param says where an argument goes.
type Param struct {
	Kind         ir.ParamKind
	Offset, Size int // in the block, for a value, a buffer or a sampler

	// An image has a binding in descriptor set 0, from 4 on, whether or not it is
	// used. One that is written is a storage image, and another a sampled image,
	// in a view of its own kind. An image over a buffer is a texel buffer.
	Binding int
	Image   types.ImageKind
	Written bool
}

// An Input is a number that the runtime puts into the block.
type Input struct {
	Kind   InputKind
	Index  int // the axis, or the image parameter
	Offset int
}

// InputKind says what an [Input] holds. A launch may be split into dispatches,
// each of fewer than 2^32 items on an axis.
type InputKind uint8

// The inputs. The first five have 8 bytes, and the others 4.
const (
	FirstID      InputKind = iota // the global id of the dispatch's first item, with the launch's offset
	GlobalSize                    // of the launch
	GlobalOffset                  // of the launch
	DataAddress                   // of [Module.Data]
	PrintAddress                  // of the launch's print buffer

	Count      // the items of the dispatch, before rounding up to whole groups
	FirstGroup // the groups of the launch that come before the dispatch
	GroupCount // of the launch
	WorkDim
	ImageWidth
	ImageHeight
	ImageDepth // or the layers of an array of either kind
	ImageOrder // OpenCL's code, such as CLK_RGBA
	ImageType  // likewise, such as CLK_FLOAT
)

// Size returns the bytes of an input.
func (k InputKind) Size() int {
	if k <= PrintAddress {
		return 8
	}
	return 4
}

// PrintHeader is the bytes at the start of a print buffer: a uint32 that the
// runtime sets to 0, and a uint32 that it sets to the bytes after the header.
// Those start as zeros. Each call of printf adds a record of 64-bit numbers: 1
// more than its index in [Module.Prints], and then each lane of each argument.
const PrintHeader = 8

// AppendPrinted appends the text of a print buffer whose launch has ended.
// DataAddress is where the runtime put the module's Data.
func (m *Module) AppendPrinted(dst, buffer []byte, dataAddress uint64) []byte {
	text := func(address uint64) string {
		if address-dataAddress >= uint64(len(m.Data)) {
			return "(null)"
		}
		s, _, _ := bytes.Cut(m.Data[address-dataAddress:], []byte{0})
		return string(s)
	}
	for rest := buffer[PrintHeader:]; len(rest) >= 8; {
		index := binary.LittleEndian.Uint64(rest) - 1
		if index >= uint64(len(m.Prints)) {
			break
		}
		call := &m.Prints[index]
		lanes := make([]uint64, 1+call.Lanes())
		n, err := binary.Decode(rest, binary.LittleEndian, lanes)
		if err != nil {
			break
		}
		dst, rest = call.Append(dst, lanes[1:], text), rest[n:]
	}
	return dst
}
