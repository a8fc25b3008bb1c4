package builtin

// A row gives the functions that share some signatures.
//
// Each signature is written "result param param ...". A type is a built-in
// name, or one of these, where the generic type runs over the row's lanes and widths:
//
//	T   the generic type       S   its lane            W   T with lanes of twice the size
//	I   signed integers of T's size and width          U   unsigned ones
//	N   int with T's width     F   float with T's width
//	B   what comparing two T gives
//	s   a lane that stands for a T, to be splatted     n   likewise an int for an N
//
// A pointer is the type, '*', and a letter for each space that it may be in,
// of glcp; 'k' adds const and 'v' volatile.
type row struct {
	family     Family
	names      string
	lanes      string // type names
	widths     []int
	signatures string // separated by commas
}

const (
	floats   = "float double"
	signed   = "char short int long"
	integers = "char uchar short ushort int uint long ulong"
	numbers  = integers + " " + floats
)

var (
	scalarOnly = []int{1}
	upToFour   = []int{1, 2, 3, 4}
	anyWidth   = []int{1, 2, 3, 4, 8, 16}
)

var rows = []row{
	{WorkItem, "get_work_dim", "uint", scalarOnly, "uint"},
	{WorkItem, "get_global_size get_global_id get_local_size get_local_id get_num_groups get_group_id get_global_offset",
		"uint", scalarOnly, "ulong uint"},

	{Math, "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2 exp10 expm1 " +
		"fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc",
		floats, anyWidth, "T T"},
	{Math, "atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder", floats, anyWidth, "T T T"},
	{Math, "fma mad", floats, anyWidth, "T T T T"},
	{Math, "fmax fmin", floats, anyWidth, "T T T, T T s"},
	{Math, "fract modf sincos", floats, anyWidth, "T T T*glp"},
	{Math, "frexp lgamma_r", floats, anyWidth, "T T N*glp"},
	{Math, "remquo", floats, anyWidth, "T T T N*glp"},
	{Math, "ilogb", floats, anyWidth, "N T"},
	{Math, "ldexp", floats, anyWidth, "T T N, T T n"},
	{Math, "pown rootn", floats, anyWidth, "T T N"},
	{Math, "nan", floats, anyWidth, "T U"},
	{Math, "half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan " +
		"native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip native_rsqrt " +
		"native_sin native_sqrt native_tan", "float", anyWidth, "T T"},
	{Math, "half_divide half_powr native_divide native_powr", "float", anyWidth, "T T T"},

	{Integer, "abs", integers, anyWidth, "U T"},
	{Integer, "abs_diff", integers, anyWidth, "U T T"},
	{Integer, "clz popcount", integers, anyWidth, "T T"},
	{Integer, "add_sat sub_sat hadd rhadd mul_hi rotate", integers, anyWidth, "T T T"},
	{Integer, "mad_hi mad_sat", integers, anyWidth, "T T T T"},
	{Integer, "min max", integers, anyWidth, "T T T, T T s"},
	{Integer, "clamp", integers, anyWidth, "T T T T, T T s s"},
	{Integer, "upsample", "char uchar short ushort int uint", anyWidth, "W T U"},
	{Integer, "mul24", "int uint", anyWidth, "T T T"},
	{Integer, "mad24", "int uint", anyWidth, "T T T T"},

	{Common, "degrees radians sign", floats, anyWidth, "T T"},
	{Common, "min max", floats, anyWidth, "T T T, T T s"},
	{Common, "clamp", floats, anyWidth, "T T T T, T T s s"},
	{Common, "mix", floats, anyWidth, "T T T T, T T T s"},
	{Common, "step", floats, anyWidth, "T T T, T s T"},
	{Common, "smoothstep", floats, anyWidth, "T T T T, T s s T"},

	{Geometric, "cross", floats, []int{3, 4}, "T T T"},
	{Geometric, "dot distance", floats, upToFour, "S T T"},
	{Geometric, "length", floats, upToFour, "S T"},
	{Geometric, "normalize", floats, upToFour, "T T"},
	{Geometric, "fast_distance", "float", upToFour, "S T T"},
	{Geometric, "fast_length", "float", upToFour, "S T"},
	{Geometric, "fast_normalize", "float", upToFour, "T T"},

	{Relational, "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered",
		floats, anyWidth, "B T T"},
	{Relational, "isfinite isinf isnan isnormal signbit", floats, anyWidth, "B T"},
	{Relational, "any all", signed, anyWidth, "int T"},
	{Relational, "bitselect", numbers, anyWidth, "T T T T"},
	{Relational, "select", numbers, anyWidth, "T T T I, T T T U"},

	{Sync, "barrier mem_fence read_mem_fence write_mem_fence", "uint", scalarOnly, "void uint"},

	{Async, "async_work_group_copy", numbers, anyWidth, "event_t T*l T*gk ulong event_t, event_t T*g T*lk ulong event_t"},
	{Async, "async_work_group_strided_copy", numbers, anyWidth,
		"event_t T*l T*gk ulong ulong event_t, event_t T*g T*lk ulong ulong event_t"},
	{Async, "wait_group_events", "int", scalarOnly, "void int event_t*p"},
	{Async, "prefetch", numbers, anyWidth, "void T*gk ulong"},

	{Atomic, "atomic_add atomic_sub atomic_min atomic_max atomic_and atomic_or atomic_xor", "int uint", scalarOnly, "T T*glv T"},
	{Atomic, "atomic_xchg", "int uint float", scalarOnly, "T T*glv T"},
	{Atomic, "atomic_inc atomic_dec", "int uint", scalarOnly, "T T*glv"},
	{Atomic, "atomic_cmpxchg", "int uint", scalarOnly, "T T*glv T T"},
	{Atomic, "atom_add atom_sub atom_xchg atom_min atom_max atom_and atom_or atom_xor", "int uint long ulong", scalarOnly, "T T*glv T"},
	{Atomic, "atom_inc atom_dec", "int uint long ulong", scalarOnly, "T T*glv"},
	{Atomic, "atom_cmpxchg", "int uint long ulong", scalarOnly, "T T*glv T T"},

	{Printf, "printf", "int", scalarOnly, "int char*ck"},

	{Image, "read_imagef", "float", []int{4}, imageReads},
	{Image, "read_imagei", "int", []int{4}, imageReads},
	{Image, "read_imageui", "uint", []int{4}, imageReads},
	{Image, "write_imagef", "float", []int{4}, imageWrites},
	{Image, "write_imagei", "int", []int{4}, imageWrites},
	{Image, "write_imageui", "uint", []int{4}, imageWrites},
	{Image, "get_image_width get_image_channel_data_type get_image_channel_order", "int", scalarOnly,
		"int image1d_t*rw, int image1d_buffer_t*rw, int image1d_array_t*rw, int image2d_t*rw, int image2d_array_t*rw, int image3d_t*rw"},
	{Image, "get_image_height", "int", scalarOnly, "int image2d_t*rw, int image2d_array_t*rw, int image3d_t*rw"},
	{Image, "get_image_depth", "int", scalarOnly, "int image3d_t*rw"},
	{Image, "get_image_dim", "int", scalarOnly, "int2 image2d_t*rw, int2 image2d_array_t*rw, int4 image3d_t*rw"},
	{Image, "get_image_array_size", "int", scalarOnly, "ulong image1d_array_t*rw, ulong image2d_array_t*rw"},
}

// The letters after an image's '*' are its access qualifiers.
const (
	imageReads = "T image1d_t*r sampler_t int, T image1d_t*r sampler_t float, T image1d_t*r int, T image1d_buffer_t*r int, " +
		"T image1d_array_t*r sampler_t int2, T image1d_array_t*r sampler_t float2, T image1d_array_t*r int2, " +
		"T image2d_t*r sampler_t int2, T image2d_t*r sampler_t float2, T image2d_t*r int2, " +
		"T image2d_array_t*r sampler_t int4, T image2d_array_t*r sampler_t float4, T image2d_array_t*r int4, " +
		"T image3d_t*r sampler_t int4, T image3d_t*r sampler_t float4, T image3d_t*r int4"
	imageWrites = "void image1d_t*w int T, void image1d_buffer_t*w int T, void image1d_array_t*w int2 T, " +
		"void image2d_t*w int2 T, void image2d_array_t*w int4 T, void image3d_t*w int4 T"
)
