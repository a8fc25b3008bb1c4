package syntax

import (
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

func (p *parser) expression() Expr {
	x := p.assignment()
	for p.tok.Text == "," {
		at := p.node()
		p.next()
		x = &Binary{Node: at, Op: ",", X: x, Y: p.assignment()}
	}
	return x
}

func (p *parser) assignment() Expr {
	x := p.conditional()
	switch p.tok.Text {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		a := &Assign{Node: p.node(), Op: strings.TrimSuffix(p.tok.Text, "="), X: x}
		p.next()
		a.Y = p.deeper(p.assignment)
		return a
	}
	return x
}

// deeper parses an operand that is nested without brackets.
func (p *parser) deeper(parse func() Expr) Expr {
	p.descend()
	x := parse()
	p.depth--
	return x
}

func (p *parser) conditional() Expr {
	x := p.binary(1)
	if p.tok.Text != "?" {
		return x
	}
	c := &Conditional{Node: p.node(), Cond: x}
	p.next()
	c.Then = p.deeper(p.expression)
	p.expect(":")
	c.Else = p.deeper(p.conditional)
	return c
}

func (p *parser) binary(least int) Expr {
	x := p.unary()
	for p.tok.Kind == token.Punct {
		precedence := token.Precedence(p.tok.Text)
		if precedence < least {
			break
		}
		b := &Binary{Node: p.node(), Op: p.tok.Text, X: x}
		p.next()
		b.Y = p.binary(precedence + 1)
		x = b
	}
	return x
}

func (p *parser) unary() Expr {
	switch p.tok.Text {
	case "+", "-", "!", "~", "*", "&", "++", "--":
		u := &Unary{Node: p.node(), Op: p.tok.Text}
		p.next()
		u.X = p.deeper(p.unary)
		return u
	case "sizeof", "vec_step", "_Alignof", "__alignof", "__alignof__":
		return p.query()
	case "__extension__":
		p.next()
		return p.deeper(p.unary)
	}
	if p.atParenthesisedType() {
		at := p.node()
		return p.cast(at, p.parenthesisedType())
	}
	return p.postfix(p.primary())
}

func (p *parser) atParenthesisedType() bool { return p.tok.Text == "(" && p.startsType(p.peek(1)) }

func (p *parser) parenthesisedType() *TypeName {
	p.open("(")
	t := p.typeName()
	if t.Declarator.Name != "" {
		p.diags.Errorf(t.Declarator.At, "expected ')', found '%s'", t.Declarator.Name)
	}
	p.close(")")
	return t
}

// cast reads what follows a type in parentheses.
func (p *parser) cast(at Node, t *TypeName) Expr {
	vector := len(t.Declarator.Steps) == 0 && p.isVector(t.Spec)
	switch {
	case p.tok.Text == "{":
		return p.postfix(&Cast{Node: at, Type: t, X: p.initializer()})
	case vector && p.tok.Text == "(" && !p.atParenthesisedType() && p.peek(1).Text != "{":
		return p.postfix(&VectorLit{Node: at, Type: t, Parts: p.arguments()})
	}
	return &Cast{Node: at, Type: t, X: p.deeper(p.unary)}
}

// query reads a keyword that takes a type or an expression.
func (p *parser) query() *Query {
	q := &Query{Node: p.node(), Op: p.tok.Text}
	p.next()
	switch {
	case p.atParenthesisedType():
		at := p.node()
		if q.Type = p.parenthesisedType(); p.tok.Text == "{" || p.tok.Text == "(" && q.Op == "sizeof" {
			q.Type, q.X = nil, p.cast(at, q.Type)
		}
	case classOf(q.Op) == otherKeyword:
		q.X = p.deeper(p.unary)
	default:
		q.X = p.parenthesised()
	}
	return q
}

func (p *parser) postfix(x Expr) Expr {
	for {
		at := p.node()
		switch op := p.tok.Text; op {
		case "[":
			p.open("[")
			x = &Index{Node: at, X: x, Index: p.expression()}
			p.close("]")
		case "(":
			x = &Call{Node: Node{x.Pos()}, Func: x, Args: p.arguments()}
		case ".", "->":
			p.next()
			x = &Member{Node: p.node(), X: x, Name: p.name(), Arrow: op == "->"}
		case "++", "--":
			p.next()
			x = &Unary{Node: at, Op: op, X: x, Postfix: true}
		default:
			return x
		}
	}
}

func (p *parser) arguments() []Expr {
	var args []Expr
	p.open("(")
	for more := p.tok.Text != ")"; more; more = p.accept(",") {
		args = append(args, p.assignment())
	}
	p.close(")")
	return args
}

func (p *parser) primary() Expr {
	at, t := p.node(), p.tok
	switch {
	case t.Kind == token.Number || t.Kind == token.Char:
		p.next()
		return &Literal{Node: at, Kind: t.Kind, Text: t.Text}
	case t.Kind == token.String:
		return p.strings()
	case t.Text == "(" && p.peek(1).Text == "{":
		p.open("(")
		x := &BlockExpr{Node: at, Body: p.block()}
		p.close(")")
		return x
	case t.Text == "(":
		return &Paren{Node: at, X: p.parenthesised()}
	case t.Text == "__builtin_offsetof":
		return p.offsetOf()
	case p.startsType(t) && p.peek(1).Text == "(":
		p.fail("expected an expression, found the type '%s'; write (%[1]s)(...) to make a value of it", t.Text)
	case t.Text != "true" && t.Text != "false" && (!p.atName() || p.startsType(t)):
		p.expected("an expression")
	}
	p.next()
	return &Name{Node: at, Name: t.Text}
}

// offsetOf reads __builtin_offsetof(T, m) as (size_t)&((T*)0)->m.
func (p *parser) offsetOf() Expr {
	at := p.node()
	p.next()
	p.open("(")
	t := p.typeName()
	t.Declarator.Steps = append(t.Declarator.Steps, Step{Node: at, Kind: PointerTo})
	p.expect(",")
	null := &Cast{Node: at, Type: t, X: &Literal{Node: at, Kind: token.Number, Text: "0"}}
	member := p.postfix(&Member{Node: p.node(), X: null, Name: p.name(), Arrow: true})
	p.close(")")
	size := &TypeName{Spec: &Spec{Node: at, Name: "size_t"}, Declarator: &Declarator{Node: at}}
	return &Cast{Node: at, Type: size, X: &Unary{Node: at, Op: "&", X: member}}
}

func (p *parser) strings() *Literal {
	literal := &Literal{Node: p.node(), Kind: token.String}
	var joined strings.Builder
	for ; p.tok.Kind == token.String; p.next() {
		text, err := token.Unquote(p.tok.Text)
		if err != nil {
			p.errorf("%v", err)
		}
		if joined.WriteString(text); joined.Len() > source.MaxSize {
			p.diags.Limitf(literal.At, "the string has more than %d MiB", source.MaxSize>>20)
			panic(bailout{})
		}
	}
	literal.Text = joined.String()
	return literal
}
