package bundle

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/clc/token"
)

// A file is a cleaned source and its directives.
type file struct {
	location
	name       string // in logs
	text       string
	directives []directive

	guard       string // the macro of an include guard around the whole file
	once        string // the macro that stands for its "#pragma once"
	surelyOnce  bool   // that pragma is unconditional
	openComment int    // the offset of a comment that is never closed, or -1
}

type directiveKind uint8

const (
	other directiveKind = iota
	opening
	alternative
	closing
	define
	undefine
	include
	pragmaOnce
	lineMark
)

// A directive is a logical line that starts with '#'. Those of the kind other count as code.
type directive struct {
	kind       directiveKind
	start, end int // from the '#' to after the line end
	line, next int // the numbers of its first line and of the line after it

	// operand is the macro defined, undefined or tested for absence, the file
	// included, or the file that a #line names.
	operand  string
	computed []token.Token // the operand of an include that is no file name
	number   int           // of a #line
}

func parseFile(at location, text string) *file {
	f := &file{location: at, name: at.path, text: text}
	lexer := token.NewLexer(text)
	line, counted := 1, 0
	lineAt := func(offset int) int {
		line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		return line
	}
	var first, last int // the number of directives before the first and the last line of code
	hasCode := false
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if t.Kind == token.Newline {
			continue
		}
		if t.Text != "#" {
			lexer.SkipLine()
		} else if d := readDirective(lexer, text); d.kind != other {
			d.start = int(t.Offset)
			d.line = lineAt(d.start)
			d.next = lineAt(d.end)
			f.directives = append(f.directives, d)
			continue
		}
		if last = len(f.directives); !hasCode {
			first, hasCode = last, true
		}
	}
	f.openComment = lexer.OpenComment
	if !hasCode || first > 0 && last < len(f.directives) {
		f.guard = guardOf(f.directives)
	}
	f.findOnce()
	return f
}

func readDirective(lexer *token.Lexer, text string) directive {
	const enough = 256 // tokens, for any directive that matters here
	var words []token.Token
	t := lexer.Next()
	for ; t.Kind > token.Newline; t = lexer.Next() {
		if len(words) < enough {
			words = append(words, t)
		}
	}
	d := directive{end: min(int(t.Offset)+1, len(text))}
	if len(words) > 0 {
		d.classify(words[0].Text, words[1:])
	}
	return d
}

func (d *directive) classify(name string, args []token.Token) {
	if len(args) > 0 {
		d.operand = args[0].Text
	}
	switch name {
	case "ifndef":
		d.kind = opening
	case "ifdef":
		d.kind, d.operand = opening, ""
	case "if":
		d.kind, d.operand = opening, testedAbsent(args)
	case "elif", "else", "elifdef", "elifndef":
		d.kind = alternative
	case "endif":
		d.kind = closing
	case "define":
		d.kind = define
	case "undef":
		d.kind = undefine
	case "include":
		if d.kind, d.operand = include, headerName(args); d.operand == "" {
			d.computed = args
		}
	case "pragma":
		if d.operand == "once" {
			d.kind = pragmaOnce
		}
	case "line":
		d.readLineMark(args)
	}
}

func (d *directive) readLineMark(args []token.Token) {
	n, err := strconv.ParseUint(d.operand, 10, 31)
	d.operand, d.number = "", int(n)
	if err == nil && len(args) > 1 && args[1].Kind == token.String {
		d.operand, err = token.Unquote(args[1].Text)
	}
	if err == nil {
		d.kind = lineMark
	}
}

// testedAbsent returns X for "!defined X" and "!defined(X)".
func testedAbsent(args []token.Token) string {
	switch {
	case len(args) < 3 || args[0].Text != "!" || args[1].Text != "defined":
	case len(args) == 3:
		return args[2].Text
	case len(args) == 5 && args[2].Text == "(":
		return args[3].Text
	}
	return ""
}

// headerName returns the name in "name" or <name>, where a backslash is no escape.
func headerName(args []token.Token) string {
	if len(args) > 0 && args[0].Kind == token.String {
		return args[0].Text[1 : len(args[0].Text)-1]
	}
	if rest, ok := strings.CutPrefix(token.Join(args), "<"); ok {
		if name, _, closed := strings.Cut(rest, ">"); closed {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// guardOf returns G if the directives are "#ifndef G", some that include
// "#define G", and the matching "#endif".
func guardOf(directives []directive) string {
	if len(directives) == 0 || directives[0].kind != opening {
		return ""
	}
	guard, defined, depth := directives[0].operand, false, 0
	for i, d := range directives {
		switch {
		case d.kind == opening:
			depth++
		case depth > 1 && d.kind == closing:
			depth--
		case depth > 1:
		case d.kind == define && d.operand == guard:
			defined = true
		case d.kind == closing && defined && i == len(directives)-1:
			return guard
		case d.kind == closing || d.kind == alternative:
			return ""
		}
	}
	return ""
}

func (f *file) findOnce() {
	i := slices.IndexFunc(f.directives, func(d directive) bool { return d.kind == pragmaOnce })
	if i < 0 {
		return
	}
	hash := fnv.New64a()
	hash.Write([]byte(f.path + "\x00" + f.text))
	f.once = fmt.Sprintf("KILN_ONCE_%016X", hash.Sum64())
	depth := 0
	for _, d := range f.directives[:i] {
		switch d.kind {
		case opening:
			depth++
		case closing:
			depth--
		default:
		}
	}
	f.surelyOnce = depth == 0
}
