package printf

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
)

// Arg is an argument with its value.
type Arg struct {
	Type
	// Signed tells how to widen an integer that is narrower than its conversion.
	Signed bool
	// Values holds the bit pattern of each lane, or the address for %p. Bits
	// above Type.Bits are ignored.
	Values []uint64
	// Text is what %s prints.
	Text string
}

// Append appends the formatted arguments to dst. Like drivers, it ignores extra
// arguments, and puts up with a length modifier that is wrong or missing. If an
// argument is missing or of the wrong kind, it returns dst as it was and an
// error, and the kernel's printf should return -1.
func (f *Format) Append(dst []byte, args []Arg) ([]byte, error) {
	out := dst
	for i := range f.Specs {
		s := &f.Specs[i]
		if i == len(args) {
			return dst, errors.New(s.missing())
		}
		arg := &args[i]
		if !s.prints(arg.Type) {
			return dst, errors.New(s.mismatch(arg.Type))
		}
		out = append(out, s.before...)
		for lane := range s.Lanes {
			if lane > 0 {
				out = append(out, ',')
			}
			out = s.pad(out, s.convert(arg, lane))
		}
	}
	return append(out, f.tail...), nil
}

// field is a converted value, before it is padded to its width.
type field struct {
	prefix string // the sign and the base, which zeros follow
	body   string
	zeros  bool // the 0 flag applies
}

func (s *Spec) convert(arg *Arg, lane int) field {
	if s.Verb == 's' {
		text, _, _ := strings.Cut(arg.Text, "\x00")
		if s.precision >= 0 {
			text = text[:min(s.precision, len(text))]
		}
		return field{body: text}
	}
	var value uint64
	if lane < len(arg.Values) {
		value = arg.Values[lane]
	}
	switch {
	case s.Verb == 'c':
		return field{body: string([]byte{byte(value)})}
	case s.Verb == 'p':
		return field{prefix: "0x", body: strconv.FormatUint(value, 16)}
	case arg.Kind == Integer:
		return s.integer(extend(value, arg.Bits, arg.Signed), arg.Bits)
	case arg.Bits == 32:
		return s.floating(float64(math.Float32frombits(uint32(value))), value>>31&1 != 0)
	}
	return s.floating(math.Float64frombits(value), value>>63 != 0)
}

func (s *Spec) pad(dst []byte, f field) []byte {
	room := max(s.width-len(f.prefix)-len(f.body), 0)
	switch {
	case s.has('-'):
		f.body += strings.Repeat(" ", room)
	case s.has('0') && f.zeros:
		f.prefix += strings.Repeat("0", room)
	default:
		dst = append(dst, strings.Repeat(" ", room)...)
	}
	return append(append(dst, f.prefix...), f.body...)
}

func (s *Spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.has('+'):
		return "+"
	case s.has(' '):
		return " "
	}
	return ""
}

// extend sign- or zero-extends the low bits of v.
func extend(v uint64, bits int, signed bool) uint64 {
	unused := uint(64 - bits)
	if signed {
		return uint64(int64(v<<unused) >> unused)
	}
	return v << unused >> unused
}

func (s *Spec) integer(v uint64, laneBits int) field {
	if s.Lanes == 1 {
		laneBits = 32
	}
	signed := s.Verb == 'd' || s.Verb == 'i'
	v = extend(v, cmp.Or(s.bits, laneBits), signed)
	f, base := field{zeros: s.precision < 0}, 10
	switch s.Verb {
	case 'd', 'i':
		f.prefix = s.sign(int64(v) < 0)
		if int64(v) < 0 {
			v = -v
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if s.has('#') && v != 0 {
			f.prefix = "0x"
		}
	}
	if v != 0 || s.precision != 0 {
		f.body = strconv.FormatUint(v, base)
	}
	f.body = strings.Repeat("0", max(s.precision-len(f.body), 0)) + f.body
	if base == 8 && s.has('#') && !strings.HasPrefix(f.body, "0") {
		f.body = "0" + f.body
	}
	return s.cased(f)
}

// cased raises f to upper case if the verb is.
func (s *Spec) cased(f field) field {
	if s.Verb < 'a' {
		f.prefix, f.body = strings.ToUpper(f.prefix), strings.ToUpper(f.body)
	}
	return f
}
