package ir

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// fold returns a simpler way to compute v from args, or nil. A constant operand
// of an operation that commutes is the second.
func (b *Builder) fold(v *Value, args []*Value) *Value {
	if len(args) == 0 {
		return nil
	}
	op, x, y := v.Op, args[0], args[len(args)-1]
	switch {
	case op == Load && v.Lanes == 0:
		return b.foldData(v, x, 0)
	case op == Lane && x.Op == Load:
		return b.foldData(x, x.Args[0], v.Index)
	case op == Load || op == Lane:
		return nil
	case op == Select:
		return b.foldSelect(x, args[1], y)
	case op == MulAdd:
		return b.foldMulAdd(x, args[1], y)
	case x.Op == Const && y.Op == Const:
		return b.Evaluate(op, v.Type, x, y)
	case isChoice(x) && (y.Op == Const || isChoice(y) && y.Args[0] == x.Args[0]):
		return b.foldChoice(v, x, y)
	case len(args) == 1:
		return b.foldUnary(op, v.Type, x)
	case x.Type.IsFloat():
		return b.foldFloat(op, x, y)
	case op == Offset:
		return b.foldOffset(x, y)
	}
	if narrow := b.foldExtended(op, x, y); narrow != nil {
		return narrow
	}
	if y.Op == Const {
		return b.foldConstant(op, x, y)
	}
	return b.foldPair(op, x, y)
}

// foldData reads one lane of a load from a known place in the kernel's data.
func (b *Builder) foldData(load, address *Value, lane int) *Value {
	at, width := int64(lane)*int64(load.Width), int64(load.Width)
	if address.Op == Offset && address.Args[1].Op == Const {
		at, address = at+address.Args[1].Signed(), address.Args[0]
	}
	k := b.Kernel
	if address.Op != DataAddress || at < 0 || at > int64(len(k.Data))-width {
		return nil
	}
	if i, _ := slices.BinarySearch(k.Relocs, int(at)-7); i < len(k.Relocs) && int64(k.Relocs[i]) < at+width {
		return nil
	}
	var number [8]byte
	copy(number[:], k.Data[at:at+width])
	return b.Const(load.Type, binary.LittleEndian.Uint64(number[:]))
}

func (b *Builder) foldSelect(cond, yes, no *Value) *Value {
	switch {
	case cond.Is(1) || yes == no:
		return yes
	case cond.Is(0):
		return no
	case cond.Op == Not:
		return b.Op(Select, cond.Args[0], no, yes)
	case yes.Type != Bool:
		return nil
	case yes.Is(1):
		return b.Op(Or, cond, no)
	case no.Is(0):
		return b.Op(And, cond, yes)
	case yes.Is(0):
		return b.Op(And, b.Op(Not, cond), no)
	case no.Is(1):
		return b.Op(Or, b.Op(Not, cond), yes)
	}
	return nil
}

// isChoice reports whether v selects one of two integer constants, as the result
// of a comparison does in C.
func isChoice(v *Value) bool {
	return v.Op == Select && v.Type.IsInteger() && v.Args[1].Op == Const && v.Args[2].Op == Const
}

// foldChoice applies v to both constants of the choice x. Its last operand, y, is
// a constant or a choice on the same condition.
func (b *Builder) foldChoice(v, x, y *Value) *Value {
	var results [2]*Value
	for i := range results {
		last := y
		if y.Op != Const {
			last = y.Args[1+i]
		}
		if results[i] = b.Evaluate(v.Op, v.Type, x.Args[1+i], last); results[i] == nil {
			return nil
		}
	}
	return b.Op(Select, x.Args[0], results[0], results[1])
}

func (b *Builder) foldMulAdd(x, y, z *Value) *Value {
	switch {
	case x.Op == Const && x.Float() == 1:
		return b.Op(Add, y, z)
	case y.Op == Const && y.Float() == 1:
		return b.Op(Add, x, z)
	}
	return nil
}

func (b *Builder) foldFloat(op Op, x, y *Value) *Value {
	if y.Op != Const {
		return nil
	}
	fraction, exponent := math.Frexp(y.Float())
	switch {
	case op == Mul && y.Float() == 1:
		return x
	case (op == Div || op == NativeDiv) && math.Abs(fraction) == 0.5 && exponent > -120 && exponent < 120:
		return b.Op(Mul, x, b.Float(x.Type, 1/y.Float()))
	}
	return nil
}

// opposites gives the comparison of integers that, with its operands swapped,
// holds whenever the key does not.
var opposites = map[Op]Op{
	Equal: NotEqual, NotEqual: Equal, LessS: LessEqualS, LessEqualS: LessS, LessU: LessEqualU, LessEqualU: LessU,
}

