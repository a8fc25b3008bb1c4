package lower

import (
	"github.com/kiln/kiln/internal/clc/bytecode"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// facts is what must be known about a function's variables before lowering it.
type facts struct {
	assigned map[*tree.Var]bool // changed after their initialisation
	indexed  map[*tree.Var]bool // vectors with a lane chosen at run time
	skipped  []*tree.Var        // those whose declaration a jump may pass over
}

func (u *unit) factsOf(f *tree.Func) *facts {
	if known := u.facts[f]; known != nil {
		return known
	}
	found := &facts{assigned: map[*tree.Var]bool{}, indexed: map[*tree.Var]bool{}}
	labelled := map[node]bool{}
	walk(func(n node) {
		switch n := n.(type) {
		case *tree.Assign:
			found.assigned[rootOf(n.Dst)] = true
		case *tree.Update:
			found.assigned[rootOf(n.Dst)] = true
		case *tree.LaneAt:
			found.indexed[rootOf(n.Base)] = true
		case tree.Stmt:
			if found.holdsLabel(n, labelled) {
				labelled[n] = true
			}
		}
	}, f.Body)
	u.facts[f] = found
	return found
}

// holdsLabel reports whether s is or has a label, given the answers for the
// statements within it. It notes the declarations that precede one in a block.
func (f *facts) holdsLabel(s tree.Stmt, labelled map[node]bool) bool {
	switch s := s.(type) {
	case *tree.Label:
		return true
	case *tree.If:
		return labelled[s.Then] || labelled[s.Else]
	case *tree.Loop:
		return labelled[s.Body]
	case *tree.Switch:
		return labelled[s.Body]
	case *tree.Block:
		follows := false
		for i := len(s.Stmts) - 1; i >= 0 && len(labelled) > 0; i-- {
			if decl, ok := s.Stmts[i].(*tree.Decl); ok && follows {
				f.skipped = append(f.skipped, decl.Var)
			}
			follows = follows || labelled[s.Stmts[i]]
		}
		return follows
	default:
		return false
	}
}

// rootOf returns the variable that p is a part of, or nil if a pointer leads to p.
func rootOf(p tree.Place) *tree.Var {
	switch p := p.(type) {
	case *tree.VarRef:
		return p.Var
	case *tree.Temp:
		return p.Var
	case *tree.Field:
		return rootOf(p.Base)
	case *tree.Lanes:
		return rootOf(p.Base)
	case *tree.LaneAt:
		return rootOf(p.Base)
	default:
		return nil
	}
}

func (f *facts) inMemory(v *tree.Var) bool {
	return v.Quals.Space != types.Private || v.Type.IsAggregate() || v.AddressTaken || f.indexed[v]
}

// numberStatements gives a coverage counter to each statement that does something.
func (u *unit) numberStatements(p *tree.Program) []source.Pos {
	var counters []source.Pos
	for _, f := range p.Funcs {
		walk(func(n node) {
			if at := executableAt(n); at.IsValid() {
				u.counters[n] = int32(len(counters))
				counters = append(counters, at)
			}
		}, f.Body)
	}
	return counters
}

// executableAt returns where n is counted. A loop counts its tests.
func executableAt(n node) source.Pos {
	switch n := n.(type) {
	case *tree.Decl:
		if n.Init != nil {
			return n.Pos()
		}
	case *tree.Loop:
		if n.BodyFirst && n.Cond != nil {
			return n.Cond.Pos()
		}
		return n.Pos()
	case *tree.Eval, *tree.If, *tree.Switch, *tree.Goto, *tree.Break, *tree.Continue, *tree.Return:
		return n.Pos()
	}
	return source.Pos{}
}

func (b *builder) count(s tree.Stmt) {
	if counter, ok := b.counters[s]; ok {
		b.emit(bytecode.Instr{Op: bytecode.Count, X: counter})
	}
}
