package check

import (
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// maxCases bounds the case values of a program, of which a range can give any number.
const maxCases = 1 << 20

// switchCases collects the labels of one switch.
type switchCases struct {
	*tree.Switch
	seen map[uint64]bool
}

func (c *Checker) switchStmt(s *syntax.Switch) tree.Stmt {
	tag := c.value(s.Tag)
	if !tag.Type().Kind.IsInteger() {
		if !bad(tag) {
			c.errorf(tag.Pos(), "a switch needs an integer, not '%s'", tag.Type())
		}
		tag = zero(s.At, longType)
	}
	sw := &tree.Switch{Located: tree.Located{At: s.At}, Tag: convert(tag, promoted(tag.Type()))}
	cases, canBreak := c.fn.cases, c.fn.canBreak
	c.fn.cases, c.fn.canBreak = &switchCases{Switch: sw, seen: map[uint64]bool{}}, true
	sw.Body = c.single(s.Body)
	c.fn.cases, c.fn.canBreak = cases, canBreak
	return sw
}

func (c *Checker) caseLabel(s syntax.Label) *tree.Label {
	l := &tree.Label{Located: tree.Located{At: s.At}, Name: "case"}
	switch sw := c.fn.cases; {
	case sw == nil:
		c.errorf(s.At, "the label is not within a switch")
	case s.Value != nil:
		c.addCases(sw, s, l)
	case sw.Default != nil:
		c.errorf(s.At, "the switch already has a default, at %s", sw.Default.At)
	default:
		l.Name, sw.Default = "default", l
	}
	return l
}

func (c *Checker) addCases(sw *switchCases, s syntax.Label, l *tree.Label) {
	from := c.integerConst(s.Value, "a case")
	to := from
	if s.Last != nil {
		to = c.integerConst(s.Last, "a case")
	}
	if from == nil || to == nil {
		return
	}
	kind := sw.Tag.Type().Kind
	first, last := wrap(kind, from.Bits[0]), wrap(kind, to.Bits[0])
	if !compareLanes(tree.Le, kind, first, last) {
		c.diags.Warnf(s.At, "the range of cases is empty")
		return
	}
	for value := first; ; value++ {
		if c.caseCount++; c.caseCount > maxCases {
			c.diags.Limitf(s.At, "the program has more than %d case values", maxCases)
			return
		}
		if sw.seen[value] {
			c.duplicateCase(s.At, kind, value)
			return
		}
		sw.seen[value], sw.Cases = true, append(sw.Cases, tree.Case{Value: value, Target: l})
		if value == last {
			return
		}
	}
}

func (c *Checker) duplicateCase(at source.Pos, kind types.Kind, value uint64) {
	if kind.IsSigned() {
		c.errorf(at, "duplicate case %d", int64(value))
	} else {
		c.errorf(at, "duplicate case %d", value)
	}
}
