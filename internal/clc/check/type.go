package check

import (
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// A qualified is a type with its qualifiers. Those of an array are its elements'.
type qualified struct {
	t *types.Type
	syntax.Quals
	reshaped bool // a driver may see a pointer or an image where we do not, or the reverse
}

func (c *Checker) builtinType(name string) *types.Type {
	if !syntax.IsSizeType(name) {
		return types.Named(name)
	}
	if c.sizeTypes[name] == nil {
		base := types.Of(types.IntegerKind(c.pointerSize(), name == "ptrdiff_t" || name == "intptr_t"))
		t := *base
		t.Name, t.Origin = name, base
		c.sizeTypes[name] = &t
	}
	return c.sizeTypes[name]
}

func (c *Checker) pointerSize() int {
	if c.config.Narrow {
		return 4
	}
	return types.PointerSize
}

func (c *Checker) pointerTo(t *types.Type, q types.Quals) *types.Type {
	q.Restrict = false
	p := types.PointerTo(t, q)
	p.Size, p.Align = c.pointerSize(), c.pointerSize()
	return p
}

// variant returns a copy of t to be changed, which is completed when t is.
func (c *Checker) variant(t *types.Type) *types.Type {
	v := *t
	v.Origin = t.Canonical()
	if r := c.records[v.Origin]; r != nil && t.Incomplete {
		r.variants = append(r.variants, &v)
	}
	return &v
}

// doubtful returns t marked as doubtful, if that is being traced.
func (c *Checker) doubtful(t *types.Type) *types.Type {
	if !c.config.Outline || t.Doubtful {
		return t
	}
	t = c.variant(t)
	t.Doubtful = true
	return t
}

// specified returns the type that specifiers give. Alone says that no declarator follows.
func (c *Checker) specified(s *syntax.Spec, alone bool) qualified {
	var q qualified
	outer := c.doubt
	c.doubt = s.Doubt != 0
	switch {
	case s.Record != nil:
		q.t = c.recordType(s.Record, alone)
	case s.Enum != nil:
		q.t = c.enumType(s.Enum)
	case s.Typeof != nil:
		q = c.queried(s.Typeof)
		q.reshaped = q.reshaped || c.doubt
	default:
		q = c.namedType(s.At, s.Name)
	}
	if s.Quals.HasSpace {
		if q.HasSpace && q.Space != s.Quals.Space {
			c.errorf(s.At, "a type cannot be in two address spaces, '%s' and '%s'", q.Space, s.Quals.Space)
		}
		q.Space, q.HasSpace = s.Quals.Space, true
	}
	q.Const, q.Volatile = q.Const || s.Quals.Const, q.Volatile || s.Quals.Volatile
	if q.Restrict = q.Restrict || s.Quals.Restrict; q.Restrict && q.t.Kind != types.Pointer && q.t.Kind != types.Invalid {
		c.errorf(s.At, "'restrict' needs a pointer type, not '%s'; put it after the '*'", q.t)
	}
	q.t = c.withAccess(s, q.t)
	if c.doubt {
		q.t = c.doubtful(q.t)
	}
	q.reshaped = q.reshaped || s.Doubt&token.Reshape != 0
	c.doubt = c.doubt || outer
	return q
}

func (c *Checker) withAccess(s *syntax.Spec, t *types.Type) *types.Type {
	switch {
	case s.Access == types.NoAccess || t.Kind == types.Invalid:
		return t
	case t.Kind != types.Image:
		c.errorf(s.At, "'%s' applies only to images, not to '%s'", s.Access, t)
		return t
	case c.config.Outline:
	case s.Access == types.ReadWrite:
		c.errorf(s.At, "'read_write' images need OpenCL C 2.0")
	case s.Access == types.WriteOnly && t.Image == types.Image3D && !c.hasExtension("cl_khr_3d_image_writes"):
		c.errorf(s.At, "writing 3D images needs cl_khr_3d_image_writes, which the device does not have")
	}
	image := types.ImageOf(t.Image, s.Access)
	image.Doubtful = t.Doubtful
	return image
}

func (c *Checker) namedType(at source.Pos, name string) qualified {
	if s, _ := c.names.Find(name); s != nil && s.typedef != nil {
		c.doubt = c.doubt || s.doubtful
		return *s.typedef
	}
	t := c.builtinType(name)
	switch {
	case t == nil:
		c.unknown(at, "unknown type '%s'", name)
		return qualified{t: invalidType, reshaped: true}
	case c.config.Outline:
	case t.Lane().Kind == types.Double && !c.doubles:
		c.errorf(at, "'%s' needs cl_khr_fp64, which the device does not have", name)
	case t.Kind == types.Vector && t.Elem.Kind == types.Half:
		c.errorf(at, "'%s' needs cl_khr_fp16; use half* with vload_half and vstore_half", name)
		t = invalidType
	case (t.Kind == types.Image || t.Kind == types.Sampler) && !c.config.Images:
		c.errorf(at, "'%s' needs images, which the device does not have", name)
	}
	return qualified{t: t}
}

// derived applies a declarator's steps, which declare no function, to q.
func (c *Checker) derived(q qualified, d *syntax.Declarator, steps []syntax.Step) qualified {
	outer := c.doubt
	c.doubt = false
	for _, step := range steps {
		switch {
		case q.t.Depth >= source.MaxNesting:
			c.diags.Limitf(step.At, "the type is nested more than %d deep", source.MaxNesting)
			q.t = invalidType
		case step.Kind == syntax.FuncReturning:
			c.errorf(step.At, "OpenCL C does not have pointers to functions, or function types")
			q.t = invalidType
		case q.t.Kind == types.Image || q.t.Kind == types.Sampler:
			c.errorf(step.At, "there are no pointers to '%s', or arrays of it", q.t.Name)
			q.t = invalidType
		case q.t.Kind == types.Invalid && !c.config.Outline:
		case step.Kind == syntax.PointerTo:
			q = qualified{t: c.pointerTo(q.t, q.Quals.Quals), Quals: step.Quals, reshaped: q.reshaped && q.t.Kind != types.Invalid}
		default:
			q.t = c.arrayOf(step, q.t)
		}
	}
	if c.doubt || d.Doubt != 0 {
		q.t = c.doubtful(q.t)
	}
	c.doubt = c.doubt || outer
	return q
}

func (c *Checker) arrayOf(step syntax.Step, elem *types.Type) *types.Type {
	if elem.Incomplete {
		c.errorf(step.At, "an array's elements cannot have the incomplete type '%s'", elem)
		return invalidType
	}
	if elem.Size%elem.Align != 0 {
		c.errorf(step.At, "the size of '%s' is not a multiple of its alignment, so there are no arrays of it", elem)
	}
	if step.Len == nil {
		return types.ArrayOf(elem, -1)
	}
	n, ok := c.integer(step.Len, "an array's length")
	if ok && n < 0 {
		c.errorf(step.Len.Pos(), "an array's length cannot be negative")
	}
	if ok && n == 0 {
		c.diags.Warnf(step.Len.Pos(), "OpenCL C does not allow an array of length 0, though most drivers do")
	}
	if !ok || n < 0 || !c.fits(step.At, n, elem) {
		return invalidType
	}
	return types.ArrayOf(elem, int(n))
}

// fits reports whether n objects of type t are within the limit.
func (c *Checker) fits(at source.Pos, n int64, t *types.Type) bool {
	if n > int64(source.MaxObjectSize/max(t.Size, 1)) {
		c.diags.Limitf(at, "the object is larger than %d MiB", source.MaxObjectSize>>20)
		return false
	}
	return true
}

func (c *Checker) typeName(n *syntax.TypeName) qualified {
	if n.Spec.Storage != "" || n.Spec.Kernel {
		c.errorf(n.Spec.At, "a storage class is not allowed here")
	}
	return c.derived(c.specified(n.Spec, false), n.Declarator, n.Declarator.Steps)
}

// queried returns the type that sizeof or one of its kin asks about.
func (c *Checker) queried(q *syntax.Query) qualified {
	if q.Type != nil {
		return c.typeName(q.Type)
	}
	c.unevaluated++
	x := c.operand(q.X)
	c.unevaluated--
	return qualified{t: x.typ(), Quals: syntax.Quals{Quals: x.quals}}
}

// integer evaluates an integer constant. A ulong that does not fit becomes the largest long.
func (c *Checker) integer(e syntax.Expr, what string) (int64, bool) {
	x := c.integerConst(e, what)
	if x == nil {
		return 0, false
	}
	if x.T.Kind == types.ULong {
		return int64(min(x.Bits[0], 1<<63-1)), true
	}
	return int64(x.Bits[0]), true
}

func (c *Checker) integerConst(e syntax.Expr, what string) *tree.Const {
	x := c.value(e)
	if k, ok := x.(*tree.Const); ok && k.T.Kind.IsInteger() {
		return k
	}
	if c.doubt = true; !bad(x) {
		c.errorf(e.Pos(), "%s must be an integer constant", what)
	}
	return nil
}

// writtenType spells a parameter's type as drivers report it.
func writtenType(n *syntax.TypeName) string {
	name := n.Spec.Name
	switch r, e := n.Spec.Record, n.Spec.Enum; {
	case r != nil && r.Union:
		name = "union " + r.Tag
	case r != nil:
		name = "struct " + r.Tag
	case e != nil:
		name = "enum " + e.Tag
	}
	return name + strings.Repeat("*", len(n.Declarator.Steps))
}
