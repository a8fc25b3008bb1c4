package spirv

import (
	"math/bits"
	"slices"

	"github.com/kiln/kiln/internal/ir"
)

// NVIDIA's driver 580 has two kinds of fault, which [Target.BreaksIdioms] keeps clear of.
//
// These operations make it miscompile other code in the same module. Then popcount of a
// ushort counts up to 32 bits, a saturating sum of ulongs has only 32, -(short)x does not
// wrap, and more. So no module for it has any of them:
//
//	x / y and x % y, of longs       divide by steps in floats
//	(long)f and (ulong)f, of floats convert each half by itself
//	x / y and sqrt(x), of doubles   see [lower.Options.OwnDoubles]
//	(double)f                       likewise
//
// Some idioms go wrong in any module. They are written in forms that it does not recognise:
//
//	(uint)x & 1, from a long x      tests junk, or crashes   hide where every low half is from
//	x >> 8 | x << 8, in 16 bits     gives junk               extract bits
//	((long)i << 31) + y             takes 2^31 for negative  shift each half by itself
//	max(max(a, b), -c)              drops the minus          negate every int from a hidden zero
//	(c | (d ? 4 : 0)) != 0 && c     gets a condition wrong   hide the constant; see [findFlagWords]
//	-(c ? 1.0f : 0)                 loses the zero's sign    hide the zero
//	fabs(c ? -0.0f : fabs(x))       keeps the zero's sign    hide every -0; see [writer.id]
//	x == x, where x is 0.0f / 0     holds                    ask for a NaN, on any driver; see [writer.arithmetic]

// disguise returns other operations for v, or nil if it needs none.
func (l *legaliser) disguise(v *ir.Value, args []*ir.Value) *ir.Value {
	switch {
	case !l.target.BreaksIdioms || v.Type != ir.I64:
	case v.Op >= ir.DivS && v.Op <= ir.RemU:
		return l.divideLongs(v.Op, args[0], args[1])
	case v.Op == ir.ToIntU && args[0].Type == ir.F32:
		return l.toUlong(args[0])
	case v.Op == ir.ToIntS && args[0].Type == ir.F32:
		negative := l.Op(ir.Less, args[0], l.Float(ir.F32, 0))
		return l.negateIf(negative, l.toUlong(l.Op(ir.Abs, args[0])))
	case v.Op == ir.Shl && args[1].Is(31):
		low, high := l.halves(args[0])
		return l.whole(l.OpInt(ir.Shl, low, 31), l.Op(ir.Or, l.OpInt(ir.ShrU, low, 1), l.OpInt(ir.Shl, high, 31)))
	}
	return nil
}

var bitExtractions = map[ir.Op]uint32{ir.ShrS: opBitFieldSExtract, ir.ShrU: opBitFieldUExtract}

// disguise writes v in another way than usual, or returns 0 if it needs none.
func (w *writer) disguise(v *ir.Value) id {
	switch t, args := w.typeOf(v.Type), v.Args; {
	case !w.target.BreaksIdioms:
	case v.Op == ir.Trunc:
		return w.hide(ir.I32, w.op(opUConvert, t, w.id(args[0])))
	case v.Op == ir.Neg && v.Type == ir.I32:
		return w.op(opISub, t, w.hide(ir.I32, w.word(0)), w.id(args[0]))
	case (v.Op == ir.ShrU || v.Op == ir.ShrS) && v.Type == ir.I32 && args[1].Is(8):
		return w.op(bitExtractions[v.Op], t, w.id(args[0]), w.word(8), w.word(24))
	case v.Op.Compares() && (args[0].Op == ir.Const && w.flagWords[args[1].ID] || args[1].Op == ir.Const && w.flagWords[args[0].ID]):
		operands, of := w.ids(args), args[0].Type
		for i, x := range args {
			if x.Op == ir.Const {
				operands[i] = w.op(opIAdd, w.typeOf(of), operands[i], w.hide(of, w.constant(of, 0)))
			}
		}
		return w.op(instructions[v.Op].integer, t, operands...)
	case v.Op == ir.Select && v.Type.IsFloat() && args[1].Op == ir.Const && args[2].Op == ir.Const:
		operands := w.ids(args)
		for i := 1; i <= 2; i++ {
			if args[i].Float() == 0 {
				operands[i] = w.hiddenFloat(args[i])
			}
		}
		return w.op(opSelect, t, operands...)
	}
	return 0
}

