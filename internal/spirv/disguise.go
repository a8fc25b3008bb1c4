package spirv

import (
	"math/bits"

	"github.com/kiln/kiln/internal/ir"
)

// NVIDIA's driver 580 recognises some idioms and then compiles them wrongly. For
// [Target.BreaksIdioms] they are written in forms that it does not recognise:
//
//	a + b < a ? ULONG_MAX : a + b   is added in 32 bits        choose each half by itself
//	(x & 1) * y, from a long x      tests a junk constant      choose between 0 and y
//	x % 3 and y % 3, of longs       may share one result       divide by steps in floats
//	(uint)(ulong)f                  saturates                  convert each half by itself
//	x >> 8 | x << 8, in 16 bits     gives junk                 extract bits; see write_value.go

// disguise returns another form of v, or nil if it needs none.
func (l *legaliser) disguise(v *ir.Value, args []*ir.Value) *ir.Value {
	switch {
	case !l.target.BreaksIdioms:
	case v.Op == ir.Mul:
		return l.productOfBit(args)
	case v.Type != ir.I64:
	case v.Op >= ir.DivS && v.Op <= ir.RemU:
		return l.divideLongs(v.Op, args[0], args[1])
	case v.Op == ir.ToIntU:
		return l.toUlong(args[0])
	case v.Op == ir.ToIntS:
		negative := l.Op(ir.Less, args[0], l.Float(args[0].Type, 0))
		return l.negateIf(negative, l.toUlong(l.Op(ir.Abs, args[0])))
	case v.Op == ir.Select:
		return l.selectHalves(args[0], args[1], args[2])
	case v.Op == ir.MinU:
		return l.selectHalves(l.Op(ir.LessU, args...), args[0], args[1])
	case v.Op == ir.MaxU:
		return l.selectHalves(l.Op(ir.LessU, args...), args[1], args[0])
	}
	return nil
}

func (l *legaliser) selectHalves(cond, yes, no *ir.Value) *ir.Value {
	if cond.Op == ir.Const {
		return l.Op(ir.Select, cond, yes, no)
	}
	yesLow, yesHigh := l.halves(yes)
	noLow, noHigh := l.halves(no)
	return l.whole(l.Op(ir.Select, cond, yesLow, noLow), l.Op(ir.Select, cond, yesHigh, noHigh))
}

func (l *legaliser) productOfBit(factors []*ir.Value) *ir.Value {
	for i, bit := range factors {
		if bit.Op == ir.ExtendU || bit.Op == ir.ExtendS {
			bit = bit.Args[0]
		}
		if other := factors[1-i]; bit.Op == ir.And && bit.Args[1].Is(1) {
			return l.Op(ir.Select, l.OpInt(ir.Equal, l.Convert(ir.Trunc, ir.I32, bit), 0), l.Int(other.Type, 0), other)
		}
	}
	return nil
}

func (l *legaliser) negateIf(cond, x *ir.Value) *ir.Value {
	return l.selectHalves(cond, l.Op(ir.Neg, x), x)
}

// toUlong is ToIntU for an I64. None of its steps rounds.
func (l *legaliser) toUlong(x *ir.Value) *ir.Value {
	high := l.Op(ir.RoundToZero, l.Op(ir.Mul, x, l.Float(x.Type, 0x1p-32)))
	low := l.Op(ir.MulAdd, high, l.Float(x.Type, -0x1p32), x)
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
	return l.Op(ir.Add, quotient, one), l.selectHalves(fits, l.Op(ir.Sub, rest, y), rest)
}