func (b *Builder) foldUnary(op Op, t Type, x *Value) *Value {
	switch {
	case op == x.Op && (op == Not || op == Neg || op == Bitcast),
		op == BitsPointer && x.Op == PointerBits, op == PointerBits && x.Op == BitsPointer:
		return x.Args[0]
	case op == Not && x.Op.Compares() && x.Args[0].Type.IsInteger():
		return b.Op(opposites[x.Op], x.Args[1], x.Args[0])
	case op == Neg && x.Op == Mul && x.Args[1].Op == Const:
		return b.Op(Mul, x.Args[0], b.Op(Neg, x.Args[1]))
	case (op == ExtendU || op == ExtendS) && x.Op == Add && x.Args[1].Op == Const && ceiling(x, ceilingDepth) <= math.MaxInt32:
		// The constant can then join those of an address.
		return b.Op(Add, b.Convert(ExtendU, t, x.Args[0]), b.Convert(ExtendU, t, x.Args[1]))
	case op == Trunc:
		const depth = 6
		return b.lowHalf(x, depth)
	case op == ToFloatS && x.Op == ExtendS:
		return b.Convert(ToFloatS, t, x.Args[0])
	case (op == ToFloatS || op == ToFloatU) && x.Op == ExtendU:
		return b.Convert(ToFloatU, t, x.Args[0])
	}
	return nil
}

const ceilingDepth = 5

// ceiling returns a number that an I32, taken as unsigned, does not exceed. It is
// more than any I32 if nothing is known, or if x may wrap round.
func ceiling(x *Value, depth int) uint64 {
	const unknown, largestGroup = 1 << 32, 1 << 16
	operand := func(i int) uint64 { return min(ceiling(x.Args[i], depth-1), math.MaxUint32) }
	switch {
	case x.Op == Const:
		return x.Bits
	case x.Op == LocalID || x.Op == LocalSize || x.Op == SubGroupID:
		return largestGroup
	case x.Op == SubGroupLocalID || x.Op == SubGroupSize:
		return 64
	case depth == 0:
	case x.Op == And || x.Op == MinU:
		return min(operand(0), operand(1))
	case x.Op == Add:
		return operand(0) + operand(1)
	case x.Op == Mul:
		return operand(0) * operand(1)
	case x.Op == Shl && x.Args[1].Op == Const:
		return operand(0) << x.Args[1].Bits
	case x.Op == ShrU && x.Args[1].Op == Const:
		return operand(0) >> x.Args[1].Bits
	}
	return unknown
}

// lowHalf computes the low 32 bits of x in 32-bit arithmetic, or returns nil.
// Indices are 64 bits wide in C, but seldom need to be.
func (b *Builder) lowHalf(x *Value, depth int) *Value {
	low := func(x *Value) *Value {
		if v := b.lowHalf(x, depth-1); v != nil {
			return v
		}
		return b.intern(Value{Op: Trunc, Type: I32}, x)
	}
	switch {
	case x.Op == Const:
		return b.Const(I32, x.Bits)
	case x.Op == ExtendS || x.Op == ExtendU:
		return x.Args[0]
	case depth == 0:
		return nil
	case x.Op == Add || x.Op == Sub || x.Op == Mul || x.Op == And && x.Args[1].Op == Const:
		return b.Op(x.Op, low(x.Args[0]), low(x.Args[1]))
	case x.Op == Neg:
		return b.Op(Neg, low(x.Args[0]))
	case x.Op == Shl && x.Args[1].Op == Const && x.Args[1].Bits < 32:
		return b.Op(Shl, low(x.Args[0]), x.Args[1])
	}
	return nil
}

// intern is Emit for a pure operation of one operand, without folding.
func (b *Builder) intern(v Value, x *Value) *Value {
	key := expressionOf(&v, 0, []*Value{x})
	if b.computed.find(key) == nil {
		b.computed.add(key, b.append(b.new(v, x)))
	}
	return b.computed.find(key)
}

// foldOffset gathers the constants of an address in its last step, where
// devices add them for nothing.
func (b *Builder) foldOffset(p, n *Value) *Value {
	switch {
	case n.Is(0):
		return p
	case p.Op == Offset && p.Args[1].Op == Const && n.Op == Const:
		return b.Op(Offset, p.Args[0], b.Op(Add, p.Args[1], n))
	case p.Op == Offset && p.Args[1].Op == Const:
		return b.Op(Offset, b.Op(Offset, p.Args[0], n), p.Args[1])
	case n.Op == Add && n.Args[1].Op == Const:
		return b.Op(Offset, b.Op(Offset, p, n.Args[0]), n.Args[1])
	}
	return nil
}

