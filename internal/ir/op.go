package ir

// Op is an operation. Below, x, y and z are its Args. Unless it says otherwise,
// they and the result have one type. The suffixes S and U mean signed and
// unsigned.
type Op uint8

// The operations.
const (
	Const Op = iota // Bits

	// On integers and floats.

	Add
	Sub
	Mul
	Neg

	// On integers. A division by zero or one that overflows gives any value.

	DivS
	DivU
	RemS // has the sign of x
	RemU
	MulHighS
	MulHighU
	MinS
	MinU
	MaxS
	MaxU
	And // these four take Bool too
	Or
	Xor
	Not
	Shl // y is an I32, less than the bits of x
	ShrS
	ShrU
	LeadingZeros // the result is an I32, here and in PopCount
	PopCount

	// On floats.

	Div    // within 2.5 ULP for F32, and exact for F64
	MulAdd // x*y + z, fused or not
	Abs
	Min // the other operand if one is NaN
	Max
	Floor
	Ceil
	RoundToZero
	RoundToEven
	Sqrt  // within 3 ULP for F32, and exact for F64
	Rsqrt // F32, within 2 ULP

	// The device's own approximations, on F32.

	NativeDiv
	NativeSin
	NativeCos
	NativeExp2
	NativeLog2

	// Comparisons give a Bool. With a NaN, only NotEqual holds.

	Equal // integers and floats
	NotEqual
	LessS
	LessU
	LessEqualS
	LessEqualU
	Less // floats
	LessEqual
	Select // y if the Bool x holds, else z

	// Conversions to the value's type.

	Trunc   // I64 to I32
	ExtendS // I32 to I64
	ExtendU
	Bitcast  // between an integer and a float of one size
	ToFloatS // from either integer type, to nearest even
	ToFloatU
	ToIntS // from either float type, toward zero; any value if it does not fit
	ToIntU
	Resize // between F32 and F64, to nearest even

	Lane // result Index of x

	// Where a work-item stands. Index is the axis, from 0 to 2.

	GlobalID // I64
	GlobalSize
	GlobalOffset
	LocalID // I32; a group has at most 65,536 items
	LocalSize
	GroupID
	GroupCount
	WorkDim // I32, with no axis, as are the next three
	SubGroupID
	SubGroupLocalID
	SubGroupSize // of all sub-groups but perhaps the last, at most 64

	DataAddress  // I64; see [Kernel]
	LocalArgSize // I32: the bytes of local parameter Index, rounded up to [LocalAlign]
	ImageWidth   // I32: of image parameter Index
	ImageHeight
	ImageDepth // or the layers of an array of either kind
	ImageOrder // OpenCL's code, such as CLK_RGBA
	ImageType  // likewise, such as CLK_FLOAT

	// Offset is the address x, a Pointer or an I64, moved by the I64 y. In a
	// correct kernel it stays with the buffer or object that x is in.
	Offset

	// Operations on type Pointer, which the passes remove.

	Address     // of Object
	PointerBits // x as an I64
	BitsPointer // the I64 x as a pointer

	Get // Var
	Set // Var = x

	Load  // from address x, with Access; several Lanes follow each other in memory
	Store // Args[1:], up to 4 of one type, from address x on, with Access
	// Atomic replaces the integer at address x, with Access, and gives the old
	// one. It orders nothing else. Index is an Op that combines the old value with
	// y (Add, Sub, And, Or, Xor, MinS, MinU, MaxS or MaxU), or Set, which stores y,
	// or Equal, which stores y if the old value equals z.
	Atomic

	// ReadImage gives 4 Lanes of F32 or I32 from image parameter Index. x is a
	// sampler's bits, and the rest are the 1 to 3 coordinates of the image's kind,
	// all I32 or all F32. Bits is 1 if I32 channels are signed.
	ReadImage
	// WriteImage takes 4 channels, as ReadImage gives them, and then I32
	// coordinates.
	WriteImage

	// Print is Prints[Index] with an operand for each lane, and gives an I32: 0, or
	// -1 if there is no room for the output.
	Print

	// Index holds the flags of package builtin: which spaces are ordered.

	Barrier
	SubGroupBarrier
	Fence

	// Collective operations see the active work-items of a sub-group.

	Ballot  // an I64 with bit i set if the Bool x holds in item i
	Shuffle // x of the item numbered y, an I32; any value if that is not active
	// Index is the Op that combines: Add, Min, Max or their integer forms.
	Reduce
	ScanInclusive
	ScanExclusive

	If    // Body if the Bool x holds, and otherwise Else
	Loop  // Body, again and again
	Block // Body, once
	Break // goes on after Target

	opCount
)

