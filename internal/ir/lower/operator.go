package lower

import (
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/internal/ir"
)

// An opFamily is one operation for each kind of number.
type opFamily struct{ signed, unsigned, float ir.Op }

func (f opFamily) of(t *types.Type) ir.Op {
	switch kind := t.Lane().Kind; {
	case kind.IsFloat():
		return f.float
	case kind.IsSigned():
		return f.signed
	default:
		return f.unsigned
	}
}

func always(op ir.Op) opFamily { return opFamily{op, op, op} }

var (
	operators = [...]opFamily{
		tree.Neg: always(ir.Neg), tree.BitNot: always(ir.Not),
		tree.Add: always(ir.Add), tree.Sub: always(ir.Sub), tree.Mul: always(ir.Mul),
		tree.Div: {ir.DivS, ir.DivU, ir.Div}, tree.Rem: {signed: ir.RemS, unsigned: ir.RemU},
		tree.And: always(ir.And), tree.Or: always(ir.Or), tree.Xor: always(ir.Xor),
		tree.Shl: always(ir.Shl), tree.Shr: {signed: ir.ShrS, unsigned: ir.ShrU},
		tree.Eq: always(ir.Equal), tree.Ne: always(ir.NotEqual),
		tree.Lt: {ir.LessS, ir.LessU, ir.Less}, tree.Le: {ir.LessEqualS, ir.LessEqualU, ir.LessEqual},
	}
	least    = opFamily{ir.MinS, ir.MinU, ir.Min}
	greatest = opFamily{ir.MaxS, ir.MaxU, ir.Max}
)

func (b *builder) operator(e tree.Expr) value {
	switch e := e.(type) {
	case *tree.Unary:
		return b.expr(e.X).each(func(x *ir.Value) *ir.Value { return b.wrap(b.Op(operators[e.Op].of(e.T), x), e.T) })
	case *tree.Binary:
		return b.binary(e)
	case *tree.Compare:
		x, y := b.expr(e.X), b.expr(e.Y)
		return lanewise(len(x), func(i int) *ir.Value {
			return b.truth(b.compare(e.Op, e.X.Type(), b.plain(x[i]), b.plain(y[i])), e.T)
		})
	case *tree.Logical:
		return value{b.truth(b.logical(e), e.T)}
	case *tree.Select:
		mask, yes, no := b.expr(e.Mask), b.expr(e.Then), b.expr(e.Else)
		return lanewise(len(mask), func(i int) *ir.Value { return b.Op(ir.Select, b.topBit(mask[i], e.Mask.Type()), yes[i], no[i]) })
	case *tree.PtrAdd:
		p := b.scalar(e.Ptr)
		return value{b.Op(ir.Offset, p, b.OpInt(ir.Mul, b.index(e.Index), e.Stride))}
	default:
		diff := e.(*tree.PtrDiff)
		x, y := b.plain(b.scalar(diff.X)), b.plain(b.scalar(diff.Y))
		return value{b.OpInt(ir.DivS, b.Op(ir.Sub, x, y), diff.Stride)}
	}
}

// index evaluates the index of an array. An int may not overflow, so the
// constant in a[i+1] is added in 64 bits, where it becomes part of the address.
func (b *builder) index(e tree.Expr) *ir.Value {
	widened, _ := e.(*tree.Convert)
	if widened == nil || widened.X.Type().Kind != types.Int {
		return b.scalar(e)
	}
	sum, _ := widened.X.(*tree.Binary)
	if sum == nil || sum.Op != tree.Add && sum.Op != tree.Sub {
		return b.scalar(e)
	}
	op, x, y := operators[sum.Op].signed, b.scalar(sum.X), b.scalar(sum.Y)
	if x.Op != ir.Const && y.Op != ir.Const {
		return b.Convert(ir.ExtendS, ir.I64, b.Op(op, x, y))
	}
	return b.Op(op, b.Convert(ir.ExtendS, ir.I64, x), b.Convert(ir.ExtendS, ir.I64, y))
}

// wrap cuts x to the bits of a lane of t, and extends it again.
func (b *builder) wrap(x *ir.Value, t *types.Type) *ir.Value {
	lane := t.Lane()
	switch spare := 32 - 8*lane.Size; {
	case spare <= 0:
		return x
	case lane.Kind.IsSigned():
		return b.OpInt(ir.ShrS, b.OpInt(ir.Shl, x, spare), spare)
	default:
		return b.unsigned(x, lane)
	}
}

