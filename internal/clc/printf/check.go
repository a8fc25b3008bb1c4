package printf

import (
	"fmt"
	"strconv"
)

// Kind is what sort of value an argument holds.
type Kind uint8

// The kinds of argument. String is a string literal, or another pointer to
// constant characters.
const (
	Integer Kind = iota
	Floating
	String
	Pointer
)

// Type is the type of an argument, before or after the default promotions.
type Type struct {
	Kind  Kind
	Bits  int // of one lane; unused for strings and pointers
	Lanes int // 0 or 1 for a scalar
}

// String names the type, leaving out whether it is signed.
func (t Type) String() string {
	var name string
	switch t.Kind {
	case String:
		return "a string"
	case Pointer:
		return "a pointer"
	case Floating:
		name = map[int]string{16: "half", 32: "float", 64: "double"}[t.Bits]
	case Integer:
		name = map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}[t.Bits]
	}
	if t.Lanes > 1 {
		name += strconv.Itoa(t.Lanes)
	}
	return name
}

// Problem is a disagreement between a format and its arguments.
type Problem struct {
	// Arg counts from zero, the first argument after the format. For a missing
	// argument it is the number of arguments.
	Arg     int
	Message string
}

// Check returns everything that is doubtful about printing arguments of these
// types, for a compiler to warn of. [Format.Append] is more forgiving.
func (f *Format) Check(types []Type) []Problem {
	var problems []Problem
	for i := range f.Specs {
		s := &f.Specs[i]
		if i == len(types) {
			return append(problems, Problem{i, s.missing()})
		}
		if t := types[i]; !s.prints(t) || !s.sized(t) {
			problems = append(problems, Problem{i, s.mismatch(t)})
		}
	}
	if len(types) > len(f.Specs) {
		problems = append(problems, Problem{len(f.Specs), "the format has no conversion for this argument"})
	}
	return problems
}

// prints reports whether the conversion has a meaning for t.
func (s *Spec) prints(t Type) bool {
	if s.Verb == 'p' && t.Kind == String {
		return true
	}
	return s.kind() == t.Kind && s.Lanes == max(t.Lanes, 1)
}

// sized reports whether the length modifier is the right one for t.
func (s *Spec) sized(t Type) bool {
	if s.Lanes > 1 {
		return s.bits == t.Bits
	}
	return t.Kind != Integer || (s.bits == 64) == (t.Bits == 64)
}

func (s *Spec) missing() string { return fmt.Sprintf("conversion %q has no argument", s.Text) }

func (s *Spec) mismatch(t Type) string {
	return fmt.Sprintf("conversion %q does not match its argument, which is %v; use %q", s.Text, t, s.suited(t))
}

// suited returns the closest conversion that is right for t.
func (s *Spec) suited(t Type) string {
	verb := [...]byte{Integer: 'd', Floating: 'f', String: 's', Pointer: 'p'}[t.Kind]
	if s.kind() == t.Kind && s.Verb != 'c' {
		verb = s.Verb
	}
	switch {
	case t.Lanes > 1:
		return fmt.Sprintf("%%v%d%s%c", t.Lanes, map[int]string{8: "hh", 16: "h", 32: "hl", 64: "l"}[t.Bits], verb)
	case t.Kind == Integer && t.Bits == 64:
		return "%l" + string(verb)
	}
	return "%" + string(verb)
}
