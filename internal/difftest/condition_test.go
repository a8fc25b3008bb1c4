package difftest

import (
	"fmt"
	"testing"

	"github.com/kiln/kiln/internal/numeric"
)

// Each row spells one condition or its opposite, in ways that only a driver's compiler sees through.
var spellings = [][]string{
	{"a < b", "!(a >= b)", "a >= b", "(long)a < b", "max(a, b) != a"},
	{"a & 1", "a << 31", "(uchar)(a * 128u)", "(a & 1) == 0"},
	{"0 < (short)c", "(short)c >= 1", "(int)((uint)c << 16) > 0", "(short)c <= 0"},
	{"c < 0", "c >> 31", "(uint)c > INT_MAX", "c >= 0"},
	{"(float)a < c", "!((float)a < c)", "(float)a >= c"},
	{"b == 0", "b", "(uint)b < 1"},
}

// flagProbe gathers a few conditions in a word of flags, and tests that beside the same conditions.
func (a *author) flagProbe() probe {
	rows := a.Perm(len(spellings))[:2+a.IntN(2)]
	condition := func() string { return "(" + oneOf(a, spellings[oneOf(a, rows...)]...) + ")" }
	flag := func() string { return oneOf(a, "1", "1", "2", "4", "255", "256", "-1") }
	choice := func() string {
		return "(" + condition() + " ? " + oneOf(a, flag()+" : 0", flag()+" : 0", "0 : "+flag(), flag()+" : "+flag(), flag()+" : b", "0 : b") + ")"
	}
	join := func(x, y string) string { return "(" + x + oneOf(a, " && ", " || ") + y + ")" }

	op := oneOf(a, "|", "|", "|", "|", "|", "+", "^", "&")
	gather := oneOf(a,
		fmt.Sprintf("f = (uint)%s %s %s;", choice(), op, choice()),
		fmt.Sprintf("f = (uint)%s %s %s %[2]s %[4]s;", choice(), op, choice(), choice()),
		fmt.Sprintf("if %s f |= %s; if %s f |= %s;", condition(), flag(), condition(), flag()),
		fmt.Sprintf("if %s f = %s; if %s g = %s; f |= g;", condition(), flag(), condition(), flag()),
	)
	test := "(f " + oneOf(a, "!= 0", "!= 0", "== 0", "== 0", "> 0", "< 1", "< 0", "& 259") + ")"
	other := oneOf(a, condition(), join(condition(), condition()))
	return converting(numeric.Int, numeric.Int, fmt.Sprintf("%s f = 0, g = 0; %s r = %s%s;",
		oneOf(a, "int", "int", "uint", "long", "ushort", "uchar"), gather,
		oneOf(a, join(test, other), join(other, test), test+" != !"+other), oneOf(a, "", " ? a : b")))
}

// A compiler merges conditions, and may go wrong where two turn out to be the same.
// Random expressions seldom have that.
func TestRandomConditions(t *testing.T) { tryRandomProbes(t, 16, (*author).flagProbe) }