// unsigned returns the bits of a lane of t, with zeros above them.
func (b *builder) unsigned(x *ir.Value, t *types.Type) *ir.Value {
	if size := t.Lane().Size; size < 4 {
		return b.OpInt(ir.And, x, 1<<(8*size)-1)
	}
	return b.Convert(ir.Bitcast, x.Type.Bits(), x)
}

func (b *builder) topBit(x *ir.Value, t *types.Type) *ir.Value {
	if lane := t.Lane(); lane.Size < 4 && !lane.Kind.IsSigned() {
		x = b.OpInt(ir.Shl, x, 32-8*lane.Size)
	}
	return b.OpInt(ir.LessS, x, 0)
}

// truth gives a Bool as a lane of t: 1 in a scalar, and -1 in a vector.
func (b *builder) truth(holds *ir.Value, t *types.Type) *ir.Value {
	yes := 1
	if t.Kind == types.Vector {
		yes = -1
	}
	return b.Op(ir.Select, holds, b.Int(typeOf(t), yes), b.Int(typeOf(t), 0))
}

func (b *builder) compare(op tree.Op, t *types.Type, x, y *ir.Value) *ir.Value {
	switch op {
	case tree.Gt:
		op, x, y = tree.Lt, y, x
	case tree.Ge:
		op, x, y = tree.Le, y, x
	default:
	}
	return b.Op(operators[op].of(t), x, y)
}

func (b *builder) binary(e *tree.Binary) value {
	if fused := b.contract(e); fused != nil {
		return fused
	}
	x, y, op := b.expr(e.X), b.expr(e.Y), operators[e.Op].of(e.T)
	return lanewise(len(x), func(i int) *ir.Value {
		switch op {
		case ir.Shl, ir.ShrS, ir.ShrU:
			return b.wrap(b.Op(op, x[i], b.shiftCount(y[i], e.T)), e.T)
		case ir.Div:
			return b.divide(x[i], y[i])
		case ir.And, ir.Or, ir.Xor:
			return b.Op(op, x[i], y[i])
		default:
			return b.wrap(b.Op(op, x[i], y[i]), e.T)
		}
	})
}

// shiftCount takes n modulo the bits of a lane of t.
func (b *builder) shiftCount(n *ir.Value, t *types.Type) *ir.Value {
	return b.OpInt(ir.And, b.Convert(ir.Trunc, ir.I32, n), 8*t.Lane().Size-1)
}

// divide divides floats as accurately as the build options ask.
func (b *builder) divide(x, y *ir.Value) *ir.Value {
	switch {
	case b.library || x.Type != ir.F32:
	case b.program.ExactDivide:
		return b.inDouble(ir.Div, x, y)
	case b.program.RelaxedMath:
		return b.Op(ir.NativeDiv, x, y)
	}
	return b.basic(ir.Div, x.Type, x, y)
}

// inDouble rounds a division or a square root of floats correctly.
func (b *builder) inDouble(op ir.Op, args ...*ir.Value) *ir.Value {
	if !b.Doubles {
		b.fail(b.Pos, "-cl-fp32-correctly-rounded-divide-sqrt needs a device with doubles; leave the option out")
	}
	wide := value(args).each(func(x *ir.Value) *ir.Value { return b.basic(ir.Resize, ir.F64, x) })
	return b.Convert(ir.Resize, ir.F32, b.basic(op, ir.F64, wide...))
}

// contract lowers a sum or difference with a product in it as a multiply-add,
// which C allows within one expression. For anything else it returns nil.
func (b *builder) contract(e *tree.Binary) value {
	if b.library || b.program.NoContraction || !e.T.Lane().Kind.IsFloat() || e.Op != tree.Add && e.Op != tree.Sub {
		return nil
	}
	signed := func(x value) value {
		if e.Op == tree.Add {
			return x
		}
		return x.each(func(x *ir.Value) *ir.Value { return b.Op(ir.Neg, x) })
	}
	var x, y, z value
	if left, ok := e.X.(*tree.Binary); ok && left.Op == tree.Mul {
		x, y, z = b.expr(left.X), b.expr(left.Y), signed(b.expr(e.Y))
	} else if right, ok := e.Y.(*tree.Binary); ok && right.Op == tree.Mul {
		z, x, y = b.expr(e.X), signed(b.expr(right.X)), b.expr(right.Y)
	} else {
		return nil
	}
	return lanewise(len(x), func(i int) *ir.Value { return b.Op(ir.MulAdd, x[i], y[i], z[i]) })
}