type flags uint8

const (
	pure flags = 1 << iota
	commutes
	effect  // it stays even if nothing uses its result
	varies  // work-items get different results from the same operands
	grouped // it shows how work-items are grouped
)

// Pure reports whether op depends only on its operands and the launch, and can
// neither fail nor have an effect.
func (op Op) Pure() bool { return ops[op].flags&pure != 0 }

// HasEffect reports whether op changes memory, prints or waits.
func (op Op) HasEffect() bool { return ops[op].flags&effect != 0 }

// Varies reports whether work-items may get different results from equal operands.
func (op Op) Varies() bool { return ops[op].flags&varies != 0 }

// HasLists reports whether op is If, Loop or Block.
func (op Op) HasLists() bool { return op >= If && op <= Block }

// Compares reports whether op is a comparison.
func (op Op) Compares() bool { return op >= Equal && op <= LessEqual }

// Unsigned returns the twin of an operation with the suffix S, which is declared next.
func (op Op) Unsigned() Op { return op + 1 }

func (op Op) String() string { return ops[op].name }

// ops describes each operation. Types is for [Verify]: a letter for the result
// and one for each operand. v, b, w, l, s and p are Void, Bool, I32, I64, F32 and
// Pointer. I is any integer, F any float, N any number, L an integer or Bool,
// and T anything; a capital is one type throughout. Operations without letters
// have rules of their own.
var ops = [opCount]struct {
	name, types string
	flags       flags
}{
	Const:        {"const", "T", pure},
	Add:          {"add", "NNN", pure | commutes},
	Sub:          {"sub", "NNN", pure},
	Mul:          {"mul", "NNN", pure | commutes},
	Neg:          {"neg", "NN", pure},
	DivS:         {"div_s", "III", pure},
	DivU:         {"div_u", "III", pure},
	RemS:         {"rem_s", "III", pure},
	RemU:         {"rem_u", "III", pure},
	MulHighS:     {"mul_high_s", "III", pure | commutes},
	MulHighU:     {"mul_high_u", "III", pure | commutes},
	MinS:         {"min_s", "III", pure | commutes},
	MinU:         {"min_u", "III", pure | commutes},
	MaxS:         {"max_s", "III", pure | commutes},
	MaxU:         {"max_u", "III", pure | commutes},
	And:          {"and", "LLL", pure | commutes},
	Or:           {"or", "LLL", pure | commutes},
	Xor:          {"xor", "LLL", pure | commutes},
	Not:          {"not", "LL", pure},
	Shl:          {"shl", "IIw", pure},
	ShrS:         {"shr_s", "IIw", pure},
	ShrU:         {"shr_u", "IIw", pure},
	LeadingZeros: {"leading_zeros", "wI", pure},
	PopCount:     {"pop_count", "wI", pure},

	Div:         {"div", "FFF", pure},
	MulAdd:      {"mul_add", "FFFF", pure},
	Abs:         {"abs", "FF", pure},
	Min:         {"min", "FFF", pure},
	Max:         {"max", "FFF", pure},
	Floor:       {"floor", "FF", pure},
	Ceil:        {"ceil", "FF", pure},
	RoundToZero: {"round_to_zero", "FF", pure},
	RoundToEven: {"round_to_even", "FF", pure},
	Sqrt:        {"sqrt", "FF", pure},
	Rsqrt:       {"rsqrt", "ss", pure},
	NativeDiv:   {"native_div", "sss", pure},
	NativeSin:   {"native_sin", "ss", pure},
	NativeCos:   {"native_cos", "ss", pure},
	NativeExp2:  {"native_exp2", "ss", pure},
	NativeLog2:  {"native_log2", "ss", pure},

	Equal:      {"equal", "bNN", pure | commutes},
	NotEqual:   {"not_equal", "bNN", pure | commutes},
	LessS:      {"less_s", "bII", pure},
	LessU:      {"less_u", "bII", pure},
	LessEqualS: {"less_equal_s", "bII", pure},
	LessEqualU: {"less_equal_u", "bII", pure},
	Less:       {"less", "bFF", pure},
	LessEqual:  {"less_equal", "bFF", pure},
	Select:     {"select", "TbTT", pure},

	Trunc:    {"trunc", "wl", pure},
	ExtendS:  {"extend_s", "lw", pure},
	ExtendU:  {"extend_u", "lw", pure},
	Bitcast:  {"bitcast", "", pure},
	ToFloatS: {"to_float_s", "FI", pure},
	ToFloatU: {"to_float_u", "FI", pure},
	ToIntS:   {"to_int_s", "IF", pure},
	ToIntU:   {"to_int_u", "IF", pure},
	Resize:   {"resize", "", pure},
	Lane:     {"lane", "TT", pure},

	GlobalID:        {"global_id", "l", pure | varies},
	GlobalSize:      {"global_size", "l", pure},
	GlobalOffset:    {"global_offset", "l", pure},
	LocalID:         {"local_id", "w", pure | varies | grouped},
	LocalSize:       {"local_size", "w", pure | grouped},
	GroupID:         {"group_id", "w", pure | grouped},
	GroupCount:      {"group_count", "w", pure | grouped},
	WorkDim:         {"work_dim", "w", pure},
	SubGroupID:      {"sub_group_id", "w", pure | varies | grouped},
	SubGroupLocalID: {"sub_group_local_id", "w", pure | varies | grouped},
	SubGroupSize:    {"sub_group_size", "w", pure | grouped},
	DataAddress:     {"data_address", "l", pure},
	LocalArgSize:    {"local_arg_size", "w", pure},
	ImageWidth:      {"image_width", "w", pure},
	ImageHeight:     {"image_height", "w", pure},
	ImageDepth:      {"image_depth", "w", pure},
	ImageOrder:      {"image_order", "w", pure},
	ImageType:       {"image_type", "w", pure},

	Address:     {"address", "p", pure},
	Offset:      {"offset", "TTl", pure},
	PointerBits: {"pointer_bits", "lp", pure},
	BitsPointer: {"bits_pointer", "pl", pure},

	Get:        {"get", "T", 0},
	Set:        {"set", "vT", 0},
	Load:       {"load", "", 0},
	Store:      {"store", "", effect},
	Atomic:     {"atomic", "", effect | varies},
	ReadImage:  {"read_image", "", 0},
	WriteImage: {"write_image", "", effect},
	Print:      {"print", "", effect | varies},

	Barrier:         {"barrier", "v", effect | grouped},
	SubGroupBarrier: {"sub_group_barrier", "v", effect | grouped},
	Fence:           {"fence", "v", effect},
	Ballot:          {"ballot", "lb", varies | grouped},
	Shuffle:         {"shuffle", "NNw", varies | grouped},
	Reduce:          {"reduce", "NN", varies | grouped},
	ScanInclusive:   {"scan_inclusive", "NN", varies | grouped},
	ScanExclusive:   {"scan_exclusive", "NN", varies | grouped},

	If:    {"if", "vb", 0},
	Loop:  {"loop", "v", 0},
	Block: {"block", "v", 0},
	Break: {"break", "v", 0},
}
