package types

import (
	"strconv"
	"strings"
)

// IsInteger reports whether k is Bool or an integer kind.
func (k Kind) IsInteger() bool { return k >= Bool && k <= ULong }

// IsSigned reports whether k is a signed integer kind.
func (k Kind) IsSigned() bool { return k == Char || k == Short || k == Int || k == Long }

// IsFloat reports whether k is Half, Float or Double.
func (k Kind) IsFloat() bool { return k >= Half && k <= Double }

// IsArithmetic reports whether k is an integer or floating-point kind.
func (k Kind) IsArithmetic() bool { return k >= Bool && k <= Double }

// IntegerKind returns the kind of the integers of size 1, 2, 4 or 8 bytes.
func IntegerKind(size int, signed bool) Kind {
	k := [...]Kind{1: Char, 2: Short, 4: Int, 8: Long}[size]
	if signed {
		return k
	}
	return k + 1
}

// Lane returns the element of a vector, and any other type itself.
func (t *Type) Lane() *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

// Lanes returns the number of lanes of a vector, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return t.Len
	}
	return 1
}

// IsRecord reports whether t is a struct or a union.
func (t *Type) IsRecord() bool { return t.Kind == Struct || t.Kind == Union }

// IsAggregate reports whether t is a struct, a union or an array.
func (t *Type) IsAggregate() bool { return t.IsRecord() || t.Kind == Array }

// Canonical returns the type that t is a copy of, or t.
func (t *Type) Canonical() *Type {
	if t.Origin != nil {
		return t.Origin
	}
	return t
}

// Identical reports whether a and b are compatible in the sense of C.
func Identical(a, b *Type) bool {
	a, b = a.Canonical(), b.Canonical()
	if a == b || a.Kind != b.Kind {
		return a == b
	}
	switch a.Kind {
	case Struct, Union:
		return false
	case Pointer:
		return a.Target == b.Target && Identical(a.Elem, b.Elem)
	case Vector, Array:
		return (a.Len == b.Len || a.Incomplete || b.Incomplete) && Identical(a.Elem, b.Elem)
	case Image:
		return a.Image == b.Image && a.Access == b.Access
	default:
		return true
	}
}

// String spells t as messages do: "global const float4*", "int[3][4]".
func (t *Type) String() string {
	switch t.Kind {
	case Pointer:
		return t.Target.String() + t.Elem.String() + "*"
	case Array:
		var lengths strings.Builder
		for ; t.Kind == Array; t = t.Elem {
			lengths.WriteByte('[')
			if !t.Incomplete {
				lengths.WriteString(strconv.Itoa(t.Len))
			}
			lengths.WriteByte(']')
		}
		return t.String() + lengths.String()
	case Image:
		return t.Access.String() + " " + t.Name
	default:
		return t.Name
	}
}

// String spells the space, unless private, then const and volatile, each
// followed by a blank.
func (q Quals) String() string {
	var s string
	if q.Space != Private {
		s = q.Space.String() + " "
	}
	if q.Const {
		s += "const "
	}
	if q.Volatile {
		s += "volatile "
	}
	return s
}
