package lower

import (
	"math"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/internal/ir"
)

func (b *builder) cast(e *tree.Convert) value {
	from, to := e.X.Type(), e.T
	if to.Kind == types.Void {
		b.discard(e.X)
		return nil
	}
	x := b.expr(e.X)
	switch {
	case from.Kind == types.Pointer || to.Kind == types.Pointer:
		return value{b.repoint(x[0], typeOf(to))}
	case to.Kind == types.Sampler || to.Kind == types.Bool:
		return x
	default:
		return b.convert(x, from.Lane(), to.Lane(), builtin.DefaultRounding, false)
	}
}

// repoint converts between I64 and Pointer, and leaves other types alone.
func (b *builder) repoint(x *ir.Value, t ir.Type) *ir.Value {
	if t == ir.Pointer {
		return b.Convert(ir.BitsPointer, t, x)
	}
	return b.plain(x)
}

// convert converts each lane of x between two scalar types.
func (b *builder) convert(x value, from, to *types.Type, r builtin.Rounding, saturate bool) value {
	return x.each(func(x *ir.Value) *ir.Value {
		switch {
		case from.Kind == to.Kind:
			return x
		case to.Kind.IsFloat():
			return b.toFloat(x, from, typeOf(to), r)
		case from.Kind.IsFloat():
			return b.toInteger(x, to, r, saturate)
		case saturate:
			return b.resize(b.saturate(x, from, to), from, to)
		default:
			return b.resize(x, from, to)
		}
	})
}

// bounds returns the least and the greatest value of an integer type.
func bounds(t *types.Type) (low int64, high uint64) {
	high = math.MaxUint64 >> (64 - 8*t.Size)
	if t.Kind.IsSigned() {
		return ^int64(high >> 1), high >> 1
	}
	return 0, high
}

func (b *builder) resize(x *ir.Value, from, to *types.Type) *ir.Value {
	fromLow, fromHigh := bounds(from)
	toLow, toHigh := bounds(to)
	switch {
	case to.Size == 8:
		return b.Convert(opFamily{signed: ir.ExtendS, unsigned: ir.ExtendU}.of(from), ir.I64, x)
	case toLow <= fromLow && fromHigh <= toHigh:
		return x
	default:
		return b.wrap(b.Convert(ir.Trunc, ir.I32, x), to)
	}
}

// saturate brings an integer of one type within the bounds of another.
func (b *builder) saturate(x *ir.Value, from, to *types.Type) *ir.Value {
	fromLow, fromHigh := bounds(from)
	toLow, toHigh := bounds(to)
	if fromLow < toLow {
		x = b.Op(ir.MaxS, x, b.Const(x.Type, uint64(toLow)))
	}
	if fromHigh > toHigh {
		x = b.Op(least.of(from), x, b.Const(x.Type, toHigh))
	}
	return x
}

var (
	floatToInteger = opFamily{signed: ir.ToIntS, unsigned: ir.ToIntU}
	roundings      = map[builtin.Rounding]ir.Op{builtin.RTE: ir.RoundToEven, builtin.RTP: ir.Ceil, builtin.RTN: ir.Floor}
)

func (b *builder) toInteger(x *ir.Value, to *types.Type, r builtin.Rounding, saturate bool) *ir.Value {
	if op, ok := roundings[r]; ok {
		x = b.Op(op, x)
	}
	t, op := typeOf(to), floatToInteger.of(to)
	if to.Size < 4 {
		op = ir.ToIntS
	}
	n := b.Convert(op, t, x)
	if !saturate {
		return b.wrap(n, to)
	}
	low, high := bounds(to)
	n = b.Op(ir.Select, b.Op(ir.LessEqual, x, b.Float(x.Type, float64(low))), b.Const(t, uint64(low)), n)
	n = b.Op(ir.Select, b.Op(ir.LessEqual, b.Float(x.Type, float64(high)+1), x), b.Const(t, high), n)
	return b.Op(ir.Select, b.Op(ir.NotEqual, x, x), b.Const(t, 0), n)
}

// toFloat rounds to nearest even, and steps to the next float if that went the
// wrong way for the rounding mode.
func (b *builder) toFloat(x *ir.Value, from *types.Type, t ir.Type, r builtin.Rounding) *ir.Value {
	nearest := b.basic(opFamily{ir.ToFloatS, ir.ToFloatU, ir.Resize}.of(from), t, x)
	if r == builtin.DefaultRounding || r == builtin.RTE || from.Size < t.Size() {
		return nearest
	}
	back := b.basic(opFamily{ir.ToIntS, ir.ToIntU, ir.Resize}.of(from), x.Type, nearest)
	above, below := b.compare(tree.Gt, from, back, x), b.compare(tree.Lt, from, back, x)
	if from.Kind.IsInteger() {
		_, high := bounds(from)
		overflows := b.Op(ir.LessEqual, b.Float(t, float64(high)+1), nearest)
		above, below = b.Op(ir.Or, above, overflows), b.Op(ir.And, below, b.Op(ir.Not, overflows))
	}
	bits := b.Convert(ir.Bitcast, t.Bits(), nearest)
	negative, smaller, larger := b.OpInt(ir.LessS, bits, 0), b.OpInt(ir.Sub, bits, 1), b.OpInt(ir.Add, bits, 1)
	switch r {
	case builtin.RTZ:
		bits = b.Op(ir.Select, b.Op(ir.Select, negative, below, above), smaller, bits)
	case builtin.RTP:
		bits = b.Op(ir.Select, below, b.Op(ir.Select, negative, smaller, larger), bits)
	default:
		bits = b.Op(ir.Select, above, b.Op(ir.Select, negative, larger, smaller), bits)
	}
	return b.Convert(ir.Bitcast, t, bits)
}

// reinterpret lowers as_type.
func (b *builder) reinterpret(x value, from, to *types.Type) value {
	fromSize, toSize, t := from.Lane().Size, to.Lane().Size, typeOf(to)
	bitsOf := func(i int) *ir.Value { return b.unsigned(b.plain(x[min(i, len(x)-1)]), from) }
	return lanewise(to.Lanes(), func(i int) *ir.Value {
		bits := bitsOf(i * toSize / fromSize)
		bits = b.OpInt(ir.ShrU, bits, i*toSize%fromSize*8)
		if toSize < fromSize {
			bits = b.Convert(ir.Trunc, ir.I32, bits)
		}
		bits = b.Convert(ir.ExtendU, t.Bits(), bits)
		for j := 1; j < toSize/fromSize; j++ {
			piece := b.Convert(ir.ExtendU, t.Bits(), bitsOf(i*toSize/fromSize+j))
			bits = b.Op(ir.Or, bits, b.OpInt(ir.Shl, piece, j*fromSize*8))
		}
		return b.wrap(b.Convert(ir.Bitcast, t, bits), to)
	})
}
