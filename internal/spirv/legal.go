package spirv

import (
	"github.com/kiln/kiln/internal/ir"
	"github.com/kiln/kiln/internal/ir/pass"
)

// A legaliser rewrites a kernel into the operations that the writer takes. These
// then mean what they do in Vulkan: GlobalID and GroupID count from the start of
// the dispatch, and the files beside this one say what becomes of memory and images.
type legaliser struct {
	*ir.Builder
	*shader
}

// legalise takes two steps, since the first adds accesses to memory and decides
// how large the block of arguments is.
func legalise(s *shader) {
	l := &legaliser{shader: s}
	pass.Rewrite(s.kernel, l.operation, func(b *ir.Builder, body func()) {
		l.Builder, b.Pos = b, s.kernel.Pos
		b.If(l.inRange(), body, nil)
	})
	s.Indirect = s.BlockSize > s.target.PushConstants
	ir.Walk(s.kernel.Body, func(v *ir.Value) {
		// Push constants take no index that may differ between work-items.
		s.Indirect = s.Indirect || v.Op == ir.Load && v.Space == ir.Arguments && !l.inBlock(v)
	})
	pass.Rewrite(s.kernel, l.access, func(b *ir.Builder, body func()) {
		l.Builder = b
		body()
	})
	if s.kernel.Values > maxValues {
		s.diagnostics.Limitf(s.kernel.Pos, "kernel '%s' has more than %d operations with every call inlined; turn repeated calls into a loop",
			s.Name, maxValues)
	}
}

// inBlock reports whether a load from the arguments is at a known place within them.
func (l *legaliser) inBlock(load *ir.Value) bool {
	_, lanes := load.LaneType()
	at := load.Args[0]
	return at.Op == ir.Const && at.Bits+uint64(lanes)*uint64(load.Width) <= uint64(l.BlockSize)
}

// inRange holds unless the work-item only fills up a group. Groups are always full on
// an axis where their size is 1, so the driver can drop that axis's test.
func (l *legaliser) inRange() *ir.Value {
	holds := l.Bool(true)
	for axis := 0; l.AnyGroups && axis < 3; axis++ {
		id, flat := l.Convert(ir.Trunc, ir.I32, l.inDispatch(axis)), l.OpInt(ir.Equal, l.position(ir.LocalSize, axis), 1)
		holds = l.Op(ir.And, holds, l.Op(ir.Or, flat, l.Op(ir.LessU, id, l.read(Count, axis))))
	}
	return holds
}

func (l *legaliser) position(op ir.Op, axis int) *ir.Value {
	return l.Emit(ir.Value{Op: op, Type: ir.I32, Index: axis})
}

// inGroup returns a local id. With sub-groups it comes from the place in one row; see [Module.Dispatched].
func (l *legaliser) inGroup(axis int) *ir.Value {
	if !l.SubGroups {
		return l.position(ir.LocalID, axis)
	}
	id := l.position(ir.LocalID, 0)
	for before := range axis {
		id = l.Op(ir.DivU, id, l.position(ir.LocalSize, before))
	}
	oneRow := l.OpInt(ir.Equal, l.Op(ir.Mul, l.position(ir.LocalSize, 1), l.position(ir.LocalSize, 2)), 1)
	plain := l.Int(ir.I32, 0) // what the driver can fold the id to in a group of one row
	if axis == 0 {
		plain = id
	}
	return l.Op(ir.Select, oneRow, plain, l.Op(ir.RemU, id, l.position(ir.LocalSize, axis)))
}

// inDispatch returns a global id that counts from the start of the dispatch.
func (l *legaliser) inDispatch(axis int) *ir.Value {
	if !l.SubGroups {
		return l.Emit(ir.Value{Op: ir.GlobalID, Type: ir.I64, Index: axis})
	}
	return l.wide(l.Op(ir.Add, l.Op(ir.Mul, l.position(ir.GroupID, axis), l.position(ir.LocalSize, axis)), l.inGroup(axis)))
}

// read returns an input.
func (l *legaliser) read(kind InputKind, index int) *ir.Value {
	load := ir.Value{Op: ir.Load, Type: ir.I32, Access: ir.Access{Space: ir.Arguments, Width: uint8(kind.Size()), Align: uint8(kind.Size())}}
	if kind.Size() == 8 {
		load.Type = ir.I64
	}
	return l.Emit(load, l.Int(ir.I32, l.input(kind, index)))
}

var inputs = map[ir.Op]InputKind{
	ir.GlobalSize: GlobalSize, ir.GlobalOffset: GlobalOffset, ir.GroupCount: GroupCount, ir.WorkDim: WorkDim,
	ir.DataAddress: DataAddress, ir.ImageWidth: ImageWidth, ir.ImageHeight: ImageHeight, ir.ImageDepth: ImageDepth,
	ir.ImageOrder: ImageOrder, ir.ImageType: ImageType,
}

