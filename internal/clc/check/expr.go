package check

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// An operand is a checked expression: a value, a place, or a place whose value is known.
type operand struct {
	value tree.Expr
	place tree.Place
	quals types.Quals
	// fleeting marks a place that is part of a value, such as a member of a function's result.
	fleeting bool
}

func (x operand) typ() *types.Type {
	if x.place != nil {
		return x.place.Type()
	}
	return x.value.Type()
}

func (x operand) bad() bool { return x.typ().Kind == types.Invalid }

func (c *Checker) value(e syntax.Expr) tree.Expr { return c.load(c.operand(e)) }

func (c *Checker) values(list []syntax.Expr) []tree.Expr {
	values := make([]tree.Expr, len(list))
	for i, e := range list {
		values[i] = c.value(e)
	}
	return values
}

// load reads a place, or lets an array decay.
func (c *Checker) load(x operand) tree.Expr {
	if x.value != nil {
		return x.value
	}
	switch t, at := x.typ(), x.place.Pos(); {
	case t.Kind == types.Invalid:
		return invalid(at)
	case t.Kind == types.Array:
		return c.addressOf(at, x, c.elementOf(x.place))
	case t.Incomplete:
		return c.fail(at, "cannot read a value of the incomplete type '%s'", t)
	case t.Kind == types.Half:
		return c.fail(at, "cannot read a 'half' without cl_khr_fp16; use vload_half")
	default:
		return &tree.Load{Typed: typed(at, t), Src: x.place}
	}
}

// elementOf returns the element type of an array, less aligned if the array is.
func (c *Checker) elementOf(array tree.Place) *types.Type {
	t := array.Type()
	if f, ok := array.(*tree.Field); (!ok || !f.Packed) && t.Align >= t.Elem.Align {
		return t.Elem
	}
	elem := c.variant(t.Elem)
	elem.Align = 1
	return elem
}

func (c *Checker) operand(e syntax.Expr) operand {
	if !c.descend(e.Pos()) {
		return operand{value: invalid(e.Pos())}
	}
	var x operand
	switch e := e.(type) {
	case *syntax.Name:
		x = c.name(e)
	case *syntax.Literal:
		x = c.literal(e)
	case *syntax.Paren:
		x = c.operand(e.X)
	case *syntax.Unary:
		x = c.unary(e)
	case *syntax.Index:
		x = c.index(e)
	case *syntax.Member:
		x = c.member(e)
	case *syntax.Cast:
		x = c.cast(e)
	default:
		x.value = c.computed(e)
	}
	c.depth--
	return x
}

// computed checks an expression that is never a place.
func (c *Checker) computed(e syntax.Expr) tree.Expr {
	switch e := e.(type) {
	case *syntax.Binary:
		x := c.value(e.X)
		if e.Op == "&&" || e.Op == "||" {
			return c.binary(e.At, e.Op, x, when(c, x, e.Op == "&&", c.value, e.Y))
		}
		return c.binary(e.At, e.Op, x, c.value(e.Y))
	case *syntax.Assign:
		return c.assign(e)
	case *syntax.Conditional:
		cond := c.value(e.Cond)
		return c.conditional(e.At, cond, when(c, cond, true, c.value, e.Then), when(c, cond, false, c.value, e.Else))
	case *syntax.Call:
		return c.call(e)
	case *syntax.VectorLit:
		return c.vectorLiteral(e.At, c.typeName(e.Type).t, c.values(e.Parts), true)
	case *syntax.Query:
		return c.query(e)
	case *syntax.BlockExpr:
		return c.blockExpr(e)
	}
	return c.fail(e.Pos(), "expected an expression")
}

func (c *Checker) name(e *syntax.Name) operand {
	s, _ := c.names.Find(e.Name)
	if s == nil {
		return c.predeclared(e)
	}
	c.doubt = c.doubt || s.doubtful
	var x operand
	if s.value != nil {
		x.value = &tree.Const{Typed: typed(e.At, s.value.T), Bits: s.value.Bits}
	}
	switch v := s.variable; {
	case v != nil:
		x.place, x.quals = &tree.VarRef{Typed: typed(e.At, v.Type), Var: v}, v.Quals
		if c.unevaluated == 0 {
			s.usedAt = e.At
		}
	case s.function:
		x.value = c.fail(e.At, "'%s' is a function, and can only be called", e.Name)
	case s.value == nil:
		x.value = c.fail(e.At, "'%s' is a type, not a value", e.Name)
	}
	return x
}

