// Package printf parses, checks and applies the format strings of OpenCL C's
// printf, which are C99's with a vector specifier, as in "%.2v4hlf".
package printf

import (
	"fmt"
	"strconv"
	"strings"
)

// maxField bounds widths and precisions, so that one call has bounded output.
const maxField = 4096

// Format is a parsed format string. It is safe for concurrent use.
type Format struct {
	// Specs lists the conversions, each of which takes one argument.
	Specs []Spec

	tail string // the text after the last conversion
}

// Spec is one conversion.
type Spec struct {
	Text  string // as written, such as "%-8v4hlx"
	Verb  byte   // one of diouxXfFeEgGaAcsp
	Lanes int    // 1 for a scalar

	before    string // the text since the previous conversion
	flags     string
	width     int
	precision int // negative if absent
	bits      int // from the length modifier, or 0
}

func (s *Spec) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// kind returns what the conversion prints.
func (s *Spec) kind() Kind {
	switch s.Verb {
	case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
		return Floating
	case 's':
		return String
	case 'p':
		return Pointer
	}
	return Integer
}

// Parse parses a format string, which ends at its first zero byte if it has
// one. The error names the first conversion that is not valid.
func Parse(format string) (*Format, error) {
	format, _, _ = strings.Cut(format, "\x00")
	var f Format
	var text strings.Builder
	for {
		literal, rest, found := strings.Cut(format, "%")
		text.WriteString(literal)
		switch {
		case !found:
			f.tail = text.String()
			return &f, nil
		case strings.HasPrefix(rest, "%"):
			text.WriteByte('%')
			format = rest[1:]
			continue
		}
		sc := scanner{rest: rest}
		spec, problem := sc.spec()
		spec.Text, spec.before = format[len(literal):len(format)-len(sc.rest)], text.String()
		if problem != "" {
			return nil, fmt.Errorf("conversion %q %s", spec.Text, problem)
		}
		f.Specs = append(f.Specs, spec)
		text.Reset()
		format = sc.rest
	}
}

// scanner reads what follows a percent sign.
type scanner struct{ rest string }

func (sc *scanner) accept(prefix string) (ok bool) {
	sc.rest, ok = strings.CutPrefix(sc.rest, prefix)
	return ok
}

func (sc *scanner) run(set string) string {
	all := sc.rest
	sc.rest = strings.TrimLeft(all, set)
	return all[:len(all)-len(sc.rest)]
}

// number reads digits. None count as zero, and too many as the greatest int.
func (sc *scanner) number() int {
	n, _ := strconv.Atoi(sc.run("0123456789"))
	return n
}

func (sc *scanner) length() (bits int) {
	switch {
	case sc.accept("hh"):
		return 8
	case sc.accept("hl"):
		return 32
	case sc.accept("h"):
		return 16
	case sc.accept("ll"), sc.accept("l"), sc.accept("z"), sc.accept("t"), sc.accept("j"):
		return 64 // only l is promised, but drivers take the others
	}
	return 0
}

// spec reads one conversion, and says what is wrong with it, if anything.
func (sc *scanner) spec() (s Spec, problem string) {
	s = Spec{Lanes: 1, precision: -1, flags: sc.run("-+ #0")}
	s.width = sc.number()
	if sc.accept(".") {
		s.precision = sc.number()
	}
	vector := sc.accept("v")
	if vector {
		s.Lanes = sc.number()
	}
	s.bits = sc.length()
	if sc.rest == "" {
		return s, "is incomplete; write %% for a percent sign"
	}
	s.Verb, sc.rest = sc.rest[0], sc.rest[1:]
	return s, s.problem(vector)
}

func (s *Spec) problem(vector bool) string {
	switch {
	case s.Verb == '*':
		return "takes a width or precision from an argument, which OpenCL C does not allow"
	case !strings.ContainsRune("diouxXfFeEgGaAcsp", rune(s.Verb)):
		return "is unknown; it must end in one of d i o u x X f F e E g G a A c s p"
	case max(s.width, s.precision) > maxField:
		return fmt.Sprintf("has a width or precision above %d", maxField)
	case vector && s.Lanes != 2 && s.Lanes != 3 && s.Lanes != 4 && s.Lanes != 8 && s.Lanes != 16:
		return "needs a vector size of 2, 3, 4, 8 or 16"
	case strings.ContainsRune("csp", rune(s.Verb)) && (vector || s.bits != 0):
		return "takes neither a vector size nor a length modifier"
	case !vector && s.bits == 32:
		return "has the length modifier hl, which is only for vectors"
	case s.kind() == Floating && (s.bits == 8 || s.bits == 16):
		return "has a length modifier that is only for integers"
	}
	return ""
}