func (l *legaliser) operation(v *ir.Value, args []*ir.Value) ([]*ir.Value, bool) {
	if v.Op == ir.ReadImage {
		return l.readImage(v, args[0], args[1:]), true
	}
	result := l.disguise(v, args)
	if result == nil {
		result = l.scalar(v, args)
	}
	if result == nil {
		return nil, false
	}
	return []*ir.Value{result}, true
}

// scalar returns what stands for v, or nil if Vulkan has the operation.
func (l *legaliser) scalar(v *ir.Value, args []*ir.Value) *ir.Value {
	switch v.Op {
	case ir.GlobalID:
		return l.Op(ir.Add, l.inDispatch(v.Index), l.read(FirstID, v.Index))
	case ir.LocalID:
		return l.inGroup(v.Index)
	case ir.GroupID:
		return l.Op(ir.Add, l.position(ir.GroupID, v.Index), l.read(FirstGroup, v.Index))
	case ir.Print:
		return l.print(v.Index, args)
	case ir.ToFloatS, ir.ToFloatU:
		if !l.target.FoldsZeros {
			return nil
		}
		// The driver may find that the integer is 0. The writer hides the zero that is added.
		return l.Op(ir.Add, l.Emit(ir.Value{Op: v.Op, Type: v.Type}, args...), l.Float(v.Type, 0))
	case ir.Abs:
		return l.abs(args[0])
	case ir.LessS, ir.LessEqualS, ir.MinS, ir.MaxS:
		return l.orderLongs(v.Op, args[0], args[1])
	case ir.RemS: // Vulkan leaves it undefined for negative operands
		return l.Op(ir.Sub, args[0], l.Op(ir.Mul, l.Op(ir.DivS, args...), args[1]))
	case ir.MulHighS, ir.MulHighU:
		return l.mulHigh(v.Op == ir.MulHighS, args[0], args[1])
	case ir.LeadingZeros, ir.PopCount:
		return l.countBits(v.Op, args[0])
	case ir.Div:
		return l.divide(args[0], args[1])
	case ir.RoundToZero, ir.RoundToEven:
		return l.roundDouble(v.Op, args[0])
	default:
		if kind, ok := inputs[v.Op]; ok {
			return l.read(kind, v.Index)
		}
		return nil
	}
}

// halves returns the low and the high word of an I64.
func (l *legaliser) halves(x *ir.Value) (low, high *ir.Value) {
	return l.Convert(ir.Trunc, ir.I32, x), l.Convert(ir.Trunc, ir.I32, l.OpInt(ir.ShrU, x, 32))
}

func (l *legaliser) wide(x *ir.Value) *ir.Value { return l.Convert(ir.ExtendU, ir.I64, x) }

// whole is the inverse of halves.
func (l *legaliser) whole(low, high *ir.Value) *ir.Value {
	if low.Op == ir.Trunc {
		if _, own := l.halves(low.Args[0]); own == high {
			return low.Args[0]
		}
	}
	return l.Op(ir.Or, l.wide(low), l.OpInt(ir.Shl, l.wide(high), 32))
}

// countBits works on 32 bits at a time, as Vulkan does.
func (l *legaliser) countBits(op ir.Op, x *ir.Value) *ir.Value {
	if x.Type == ir.I32 {
		return nil
	}
	low, high := l.halves(x)
	if op == ir.PopCount {
		return l.Op(ir.Add, l.Op(op, low), l.Op(op, high))
	}
	return l.Op(ir.Select, l.OpInt(ir.Equal, high, 0), l.OpInt(ir.Add, l.Op(op, low), 32), l.Op(op, high))
}

func (l *legaliser) mulHigh(signed bool, x, y *ir.Value) *ir.Value {
	top := func(x *ir.Value) *ir.Value { return l.OpInt(ir.ShrU, x, 32) }
	if x.Type == ir.I32 {
		extend := ir.ExtendU
		if signed {
			extend = ir.ExtendS
		}
		return l.Convert(ir.Trunc, ir.I32, top(l.Op(ir.Mul, l.Convert(extend, ir.I64, x), l.Convert(extend, ir.I64, y))))
	}
	x0, x1 := l.halves(x)
	y0, y1 := l.halves(y)
	product := func(x, y *ir.Value) *ir.Value { return l.Op(ir.Mul, l.wide(x), l.wide(y)) }
	first := l.Op(ir.Add, product(x1, y0), top(product(x0, y0)))
	second := l.Op(ir.Add, product(x0, y1), l.wide(l.Convert(ir.Trunc, ir.I32, first)))
	high := l.Op(ir.Add, product(x1, y1), l.Op(ir.Add, top(first), top(second)))
	if signed { // a negative factor was taken as 2^64 more than it is
		high = l.Op(ir.Sub, high, l.Op(ir.Add, l.Op(ir.And, l.OpInt(ir.ShrS, x, 63), y), l.Op(ir.And, l.OpInt(ir.ShrS, y, 63), x)))
	}
	return high
}

