package difftest

import (
	"fmt"
	"testing"

	"github.com/kiln/kiln/internal/numeric"
)

// driversOne is 1 in a probe, but only the driver knows that, and can unroll a loop that runs to it.
const driversOne = "get_local_size(0) / 32"

// Each row spells one condition or its opposite, in ways that only a driver's compiler sees through.
var spellings = [][]string{
	{"a < b", "!(a >= b)", "a >= b", "(long)a < b", "max(a, b) != a"},
	{"a & 1", "a << 31", "(uchar)(a * 128u)", "(a & 1) == 0"},
	{"0 < (short)c", "(short)c >= 1", "(int)((uint)c << 16) > 0", "(short)c <= 0"},
	{"c < 0", "c >> 31", "(uint)c > INT_MAX", "c >= 0"},
	{"(float)a < c", "!((float)a < c)", "(float)a >= c"},
	{"b == 0", "b", "(uint)b < 1"},
}

// These make one word of two. Programs mostly use the first kind.
var (
	bitwiseMerges = []string{"%s | %s", "%s | %s", "%s ^ %s", "%s << 1 | %s"}
	otherMerges   = []string{
		"%s & %s", "%s & ~%s", "%s + %s", "%s - %s", "%s * %s", "%s * 2 + %s", "min(%s, %s)", "max(%s, %s)",
		"upsample(%s, %s)", "%s == %s", "%s < %s", "(float)%s + %s > 0", "(float)%s * %s > 0",
	}
)

// flagProbe gathers a few conditions in a word of flags, and tests that beside the same conditions.
func (a *author) flagProbe() probe {
	rows := a.Perm(len(spellings))[:2+a.IntN(2)]
	condition := func() string { return "(" + oneOf(a, spellings[oneOf(a, rows...)]...) + ")" }
	when := func() string { return "if " + condition() + oneOf(a, "", "", " for (int n = 0; n < one; n++)") }
	flag := func() string { return oneOf(a, "1", "1", "2", "4", "255", "256", "-1") }
	choice := func() string {
		return "(" + condition() + " ? " + oneOf(a, flag()+" : 0", flag()+" : 0", "0 : "+flag(), flag()+" : "+flag(), flag()+" : b", "0 : b") + ")"
	}
	join := func(x, y string) string { return "(" + x + oneOf(a, " && ", " || ") + y + ")" }
	form := oneOf(a, append([]string{oneOf(a, otherMerges...)}, bitwiseMerges...)...)
	merge := func(x, y string) string { return "(" + fmt.Sprintf(form, "(uint)"+x, "(uint)"+y) + ")" }

	const twice = "for (int n = 0; n <= one; n++)"
	gather := oneOf(a,
		fmt.Sprintf("f = %s;", merge(choice(), choice())),
		fmt.Sprintf("f = %s;", merge(merge(choice(), choice()), choice())),
		fmt.Sprintf("f = %s ? %s : %s;", condition(), choice(), oneOf(a, choice(), flag(), "0")),
		fmt.Sprintf("f = %s; g = %s;", choice(), choice()),
		fmt.Sprintf("%s f = %s; %s f = %s;", when(), flag(), when(), merge("f", flag())),
		fmt.Sprintf("%s f = %s; %s g = %s; f = %s;", when(), flag(), when(), flag(), merge("f", "g")),
		fmt.Sprintf("%s f = %s;", twice, merge("f", "(n ? "+choice()+" : "+choice()+")")),
		fmt.Sprintf("%s if (n ? %s : %s) f = %s;", twice, condition(), condition(), merge("f", "(1 << n)")),
		fmt.Sprintf("uint t[2] = {%s, %s}; %s f = %s;", choice(), choice(), twice, merge("f", "t[n]")),
		fmt.Sprintf("uint t[8] = {0}; t[one] = %s; f = t[1];", merge(choice(), choice())),
	)
	test := "(f " + oneOf(a, "!= 0", "!= 0", "== 0", "== 0", "> 0", "< 1", "< 0", "& 259", ">> one", ">> (c & 1)", "== 1", "== g", "!= g") + ")"
	other := oneOf(a, condition(), join(condition(), condition()))
	return converting(numeric.Int, numeric.Int, fmt.Sprintf("int one = %s; %s f = 0, g = 0; %s r = %s%s;",
		oneOf(a, "1", driversOne, driversOne), oneOf(a, "int", "int", "uint", "long", "ushort", "uchar"), gather,
		oneOf(a, join(test, other), join(other, test), test+" != !"+other), oneOf(a, "", " ? a : b")))
}

// A compiler merges conditions, and may go wrong where two turn out to be the same.
// Random expressions seldom have that.
func TestRandomConditions(t *testing.T) { tryRandomProbes(t, 16, (*author).flagProbe) }
