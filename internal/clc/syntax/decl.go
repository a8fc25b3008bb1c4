package syntax

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

func (p *parser) external() Stmt {
	if p.tok.Text == "_Static_assert" {
		return p.staticAssert()
	}
	return p.declaration()
}

func (p *parser) staticAssert() *StaticAssert {
	s := &StaticAssert{Node: p.node()}
	p.next()
	p.open("(")
	s.Cond = p.conditional()
	if p.accept(",") {
		if p.tok.Kind != token.String {
			p.expected("a message")
		}
		s.Message = p.strings().Text
	}
	p.close(")")
	p.semicolon()
	return s
}

func (p *parser) declaration() *Decl {
	d := &Decl{Node: p.node(), Spec: p.specifiers()}
	for more := p.tok.Text != ";"; more; more = p.accept(",") {
		declarator := p.declarator(true)
		d.Declarators = append(d.Declarators, declarator)
		p.names.Bind(declarator.Name, p.meaningOf(d.Spec, declarator))
		if fn := declarator.Func(); fn != nil && p.tok.Text == "{" && len(d.Declarators) == 1 {
			d.Body = p.functionBody(fn)
			return d
		}
		if !p.accept("=") {
			continue
		}
		if p.mode == Outline && p.tok.Text == "{" {
			p.skipBrackets("{", "}")
			continue
		}
		start := p.at - 1
		declarator.Init = p.initializer()
		declarator.Doubt |= p.doubtSince(start)
	}
	p.semicolon()
	return d
}

// Func returns the step with the parameters if d declares a function, and otherwise nil.
func (d *Declarator) Func() *Step {
	if n := len(d.Steps); n > 0 && d.Steps[n-1].Kind == FuncReturning {
		return &d.Steps[n-1]
	}
	return nil
}

func (p *parser) meaningOf(s *Spec, d *Declarator) meaning {
	switch {
	case s.Storage != "typedef":
		return object
	case len(d.Steps) == 0 && (p.isVector(s) || HasAttr(d.Attrs, "ext_vector_type")):
		return vectorName
	}
	return typeName
}

func (p *parser) isVector(s *Spec) bool {
	return p.meaning(s.Name) == vectorName || HasAttr(s.Attrs, "ext_vector_type")
}

func (p *parser) functionBody(fn *Step) *Block {
	if p.names.Depth() > 0 {
		p.fail("a function cannot be defined within another; is a '}' missing?")
	}
	if p.mode == Outline {
		body := &Block{Node: p.node()}
		p.skipBrackets("{", "}")
		return body
	}
	p.names.Open()
	for _, param := range fn.Params {
		p.bindParam(param)
	}
	body := p.block()
	p.names.Close()
	return body
}

func (p *parser) bindParam(param *TypeName) {
	if name := param.Declarator.Name; name != "" {
		p.names.Bind(name, object)
	}
}

// declarator reads one that must have a name if named is set, and may otherwise.
func (p *parser) declarator(named bool) *Declarator {
	d := &Declarator{Node: p.node()}
	start := p.at
	d.Steps = p.steps(d, named)
	d.Attrs = p.attributes(d.Attrs)
	d.Doubt = p.doubtSince(start)
	if len(d.Steps) > source.MaxNesting {
		p.diags.Limitf(d.At, "the type is nested more than %d deep", source.MaxNesting)
		panic(bailout{})
	}
	return d
}

// steps sets the name of d and returns the steps, in the order in which they apply.
func (p *parser) steps(d *Declarator, named bool) []Step {
	var pointers, inner []Step
	d.Attrs = p.attributes(d.Attrs)
	for p.tok.Text == "*" && len(pointers) <= source.MaxNesting {
		step := Step{Node: p.node(), Kind: PointerTo}
		p.next()
		p.pointerQuals(d, &step.Quals)
		pointers = append(pointers, step)
	}
	nameStart := p.at
	switch next := p.peek(1); {
	case len(pointers) > source.MaxNesting:
		return pointers
	case p.tok.Text == "(" && (named || next.Text != ")" && !p.startsType(next)):
		p.open("(")
		inner = p.steps(d, named)
		p.close(")")
	case named || p.atName():
		d.Node = p.node()
		d.Name = p.name()
	}
	suffixes := p.suffixes(nameStart)
	slices.Reverse(suffixes)
	return slices.Concat(pointers, suffixes, inner)
}

func (p *parser) pointerQuals(d *Declarator, q *Quals) {
	for p.tok.Kind == token.Ident {
		switch classOf(p.tok.Text) {
		case qualifierWord:
			p.qualifier(q)
		case attributeWord:
			d.Attrs = p.attributes(d.Attrs)
		default:
			return
		}
	}
}

func (p *parser) suffixes(nameStart int) []Step {
	var steps []Step
	for len(steps) <= source.MaxNesting && (p.tok.Text == "[" || p.tok.Text == "(") {
		step := Step{Node: p.node(), Kind: ArrayOf}
		if p.tok.Text == "(" {
			step.Kind, step.Doubtful = FuncReturning, p.doubtSince(nameStart) != 0
			p.parameters(&step)
		} else {
			p.arrayLength(&step)
		}
		steps = append(steps, step)
	}
	return steps
}

func (p *parser) arrayLength(step *Step) {
	p.open("[")
	for p.tok.Text == "static" || classOf(p.tok.Text) == qualifierWord {
		if !p.accept("static") {
			p.qualifier(&step.Quals)
		}
	}
	if p.tok.Text != "]" {
		step.Len = p.assignment()
	}
	p.close("]")
}

func (p *parser) parameters(fn *Step) {
	start := p.at
	p.open("(")
	p.names.Open()
	if p.tok.Text == "void" && p.peek(1).Text == ")" {
		p.next()
	}
	for more := p.tok.Text != ")"; more; more = p.accept(",") {
		if p.tok.Text == "..." {
			p.fail("OpenCL C does not have variadic functions")
		}
		param := p.typeName()
		p.bindParam(param)
		fn.Params = append(fn.Params, param)
		fn.Doubtful = fn.Doubtful || p.tok.Flags&token.Doubts != 0
	}
	fn.Doubtful = fn.Doubtful || p.doubtSince(start)&(token.Gap|token.Reshape) != 0
	p.names.Close()
	p.close(")")
}

func (p *parser) typeName() *TypeName {
	return &TypeName{Spec: p.specifiers(), Declarator: p.declarator(false)}
}

func (p *parser) initializer() Expr {
	if p.tok.Text != "{" {
		return p.assignment()
	}
	list := &InitList{Node: p.node()}
	p.open("{")
	for p.tok.Text != "}" {
		list.Items = append(list.Items, InitItem{Designators: p.designators(), Value: p.initializer()})
		if !p.accept(",") {
			break
		}
	}
	p.close("}")
	return list
}

func (p *parser) designators() []Designator {
	var list []Designator
	for p.tok.Text == "." || p.tok.Text == "[" {
		d := Designator{Node: p.node()}
		if p.accept(".") {
			d.Field = p.name()
		} else {
			p.open("[")
			d.Index = p.conditional()
			p.close("]")
		}
		list = append(list, d)
	}
	if len(list) > 0 {
		p.expect("=")
	}
	return list
}