// divide brings a divisor within the range in which Vulkan's division is accurate.
func (l *legaliser) divide(x, y *ir.Value) *ir.Value {
	if x.Type != ir.F32 || l.target.FullDivide {
		return nil
	}
	size := l.Op(ir.Abs, y)
	scale := l.Op(ir.Select, l.Op(ir.Less, l.Float(ir.F32, 0x1p126), size), l.Float(ir.F32, 0.25), l.Float(ir.F32, 1))
	if l.target.Float.Denormals {
		scale = l.Op(ir.Select, l.Op(ir.Less, size, l.Float(ir.F32, 0x1p-126)), l.Float(ir.F32, 0x1p24), scale)
	}
	return l.Op(ir.Mul, l.Op(ir.Div, x, l.Op(ir.Mul, y, scale)), scale)
}

// abs clears the sign bit itself under [Target.FoldsZeros], where the driver drops it after a root.
func (l *legaliser) abs(x *ir.Value) *ir.Value {
	if !l.target.FoldsZeros {
		return nil
	}
	bits := l.Convert(ir.Bitcast, x.Type.Bits(), x)
	return l.Convert(ir.Bitcast, x.Type, l.Op(ir.And, bits, l.Const(bits.Type, 1<<(8*x.Type.Size()-1)-1)))
}

// orderLongs does without the comparisons of [Target.MisordersLongs].
// With their top bits flipped, longs are in the same order as ulongs.
func (l *legaliser) orderLongs(op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Type != ir.I64 || !l.target.MisordersLongs {
		return nil
	}
	flip := func(x *ir.Value) *ir.Value { return l.Op(ir.Xor, x, l.Const(ir.I64, 1<<63)) }
	result := l.Op(op.Unsigned(), flip(x), flip(y))
	if result.Type == ir.Bool {
		return result
	}
	return flip(result)
}

// roundDouble does without the instructions of [Target.MisroundsDoubles].
func (l *legaliser) roundDouble(op ir.Op, x *ir.Value) *ir.Value {
	if x.Type != ir.F64 || !l.target.MisroundsDoubles {
		return nil
	}
	negative := l.Op(ir.Less, x, l.Float(ir.F64, 0))
	truncated := l.Op(ir.Select, negative, l.Op(ir.Ceil, x), l.Op(ir.Floor, x))
	if op == ir.RoundToZero {
		return truncated
	}
	// A sum with 2^52 has no bits for a fraction, so adding rounds. Larger numbers
	// are whole already, and up to a half the result is a zero that must keep its sign.
	size, large := l.Op(ir.Abs, x), l.Op(ir.Select, negative, l.Float(ir.F64, -0x1p52), l.Float(ir.F64, 0x1p52))
	between := l.Op(ir.And, l.Op(ir.Less, l.Float(ir.F64, 0.5), size), l.Op(ir.Less, size, l.Float(ir.F64, 0x1p52)))
	return l.Op(ir.Select, between, l.Op(ir.Sub, l.Op(ir.Add, x, large), large), truncated)
}

// print adds a record to the print buffer if there is room; see [PrintHeader].
func (l *legaliser) print(call int, lanes []*ir.Value) *ir.Value {
	buffer, word := l.read(PrintAddress, 0), ir.Access{Space: ir.Global, Width: 4, Align: 4}
	size, result := l.Int(ir.I32, 8*(1+len(lanes))), l.NewVar(ir.I32)
	room := l.Emit(ir.Value{Op: ir.Load, Type: ir.I32, Access: word}, l.OpInt(ir.Offset, buffer, 4))
	start := l.Emit(ir.Value{Op: ir.Atomic, Type: ir.I32, Index: int(ir.Add), Access: word}, buffer, size)
	l.If(l.Op(ir.LessEqualU, l.Op(ir.Add, start, size), room), func() {
		record := l.Op(ir.Offset, buffer, l.wide(start))
		for i, x := range append([]*ir.Value{l.Int(ir.I32, call+1)}, lanes...) {
			l.Emit(ir.Value{Op: ir.Store, Access: ir.Access{Space: ir.Global, Width: 8, Align: 8}},
				l.OpInt(ir.Offset, record, PrintHeader+8*i), l.wide(l.Convert(ir.Bitcast, x.Type.Bits(), x)))
		}
		l.Set(result, l.Int(ir.I32, 0))
	}, func() { // the count must not grow until it wraps
		l.Emit(ir.Value{Op: ir.Atomic, Type: ir.I32, Index: int(ir.MinU), Access: word}, buffer, room)
		l.Set(result, l.Int(ir.I32, -1))
	})
	return l.Get(result)
}
