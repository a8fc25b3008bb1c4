package check

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// writable reports whether x can be assigned to, and otherwise says why not.
func (c *Checker) writable(at source.Pos, x operand) bool {
	t := x.typ()
	what := "this"
	if v := tree.RootOf(x.place); v != nil && !x.fleeting {
		what = "'" + v.Name + "'"
	}
	switch r := c.records[t.Canonical()]; {
	case x.bad():
	case x.place == nil || x.fleeting:
		c.errorf(at, "cannot assign to a value that is not in a variable or in memory")
	case x.quals.Space == types.Constant:
		c.errorf(at, "cannot assign to %s: it is in the constant space", what)
	case x.quals.Const || r != nil && r.hasConst:
		c.errorf(at, "cannot assign to %s: it is const", what)
	case t.Kind == types.Half:
		c.errorf(at, "cannot write a 'half' without cl_khr_fp16; use vstore_half")
	case t.Kind == types.Array || t.Kind == types.Image || t.Kind == types.Sampler || t.Incomplete:
		c.errorf(at, "cannot assign to an object of type '%s'", t)
	case repeatsLane(x.place):
		c.errorf(at, "cannot assign to components that name a lane twice")
	default:
		return true
	}
	return false
}

func repeatsLane(p tree.Place) bool {
	if l, ok := p.(*tree.Lanes); ok {
		for i, lane := range l.Lanes {
			if slices.Contains(l.Lanes[:i], lane) {
				return true
			}
		}
	}
	return false
}

func (c *Checker) effects() int {
	if c.fn == nil {
		return 0
	}
	return c.fn.effects
}

func (c *Checker) assign(e *syntax.Assign) tree.Expr {
	dst, before := c.operand(e.X), c.effects()
	src := c.value(e.Y)
	if !c.writable(e.At, dst) || bad(src) {
		return invalid(e.At)
	}
	t := dst.typ()
	if e.Op == "" {
		return &tree.Assign{Typed: typed(e.At, t), Src: c.assignable(src, t), Dst: dst.place}
	}
	if c.effects() == before || !isNumber(src.Type()) {
		return c.update(e.At, dst, e.Op, src, false)
	}
	// The call may change the destination, or wait at a barrier. Compilers
	// make it before they read the destination, and programs rely on that.
	held := &tree.VarRef{Typed: typed(e.At, src.Type()), Var: c.temporary(e.At, src.Type())}
	return &tree.Comma{
		Typed: typed(e.At, t),
		X:     &tree.Assign{Typed: held.Typed, Src: src, Dst: held},
		Y:     c.update(e.At, dst, e.Op, &tree.Load{Typed: held.Typed, Src: held}, false),
	}
}

func (c *Checker) update(at source.Pos, dst operand, op string, y tree.Expr, post bool) tree.Expr {
	old := &tree.Old{Typed: typed(at, dst.typ())}
	value := c.assignable(c.binary(at, op, old, y), old.T)
	return &tree.Update{Typed: old.Typed, Dst: dst.place, Old: old, Value: value, Post: post}
}

func (c *Checker) increment(e *syntax.Unary) tree.Expr {
	dst := c.operand(e.X)
	if !c.writable(e.At, dst) {
		return invalid(e.At)
	}
	one := tree.Expr(scalar(e.At, intType, 1))
	switch t := dst.typ(); {
	case t.Kind == types.Vector && t.Elem.Kind.IsInteger():
		one = convert(one, t)
	case !t.Kind.IsArithmetic() && t.Kind != types.Pointer:
		return c.fail(e.At, "'%s' cannot be applied to '%s'", e.Op, t)
	}
	return c.update(e.At, dst, e.Op[:1], one, e.Postfix)
}
