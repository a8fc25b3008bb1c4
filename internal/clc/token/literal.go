package token

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Integer is the value and form of an integer literal.
type Integer struct {
	Value                   uint64
	Decimal, Unsigned, Long bool
}

// IsFloat reports whether a Number has the form of a floating-point literal.
func IsFloat(number string) bool {
	if isHex(number) {
		return strings.ContainsAny(number, ".pP")
	}
	return strings.ContainsAny(number, ".eE")
}

func isHex(number string) bool {
	return len(number) > 1 && number[0] == '0' && number[1]|0x20 == 'x'
}

// ParseInteger reads a Number that is no floating-point literal.
func ParseInteger(number string) (Integer, error) {
	var n Integer
	digits := strings.TrimRight(number, "uUlL")
	switch strings.ToLower(number[len(digits):]) {
	case "":
	case "u":
		n.Unsigned = true
	case "l", "ll":
		n.Long = true
	case "ul", "lu", "ull", "llu":
		n.Unsigned, n.Long = true, true
	default:
		return n, fmt.Errorf("invalid suffix on the integer literal '%s'", number)
	}
	var err error
	n.Decimal = number[0] != '0'
	n.Value, err = strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n, fmt.Errorf("the integer literal '%s' does not fit in 64 bits", number)
	case err != nil && !isHex(number) && strings.HasSuffix(number, "f"):
		return n, fmt.Errorf("invalid integer literal '%s'; a float needs a point: %s.0f", number, number[:len(number)-1])
	case err != nil || strings.ContainsAny(digits, "_oO"):
		return n, fmt.Errorf("invalid integer literal '%s'", number)
	}
	return n, nil
}

// ParseChar returns the value of a Char token. Plain char is signed, and
// several characters fill an int from the right.
func ParseChar(literal string) (int32, error) {
	text, err := Unquote(literal)
	switch {
	case err != nil:
		return 0, err
	case text == "":
		return 0, errors.New("empty character literal")
	case len(text) == 1:
		return int32(int8(text[0])), nil
	}
	var value int32
	for i := range len(text) {
		value = value<<8 | int32(text[i])
	}
	return value, nil
}

// Unquote returns the bytes that a String or Char token stands for.
func Unquote(literal string) (string, error) {
	rest := literal[1 : len(literal)-1]
	var out []byte
	for {
		before, after, found := strings.Cut(rest, `\`)
		if !found && out == nil {
			return rest, nil
		}
		out = append(out, before...)
		if !found || after == "" {
			return string(out), nil
		}
		var err error
		if out, rest, err = appendEscape(out, after); err != nil {
			return "", err
		}
	}
}

// appendEscape decodes the escape sequence that s, the text after a backslash, starts with.
func appendEscape(out []byte, s string) (decoded []byte, rest string, err error) {
	const letters, codes = "abefnrtv", "\a\b\x1b\f\n\r\t\v"
	const hex = "0123456789abcdefABCDEF"
	var digits string
	base := 16
	switch c := s[0]; {
	case strings.IndexByte(letters, c) >= 0:
		return append(out, codes[strings.IndexByte(letters, c)]), s[1:], nil
	case c >= '0' && c <= '7':
		digits, rest = leading(s, "01234567", 3)
		base = 8
	case c == 'x':
		digits, rest = leading(s[1:], hex, len(s))
	case c == 'u':
		digits, rest = leading(s[1:], hex, 4)
	case c == 'U':
		digits, rest = leading(s[1:], hex, 8)
	default:
		return append(out, c), s[1:], nil
	}
	value, err := strconv.ParseUint(digits, base, 31)
	switch {
	case err == nil && s[0]|0x20 == 'u':
		return utf8.AppendRune(out, rune(value)), rest, nil
	case err != nil || value > 0xff:
		return nil, "", fmt.Errorf(`invalid escape sequence '\%s'`, s[:len(s)-len(rest)])
	}
	return append(out, byte(value)), rest, nil
}

func leading(s, set string, most int) (run, rest string) {
	n := 0
	for n < min(most, len(s)) && strings.IndexByte(set, s[n]) >= 0 {
		n++
	}
	return s[:n], s[n:]
}

// Quote returns a string literal for text that stays on one line and holds no
// trigraph. Control characters, which would garble a log, become visible.
func Quote(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '?' && out[len(out)-1] == '?':
			out = append(out, '\\', byte(r))
		case r < ' ' || r == 0x7f:
			out = fmt.Appendf(out, `\\x%02x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '"'))
}

// Precedence returns how tightly a binary operator binds, from 1 for || to 10
// for *, and 0 for any other token.
func Precedence(op string) int {
	switch op {
	case "||":
		return 1
	case "&&":
		return 2
	case "|":
		return 3
	case "^":
		return 4
	case "&":
		return 5
	case "==", "!=":
		return 6
	case "<", ">", "<=", ">=":
		return 7
	case "<<", ">>":
		return 8
	case "+", "-":
		return 9
	case "*", "/", "%":
		return 10
	}
	return 0
}
