package printf

import (
	"math"
	"strconv"
	"strings"
)

func (s *Spec) floating(x float64, negative bool) field {
	f := field{prefix: s.sign(negative)}
	switch {
	case math.IsNaN(x):
		f.body = "nan"
		return s.cased(f)
	case math.IsInf(x, 0):
		f.body = "inf"
		return s.cased(f)
	}
	x = math.Abs(x)
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	var digits, exponent string
	switch verb := s.Verb | 0x20; verb {
	case 'a':
		f.prefix += "0x"
		digits, exponent = hexadecimal(x, s.precision)
	case 'g':
		digits, exponent = general(x, max(precision, 1))
		if !s.has('#') && strings.Contains(digits, ".") {
			digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
		}
	default:
		digits, exponent = decimal(x, verb, precision)
	}
	if s.has('#') && !strings.Contains(digits, ".") {
		digits += "."
	}
	f.body, f.zeros = digits+exponent, true
	return s.cased(f)
}

// decimal formats x as %e or %f does, and splits off any exponent.
func decimal(x float64, verb byte, precision int) (digits, exponent string) {
	text := strconv.FormatFloat(x, verb, precision, 64)
	digits, _, _ = strings.Cut(text, "e")
	return digits, text[len(digits):]
}

// general formats x as %#g does. Go's own 'g' picks its notation differently.
func general(x float64, significant int) (digits, exponent string) {
	digits, exponent = decimal(x, 'e', significant-1)
	if e, _ := strconv.Atoi(exponent[1:]); e >= -4 && e < significant {
		return decimal(x, 'f', significant-1-e)
	}
	return digits, exponent
}

// hexadecimal formats x as %a does, without the leading 0x. C writes as few
// digits of the exponent as it can, and Go at least two.
func hexadecimal(x float64, precision int) (digits, exponent string) {
	digits, exponent, _ = strings.Cut(strconv.FormatFloat(x, 'x', precision, 64)[2:], "p")
	return digits, "p" + exponent[:1] + strings.TrimPrefix(exponent[1:], "0")
}
