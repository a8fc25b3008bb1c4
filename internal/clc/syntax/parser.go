package syntax

import (
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/types"
)

// Mode says how much is parsed.
type Mode uint8

// The modes.
const (
	Everything Mode = iota
	// Outline passes over function bodies, which become empty blocks, and
	// over initialisers in braces.
	Outline
)

// meaning is what the parser must know of an identifier.
type meaning uint8

const (
	undeclared meaning = iota
	object
	typeName
	vectorName
)

type parser struct {
	file   *source.File
	diags  *source.Diagnostics
	mode   Mode
	tokens []token.Token
	at     int
	tok    token.Token // tokens[at]
	names  *Scopes[meaning]

	nesting, depth int
	dropped        map[string]bool
}

// A bailout abandons the current statement or declaration.
type bailout struct{}

// Parse parses the tokens of file, which end with EOF. It leaves out the
// statements and declarations that have errors.
func Parse(file *source.File, tokens []token.Token, mode Mode, diags *source.Diagnostics) *File {
	unit := &File{Dropped: map[string]bool{}, source: file, names: &Scopes[meaning]{}}
	p := unit.parser(tokens, diags)
	p.mode = mode
	for p.tok.Kind != token.EOF && !p.diags.Stopped() {
		if p.accept(";") {
			continue
		}
		if d := p.recovering(p.external); d != nil {
			unit.Decls = append(unit.Decls, d)
		}
	}
	return unit
}

// ParseExpr parses tokens, which end with EOF, as one expression at the end
// of the file, or returns nil.
func (f *File) ParseExpr(tokens []token.Token, diags *source.Diagnostics) Expr {
	p := f.parser(tokens, diags)
	return p.recovering(func() Stmt {
		x := p.conditional()
		if p.tok.Kind != token.EOF {
			p.expected("the end of the expression")
		}
		return x
	})
}

func (f *File) parser(tokens []token.Token, diags *source.Diagnostics) *parser {
	return &parser{file: f.source, diags: diags, tokens: tokens, tok: tokens[0], names: f.names, dropped: f.Dropped}
}

// recovering runs parse. After an error it passes the rest of the statement and returns nil.
func (p *parser) recovering(parse func() Stmt) (s Stmt) {
	start, nesting, depth, scopes := p.at, p.nesting, p.depth, p.names.Depth()
	defer func() {
		if r := recover(); r != nil {
			if _, ok := r.(bailout); !ok {
				panic(r)
			}
			p.nesting, p.depth = nesting, depth
			for p.names.Depth() > scopes {
				p.names.Close()
			}
			p.skipStatement(start)
			s = nil
		}
	}()
	return parse()
}

// skipStatement passes the statement that starts at start, at least as far as the error in it.
func (p *parser) skipStatement(start int) {
	if p.diags.Stopped() {
		p.seek(len(p.tokens) - 1)
		return
	}
	failed, braces, parens := p.at, 0, 0
	loop := p.tokens[start].Text == "for"
	for p.seek(start); p.tok.Kind != token.EOF; {
		t, past := p.tok, p.at >= failed
		if t.Text == "}" && braces == 0 && past && p.at > start {
			return
		}
		p.next()
		switch t.Text {
		case "{":
			braces++
		case "}":
			braces = max(braces-1, 0)
		case "(":
			parens++
		case ")":
			parens--
		}
		if t.Kind == token.Ident {
			p.dropped[t.Text] = true
		}
		ends := t.Text == ";" && (!loop || parens <= 0) || t.Text == "}" && p.endsAtBrace(start)
		if ends && past && braces == 0 && p.tok.Text != "else" {
			return
		}
	}
}

// endsAtBrace reports whether the brace just passed ends the statement that starts at start.
func (p *parser) endsAtBrace(start int) bool {
	first := p.tokens[start].Text
	return first != "typedef" && first != "do" && p.tok.Text != ";" && p.tok.Text != "," && p.tok.Text != ")"
}

func (p *parser) seek(i int) { p.at, p.tok = i, p.tokens[i] }

func (p *parser) next() {
	if p.tok.Kind != token.EOF {
		p.seek(p.at + 1)
	}
}

