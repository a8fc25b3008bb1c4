package preprocess

import (
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

// A frame is tokens that are read before the rest of the input.
type frame struct {
	tokens []token.Token
	macro  *macro // whose expansion this is; it is not expanded again meanwhile
	closed bool   // the input ends with this frame
}

// raw returns the next token without expanding it.
func (p *Preprocessor) raw() token.Token {
	for len(p.frames) > 0 {
		f := &p.frames[len(p.frames)-1]
		if len(f.tokens) > 0 {
			t := f.tokens[0]
			f.tokens = f.tokens[1:]
			return t
		}
		if f.closed {
			return token.Token{}
		}
		if f.macro != nil {
			f.macro.active = false
		}
		p.frames = p.frames[:len(p.frames)-1]
	}
	return p.fromFile()
}

// expanded returns the next token that is no macro to expand.
func (p *Preprocessor) expanded() token.Token {
	for {
		t := p.raw()
		t.Flags |= p.pending
		p.pending = 0
		if t.Kind != token.Ident || t.Flags&token.NoExpand != 0 {
			return t
		}
		m := p.lookup(t.Text)
		t.Flags |= p.names[t.Text]
		switch {
		case m == nil || p.diags.Stopped():
			return t
		case m.active:
			t.Flags |= token.NoExpand
			return t
		case m.dynamic:
			return p.dynamic(t)
		case !p.invoke(m, t):
			return t
		}
	}
}

// expandAll expands tokens in isolation from the rest of the input.
func (p *Preprocessor) expandAll(tokens []token.Token) []token.Token {
	if len(tokens) == 0 {
		return nil
	}
	if p.nesting == source.MaxNesting {
		p.diags.Limitf(p.pos(tokens[0]), "macro calls are nested more than %d deep", source.MaxNesting)
		return nil
	}
	p.nesting++
	p.frames = append(p.frames, frame{tokens: tokens, closed: true})
	out := make([]token.Token, 0, len(tokens))
	t := p.expanded()
	for ; t.Kind != token.EOF; t = p.expanded() {
		out = append(out, t)
	}
	p.pending = t.Flags & token.Doubts
	p.frames = p.frames[:len(p.frames)-1]
	p.nesting--
	return out
}

// spend counts tokens against the limit, and reports whether the build goes on.
func (p *Preprocessor) spend(at token.Token, tokens []token.Token) bool {
	p.work += len(tokens)
	for _, t := range tokens {
		p.work += len(t.Text) / 16
	}
	if p.work > source.MaxExpansion {
		p.diags.Limitf(p.pos(at), "macros expand to more than %d tokens", source.MaxExpansion)
	}
	return !p.diags.Stopped()
}

// A call is one use of a macro.
type call struct {
	name     token.Token
	args     [][]token.Token
	expanded [][]token.Token // filled in on demand
	doubt    token.Flags     // what the whole expansion inherits
}

// invoke replaces a macro's name and arguments by its body. It reports false
// if a function-like macro has no arguments.
func (p *Preprocessor) invoke(m *macro, name token.Token) bool {
	c := call{name: name, doubt: name.Flags & token.Doubts}
	if m.function {
		open := p.raw()
		if open.Text != "(" {
			if open.Kind != token.EOF {
				p.frames = append(p.frames, frame{tokens: []token.Token{open}})
			}
			return false
		}
		if !p.arguments(m, &c) {
			return true
		}
	}
	body := p.substitute(m, &c)
	for i := range body {
		body[i].Flags |= c.doubt &^ token.Gap
	}
	p.pending = name.Flags&token.Spaced | c.doubt
	if len(body) > 0 {
		body[0].Flags &^= token.Spaced
	}
	m.active = true
	p.frames = append(p.frames, frame{tokens: body, macro: m})
	return true
}

// arguments reads a call up to its closing parenthesis.
func (p *Preprocessor) arguments(m *macro, c *call) bool {
	var all []token.Token
	for depth, start := 0, 0; ; {
		t := p.raw()
		if t.Kind == token.EOF || len(all) > source.MaxExpansion {
			p.spend(c.name, all)
			p.errorf(c.name, "the call of the macro '%s' is never closed", c.name.Text)
			return false
		}
		if t.Flags&token.Gap != 0 {
			c.doubt |= token.Doubt | token.Reshape
		}
		rest := m.variadic && len(c.args) == m.params-1
		if depth == 0 && (t.Text == ")" || t.Text == "," && !rest) {
			c.doubt |= t.Flags & token.Doubts
			c.args, start = append(c.args, all[start:len(all):len(all)]), len(all)
			if t.Text == ")" {
				p.work += len(c.args)
				return p.spend(c.name, all) && p.countArguments(m, c)
			}
			continue
		}
		depth += bracket(t.Text, "(", ")")
		if inner := p.macros[t.Text]; inner != nil && inner.active {
			t.Flags |= token.NoExpand
		}
		all = append(all, t)
	}
}

// bracket returns by how much text changes the depth of nesting.
func bracket(text, open, closing string) int {
	switch text {
	case open:
		return 1
	case closing:
		return -1
	}
	return 0
}

func (p *Preprocessor) countArguments(m *macro, c *call) bool {
	switch {
	case m.params == 0 && len(c.args) == 1 && len(c.args[0]) == 0:
		c.args = nil
	case m.variadic && len(c.args) == m.params-1:
		c.args = append(c.args, nil)
	case len(c.args) != m.params:
		p.errorf(c.name, "the macro '%s' takes %d arguments, not %d", c.name.Text, m.params, len(c.args))
		return false
	}
	c.expanded = make([][]token.Token, len(c.args))
	return true
}

// substitute returns the body of m with arguments put in, and # and ## applied.
func (p *Preprocessor) substitute(m *macro, c *call) []token.Token {
	out := make([]token.Token, 0, len(m.body))
	empty := true // the left operand of a ## at this point has no tokens
	for i := 0; i < len(m.body); i++ {
		paste := m.body[i].Text == "##"
		if paste {
			i++
		}
		first := m.body[i]
		var piece []token.Token
		piece, i = p.piece(m, c, i, paste)
		p.work++
		if !p.spend(c.name, piece) {
			return nil
		}
		start := len(out)
		out = append(out, piece...)
		if len(piece) > 0 {
			out[start].Flags = out[start].Flags&^token.Spaced | first.Flags&token.Spaced
			if m.uses[i] < 0 {
				out[start].Offset = c.name.Offset
			}
		}
		switch {
		case !paste || empty:
			empty = len(piece) == 0
		case m.variadic && m.uses[i] == m.params-1 && out[start-1].Text == ",":
			if len(piece) == 0 { // the extension ", ## __VA_ARGS__"
				out, empty = out[:start-1], true
			}
		case len(piece) > 0:
			out = p.paste(out, start)
		}
	}
	return out
}

// piece returns the tokens that stand for the body's token i, and the index of
// the last token used.
func (p *Preprocessor) piece(m *macro, c *call, i int, pasted bool) (tokens []token.Token, last int) {
	if m.function && m.body[i].Text == "#" {
		return []token.Token{stringize(c.name, c.args[m.uses[i+1]])}, i + 1
	}
	n := m.uses[i]
	switch {
	case n < 0:
		return m.body[i : i+1], i
	case pasted || i+1 < len(m.body) && m.body[i+1].Text == "##":
		return c.args[n], i
	case c.expanded[n] == nil:
		c.expanded[n] = p.expandAll(c.args[n])
		c.doubt |= p.pending
		p.pending = 0
	}
	return c.expanded[n], i
}

// paste joins tokens[i] to the token before it.
func (p *Preprocessor) paste(tokens []token.Token, i int) []token.Token {
	left, right := tokens[i-1], tokens[i]
	joined, ok := token.Single(left.Text + right.Text)
	if !ok {
		p.errorf(left, "pasting '%s' and '%s' does not give a valid token", left.Text, right.Text)
		return tokens
	}
	joined.Offset = left.Offset
	joined.Flags = left.Flags&token.Spaced | (left.Flags|right.Flags)&token.Doubts
	p.work += len(joined.Text) / 16
	tokens[i-1] = joined
	return append(tokens[:i], tokens[i+1:]...)
}

func stringize(at token.Token, tokens []token.Token) token.Token {
	result := token.Token{Kind: token.String, Offset: at.Offset}
	var text strings.Builder
	text.WriteByte('"')
	for i, t := range tokens {
		result.Flags |= t.Flags & token.Doubts
		if i > 0 && t.Flags&token.Spaced != 0 {
			text.WriteByte(' ')
		}
		if t.Kind == token.String || t.Kind == token.Char {
			t.Text = strings.ReplaceAll(strings.ReplaceAll(t.Text, `\`, `\\`), `"`, `\"`)
		}
		text.WriteString(t.Text)
	}
	result.Text = text.String() + `"`
	return result
}

// dynamic expands a macro whose value changes from use to use.
func (p *Preprocessor) dynamic(t token.Token) token.Token {
	switch t.Text {
	case "__LINE__":
		t.Kind, t.Text = token.Number, strconv.Itoa(p.pos(t).Position().Line)
	case "__FILE__":
		t.Kind, t.Text = token.String, token.Quote(p.pos(t).Position().File)
	default:
		t.Kind, t.Text = token.Number, strconv.Itoa(p.counter)
		p.counter++
	}
	p.spend(t, []token.Token{t})
	return t
}
