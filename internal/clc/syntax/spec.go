package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/types"
)

// basicWords collects the keywords that spell an arithmetic type.
type basicWords struct {
	base, sign   string
	shorts, long int
}

func (p *parser) specifiers() *Spec {
	s := &Spec{Node: p.node()}
	start := p.at
	var words basicWords
	for p.tok.Kind == token.Ident && p.specifier(s, &words) {
		continue
	}
	s.Doubt = p.doubtSince(start)
	switch {
	case words != basicWords{}:
		p.setBasicType(s, words)
	case s.hasType():
	case p.at == start || !p.atName():
		p.expected("a type")
	default:
		p.diags.Warnf(p.node().At, "the type is missing, and defaults to 'int'")
		s.Name, s.Doubt = "int", s.Doubt|token.Doubt|token.Reshape
	}
	return s
}

func (s *Spec) hasType() bool {
	return s.Name != "" || s.Record != nil || s.Enum != nil || s.Typeof != nil
}

// specifier adds the word at hand to s, and reports whether it is a specifier.
func (p *parser) specifier(s *Spec, words *basicWords) bool {
	word, class := p.tok.Text, classOf(p.tok.Text)
	typed := s.hasType() || *words != basicWords{}
	if s.hasType() && class == basicWord || typed && (class == tagWord || class == typeofWord) {
		p.fail("'%s' cannot follow another type; is a ';' missing?", word)
	}
	switch class {
	case storageWord:
		p.storage(s)
	case qualifierWord:
		p.qualifier(&s.Quals)
	case accessWord:
		p.access(s)
	case basicWord:
		p.basicWord(words)
	case attributeWord:
		s.Attrs = p.attributes(s.Attrs)
	case typeofWord:
		s.Typeof = p.query()
	case tagWord:
		if word == "enum" {
			s.Enum = p.enum()
		} else {
			s.Record = p.record()
		}
	case plainWord:
		if typed || p.meaning(word) < typeName && !p.atUnknownType() {
			return false
		}
		s.Name = p.name()
	default:
		return p.accept("__extension__")
	}
	return true
}

// atUnknownType reports whether the name at hand stands where only a type can.
func (p *parser) atUnknownType() bool {
	next := p.peek(1)
	return next.Kind == token.Ident || next.Text == "*"
}

func (p *parser) storage(s *Spec) {
	switch word := strings.Trim(p.tok.Text, "_"); word {
	case "kernel":
		s.Kernel = true
	case "inline":
		s.Inline = true
	case "Noreturn":
	case "auto", "register":
		p.errorf("OpenCL C does not have the storage class '%s'", word)
	default:
		if s.Storage != "" && s.Storage != word {
			p.errorf("'%s' cannot be combined with '%s'", word, s.Storage)
		}
		s.Storage = word
	}
	p.next()
}

func (p *parser) qualifier(q *Quals) {
	switch word := strings.Trim(p.tok.Text, "_"); word {
	case "const":
		q.Const = true
	case "volatile":
		q.Volatile = true
	case "restrict":
		q.Restrict = true
	default:
		space := types.Private
		for space.String() != word {
			space++
		}
		if q.HasSpace && q.Space != space {
			p.errorf("a type cannot be in two address spaces, '%s' and '%s'", q.Space, space)
		}
		q.Space, q.HasSpace = space, true
	}
	p.next()
}

func (p *parser) access(s *Spec) {
	access := types.ReadOnly
	for access.String() != strings.Trim(p.tok.Text, "_") {
		access++
	}
	if s.Access != types.NoAccess && s.Access != access {
		p.errorf("'%s' cannot be combined with '%s'", access, s.Access)
	}
	s.Access = access
	p.next()
}

func (p *parser) basicWord(w *basicWords) {
	slot := &w.base
	word := strings.ToLower(strings.Trim(p.tok.Text, "_"))
	switch word {
	case "short":
		w.shorts++
		slot = nil
	case "long":
		w.long++
		slot = nil
	case "signed", "unsigned":
		slot = &w.sign
	}
	if slot != nil {
		if *slot != "" {
			p.fail("'%s' is a keyword, and cannot follow '%s'", word, *slot)
		}
		*slot = word
	}
	p.next()
}