func (p *parser) peek(n int) token.Token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) node() Node { return Node{source.Pos{File: p.file, Offset: int(p.tok.Offset)}} }

func (p *parser) accept(text string) bool {
	if p.tok.Text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'" + text + "'")
	}
}

// semicolon expects the end of a statement. One that is missing at the end of
// a line is reported there, and parsing goes on.
func (p *parser) semicolon() {
	if p.accept(";") {
		return
	}
	last := p.tokens[p.at-1]
	end := source.Pos{File: p.file, Offset: int(last.Offset)}
	if p.tok.Text != "}" && end.Position().Line == p.node().At.Position().Line {
		p.expected("';'")
	}
	if stop := end.Offset + len(last.Text); stop <= len(p.file.Text) && p.file.Text[end.Offset:stop] == last.Text {
		end.Offset = stop
	}
	p.diags.Errorf(end, "expected ';'")
}

func (p *parser) errorf(format string, args ...any) { p.diags.Errorf(p.node().At, format, args...) }

func (p *parser) fail(format string, args ...any) {
	p.errorf(format, args...)
	panic(bailout{})
}

func (p *parser) expected(what string) {
	switch {
	case p.tok.Kind == token.EOF:
		p.seek(max(p.at-1, 0))
		p.errorf("expected %s at the end of the source", what)
		p.next()
		panic(bailout{})
	case p.tok.Kind == token.Other && (p.tok.Text[0] == '"' || p.tok.Text[0] == '\''):
		p.fail("the quote is never closed")
	case p.tok.Kind == token.Other:
		p.fail("unexpected character %+q", p.tok.Text)
	case p.tok.Kind == token.Ident && classOf(p.tok.Text) != plainWord:
		p.fail("expected %s, found the keyword '%s'", what, p.tok.Text)
	}
	p.fail("expected %s, found '%s'", what, p.tok.Text)
}

func (p *parser) atName() bool { return p.tok.Kind == token.Ident && classOf(p.tok.Text) == plainWord }

func (p *parser) name() string {
	if !p.atName() {
		p.expected("a name")
	}
	name := p.tok.Text
	p.next()
	return name
}

// open passes an opening bracket.
func (p *parser) open(bracket string) {
	if p.nesting++; p.nesting > source.MaxNesting {
		p.diags.Limitf(p.node().At, "brackets are nested more than %d deep", source.MaxNesting)
		panic(bailout{})
	}
	p.expect(bracket)
}

func (p *parser) close(bracket string) {
	p.expect(bracket)
	p.nesting--
}

// descend counts a level of recursion that has no brackets; the caller lowers p.depth again.
func (p *parser) descend() {
	if p.depth++; p.depth > source.MaxDepth {
		p.diags.Limitf(p.node().At, "operators or statements are chained more than %d deep", source.MaxDepth)
		panic(bailout{})
	}
}

// skipBrackets passes the bracket at hand and all up to its match.
func (p *parser) skipBrackets(open, closing string) {
	p.expect(open)
	for depth := 1; depth > 0; p.next() {
		switch p.tok.Text {
		case open:
			depth++
		case closing:
			depth--
		case "":
			p.expected("'" + closing + "'")
		}
	}
}

// doubtSince returns the doubt on the tokens from start up to the current one.
// A gap before the first does not count, and one within them is a doubt.
func (p *parser) doubtSince(start int) token.Flags {
	flags := p.tokens[start].Flags &^ token.Gap
	for _, t := range p.tokens[min(start+1, p.at) : p.at+1] {
		flags |= t.Flags
	}
	if flags&token.Gap != 0 {
		flags |= token.Doubt
	}
	return flags & token.Doubts
}

func (p *parser) meaning(name string) meaning {
	if m, _ := p.names.Find(name); m != undeclared {
		return m
	}
	switch t := types.Named(name); {
	case t != nil && t.Kind == types.Vector:
		return vectorName
	case t != nil || IsSizeType(name):
		return typeName
	}
	return undeclared
}

// IsSizeType reports whether name is one of the built-in integer types that are as wide as a pointer.
func IsSizeType(name string) bool {
	return name == "size_t" || name == "ptrdiff_t" || name == "intptr_t" || name == "uintptr_t"
}
