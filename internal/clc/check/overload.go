package check

import (
	"strings"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// A rank says how well an argument fits a parameter; lower is better. The
// specification does not say how overloads are chosen, so this follows clang.
type rank uint8

const (
	exact      rank = iota
	qualifying      // adds const or volatile
	promotion
	conversion
	splatting
	loosening // from void*, or drops a qualifier
	punning   // between pointers to different types
	impossible
)

func rankOf(x tree.Expr, to *types.Type) rank {
	switch from := x.Type(); {
	case types.Identical(from, to):
		return exact
	case from.Kind.IsArithmetic() && to.Kind == types.Vector:
		return splatting
	case from.Kind.IsArithmetic() && to.Kind.IsArithmetic():
		if promoted(from).Kind == to.Kind || from.Kind == types.Float && to.Kind == types.Double {
			return promotion
		}
		return conversion
	case isNull(x) && (to.Kind == types.Pointer || to.Kind == types.Event),
		from.Kind.IsInteger() && to.Kind == types.Sampler, from.Kind == types.Pointer && to.Kind == types.Bool:
		return conversion
	case from.Kind == types.Pointer && to.Kind == types.Pointer:
		return pointerRank(from, to)
	}
	return impossible
}

func pointerRank(from, to *types.Type) rank {
	switch {
	case from.Target.Space != to.Target.Space:
		return impossible
	case !compatiblePointees(from, to):
		return punning
	case dropsQualifiers(from, to) || from.Elem.Kind == types.Void && to.Elem.Kind != types.Void:
		return loosening
	case to.Elem.Kind == types.Void:
		return conversion
	}
	return qualifying
}

// A match is a candidate that the arguments can be passed to.
type match struct {
	index int
	ranks []rank
	puns  int
}

// beats reports whether m is better than other: fewer of its pointers are of
// the wrong type, or no argument fits worse and one fits better.
func (m match) beats(other match) bool {
	if m.puns != other.puns {
		return m.puns < other.puns
	}
	better := false
	for i, r := range m.ranks {
		if r > other.ranks[i] {
			return false
		}
		better = better || r < other.ranks[i]
	}
	return better
}

// matches returns the candidates that args can be passed to. If one fits exactly, it returns only that.
func matches(count int, accepts func(int) []*types.Type, args []tree.Expr) []match {
	var (
		found []match
		ranks []rank
	)
	for index := range count {
		params := accepts(index)
		if len(params) != len(args) {
			continue
		}
		m, start, worst := match{index: index}, len(ranks), exact
		for i := 0; i < len(args) && worst != impossible; i++ {
			r := rankOf(args[i], params[i])
			if ranks, worst = append(ranks, r), max(worst, r); r == punning {
				m.puns++
			}
		}
		m.ranks = ranks[start:]
		switch worst {
		case exact:
			return []match{m}
		case impossible:
			ranks = ranks[:start]
		default:
			found = append(found, m)
		}
	}
	return found
}

// overloaded resolves a call among the program's own functions and the built-in
// ones of that name. Where one of each fits equally well, the program's wins.
func (c *Checker) overloaded(at source.Pos, name string, own []*function, builtins []builtin.Candidate, args []tree.Expr) tree.Expr {
	if bad(args...) {
		return invalid(at)
	}
	accepts := func(i int) []*types.Type {
		if i < len(own) {
			return own[i].accepts
		}
		return builtins[i-len(own)].Accepts
	}
	found := matches(len(own)+len(builtins), accepts, args)
	best, unique := bestOf(found)
	switch {
	case len(found) > 0 && best < len(own) && (unique || !own[best].overloadable):
		return c.callFunction(at, own[best], args)
	case unique:
		return c.callBuiltin(at, builtins[best-len(own)], args)
	case len(own) == 1 && !own[0].overloadable:
		return c.callFunction(at, own[0], args)
	case len(found) > 0:
		return c.fail(at, "the call %s(%s) is ambiguous; cast the arguments to the types that you mean", name, typeList(args))
	case len(builtins) == 1 && len(own) == 0:
		return c.callBuiltin(at, builtins[0], args)
	}
	return c.fail(at, "no form of '%s' takes (%s)", name, typeList(args))
}

// bestOf returns the index of the best match, and whether it beats all the others.
func bestOf(found []match) (index int, unique bool) {
	if len(found) == 0 {
		return 0, false
	}
	best := found[0]
	for _, m := range found[1:] {
		if m.beats(best) {
			best = m
		}
	}
	for _, m := range found {
		if m.index != best.index && !best.beats(m) {
			return best.index, false
		}
	}
	return best.index, true
}

func typeList(args []tree.Expr) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Type().String()
	}
	return strings.Join(names, ", ")
}