func (c *Checker) predeclared(e *syntax.Name) operand {
	switch {
	case e.Name == "true":
		return operand{value: scalar(e.At, boolType, 1)}
	case e.Name == "false":
		return operand{value: scalar(e.At, boolType, 0)}
	case c.fn != nil && (e.Name == "__func__" || e.Name == "__FUNCTION__"):
		return c.stringLiteral(e.At, c.fn.Name)
	case len(c.builtinCandidates(e.Name)) > 0:
		c.errorf(e.At, "'%s' is a built-in function, and can only be called", e.Name)
	default:
		c.unknown(e.At, "'%s' is not declared", e.Name)
	}
	return operand{value: invalid(e.At)}
}

func (c *Checker) literal(e *syntax.Literal) operand {
	switch {
	case e.Kind == token.String:
		return c.stringLiteral(e.At, e.Text)
	case e.Kind == token.Char:
		value, err := token.ParseChar(e.Text)
		if err != nil {
			return operand{value: c.fail(e.At, "%v", err)}
		}
		return operand{value: scalar(e.At, intType, uint64(value))}
	case token.IsFloat(e.Text):
		return operand{value: c.floatLiteral(e)}
	}
	n, err := token.ParseInteger(e.Text)
	t := ulongType
	switch {
	case err != nil:
		return operand{value: c.fail(e.At, "%v", err)}
	case !n.Long && !n.Unsigned && n.Value <= math.MaxInt32:
		t = intType
	case !n.Long && (n.Unsigned || !n.Decimal) && n.Value <= math.MaxUint32:
		t = uintType
	case !n.Unsigned && n.Value <= math.MaxInt64:
		t = longType
	}
	return operand{value: scalar(e.At, t, n.Value)}
}

func (c *Checker) floatLiteral(e *syntax.Literal) tree.Expr {
	digits, t := e.Text, doubleType
	switch last := len(digits) - 1; digits[last] {
	case 'f', 'F':
		digits, t = digits[:last], floatType
	case 'h', 'H':
		return c.fail(e.At, "a half literal needs cl_khr_fp16")
	case 'l', 'L':
		return c.fail(e.At, "OpenCL C does not have 'long double'")
	}
	single := t == doubleType && (c.config.SingleConstants || !c.doubles)
	value, err := strconv.ParseFloat(digits, 8*t.Size)
	if single {
		t = floatType
	}
	switch {
	case errors.Is(err, strconv.ErrSyntax) || strings.Contains(digits, "_"):
		return c.fail(e.At, "invalid floating-point literal '%s'", e.Text)
	case err != nil:
		c.diags.Warnf(e.At, "the literal '%s' is too large for '%s'", e.Text, t)
	case single && !c.config.SingleConstants:
		c.diags.Warnf(e.At, "the device has no doubles, so '%s' is taken as a float; write %[1]sf", e.Text)
	}
	return scalar(e.At, t, floatBits(t.Kind, value))
}

func (c *Checker) stringLiteral(at source.Pos, text string) operand {
	v := &tree.Var{
		Name: "(string)", Pos: at, Type: types.ArrayOf(charType, len(text)+1),
		Quals: types.Quals{Space: types.Constant}, Align: 1,
	}
	if c.unevaluated == 0 && c.reserve(v) {
		copy(v.Data, text)
	}
	return operand{place: &tree.VarRef{Typed: typed(at, v.Type), Var: v}, quals: v.Quals}
}

func (c *Checker) query(e *syntax.Query) tree.Expr {
	t := c.queried(e).t
	c.doubt = c.doubt || t.Doubtful || t.Kind == types.Invalid
	switch size := c.builtinType("size_t"); {
	case t.Kind == types.Invalid:
		return invalid(e.At)
	case e.Op == "vec_step" && !isNumber(t):
		return c.fail(e.At, "vec_step needs a scalar or a vector, not '%s'", t)
	case e.Op == "vec_step":
		return scalar(e.At, size, uint64(t.Size/t.Lane().Size)) // not int, as with clang
	case t.Incomplete && t.Kind != types.Void:
		return c.fail(e.At, "%s cannot be applied to the incomplete type '%s'", e.Op, t)
	case t.Kind == types.Void:
		return c.fail(e.At, "%s cannot be applied to 'void'", e.Op)
	case e.Op == "sizeof":
		return scalar(e.At, size, uint64(t.Size))
	default:
		c.doubt = c.doubt || e.Type == nil // a variable may have an alignment of its own
		return scalar(e.At, size, uint64(t.Align))
	}
}
