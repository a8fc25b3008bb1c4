package token

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is the bytes from Start up to End of a file.
type Span struct{ Start, End int }

// A Lexer reads the tokens of one text. A copy of it reads on independently.
type Lexer struct {
	// OnComment, if set, is told of each comment.
	OnComment func(Span)
	// OpenComment is the offset of a comment that the text ends in, or -1.
	OpenComment int

	text string // with trigraphs replaced and lines spliced
	cuts []cut
	at   int
}

// A cut says that from this offset on, the spliced text lags the file by removed bytes.
type cut struct{ offset, removed int }

// NewLexer returns a lexer at the start of text, which must be under 2 GiB.
func NewLexer(text string) *Lexer {
	l := &Lexer{text: text, OpenComment: -1}
	if strings.Contains(text, `\`) || strings.Contains(text, "??") {
		l.splice()
	}
	return l
}

func (l *Lexer) splice() {
	const trigraphs, meanings = `=/'()!<>-`, `#\^[]|{}~`
	text := l.text
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		c, next := text[i], i+1
		if c == '?' && i+2 < len(text) && text[i+1] == '?' {
			if k := strings.IndexByte(trigraphs, text[i+2]); k >= 0 {
				c, next = meanings[k], i+3
			}
		}
		out = append(out, c)
		if c == '\\' {
			if rest := strings.TrimLeft(text[next:], " \t\r"); strings.HasPrefix(rest, "\n") {
				out, next = out[:len(out)-1], len(text)-len(rest)+1
			}
		}
		if next > i+1 {
			l.cuts = append(l.cuts, cut{offset: len(out), removed: next - len(out)})
		}
		i = next
	}
	l.text = string(out)
}

func (l *Lexer) fileOffset(at int) int {
	if len(l.cuts) == 0 {
		return at
	}
	n := sort.Search(len(l.cuts), func(i int) bool { return l.cuts[i].offset > at })
	if n == 0 {
		return at
	}
	return at + l.cuts[n-1].removed
}

// Next returns the next token, and EOF for ever at the end.
func (l *Lexer) Next() Token {
	var t Token
	before := l.at
	l.skipSpace()
	if l.at > before {
		t.Flags = Spaced
	}
	t.Offset = int32(l.fileOffset(l.at))
	rest := l.text[l.at:]
	if rest == "" {
		return t
	}
	var n int
	t.Kind, n = scan(rest)
	t.Text = rest[:n]
	l.at += n
	if t.Kind == Punct && n > 1 {
		t.Text = respell(t.Text)
	}
	return t
}

// Line appends the tokens up to the end of the line to dst. It also returns
// the Newline or EOF that ends them.
func (l *Lexer) Line(dst []Token) (line []Token, end Token) {
	for {
		t := l.Next()
		if t.Kind <= Newline {
			return dst, t
		}
		dst = append(dst, t)
	}
}

// SkipLine passes the rest of the line, and returns the Newline or EOF.
func (l *Lexer) SkipLine() Token {
	for {
		if t := l.Next(); t.Kind <= Newline {
			return t
		}
	}
}

func (l *Lexer) skipSpace() {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '\v' || c == '\f' || c == 0:
			l.at++
		case c == '/':
			if !l.skipComment() {
				return
			}
		case c >= utf8.RuneSelf:
			r, n := utf8.DecodeRuneInString(l.text[l.at:])
			if !unicode.IsSpace(r) && r != '\ufeff' {
				return
			}
			l.at += n
		default:
			return
		}
	}
}

func (l *Lexer) skipComment() bool {
	start, rest := l.at, l.text[l.at:]
	n := len(rest)
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexByte(rest, '\n'); end >= 0 {
			n = end
		}
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			n = end + 4
		} else {
			l.OpenComment = l.fileOffset(start)
		}
	default:
		return false
	}
	l.at += n
	if l.OnComment != nil {
		l.OnComment(Span{Start: l.fileOffset(start), End: l.fileOffset(l.at)})
	}
	return true
}

// Single returns the token that text spells, if it spells exactly one.
func Single(text string) (Token, bool) {
	kind, n := scan(text)
	if kind == Punct {
		return Token{Kind: kind, Text: respell(text)}, n == len(text)
	}
	return Token{Kind: kind, Text: text}, n == len(text) && kind != Other
}

// scan measures the token that s starts with.
func scan(s string) (kind Kind, length int) {
	switch c := s[0]; {
	case c == '\n':
		return Newline, 1
	case isDigit(c) || c == '.' && len(s) > 1 && isDigit(s[1]):
		return Number, scanNumber(s)
	case c == '"' || c == '\'':
		return scanQuoted(s)
	case isWordByte(c) || c >= utf8.RuneSelf:
		if n := scanWord(s); n > 0 {
			return Ident, n
		}
		_, n := utf8.DecodeRuneInString(s)
		return Other, n
	}
	if n := scanPunct(s); n > 0 {
		return Punct, n
	}
	return Other, 1
}

func scanWord(s string) int {
	n := 0
	for n < len(s) {
		if isWordByte(s[n]) {
			n++
			continue
		}
		if s[n] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if !unicode.IsLetter(r) {
			break
		}
		n += size
	}
	return n
}

func scanNumber(s string) int {
	n := 1
	for ; n < len(s); n++ {
		c, exponent := s[n], s[n-1]|0x20
		signed := (c == '+' || c == '-') && (exponent == 'e' || exponent == 'p')
		if !isWordByte(c) && c != '.' && !signed {
			break
		}
	}
	return n
}

func scanQuoted(s string) (kind Kind, length int) {
	n := 1
	for ; n < len(s) && s[n] != '\n'; n++ {
		switch {
		case s[n] == '\\' && n+1 < len(s) && s[n+1] != '\n':
			n++
		case s[n] == s[0] && s[0] == '"':
			return String, n + 1
		case s[n] == s[0]:
			return Char, n + 1
		}
	}
	return Other, n
}

func scanPunct(s string) int {
	switch s[0] {
	case '(', ')', '[', ']', '{', '}', ',', ';', '?', '~':
		return 1
	}
	if strings.HasPrefix(s, "%:%:") {
		return 4
	}
	switch s[:min(3, len(s))] {
	case "<<=", ">>=", "...":
		return 3
	}
	switch s[:min(2, len(s))] {
	case "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##",
		"*=", "/=", "%=", "+=", "-=", "&=", "^=", "|=", "<:", ":>", "<%", "%>", "%:":
		return 2
	}
	if strings.IndexByte(".&*+-!/%<>^|:=#", s[0]) >= 0 {
		return 1
	}
	return 0
}

func respell(punct string) string {
	switch punct {
	case "<:":
		return "["
	case ":>":
		return "]"
	case "<%":
		return "{"
	case "%>":
		return "}"
	case "%:":
		return "#"
	case "%:%:":
		return "##"
	}
	return punct
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) || c == '_' || c == '$' }
