package builtin

import (
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/clc/types"
)

// cutRounding removes a rounding suffix from name.
func cutRounding(name string) (string, Rounding) {
	for i, suffix := range [...]string{"_rte", "_rtz", "_rtp", "_rtn"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok {
			return rest, RTE + Rounding(i)
		}
	}
	return name, DefaultRounding
}

// numberType returns the integer, float or double type, scalar or vector, of that name, or nil.
func numberType(name string) *types.Type {
	t := types.Named(name)
	if t == nil || !t.Lane().Kind.IsArithmetic() || t.Kind == types.Bool || t.Lane().Kind == types.Half {
		return nil
	}
	return t
}

// conversions returns the signatures of convert_type[_sat][_rounding].
func conversions(like Overload) []Candidate {
	name := strings.TrimPrefix(like.Spelling, "convert_")
	name, like.Rounding = cutRounding(name)
	name, like.Saturate = strings.CutSuffix(name, "_sat")
	to := numberType(name)
	if to == nil || like.Saturate && to.Lane().Kind.IsFloat() {
		return nil
	}
	like.Name = "convert"
	return row{Convert, "", numbers, []int{to.Lanes()}, name + " T"}.expand(nil, like)
}

// Conversion returns the default conversion between two types of one width.
func Conversion(from, to *types.Type) *Overload {
	return &Overload{Name: "convert", Spelling: "convert_" + to.Name, Family: Convert, Params: []*types.Type{from}, Result: to}
}

// Reinterpretation returns the signature of as_type for an argument of type
// from, or nil if spelling is no such function. The caller compares the sizes.
func Reinterpretation(spelling string, from *types.Type) *Overload {
	name, ok := strings.CutPrefix(spelling, "as_")
	switch name {
	case "size_t", "uintptr_t":
		name = "ulong"
	case "ptrdiff_t", "intptr_t":
		name = "long"
	}
	if !ok || numberType(name) == nil {
		return nil
	}
	return &Overload{Name: "as", Spelling: spelling, Family: Reinterpret, Params: []*types.Type{from}, Result: numberType(name)}
}

// loadsAndStores returns the signatures of vloadn, vstoren and their forms for halves.
func loadsAndStores(like Overload) []Candidate {
	name, rounding := cutRounding(like.Spelling)
	like.Name, like.Rounding = strings.TrimRight(name, "0123456789"), rounding
	digits := name[len(like.Name):]
	width := 1
	if digits != "" {
		if types.Named("int"+digits) == nil {
			return nil
		}
		width, _ = strconv.Atoi(digits)
	}
	r := row{family: LoadStore, lanes: numbers, widths: []int{width}}
	switch plain := rounding == DefaultRounding; {
	case like.Name == "vload" && plain && width > 1:
		r.signatures = "T ulong S*glcpk"
	case like.Name == "vstore" && plain && width > 1:
		r.signatures = "void T ulong S*glp"
	case (like.Name == "vload_half" || like.Name == "vloada_half") && plain:
		r.lanes, r.signatures = "float", "F ulong half*glcpk"
	case like.Name == "vstore_half" || like.Name == "vstorea_half":
		r.lanes, r.signatures = floats, "void T ulong half*glp"
	default:
		return nil
	}
	return r.expand(nil, like)
}

// shuffles returns the signatures of shuffle or shuffle2, for all widths of input and of mask.
func shuffles(like Overload) []Candidate {
	like.Family = Shuffle
	widths := [...]int{2, 4, 8, 16}
	var all []Candidate
	for lane := range strings.FieldsSeq(numbers) {
		for _, in := range widths {
			input := lane + strconv.Itoa(in)
			words := []string{"T", input, "U"}
			if like.Name == "shuffle2" {
				words = []string{"T", input, input, "U"}
			}
			for _, out := range widths {
				all = appendSignature(all, like, words, types.VectorOf(types.Named(lane).Kind, out))
			}
		}
	}
	return all
}
