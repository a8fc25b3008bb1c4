package preprocess

import (
	"strconv"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

// A condition is an #if that is still open.
type condition struct {
	at       source.Pos
	live     bool // the current branch is compiled
	taken    bool // no later branch is compiled
	hadElse  bool
	doubtful bool // a driver may decide the current branch otherwise
	settled  bool // no driver compiles a later branch
}

func (p *Preprocessor) skipping() bool {
	return len(p.conditions) > 0 && !p.conditions[len(p.conditions)-1].live
}

func (p *Preprocessor) inDoubt() bool {
	return len(p.conditions) > 0 && p.conditions[len(p.conditions)-1].doubtful
}

// directive reads and obeys the line after a '#'.
func (p *Preprocessor) directive() {
	line, end := p.readLine()
	if len(line) == 0 {
		return
	}
	name, args := line[0], line[1:]
	switch name.Text {
	case "if", "ifdef", "ifndef":
		p.openCondition(name, args)
	case "elif", "else", "elifdef", "elifndef", "endif":
		p.continueCondition(name, args)
	default:
		if p.inDoubt() {
			p.doubtDirective(name, args)
		}
		if !p.skipping() {
			p.command(name, args, end)
		}
	}
}

func (p *Preprocessor) readLine() (line []token.Token, end token.Token) {
	p.line = p.line[:0]
	for {
		t := p.lexer.Next()
		if t.Kind <= token.Newline {
			return p.line, t
		}
		if len(p.line) == source.MaxTokens {
			p.diags.Limitf(p.pos(t), "the directive has more than %d tokens", source.MaxTokens)
			return nil, t
		}
		p.line = append(p.line, t)
	}
}

func (p *Preprocessor) command(name token.Token, args []token.Token, end token.Token) {
	switch name.Text {
	case "define":
		p.define(name, args)
	case "undef":
		if p.macroName(name, args) {
			p.noMore(name, args[1:])
			p.setMacro(args[0].Text, nil)
		}
	case "include", "include_next", "import":
		p.lost = token.Doubt | token.Reshape
		p.errorf(name, "cannot find the include file %s", token.Join(args))
	case "line":
		p.markLine(name, p.expandAll(args), end)
	case "error":
		p.errorf(name, "%s", messageOf(name, args))
	case "warning":
		p.warnf(name, "%s", messageOf(name, args))
	case "pragma":
		p.pragma(args)
	case "ident":
	default:
		if name.Kind == token.Number {
			p.markLine(name, p.line, end)
			return
		}
		p.errorf(name, "invalid directive '#%s'", name.Text)
	}
}

func messageOf(directive token.Token, args []token.Token) string {
	if len(args) == 0 {
		return "#" + directive.Text
	}
	if len(args) == 1 && args[0].Kind == token.String {
		if text, err := token.Unquote(args[0].Text); err == nil {
			return text
		}
	}
	return token.Join(args)
}

func (p *Preprocessor) markLine(name token.Token, args []token.Token, end token.Token) {
	if len(args) == 0 {
		p.errorf(name, "#line needs a line number")
		return
	}
	line, err := strconv.ParseUint(args[0].Text, 10, 31)
	if err != nil {
		p.errorf(args[0], "#line needs a line number, not '%s'", args[0].Text)
		return
	}
	file := p.pos(name).Position().File
	if len(args) > 1 {
		if args[1].Kind == token.String {
			file, err = token.Unquote(args[1].Text)
		}
		if err != nil || args[1].Kind != token.String {
			p.errorf(args[1], "#line needs a file name in quotes")
			return
		}
	}
	p.file.MarkLine(int(end.Offset), file, int(line))
}

// macroName reports whether a directive's first argument can name a macro.
func (p *Preprocessor) macroName(directive token.Token, args []token.Token) bool {
	switch {
	case len(args) == 0:
		p.errorf(directive, "#%s needs a macro name", directive.Text)
	case args[0].Kind != token.Ident || args[0].Text == "defined":
		p.errorf(args[0], "'%s' cannot be the name of a macro", args[0].Text)
	default:
		return true
	}
	return false
}

func (p *Preprocessor) noMore(directive token.Token, rest []token.Token) {
	if len(rest) > 0 {
		p.warnf(rest[0], "extra tokens after #%s", directive.Text)
	}
}

func (p *Preprocessor) openCondition(name token.Token, args []token.Token) {
	if len(p.conditions) == source.MaxNesting {
		p.diags.Limitf(p.pos(name), "conditionals are nested more than %d deep", source.MaxNesting)
		return
	}
	c := condition{at: p.pos(name), taken: p.skipping(), doubtful: p.inDoubt(), settled: p.Dead()}
	p.enterBranch(&c, name, args, c.doubtful)
	p.conditions = append(p.conditions, c)
}

func (p *Preprocessor) continueCondition(name token.Token, args []token.Token) {
	n := len(p.conditions)
	if n == 0 {
		p.errorf(name, "#%s without #if", name.Text)
		return
	}
	p.leaveBranch()
	c := p.conditions[n-1]
	p.conditions = p.conditions[:n-1]
	if name.Text == "endif" {
		return
	}
	if c.hadElse {
		p.errorf(name, "#%s after #else", name.Text)
	}
	c.hadElse = name.Text == "else"
	p.enterBranch(&c, name, args, c.doubtful || p.inDoubt())
	p.conditions = append(p.conditions, c)
}

// enterBranch decides a branch. Doubt about the branches before it, or about
// the enclosing one, is inherited.
func (p *Preprocessor) enterBranch(c *condition, name token.Token, args []token.Token, inherited bool) {
	if c.taken {
		c.live, c.doubtful = false, !c.settled
		return
	}
	v := p.test(name, args)
	c.live, c.taken = v.bits != 0, v.bits != 0
	c.settled = c.live && !v.doubtful
	c.doubtful = inherited || v.doubtful
	if c.doubtful {
		p.gap |= token.Gap
	}
}

func (p *Preprocessor) test(name token.Token, args []token.Token) value {
	switch name.Text {
	case "else":
		return value{bits: 1}
	case "if", "elif":
		return p.evaluate(name, args)
	}
	if !p.macroName(name, args) {
		return value{}
	}
	p.noMore(name, args[1:])
	v := p.defined(args[0].Text)
	if name.Text == "ifndef" || name.Text == "elifndef" {
		v.bits ^= 1
	}
	return v
}