// foldExtended does in 32 bits what has the same result there.
func (b *Builder) foldExtended(op Op, x, y *Value) *Value {
	extension := x.Op
	if extension == Const {
		extension = y.Op
	}
	if extension != ExtendU && extension != ExtendS {
		return nil
	}
	if op == ShrU && x.Op == ExtendU && y.Op == Const && y.Bits < 32 {
		return b.Convert(ExtendU, I64, b.Op(ShrU, x.Args[0], y))
	}
	switch op {
	case Equal, NotEqual, LessU, LessEqualU, And, Or, Xor, MinU, MaxU:
	case DivU, RemU:
		if extension != ExtendU {
			return nil
		}
	case LessS, LessEqualS:
		if extension == ExtendU {
			op = op.Unsigned()
		}
	default:
		return nil
	}
	narrow := [2]*Value{x, y}
	for i, v := range narrow {
		switch {
		case v.Op == extension:
			narrow[i] = v.Args[0]
		case v.Op == Const && b.Convert(extension, I64, b.Const(I32, v.Bits)) == v:
			narrow[i] = b.Const(I32, v.Bits)
		default:
			return nil
		}
	}
	result := b.Op(op, narrow[0], narrow[1])
	if op.Compares() {
		return result
	}
	return b.Convert(extension, I64, result)
}

// foldConstant simplifies an operation on an integer or a Bool and a constant.
func (b *Builder) foldConstant(op Op, x, c *Value) *Value {
	zero, ones, power := c.Bits == 0, c.Is(math.MaxUint64), c.Bits&(c.Bits-1) == 0
	chained := len(x.Args) == 2 && x.Args[1].Op == Const
	switch {
	case zero && slices.Contains([]Op{Add, Sub, Or, Xor, Shl, ShrS, ShrU, MaxU}, op), ones && op == And, c.Bits == 1 && op == DivS:
		return x
	case zero && (op == Mul || op == And || op >= DivS && op <= RemU), ones && op == Or:
		return c
	case zero && (op == Equal || op == NotEqual) && x.Op == PointerBits && x.Args[0].Op == Address:
		return b.Bool(op == NotEqual)
	case ones && op == Xor:
		return b.Op(Not, x)
	case ones && op == Mul: // A negation has one form, since package spirv must hide each from a driver.
		return b.Op(Neg, x)
	case c.Bits == 1 && op == Add && x.Op == Not:
		return b.Op(Neg, x.Args[0])
	case op == Sub:
		return b.Op(Add, x, b.Op(Neg, c))
	case power && op == Mul:
		return b.OpInt(Shl, x, bits.TrailingZeros64(c.Bits))
	case power && op == DivU:
		return b.OpInt(ShrU, x, bits.TrailingZeros64(c.Bits))
	case power && op == RemU:
		return b.Op(And, x, b.Const(x.Type, c.Bits-1))
	case chained && op == x.Op && slices.Contains([]Op{Add, Mul, And, Or, Xor}, op):
		return b.Op(op, x.Args[0], b.Op(op, x.Args[1], c))
	case chained && op == Shl && x.Op == Shl && c.Bits+x.Args[1].Bits < uint64(8*x.Type.Size()):
		return b.Op(Shl, x.Args[0], b.Op(Add, x.Args[1], c))
	case chained && x.Op == Add && (op == Shl || op == Mul) && isSmall(x.Args[1]) && isSmall(b.Op(op, x.Args[1], c)):
		return b.Op(Add, b.Op(op, x.Args[0], c), b.Op(op, x.Args[1], c))
	}
	return nil
}

// isSmall reports whether a constant may be split from an index. With a larger one
// the rest could overflow when it is scaled, which package spirv cannot undo.
func isSmall(c *Value) bool { return -1<<24 < c.Signed() && c.Signed() < 1<<24 }

// foldPair simplifies an operation on two integers or Bools, of which the second
// is no constant.
func (b *Builder) foldPair(op Op, x, y *Value) *Value {
	switch {
	case x == y && (op == And || op == Or):
		return x
	case x == y && (op == Sub || op == Xor):
		return b.Const(x.Type, 0)
	case x.Is(0) && op == Sub:
		return b.Op(Neg, y)
	case x == y && op.Compares():
		return b.Bool(op == Equal || op == LessEqualS || op == LessEqualU)
	case (op == And || op == Or || op == Xor) && isChoice(x) && isChoice(y) &&
		x.Args[1] == y.Args[1] && x.Args[2].Is(0) && y.Args[2].Is(0):
		return b.Op(Select, b.Op(op, x.Args[0], y.Args[0]), x.Args[1], x.Args[2])
	case op == Add && x.Op == Add && x.Args[1].Op == Const:
		return b.Op(Add, b.Op(Add, x.Args[0], y), x.Args[1])
	case op == Add && y.Op == Add && y.Args[1].Op == Const:
		return b.Op(Add, b.Op(Add, x, y.Args[0]), y.Args[1])
	}
	return nil
}
