package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/internal/ir"
	"github.com/kiln/kiln/internal/ir/library"
)

func (b *builder) traits() library.Traits {
	return library.Traits{FusedMad: b.FusedMulAdd, Doubles: b.Doubles, CloseExp2: b.CloseExp2}
}

// relaxable lists the functions that -cl-fast-relaxed-math turns into their native_ forms.
var relaxable = []string{"sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10", "powr"}

var nativeOps = map[string]ir.Op{
	"native_sin": ir.NativeSin, "native_cos": ir.NativeCos, "native_exp2": ir.NativeExp2, "native_log2": ir.NativeLog2,
}

// mathematics lowers the families Math, Integer, Common and Geometric.
func (b *builder) mathematics(e *tree.BuiltinCall, args []value) value {
	f := *e.Func
	t := f.Params[0].Lane()
	if b.program.RelaxedMath && b.NativeMath && !b.library && t.Kind == types.Float && slices.Contains(relaxable, f.Name) {
		f.Name = "native_" + f.Name
	}
	if _, native := nativeOps[f.Name]; native && !b.NativeMath {
		f.Name = strings.TrimPrefix(f.Name, "native_")
	}
	column := func(i int) value {
		return lanewise(len(args), func(j int) *ir.Value { return args[j][min(i, len(args[j])-1)] })
	}
	if first := b.primitive(f.Name, t, column(0)); first != nil {
		return lanewise(e.T.Lanes(), func(i int) *ir.Value { return b.primitive(f.Name, t, column(i)) })
	}

	definition, perLane := library.Lookup(&f, b.traits())
	if !perLane {
		return b.callLibrary(definition, args...)
	}
	var second *types.Type // of a result that is stored through the last argument
	pointer := e.Args[len(args)-1].Type()
	if pointer.Kind == types.Pointer {
		second = pointer.Elem.Lane()
	}
	var results, seconds value
	for i := range e.T.Lanes() {
		pair := b.callOnLane(definition, column(i), second)
		results, seconds = append(results, pair[0]), append(seconds, pair[1:]...)
	}
	if second != nil {
		b.store(pointee(args[len(args)-1][0], pointer, pointer.Elem), seconds)
	}
	return results
}

// callOnLane calls a function of the library on scalars. If second is not nil,
// the function has a second result of that type.
func (b *builder) callOnLane(definition *tree.Func, args value, second *types.Type) value {
	lists := make([]value, len(args))
	for i := range args {
		lists[i] = args[i : i+1]
	}
	if second == nil {
		return b.callLibrary(definition, lists...)
	}
	out := b.inMemory(&tree.Var{Name: definition.Name, Type: second, Align: second.Align})
	lists[len(lists)-1] = value{out.address}
	return slices.Concat(b.callLibrary(definition, lists...), b.load(out))
}

var basicHelpers = map[ir.Op]string{ir.Resize: "widen", ir.Div: "divide", ir.Sqrt: "square_root"}

// basic adds an operation with a result of type t, unless [Options.OwnDoubles] forbids
// it. Then it folds if it can, and is otherwise left to the library.
func (b *builder) basic(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := b.Emit(ir.Value{Op: op, Type: t}, args...)
	if !b.OwnDoubles || t != ir.F64 || basicHelpers[v.Op] == "" {
		return v
	}
	return b.callOnLane(library.Helper(basicHelpers[op], b.traits()), args, nil)[0]
}

// plainOps holds the functions that are one operation.
var plainOps = map[string]opFamily{
	"fabs": always(ir.Abs), "floor": always(ir.Floor), "ceil": always(ir.Ceil), "trunc": always(ir.RoundToZero),
	"rint": always(ir.RoundToEven), "mad": always(ir.MulAdd), "native_sqrt": always(ir.Sqrt), "native_rsqrt": always(ir.Rsqrt),
	"native_divide": always(ir.NativeDiv), "min": least, "fmin": least, "max": greatest, "fmax": greatest,
}

// primitive computes one lane of a function that needs no library, whose first
// argument has type t. For other functions it returns nil.
func (b *builder) primitive(name string, t *types.Type, args value) *ir.Value {
	if family, ok := plainOps[name]; ok {
		return b.Op(family.of(t), args...)
	}
	if op, ok := nativeOps[name]; ok {
		return b.Op(op, args...)
	}
	x := args[0]
	switch {
	case name == "clamp":
		return b.Op(least.of(t), b.Op(greatest.of(t), x, args[1]), args[2])
	case t.Kind.IsInteger():
		return b.integerPrimitive(name, t, args)
	case name == "fma" && b.FusedMulAdd:
		return b.Op(ir.MulAdd, args...)
	case name == "sqrt" && x.Type == ir.F32 && b.program.ExactDivide && !b.library:
		return b.inDouble(ir.Sqrt, x)
	case name == "sqrt":
		return b.basic(ir.Sqrt, x.Type, x)
	case name == "rsqrt" && x.Type == ir.F32:
		return b.Op(ir.Rsqrt, x)
	case name == "rsqrt":
		return b.basic(ir.Div, x.Type, b.Float(x.Type, 1), b.basic(ir.Sqrt, x.Type, x))
	case name == "native_recip":
		return b.Op(ir.NativeDiv, b.Float(x.Type, 1), x)
	case name == "copysign":
		return b.selectBits(x, args[1], b.Const(x.Type.Bits(), 1<<(8*t.Size-1)))
	}
	return nil
}

