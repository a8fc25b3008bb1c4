package check

import (
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// A body is the state of the function being checked.
type body struct {
	*function
	callees map[*function]bool
	effects int // counts the calls of functions so far

	labels map[string]*label
	gotos  []jump
	region *region

	canBreak, canContinue bool
	cases                 *switchCases // of the innermost switch, or nil
}

// A region is a statement expression, which no jump may enter. Nil is the function itself.
type region struct{ outer *region }

type label struct {
	*tree.Label
	region  *region
	defined bool
}

type jump struct {
	at     source.Pos
	to     *label
	region *region
}

func (c *Checker) functionBody(f *function, block *syntax.Block) {
	c.fn = &body{function: f, callees: map[*function]bool{}, labels: map[string]*label{}}
	c.openScope()
	for _, p := range f.Params {
		if p.Type.Incomplete {
			c.errorf(p.Pos, "the parameter '%s' has the incomplete type '%s'", p.Name, p.Type)
			p.Type = invalidType
		}
		c.names.Bind(p.Name, &symbol{at: p.Pos, variable: p})
	}
	if f.Result.Incomplete && f.Result.Kind != types.Void {
		c.errorf(f.Pos, "the result has the incomplete type '%s'", f.Result)
	}
	f.Body = c.sequence(block.At, block.Stmts)
	c.closeScope()
	for _, j := range c.fn.gotos {
		c.checkJump(j)
	}
	if f.Result.Kind > types.Void && !c.config.Outline && c.diags.Errors() == 0 && fallsOff(f.Body) {
		c.diags.Warnf(block.End, "'%s' can end without returning a value", f.Name)
	}
	c.fn = nil
}

func (c *Checker) checkJump(j jump) {
	if !j.to.defined {
		c.unknown(j.at, "there is no label '%s' in this function", j.to.Name)
		return
	}
	for r := j.region; r != j.to.region; r = r.outer {
		if r == nil {
			c.errorf(j.at, "goto cannot enter a statement expression")
			return
		}
	}
}

func (c *Checker) sequence(at source.Pos, stmts []syntax.Stmt) *tree.Block {
	b := &tree.Block{Located: tree.Located{At: at}, Stmts: make([]tree.Stmt, 0, len(stmts))}
	for _, s := range stmts {
		b.Stmts = c.stmt(b.Stmts, s)
	}
	return b
}

// single checks a statement that is part of another.
func (c *Checker) single(s syntax.Stmt) tree.Stmt {
	stmts := c.stmt(nil, s)
	if len(stmts) == 1 {
		return stmts[0]
	}
	return &tree.Block{Located: tree.Located{At: s.Pos()}, Stmts: stmts}
}

// stmt checks s, and appends to out what must run for it.
func (c *Checker) stmt(out []tree.Stmt, s syntax.Stmt) []tree.Stmt {
	if !c.descend(s.Pos()) {
		return out
	}
	at := tree.Located{At: s.Pos()}
	switch s := s.(type) {
	case *syntax.Decl:
		out = c.decl(out, s)
	case *syntax.StaticAssert:
		if v, ok := c.integer(s.Cond, "an assertion"); ok && v == 0 {
			c.errorf(s.At, "static assertion failed: %s", s.Message)
		}
	case *syntax.Block:
		c.openScope()
		out = append(out, c.sequence(s.At, s.Stmts))
		c.closeScope()
	case *syntax.ExprStmt:
		out = append(out, &tree.Eval{Located: at, X: c.discarded(s.X)})
	case *syntax.If:
		branch := &tree.If{Located: at, Cond: c.test(s.Cond)}
		if branch.Then = when(c, branch.Cond, true, c.single, s.Then); s.Else != nil {
			branch.Else = when(c, branch.Cond, false, c.single, s.Else)
		}
		out = append(out, branch)
	case *syntax.Loop:
		out = c.loop(out, s)
	case *syntax.Switch:
		out = append(out, c.switchStmt(s))
	case *syntax.Labeled:
		for _, l := range s.Labels {
			out = append(out, c.label(l))
		}
		out = c.stmt(out, s.Stmt)
	case *syntax.Jump:
		out = c.jump(out, s)
	}
	c.depth--
	return out
}

// discarded checks an expression whose value is not used.
func (c *Checker) discarded(e syntax.Expr) tree.Expr {
	if b, ok := e.(*syntax.Binary); ok && b.Op == "==" {
		c.diags.Warnf(b.At, "the result of '==' is not used; did you mean '='?")
	}
	return c.value(e)
}

// test checks the condition of a statement.
func (c *Checker) test(e syntax.Expr) tree.Expr {
	if a, ok := e.(*syntax.Assign); ok && a.Op == "" {
		c.diags.Warnf(a.At, "an assignment is used as a condition; write '==', or put it in parentheses")
	}
	return c.condition(c.value(e))
}

func (c *Checker) loop(out []tree.Stmt, s *syntax.Loop) []tree.Stmt {
	c.openScope()
	if s.Init != nil {
		out = c.stmt(out, s.Init)
	}
	loop := &tree.Loop{Located: tree.Located{At: s.At}, BodyFirst: s.BodyFirst}
	canBreak, canContinue := c.fn.canBreak, c.fn.canContinue
	c.fn.canBreak, c.fn.canContinue = false, false // compilers disagree on jumps out of the head
	if s.Cond != nil {
		loop.Cond = c.test(s.Cond)
	}
	if s.Post != nil {
		loop.Post = c.discarded(s.Post)
	}
	c.fn.canBreak, c.fn.canContinue = true, true
	loop.Body = c.single(s.Body)
	c.fn.canBreak, c.fn.canContinue = canBreak, canContinue
	c.closeScope()
	return append(out, loop)
}

func (c *Checker) findLabel(name string) *label {
	if c.fn.labels[name] == nil {
		c.fn.labels[name] = &label{Label: &tree.Label{Name: name}}
	}
	return c.fn.labels[name]
}

func (c *Checker) label(s syntax.Label) *tree.Label {
	if s.Name == "" {
		return c.caseLabel(s)
	}
	l := c.findLabel(s.Name)
	if l.defined {
		c.errorf(s.At, "the label '%s' is already defined, at %s", s.Name, l.At)
	}
	l.At, l.region, l.defined = s.At, c.fn.region, true
	return l.Label
}

func (c *Checker) jump(out []tree.Stmt, s *syntax.Jump) []tree.Stmt {
	at := tree.Located{At: s.At}
	switch s.Keyword {
	case "break":
		if !c.fn.canBreak {
			c.errorf(s.At, "'break' is not within a loop or a switch")
		}
		return append(out, &tree.Break{Located: at})
	case "continue":
		if !c.fn.canContinue {
			c.errorf(s.At, "'continue' is not within a loop")
		}
		return append(out, &tree.Continue{Located: at})
	case "goto":
		to := c.findLabel(s.Label)
		c.fn.gotos = append(c.fn.gotos, jump{at: s.At, to: to, region: c.fn.region})
		return append(out, &tree.Goto{Located: at, Target: to.Label})
	}
	ret := &tree.Return{Located: at}
	switch result := c.fn.Result; {
	case s.Value == nil:
		if result.Kind > types.Void {
			c.errorf(s.At, "'%s' must return a value of type '%s'", c.fn.Name, result)
		}
	case result.Kind != types.Void:
		ret.Value = c.assignable(c.value(s.Value), result)
	default:
		x := c.value(s.Value)
		if x.Type().Kind > types.Void {
			c.errorf(s.At, "'%s' is void, so it cannot return a value", c.fn.Name)
		}
		out = append(out, &tree.Eval{Located: at, X: x})
	}
	return append(out, ret)
}

func (c *Checker) blockExpr(e *syntax.BlockExpr) tree.Expr {
	if c.fn == nil {
		return c.fail(e.At, "a statement expression must be within a function")
	}
	stmts := e.Body.Stmts
	var last *syntax.ExprStmt
	if n := len(stmts); n > 0 {
		if last, _ = stmts[n-1].(*syntax.ExprStmt); last != nil {
			stmts = stmts[:n-1]
		}
	}
	cases := c.fn.cases
	c.fn.region, c.fn.cases = &region{outer: c.fn.region}, nil
	c.fn.effects++
	c.openScope()
	x := &tree.BlockExpr{Typed: typed(e.At, voidType), Body: c.sequence(e.At, stmts)}
	if last != nil {
		if value := c.value(last.X); value.Type().Kind == types.Void {
			x.Body.Stmts = append(x.Body.Stmts, &tree.Eval{Located: tree.Located{At: last.At}, X: value})
		} else {
			x.Value, x.T = value, value.Type()
		}
	}
	c.closeScope()
	c.fn.region, c.fn.cases = c.fn.region.outer, cases
	return x
}

// fallsOff reports whether control surely can reach the end of s. It leaves
// switches, jumps and endless loops alone, so that a warning is never false.
func fallsOff(s tree.Stmt) bool {
	switch s := s.(type) {
	case *tree.Block:
		for _, inner := range s.Stmts {
			if !fallsOff(inner) {
				return false
			}
		}
	case *tree.If:
		_, fixed := s.Cond.(*tree.Const)
		return !fixed && (s.Else == nil || fallsOff(s.Then) || fallsOff(s.Else))
	case *tree.Loop:
		_, fixed := s.Cond.(*tree.Const)
		return s.Cond != nil && !fixed && !s.BodyFirst
	case *tree.Return, *tree.Goto, *tree.Switch:
		return false
	}
	return true
}
