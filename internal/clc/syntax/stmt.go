package syntax

import "github.com/kiln/kiln/internal/clc/token"

func (p *parser) block() *Block {
	b := &Block{Node: p.node()}
	p.open("{")
	p.names.Open()
	for p.tok.Text != "}" && p.tok.Kind != token.EOF {
		if s := p.recovering(p.blockItem); s != nil {
			b.Stmts = append(b.Stmts, s)
		}
	}
	p.names.Close()
	b.End = p.node().At
	p.close("}")
	return b
}

func (p *parser) blockItem() Stmt {
	if p.tok.Text == "_Static_assert" {
		return p.staticAssert()
	}
	attrs := p.attributes(nil) // of a loop, or of a declaration
	if !p.atDeclaration() {
		return p.statement()
	}
	d := p.declaration()
	d.Spec.Attrs = append(d.Spec.Attrs, attrs...)
	return d
}

func (p *parser) atDeclaration() bool {
	next := p.peek(1)
	if p.atName() && p.meaning(p.tok.Text) == undeclared {
		return next.Kind == token.Ident && p.tok.Text != "asm"
	}
	return p.startsType(p.tok) && next.Text != ":"
}

func (p *parser) statement() Stmt {
	p.descend()
	p.attributes(nil)
	s := p.bareStatement()
	p.depth--
	return s
}

func (p *parser) bareStatement() Stmt {
	at := p.node()
	switch p.tok.Text {
	case "{":
		return p.block()
	case ";":
		p.next()
		return &Block{Node: at}
	case "if":
		p.next()
		s := &If{Node: at, Cond: p.parenthesised(), Then: p.statement()}
		if p.accept("else") {
			s.Else = p.statement()
		}
		return s
	case "switch":
		p.next()
		return &Switch{Node: at, Tag: p.parenthesised(), Body: p.statement()}
	case "for", "while", "do":
		return p.loop()
	case "break", "continue", "goto", "return":
		return p.jump()
	case "asm", "__asm", "__asm__":
		if p.meaning("asm") == undeclared {
			p.fail("inline assembly is not part of OpenCL C")
		}
	}
	if p.atLabel() {
		return p.labeled()
	}
	s := &ExprStmt{Node: at, X: p.expression()}
	p.semicolon()
	return s
}

func (p *parser) parenthesised() Expr {
	p.open("(")
	x := p.expression()
	p.close(")")
	return x
}

func (p *parser) loop() Stmt {
	s := &Loop{Node: p.node()}
	switch {
	case p.accept("while"):
		s.Cond, s.Body = p.parenthesised(), p.statement()
	case p.accept("do"):
		s.Body, s.BodyFirst = p.statement(), true
		p.expect("while")
		s.Cond = p.parenthesised()
		p.semicolon()
	default:
		p.next()
		p.names.Open()
		p.forClauses(s)
		s.Body = p.statement()
		p.names.Close()
	}
	return s
}

func (p *parser) forClauses(s *Loop) {
	p.open("(")
	if p.atDeclaration() {
		s.Init = p.declaration()
	} else if !p.accept(";") {
		s.Init = &ExprStmt{Node: p.node(), X: p.expression()}
		p.expect(";")
	}
	if p.tok.Text != ";" {
		s.Cond = p.expression()
	}
	p.expect(";")
	if p.tok.Text != ")" {
		s.Post = p.expression()
	}
	p.close(")")
}

func (p *parser) jump() Stmt {
	s := &Jump{Node: p.node(), Keyword: p.tok.Text}
	p.next()
	switch {
	case s.Keyword == "goto":
		s.Label = p.name()
	case s.Keyword == "return" && p.tok.Text != ";":
		s.Value = p.expression()
	}
	p.semicolon()
	return s
}

func (p *parser) atLabel() bool {
	return p.tok.Text == "case" || p.tok.Text == "default" || p.peek(1).Text == ":" && p.atName()
}

func (p *parser) labeled() Stmt {
	s := &Labeled{Node: p.node()}
	for p.atLabel() {
		label := Label{Node: p.node()}
		switch {
		case p.accept("default"):
		case p.accept("case"):
			if label.Value = p.conditional(); p.accept("...") {
				label.Last = p.conditional()
			}
		default:
			label.Name = p.name()
		}
		p.expect(":")
		p.attributes(nil)
		s.Labels = append(s.Labels, label)
	}
	if p.tok.Text == "}" || p.atDeclaration() {
		p.errorf("a label must be followed by a statement; add ';' after it")
		s.Stmt = &Block{Node: p.node()}
		return s
	}
	s.Stmt = p.statement()
	return s
}
