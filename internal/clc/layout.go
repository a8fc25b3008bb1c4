package clc

import (
	"strings"

	"github.com/kiln/kiln/internal/clc/types"
)

// Kind is the class of a [Layout].
type Kind uint8

// The kinds. Size tells the widths of Int, Uint and Float apart.
const (
	Void Kind = iota
	Bool
	Int
	Uint
	Half
	Float
	Vector
	Array
	Struct
	Union
	Pointer
	Image
	Sampler
)

// A Layout is a type as it lies in the device's memory. It is plain data and
// has no cycles: a Pointer has no Elem.
type Layout struct {
	Kind   Kind
	Name   string  // resolved: "float3", "struct Particle", "enum Mode", "float[4]", "image2d_t"
	Size   int     `json:",omitempty"` // in bytes; 0 for void, images and samplers
	Len    int     `json:",omitempty"` // the lanes of a Vector, the length of an Array
	Elem   *Layout `json:",omitempty"` // the lane of a Vector, the element of an Array
	Fields []Field `json:",omitempty"`
}

// A Field is a member of a struct or union.
type Field struct {
	Name   string // empty for an anonymous struct or union
	Offset int    // in bytes
	Type   *Layout
}

// BuiltinLayout returns the layout of a built-in type such as "uint",
// "unsigned int", "float4", "image2d_t", "sampler_t" or "void". It returns nil
// for other names, and for size_t and its kin, which depend on the device.
func BuiltinLayout(typeName string) *Layout {
	words := strings.Fields(typeName)
	if n := len(words); n > 1 && words[n-1] == "int" && (words[n-2] == "short" || words[n-2] == "long") {
		words = words[:n-1]
	}
	if len(words) > 0 && (words[0] == "unsigned" || words[0] == "signed") {
		if len(words) == 1 {
			words = append(words, "int")
		}
		t := types.Named(words[1])
		if len(words) > 2 || t == nil || !t.Kind.IsSigned() {
			return nil
		}
		words = []string{types.Of(types.IntegerKind(t.Size, words[0] == "signed")).Name}
	}
	if len(words) != 1 || types.Named(words[0]) == nil {
		return nil
	}
	return (&layouts{left: maxLayoutNodes}).of(types.Named(words[0]))
}

// These bound the size of one layout, and of all of a program's, written out in
// full. It doubles with each struct that holds two of the one before.
const (
	maxLayoutNodes  = 1 << 12
	maxProgramNodes = 1 << 18
	bytesInNode     = 64 // a long name counts as several nodes
)

// layouts makes the layouts of one program.
type layouts struct{ left int }

// of returns nil if t is doubtful, incomplete or too intricate.
func (ls *layouts) of(t *types.Type) *Layout {
	const always = 2 // enough for a vector
	granted := max(min(ls.left, maxLayoutNodes), always)
	budget := granted
	l := buildLayout(t, &budget)
	ls.left -= granted - budget
	return l
}

func buildLayout(t *types.Type, budget *int) *Layout {
	kind, ok := layoutKind(t.Kind)
	*budget--
	if !ok || *budget < 0 || t.Doubtful || t.Incomplete && kind != Void {
		return nil
	}
	l := &Layout{Kind: kind, Name: t.String(), Size: t.Size, Len: t.Len}
	*budget -= len(l.Name) / bytesInNode
	switch kind {
	case Int, Uint:
		if !strings.HasPrefix(t.Name, "enum ") {
			l.Name = types.Of(t.Kind).Name
		}
	case Image, Sampler:
		l.Name, l.Size = t.Name, 0
	case Vector, Array:
		if l.Elem = buildLayout(t.Elem, budget); l.Elem == nil {
			return nil
		}
	case Struct, Union:
		for _, f := range t.Fields {
			*budget -= len(f.Name) / bytesInNode
			member := buildLayout(f.Type, budget)
			if member == nil {
				return nil
			}
			l.Fields = append(l.Fields, Field{Name: f.Name, Offset: f.Offset, Type: member})
		}
	default:
	}
	return l
}

func layoutKind(k types.Kind) (Kind, bool) {
	switch k {
	case types.Void:
		return Void, true
	case types.Bool:
		return Bool, true
	case types.Char, types.Short, types.Int, types.Long:
		return Int, true
	case types.UChar, types.UShort, types.UInt, types.ULong:
		return Uint, true
	case types.Half:
		return Half, true
	case types.Float, types.Double:
		return Float, true
	case types.Vector:
		return Vector, true
	case types.Array:
		return Array, true
	case types.Struct:
		return Struct, true
	case types.Union:
		return Union, true
	case types.Pointer:
		return Pointer, true
	case types.Image:
		return Image, true
	case types.Sampler:
		return Sampler, true
	default:
		return Void, false
	}
}
