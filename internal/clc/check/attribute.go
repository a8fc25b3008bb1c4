package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// layoutAttrs is what attributes say about a type, a member or a variable.
type layoutAttrs struct {
	align  int // or 0
	packed bool
	lanes  int // ext_vector_type, or 0
}

func (c *Checker) layoutAttrs(lists ...[]syntax.Attr) layoutAttrs {
	var l layoutAttrs
	for _, a := range slices.Concat(lists...) {
		switch a.Name {
		case "aligned":
			l.align = max(l.align, c.alignment(a))
		case "packed":
			l.packed = true
		case "ext_vector_type":
			l.lanes = c.positiveArgs(a, 1)[0]
		case "endian":
			c.doubt = true
		default:
			c.ignore(a)
		}
	}
	return l
}

func (c *Checker) alignment(a syntax.Attr) int {
	if len(a.Args) == 0 {
		c.doubt = true // the largest alignment of the driver's target
		return 16
	}
	const largest = 1 << 16
	n := c.positiveArgs(a, 1)[0]
	if n&(n-1) != 0 || n > largest {
		c.errorf(a.At, "an alignment must be a power of two, up to %d", largest)
		return 0
	}
	return n
}

// positiveArgs returns an attribute's n arguments, or zeros after an error.
func (c *Checker) positiveArgs(a syntax.Attr, n int) (values [3]int) {
	if len(a.Args) != n {
		c.errorf(a.At, "'%s' takes %s", a.Name, plural(n, "argument"))
		return values
	}
	for i, arg := range a.Args {
		v, ok := c.integer(arg, "an attribute's argument")
		if ok && (v < 1 || v >= 1<<31) {
			c.errorf(arg.Pos(), "the arguments of '%s' must be positive ints", a.Name)
		} else {
			values[i] = int(v)
		}
	}
	return values
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// ignore passes over an attribute that has no effect here.
func (c *Checker) ignore(a syntax.Attr) {
	switch a.Name {
	case "always_inline", "noinline", "unused", "used", "const", "pure", "nothrow", "noreturn", "deprecated", "may_alias",
		"convergent", "noduplicate", "hot", "cold", "flatten", "nonnull", "warn_unused_result", "visibility", "optnone",
		"opencl_unroll_hint", "overloadable", "aligned", "annotate", "weak":
	default:
		c.doubt = true
		c.diags.Warnf(a.At, "the attribute '%s' is ignored", a.Name)
	}
}

// attributed applies a typedef's attributes to its type.
func (c *Checker) attributed(t *types.Type, s *syntax.Spec, d *syntax.Declarator) *types.Type {
	l := c.layoutAttrs(s.Attrs, d.Attrs)
	if l.lanes > 0 && t.Kind != types.Invalid {
		c.doubt = c.doubt || t.Doubtful
		lane := t
		if t = types.VectorOf(lane.Kind, l.lanes); t == nil || l.lanes == 1 || lane.Kind == types.Half && !c.config.Outline {
			c.errorf(d.At, "there is no vector of %d '%s'", l.lanes, lane)
			return invalidType
		}
	}
	if l.packed {
		c.diags.Warnf(d.At, "'packed' is ignored here; put it after the keyword 'struct' or its closing brace")
		c.doubt = true
	}
	if l.align > 0 {
		t = c.variant(t)
		t.Align = l.align
	}
	return t
}

func (c *Checker) functionAttrs(f *tree.Func, attrs []syntax.Attr) {
	for _, a := range attrs {
		var text string
		switch a.Name {
		case "reqd_work_group_size", "work_group_size_hint":
			size := c.positiveArgs(a, 3)
			if text = fmt.Sprintf("%s(%d,%d,%d)", a.Name, size[0], size[1], size[2]); a.Name == "reqd_work_group_size" {
				f.RequiredSize = size
			} else {
				f.WorkGroupHint = size
			}
		case "vec_type_hint":
			if a.Type == nil {
				c.errorf(a.At, "'vec_type_hint' takes a type")
				continue
			}
			text = fmt.Sprintf("vec_type_hint(%s)", c.typeName(a.Type).t)
		default:
			c.ignore(a)
			continue
		}
		if !f.Kernel {
			c.errorf(a.At, "'%s' applies only to kernels", a.Name)
		}
		others := slices.DeleteFunc(strings.Fields(f.Attributes), func(s string) bool { return strings.HasPrefix(s, a.Name) })
		f.Attributes = strings.Join(append(others, strings.ReplaceAll(text, " ", "")), " ")
	}
}