// findFlagWords says, by ID, which integers may come from an or or an exclusive or. The driver
// unrolls loops and flattens branches before it goes wrong, so they are followed through variables,
// for one turn of a loop, and anything in a private array may be one. A shift by a count that the
// driver cannot know ends the trail; hiding the bit tests after those slows a radix sort by a tenth.
func findFlagWords(k *ir.Kernel) []bool {
	values, vars := make([]bool, k.Values), make([]bool, k.Vars)
	found := func(v *ir.Value) bool { return values[v.ID] }
	for range 2 { // a loop reads a variable before it sets it
		ir.Walk(k.Body, func(v *ir.Value) {
			switch v.Op {
			case ir.Or, ir.Xor:
				values[v.ID] = v.Type.IsInteger()
			case ir.Shl, ir.ShrS, ir.ShrU:
				values[v.ID] = found(v.Args[0]) && !isLoaded(v.Args[1])
			case ir.And, ir.ExtendS, ir.ExtendU, ir.Trunc, ir.Select:
				values[v.ID] = slices.ContainsFunc(v.Args, found)
			case ir.Load:
				values[v.ID] = v.Space == ir.Private
			case ir.Set:
				vars[v.Var.ID] = vars[v.Var.ID] || found(v.Args[0])
			case ir.Get:
				values[v.ID] = vars[v.Var.ID]
			}
		})
	}
	return values
}

// isLoaded reports whether v, but for a constant mask, is read from memory that the driver cannot see into.
func isLoaded(v *ir.Value) bool {
	if v.Op == ir.And && v.Args[1].Op == ir.Const {
		v = v.Args[0]
	}
	return v.Op == ir.Load && v.Space != ir.Private
}

func (l *legaliser) negateIf(cond, x *ir.Value) *ir.Value {
	return l.Op(ir.Select, cond, l.Op(ir.Neg, x), x)
}

// toUlong is ToIntU from an F32 to an I64. None of its steps rounds.
func (l *legaliser) toUlong(x *ir.Value) *ir.Value {
	high := l.Op(ir.RoundToZero, l.Op(ir.Mul, x, l.Float(ir.F32, 0x1p-32)))
	low := l.Op(ir.MulAdd, high, l.Float(ir.F32, -0x1p32), x)
	return l.whole(l.Convert(ir.ToIntU, ir.I32, low), l.Convert(ir.ToIntU, ir.I32, high))
}

func (l *legaliser) divideLongs(op ir.Op, x, y *ir.Value) *ir.Value {
	xNegative, yNegative := l.Bool(false), l.Bool(false)
	if op == ir.DivS || op == ir.RemS {
		xNegative, yNegative = l.OpInt(ir.LessS, x, 0), l.OpInt(ir.LessS, y, 0)
		x, y = l.negateIf(xNegative, x), l.negateIf(yNegative, y)
	}
	quotient, rest := l.divideUlongs(x, y)
	if op == ir.RemS || op == ir.RemU {
		return l.negateIf(xNegative, rest)
	}
	return l.negateIf(l.Op(ir.Xor, xNegative, yNegative), quotient)
}

// divideUlongs takes away estimates of the quotient that are a little too small.
// Each is good to 19 bits, so after four the divisor fits at most once more.
func (l *legaliser) divideUlongs(x, y *ir.Value) (quotient, rest *ir.Value) {
	if y.Op == ir.Const && bits.OnesCount64(y.Bits) == 1 { // as for a difference of pointers; these fold to a shift and a mask
		return l.Op(ir.DivU, x, y), l.Op(ir.RemU, x, y)
	}
	inverse := l.Op(ir.NativeDiv, l.Float(ir.F32, 1-0x1p-20), l.Convert(ir.ToFloatU, ir.F32, y))
	quotient, rest = l.Int(ir.I64, 0), x
	for step := range 4 {
		estimate := l.Op(ir.Mul, l.Convert(ir.ToFloatU, ir.F32, rest), inverse)
		if step < 2 {
			estimate = l.toUlong(estimate)
		} else { // it has at most 27 bits
			estimate = l.wide(l.Convert(ir.ToIntU, ir.I32, estimate))
		}
		quotient, rest = l.Op(ir.Add, quotient, estimate), l.Op(ir.Sub, rest, l.Op(ir.Mul, estimate, y))
	}
	fits := l.Op(ir.LessEqualU, y, rest)
	one := l.wide(l.Op(ir.Select, fits, l.Int(ir.I32, 1), l.Int(ir.I32, 0)))
	return l.Op(ir.Add, quotient, one), l.Op(ir.Select, fits, l.Op(ir.Sub, rest, y), rest)
}