func (p *parser) setBasicType(s *Spec, w basicWords) {
	s.Name = cmp.Or(w.base, "int")
	sized := w.shorts+w.long > 0
	if sized && s.Name != "int" || w.sign != "" && s.Name != "int" && s.Name != "char" || w.shorts*2+w.long > 2 {
		p.diags.Errorf(s.At, "these keywords do not make a type of OpenCL C")
		s.Doubt |= token.Doubt
		return
	}
	switch {
	case w.shorts > 0:
		s.Name = "short"
	case w.long > 0:
		s.Name = "long"
	}
	if w.long > 1 {
		p.diags.Warnf(s.At, "'long long' is reserved, and has 64 bits on some drivers and 128 on others; write 'long'")
		s.Doubt |= token.Doubt
	}
	if w.sign == "unsigned" {
		s.Name = "u" + s.Name
	}
}

func (p *parser) record() *Record {
	r := &Record{Node: p.node(), Union: p.tok.Text == "union", Pack: int(p.tok.Pack)}
	start := p.at
	r.Tag, r.Attrs, r.Defined = p.tag()
	if !r.Defined {
		return r
	}
	p.open("{")
	for p.tok.Text != "}" {
		switch {
		case p.accept(";"):
		case p.tok.Text == "_Static_assert":
			p.staticAssert()
		default:
			r.Fields = append(r.Fields, p.field())
		}
	}
	p.close("}")
	r.Attrs = p.attributes(r.Attrs)
	r.Doubtful = p.doubtSince(start) != 0
	return r
}

// tag reads from struct, union or enum up to the brace, if there is one.
func (p *parser) tag() (tag string, attrs []Attr, defined bool) {
	p.next()
	attrs = p.attributes(nil)
	if p.tok.Text != "{" {
		tag = p.name()
	}
	return tag, attrs, p.tok.Text == "{"
}

func (p *parser) field() *Decl {
	d := &Decl{Node: p.node(), Spec: p.specifiers()}
	for more := p.tok.Text != ";"; more; more = p.accept(",") {
		if p.tok.Text != ":" {
			d.Declarators = append(d.Declarators, p.declarator(true))
		}
		if p.tok.Text == ":" {
			p.fail("OpenCL C does not have bit-fields")
		}
	}
	if p.tok.Text != "}" {
		p.semicolon()
	}
	return d
}

func (p *parser) enum() *Enum {
	e := &Enum{Node: p.node()}
	start := p.at
	e.Tag, e.Attrs, e.Defined = p.tag()
	if !e.Defined {
		return e
	}
	p.open("{")
	for more := true; more; more = p.accept(",") && p.tok.Text != "}" {
		item := &Declarator{Node: p.node()}
		item.Name = p.name()
		p.attributes(nil)
		if p.accept("=") {
			item.Init = p.conditional()
		}
		p.names.Bind(item.Name, object)
		e.Items = append(e.Items, item)
	}
	p.close("}")
	e.Attrs = p.attributes(e.Attrs)
	e.Doubtful = p.doubtSince(start) != 0
	return e
}

// attributes appends those at hand to attrs.
func (p *parser) attributes(attrs []Attr) []Attr {
	for p.tok.Kind == token.Ident && classOf(p.tok.Text) == attributeWord {
		if p.tok.Text == "_Alignas" {
			attrs = append(attrs, p.alignAs())
			continue
		}
		p.next()
		p.open("(")
		p.expect("(")
		for more := true; more; more = p.accept(",") {
			if p.tok.Kind == token.Ident {
				attrs = append(attrs, p.attribute())
			}
		}
		p.expect(")")
		p.close(")")
	}
	return attrs
}

func (p *parser) alignAs() Attr {
	q := p.query()
	if q.Type == nil {
		return Attr{Node: q.Node, Name: "aligned", Args: []Expr{q.X}}
	}
	q.Op = "_Alignof"
	return Attr{Node: q.Node, Name: "aligned", Args: []Expr{q}}
}

func (p *parser) attribute() Attr {
	a := Attr{Node: p.node(), Name: strings.Trim(p.tok.Text, "_")}
	p.next()
	if p.tok.Text != "(" {
		return a
	}
	switch a.Name {
	case "aligned", "reqd_work_group_size", "work_group_size_hint", "ext_vector_type":
		a.Args = p.arguments()
	case "vec_type_hint":
		p.open("(")
		a.Type = p.typeName()
		p.close(")")
	default:
		p.skipBrackets("(", ")")
	}
	return a
}

// HasAttr reports whether attrs holds one with the given name.
func HasAttr(attrs []Attr, name string) bool {
	return slices.ContainsFunc(attrs, func(a Attr) bool { return a.Name == name })
}
