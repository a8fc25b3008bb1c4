package check

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// The functions here make nodes from operands that are known to fit, and fold constants.

// convert converts a scalar or a pointer, splats a scalar, or converts each lane of a vector.
func convert(x tree.Expr, to *types.Type) tree.Expr {
	from, at := x.Type(), x.Pos()
	switch {
	case types.Identical(from, to) && (to.Kind != types.Pointer || from.Elem.Align == to.Elem.Align):
		return x
	case to.Kind == types.Vector && from.Kind != types.Vector:
		return splat(convert(x, to.Elem), to)
	case to.Kind == types.Bool:
		x = compare(at, tree.Ne, promote(x), zero(at, promoted(from)))
	case to.Kind == types.Pointer && from.Kind != types.Pointer:
		x = convert(x, types.Of(types.IntegerKind(8, from.Kind.IsSigned())))
	case from.Kind == types.Pointer && to.Kind != types.Pointer && to.Kind != types.Long && to.Kind != types.ULong:
		x = convert(x, ulongType)
	case to.Kind == types.Sampler:
		x = convert(x, uintType)
	}
	if k, ok := x.(*tree.Const); ok && (to.Kind != types.Pointer || k.Bits[0] == 0) {
		return lanewise(at, to, func(i int) uint64 { return convertLane(k.T.Lane().Kind, to.Lane().Kind, k.Bits[i]) })
	}
	if to.Kind == types.Vector {
		return &tree.BuiltinCall{Typed: typed(at, to), Func: builtin.Conversion(from, to), Args: []tree.Expr{x}}
	}
	if from.Kind == types.Pointer && to.Kind.IsInteger() {
		if base, offset, ok := address(x); ok && base == nil { // offsetof
			return scalar(at, to, wrap(to.Kind, uint64(offset)))
		}
	}
	return &tree.Convert{Typed: typed(at, to), X: x}
}

// promoted returns the type that a value of type t has in arithmetic.
func promoted(t *types.Type) *types.Type {
	switch {
	case t.Kind.IsInteger() && t.Kind < types.Int:
		return intType
	case t.Kind.IsArithmetic():
		return types.Of(t.Kind)
	}
	return t
}

func promote(x tree.Expr) tree.Expr { return convert(x, promoted(x.Type())) }

func splat(x tree.Expr, to *types.Type) tree.Expr {
	if k, ok := x.(*tree.Const); ok {
		return lanewise(k.At, to, func(int) uint64 { return k.Bits[0] })
	}
	return &tree.Splat{Typed: typed(x.Pos(), to), X: x}
}

func constants(x, y tree.Expr) (a, b *tree.Const, ok bool) {
	a, _ = x.(*tree.Const)
	b, _ = y.(*tree.Const)
	return a, b, a != nil && b != nil
}

func unary(at source.Pos, op tree.Op, x tree.Expr) tree.Expr {
	k, ok := x.(*tree.Const)
	if !ok {
		return &tree.Unary{Typed: typed(at, x.Type()), Op: op, X: x}
	}
	kind := k.T.Lane().Kind
	return lanewise(at, k.T, func(i int) uint64 {
		if op == tree.Neg {
			return negateLane(kind, k.Bits[i])
		}
		return wrap(kind, ^k.Bits[i])
	})
}

func dividesByZero(op tree.Op, y tree.Expr) bool {
	k, ok := y.(*tree.Const)
	return ok && (op == tree.Div || op == tree.Rem) && k.T.Lane().Kind.IsInteger() && slices.Contains(k.Bits, 0)
}

func arithmetic(at source.Pos, op tree.Op, x, y tree.Expr) tree.Expr {
	t := x.Type()
	if a, b, ok := constants(x, y); ok && !dividesByZero(op, y) {
		return lanewise(at, t, func(i int) uint64 { return arithmeticLane(op, t.Lane().Kind, a.Bits[i], b.Bits[i]) })
	}
	return &tree.Binary{Typed: typed(at, t), Op: op, X: x, Y: y}
}

func compare(at source.Pos, op tree.Op, x, y tree.Expr) tree.Expr {
	t := builtin.Truth(x.Type())
	a, b, ok := constants(x, y)
	if !ok {
		return &tree.Compare{Typed: typed(at, t), Op: op, X: x, Y: y}
	}
	return lanewise(at, t, func(i int) uint64 {
		switch {
		case !compareLanes(op, a.T.Lane().Kind, a.Bits[i], b.Bits[i]):
			return 0
		case t.Kind == types.Vector:
			return ^uint64(0)
		}
		return 1
	})
}

// nonzero returns x != 0, for a scalar, a pointer or a vector.
func nonzero(x tree.Expr) tree.Expr {
	x = promote(x)
	return compare(x.Pos(), tree.Ne, x, zero(x.Pos(), x.Type()))
}

func logical(at source.Pos, op tree.Op, x, y tree.Expr) tree.Expr {
	k, ok := x.(*tree.Const)
	switch {
	case !ok:
		return &tree.Logical{Typed: typed(at, intType), Op: op, X: x, Y: y}
	case (k.Bits[0] != 0) == (op == tree.LogicalOr):
		return nonzero(x)
	}
	return nonzero(y)
}

func swizzle(at source.Pos, x tree.Expr, lanes []int) tree.Expr {
	t := types.VectorOf(x.Type().Elem.Kind, len(lanes))
	k, ok := x.(*tree.Const)
	if !ok {
		return &tree.Swizzle{Typed: typed(at, t), X: x, Lanes: lanes}
	}
	return lanewise(at, t, func(i int) uint64 {
		if lanes[i] >= len(k.Bits) {
			return 0
		}
		return k.Bits[lanes[i]]
	})
}

func joinLanes(at source.Pos, t *types.Type, parts []tree.Expr) tree.Expr {
	var bits []uint64
	for _, part := range parts {
		k, ok := part.(*tree.Const)
		if !ok {
			return &tree.VectorLit{Typed: typed(at, t), Parts: parts}
		}
		bits = append(bits, k.Bits...)
	}
	return &tree.Const{Typed: typed(at, t), Bits: bits}
}

// address evaluates a pointer that is a fixed offset from a variable or, if base is nil, from null.
func address(x tree.Expr) (base *tree.Var, offset int64, ok bool) {
	switch x := x.(type) {
	case *tree.Const:
		return nil, int64(x.Bits[0]), true
	case *tree.Convert:
		if x.X.Type().Kind == types.Pointer {
			return address(x.X)
		}
	case *tree.PtrAdd:
		if index, fixed := x.Index.(*tree.Const); fixed {
			base, offset, ok = address(x.Ptr)
			return base, offset + int64(index.Bits[0])*int64(x.Stride), ok
		}
	case *tree.AddrOf:
		return addressOfPlace(x.Of)
	}
	return nil, 0, false
}

func addressOfPlace(p tree.Place) (base *tree.Var, offset int64, ok bool) {
	switch p := p.(type) {
	case *tree.VarRef:
		return p.Var, 0, true
	case *tree.Deref:
		return address(p.Ptr)
	case *tree.Field:
		base, offset, ok = addressOfPlace(p.Base)
		return base, offset + int64(p.Offset), ok
	}
	return nil, 0, false
}
