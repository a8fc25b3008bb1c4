package preprocess

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/token"
)

// DefineLine returns the #define directive, on exactly one line, that gives a
// macro the text value. Name is an identifier, perhaps with a parameter list.
// Line ends and comments in value become blanks; a value that would reach into
// the next line is an error.
func DefineLine(name, value string) (string, error) {
	if !validMacroHead(name) {
		return "", fmt.Errorf("%q is not a macro name; use letters, digits and underscores, as in SIZE or SQUARE(x)", name)
	}
	value = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(value)
	lexer := token.NewLexer(value)
	var body []token.Token
	var spaced token.Flags
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if t.Kind == token.Newline {
			spaced = token.Spaced
			continue
		}
		t.Flags, spaced = t.Flags|spaced, 0
		body = append(body, t)
	}
	text := strings.ReplaceAll(token.Join(body), "\x00", `\000`)
	if err := selfContained(lexer, body, text); err != nil {
		return "", fmt.Errorf("the value %q of the macro %s %w", value, name, err)
	}
	return "#define " + name + " " + text + "\n", nil
}

func selfContained(lexer *token.Lexer, body []token.Token, text string) error {
	open := func(t token.Token) bool { return t.Kind == token.Other && (t.Text[0] == '"' || t.Text[0] == '\'') }
	again := token.NewLexer(text + "\n")
	switch {
	case lexer.OpenComment >= 0:
		return errors.New("opens a comment and does not close it")
	case slices.ContainsFunc(body, open):
		return errors.New("opens a quote and does not close it")
	case again.SkipLine().Kind != token.Newline:
		return errors.New("ends in a backslash; put text in double quotes")
	}
	return nil
}

func validMacroHead(head string) bool {
	name, list, function := strings.Cut(head, "(")
	if !token.IsIdent(name) || name == "defined" {
		return false
	}
	list, closed := strings.CutSuffix(list, ")")
	if !function || strings.Trim(list, " ") == "" {
		return closed == function
	}
	params := strings.Split(list, ",")
	for i, param := range params {
		if param = strings.Trim(param, " "); !token.IsIdent(param) && (param != "..." || i < len(params)-1) {
			return false
		}
	}
	return closed
}

// Options is the part of the build options that concerns the preprocessor.
type Options struct {
	Prelude     string   // -D and -U, as directives
	IncludeDirs []string // -I
	Rest        []string // all other options
}

// ParseOptions picks out -D, -U and -I, whose operands may be attached or
// follow. After an error it still returns all the valid ones.
func ParseOptions(options []string) (Options, error) {
	var (
		o       Options
		prelude strings.Builder
		errs    []error
	)
	for i := 0; i < len(options); i++ {
		flag := options[i][:min(2, len(options[i]))]
		operand := options[i][len(flag):]
		if flag != "-D" && flag != "-U" && flag != "-I" {
			o.Rest = append(o.Rest, options[i])
			continue
		}
		if operand == "" && i+1 < len(options) {
			i++
			operand = options[i]
		}
		switch {
		case operand == "":
			errs = append(errs, fmt.Errorf("%s needs an operand", flag))
		case flag == "-I":
			o.IncludeDirs = append(o.IncludeDirs, operand)
		case flag == "-U" && token.IsIdent(operand):
			prelude.WriteString("#undef " + operand + "\n")
		case flag == "-U":
			errs = append(errs, fmt.Errorf("%q is not a macro name", operand))
		default:
			name, value, assigned := strings.Cut(operand, "=")
			if !assigned {
				value = "1"
			}
			line, err := DefineLine(name, value)
			prelude.WriteString(line)
			errs = append(errs, err)
		}
	}
	o.Prelude = prelude.String()
	return o, errors.Join(errs...)
}