func (b *builder) integerPrimitive(name string, t *types.Type, args value) *ir.Value {
	x, y, bits := args[0], args[min(1, len(args)-1)], 8*t.Size
	switch name {
	case "abs":
		if t.Kind.IsSigned() {
			return b.Op(ir.MaxS, x, b.Op(ir.Neg, x))
		}
		return x
	case "clz":
		return b.Convert(ir.ExtendU, x.Type, b.OpInt(ir.Sub, b.Op(ir.LeadingZeros, b.unsigned(x, t)), max(32-bits, 0)))
	case "popcount":
		return b.Convert(ir.ExtendU, x.Type, b.Op(ir.PopCount, b.unsigned(x, t)))
	case "mul_hi":
		if bits < 32 {
			return b.OpInt(operators[tree.Shr].of(t), b.Op(ir.Mul, x, y), bits)
		}
		return b.Op(opFamily{signed: ir.MulHighS, unsigned: ir.MulHighU}.of(t), x, y)
	case "rotate":
		x = b.unsigned(x, t)
		return b.wrap(b.Op(ir.Or, b.Op(ir.Shl, x, b.shiftCount(y, t)), b.Op(ir.ShrU, x, b.shiftCount(b.Op(ir.Neg, y), t))), t)
	case "upsample":
		if bits == 32 {
			x, y = b.Convert(ir.ExtendU, ir.I64, x), b.Convert(ir.ExtendU, ir.I64, y)
		}
		return b.Op(ir.Or, b.OpInt(ir.Shl, x, bits), y)
	case "mul24":
		return b.Op(ir.Mul, x, y)
	case "mad24":
		return b.Op(ir.Add, b.Op(ir.Mul, x, y), args[2])
	}
	return nil
}

// selectBits takes each bit from y where it is set in mask, and otherwise from x.
func (b *builder) selectBits(x, y, mask *ir.Value) *ir.Value {
	bits := func(x *ir.Value) *ir.Value { return b.Convert(ir.Bitcast, x.Type.Bits(), x) }
	kept, taken := b.Op(ir.And, bits(x), b.Op(ir.Not, bits(mask))), b.Op(ir.And, bits(y), bits(mask))
	return b.Convert(ir.Bitcast, x.Type, b.Op(ir.Or, kept, taken))
}

func (b *builder) relational(f *builtin.Overload, args []value) value {
	x, y, t := args[0], args[min(1, len(args)-1)], f.Params[0]
	if join, ok := map[string]ir.Op{"any": ir.Or, "all": ir.And}[f.Name]; ok {
		joined := b.topBit(x[0], t)
		for _, lane := range x[1:] {
			joined = b.Op(join, joined, b.topBit(lane, t))
		}
		return value{b.truth(joined, f.Result)}
	}
	return lanewise(len(x), func(i int) *ir.Value {
		switch {
		case f.Name == "bitselect":
			return b.selectBits(x[i], y[i], args[2][i])
		case f.Name == "select" && t.Kind == types.Vector:
			return b.Op(ir.Select, b.topBit(args[2][i], f.Params[2]), y[i], x[i])
		case f.Name == "select":
			return b.Op(ir.Select, b.OpInt(ir.NotEqual, args[2][i], 0), y[i], x[i])
		default:
			return b.truth(b.test(f.Name, t.Lane(), x[i], y[i]), f.Result)
		}
	})
}

var comparisons = map[string]tree.Op{
	"isequal": tree.Eq, "isnotequal": tree.Ne, "isless": tree.Lt, "islessequal": tree.Le, "isgreater": tree.Gt, "isgreaterequal": tree.Ge,
}

// test returns the Bool of a relational function. With one argument, y is x.
func (b *builder) test(name string, t *types.Type, x, y *ir.Value) *ir.Value {
	if op, ok := comparisons[name]; ok {
		return b.compare(op, t, x, y)
	}
	infinity := b.Float(x.Type, math.Inf(1))
	switch name {
	case "islessgreater":
		return b.Op(ir.Or, b.Op(ir.Less, x, y), b.Op(ir.Less, y, x))
	case "isnan", "isunordered":
		return b.Op(ir.Or, b.Op(ir.NotEqual, x, x), b.Op(ir.NotEqual, y, y))
	case "isordered":
		return b.Op(ir.Not, b.test("isunordered", t, x, y))
	case "isinf":
		return b.Op(ir.Equal, b.Op(ir.Abs, x), infinity)
	case "isfinite":
		return b.Op(ir.Less, b.Op(ir.Abs, x), infinity)
	case "isnormal":
		exponent := b.Op(ir.And, b.unsigned(x, t), b.unsigned(infinity, t))
		return b.Op(ir.And, b.OpInt(ir.NotEqual, exponent, 0), b.Op(ir.NotEqual, exponent, b.unsigned(infinity, t)))
	default: // signbit
		return b.topBit(b.unsigned(x, t), t)
	}
}
