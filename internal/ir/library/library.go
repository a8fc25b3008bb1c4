// Package library holds the built-in functions of OpenCL C that are written in
// OpenCL C, for the backends that Kiln compiles for itself.
//
// The folder of a file says which types it is compiled for, with the macro T
// naming the type: "float" and "double" for that one alone, "real" and
// "transcendental" for both, "integer" for every integer, and "vector" for whole
// floats and doubles of up to four lanes. The function lib_sin defines the built-in
// sin. A function may call any built-in by its usual name, as long as no cycle
// results.
//
// # What the functions rely on
//
// Addition, subtraction and multiplication round correctly and are never fused
// or reordered. Division of floats is within 2.5 units in the last place (ULP),
// as are native_divide and native_recip for divisors from 2^-126 to 2^126; sqrt
// is within 3 and rsqrt within 2. Any arithmetic may take a denormal float for
// zero. Where none does, the functions are right for denormals too.
//
// Without [Traits.CloseExp2], only the native_ and half_ functions call native_sin,
// native_cos, native_exp2 and native_log2, so a backend may define those four by
// the full functions.
//
// # Speed
//
// Common arguments take a short path without branches or tables, which suits a
// GPU as well as a CPU that runs many work-items at a time. Rare ones are behind
// a branch.
package library

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

//go:embed *.h */*.cl
var sources embed.FS

// prefix begins the name of each function that a file offers.
const prefix = "lib_"

// Traits is what the library may assume of a device.
type Traits struct {
	FusedMad bool // mad is one exact fused operation
	Doubles  bool // functions of floats may compute in double
	// CloseExp2 says that native_exp2 is within 2.5 ULP for every argument. It needs FusedMad.
	CloseExp2 bool
}

// Lookup returns the definition of a built-in function, or nil if the library
// has none. If perLane is set, f takes and returns single lanes, and the caller
// applies it to each; otherwise f has the types of o. A second result is stored
// through a private pointer. Lookup is safe for concurrent use.
func Lookup(o *builtin.Overload, t Traits) (f *tree.Func, perLane bool) {
	switch o.Family {
	case builtin.Geometric:
		return find(o.Name, o.Params[0], t), false
	case builtin.Math, builtin.Integer, builtin.Common:
		generic := o.Params[0]
		if o.Name == "nan" {
			generic = o.Result
		}
		return find(o.Name, generic.Lane(), t), true
	default:
		return nil, false
	}
}

// Helper returns one of these functions, or nil for another name. A rounding
// is the value of a [builtin.Rounding].
//
//	float half_to_float(ushort bits)
//	ushort float_to_half(float x, int rounding)
//	ushort double_to_half(double x, int rounding)
//	double widen(float x)
//	double divide(double x, double y)
//	double square_root(double x)
func Helper(name string, t Traits) *tree.Func {
	switch name {
	case "half_to_float":
		return find("from_half", types.Of(types.Float), t)
	case "float_to_half":
		return find("to_half", types.Of(types.Float), t)
	case "double_to_half":
		return find("to_half", types.Of(types.Double), t)
	case "widen", "divide", "square_root":
		return find(name, types.Of(types.Double), t)
	}
	return nil
}

func find(name string, generic *types.Type, t Traits) *tree.Func {
	file, lane := files()[name], generic.Lane().Kind
	if file == "" {
		return nil
	}
	for _, f := range (unit{file, types.VectorOf(lane, generic.Lanes()), t}).program().Funcs {
		if f.Name == prefix+name {
			return f
		}
	}
	return nil
}

// files maps the name of each function to the file that defines it.
var files = sync.OnceValue(func() map[string]string {
	index := map[string]string{}
	for _, file := range must(fs.Glob(sources, "*/*.cl")) {
		for _, rest := range strings.Split(read(file), " "+prefix)[1:] {
			name, _, _ := strings.Cut(rest, "(")
			index[name] = file
		}
	}
	return index
})

// A unit is a file as compiled for one type and one kind of device.
type unit struct {
	file    string
	generic *types.Type
	traits  Traits
}

var programs sync.Map // from unit to func() *tree.Program

func (u unit) program() *tree.Program {
	once, ok := programs.Load(u)
	if !ok {
		once, _ = programs.LoadOrStore(u, sync.OnceValue(u.compile))
	}
	return once.(func() *tree.Program)()
}

func (u unit) compile() *tree.Program {
	text := u.prelude() + fmt.Sprintf("#line 1 %q\n", u.file) + read(u.file)
	program, _, err := clc.Compile(u.file, text, nil, clc.Target{Extensions: []string{"cl_khr_fp64"}})
	return must(program, err)
}

// prelude returns the macros that describe the type and the device, and the
// headers of the file's folder.
func (u unit) prelude() string {
	var b strings.Builder
	define := func(name string, value any) { fmt.Fprintf(&b, "#define %s %v\n", name, value) }
	lane := u.generic.Lane()
	define("T", u.generic)
	define("LANE", lane)
	define("LANES", u.generic.Lanes())
	define("BITS", 8*lane.Size)
	define("U", types.Of(types.IntegerKind(lane.Size, false)))
	for name, set := range map[string]bool{
		"SIGNED": lane.Kind.IsSigned(), "FUSED_MAD": u.traits.FusedMad, "DOUBLES": u.traits.Doubles, "CLOSE_EXP2": u.traits.CloseExp2,
	} {
		if set {
			define(name, 1)
		}
	}
	if lane.Kind.IsFloat() {
		b.WriteString(read("real.h"))
	}
	if path.Dir(u.file) == "transcendental" {
		b.WriteString(read(lane.Name+".h") + read("transcendental.h"))
	}
	return b.String()
}

func read(file string) string { return string(must(sources.ReadFile(file))) }

// must is for errors that only a fault in the embedded files can cause.
func must[T any](v T, err error) T {
	if err != nil {
		panic("library: " + err.Error())
	}
	return v
}
