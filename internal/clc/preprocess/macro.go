package preprocess

import (
	"slices"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

type macro struct {
	at       source.Pos // unknown for a predefined macro
	function bool
	variadic bool // the last parameter takes the remaining arguments
	params   int
	body     []token.Token
	uses     []int // for each token of the body, the parameter that it names, or -1
	dynamic  bool  // __LINE__ and its kin
	active   bool  // being expanded
}

func (p *Preprocessor) lookup(name string) *macro {
	m, known := p.macros[name]
	if !known {
		if text, ok := p.predefinedText(name); ok {
			m = p.predefine(name, text)
		}
	}
	return m
}

// setMacro defines a name, or undefines it if m is nil.
func (p *Preprocessor) setMacro(name string, m *macro) {
	p.macros[name] = m
	if !p.inDoubt() {
		delete(p.names, name)
	}
}

func (p *Preprocessor) define(directive token.Token, args []token.Token) {
	if !p.macroName(directive, args) {
		return
	}
	name, body := args[0], args[1:]
	m := &macro{at: p.pos(name)}
	if len(body) > 0 && body[0].Text == "(" && body[0].Flags&token.Spaced == 0 {
		m.function = true
	}
	var params map[string]int
	if m.function {
		var ok bool
		if params, body, ok = p.parameters(m, body); !ok {
			return
		}
	}
	if !p.spend(name, body) || !p.setBody(m, params, body) {
		return
	}
	if old := p.macros[name.Text]; old != nil && old.at.IsValid() && !sameMacro(old, m) {
		p.warnf(name, "the macro '%s' is redefined; it was defined at %s", name.Text, old.at)
	}
	p.setMacro(name.Text, m)
}

// parameters reads the list that tokens start with, and returns what follows it.
func (p *Preprocessor) parameters(m *macro, tokens []token.Token) (params map[string]int, body []token.Token, ok bool) {
	params = map[string]int{}
	if len(tokens) > 1 && tokens[1].Text == ")" {
		return params, tokens[2:], true
	}
	for i := 1; i+1 < len(tokens); i += 2 {
		name := tokens[i].Text
		if name == "..." {
			name, m.variadic = "__VA_ARGS__", true
		} else if tokens[i].Kind != token.Ident {
			break
		} else if tokens[i+1].Text == "..." && i+2 < len(tokens) {
			m.variadic = true
			i++
		}
		if _, dup := params[name]; dup {
			p.errorf(tokens[i], "duplicate macro parameter '%s'", name)
			return nil, nil, false
		}
		params[name] = m.params
		m.params++
		if tokens[i+1].Text == ")" {
			return params, tokens[i+2:], true
		}
		if tokens[i+1].Text != "," || m.variadic {
			break
		}
	}
	p.errorf(tokens[0], "invalid macro parameter list")
	return nil, nil, false
}

func (p *Preprocessor) setBody(m *macro, params map[string]int, body []token.Token) bool {
	m.body, m.uses = slices.Clone(body), make([]int, len(body))
	for i, t := range body {
		index, ok := params[t.Text]
		if !ok {
			index = -1
		}
		m.uses[i] = index
	}
	for i, t := range body {
		last := i == len(body)-1
		if t.Text == "##" && (i == 0 || last) {
			p.errorf(t, "'##' cannot be at either end of a macro")
			return false
		}
		if t.Text == "#" && m.function && (last || m.uses[i+1] < 0) {
			p.errorf(t, "'#' must be followed by a macro parameter")
			return false
		}
	}
	return true
}

func sameMacro(a, b *macro) bool {
	return a.function == b.function && a.params == b.params && slices.Equal(a.uses, b.uses) &&
		slices.EqualFunc(a.body, b.body, func(x, y token.Token) bool { return x.Text == y.Text })
}
