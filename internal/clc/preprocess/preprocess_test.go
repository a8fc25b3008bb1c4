package preprocess_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc/preprocess"
	"github.com/kiln/kiln/internal/clc/source"
)

// expand returns the tokens that text becomes, between blanks.
func expand(t *testing.T, text string) string {
	var diags source.Diagnostics
	var words []string
	for _, token := range preprocess.New(preprocess.Config{}, &diags).Run(source.NewFile("a.cl", text)) {
		words = append(words, token.Text)
	}
	assert.Empty(t, diags.Log(), text)
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestExpansion(t *testing.T) {
	const tools = "#define STR(x) #x\n#define XSTR(x) STR(x)\n#define CAT(a, b) a ## b\n#define ID(x) x\n#define EMPTY\n"
	for text, want := range map[string]string{
		"#define A B + 1\n#define B A * 2\nA B":                                   "A * 2 + 1 B + 1 * 2",
		"#define F(x) x F\nF(1)(2)":                                               "1 F ( 2 )",
		"#define SELF ID(SELF)\nID(SELF)":                                         "SELF",
		"#define G(x) [x]\n#define H G\nH(1) H\n(2) H;":                           "[ 1 ] [ 2 ] G ;",
		"#define OPEN ID(\nOPEN 3)":                                               "3",
		"#define P (x)\nP(1)":                                                     "( x ) ( 1 )",
		"ID(ID)(1) ID(ID(2)) ID((a, b)) ID()":                                     "ID ( 1 ) 2 ( a , b )",
		"#define N 4\nSTR(N) XSTR(N) CAT(N, N) CAT(, N) CAT(,)":                   `"N" "4" NN 4`,
		"STR(  a  +/**/\"b\\n\"\n'\"' ) STR() XSTR(a EMPTY b)":                    `"a + \"b\\n\" '\"'" "" "a b"`,
		"CAT(1, e3) CAT(+, =) CAT(a b, c d) CAT(I, D)(5)":                         "1e3 += a bc d 5",
		"#define T(a, b, c) a ## b ## c\nT(1,,3) T(,,3) T(,,)":                    "13 3",
		"#define V(f, ...) f(__VA_ARGS__) #__VA_ARGS__\nV(g, 1, (2, 3))":          `g ( 1 , ( 2 , 3 ) ) "1, (2, 3)"`,
		"#define L(f, rest...) p(f, ## rest)\nL(1) L(1, 2)":                       "p ( 1 ) p ( 1 , 2 )",
		"ID(a\n#ifdef ID\nb\n#else\nc\n#endif\n)":                                 "a b",
		"#line 7 \"x.h\"\n__LINE__ __FILE__\nID(__LINE__)":                        `7 "x.h" 8`,
		"__COUNTER__ __COUNTER__":                                                 "0 1",
		"a\\\nb \\ \n c // d \\\n e\nf":                                           "ab c f",
		"??=define Q ??( <% %>\nQ":                                                "[ { }",
		"1e+5 0x1p-3f a+++b 1..2 x\u00a0y":                                        "1e+5 0x1p-3f a ++ + b 1..2 x y",
		"#undef FLT_MAX\nFLT_MAX CHAR_BIT\n#define INT_MAX 3\nINT_MAX":            "FLT_MAX 8 3",
		"_Pragma(\"unroll\") x":                                                   "x",
		"#pragma push_macro(\"ID\")\n#undef ID\n#pragma pop_macro(\"ID\")\nID(1)": "1",
	} {
		assert.Equal(t, want, expand(t, tools+text), text)
	}
}

func TestConditions(t *testing.T) {
	for _, condition := range []string{
		"1 + 2 * 3 == 7", "-1 < 0", "-1 > 0u", "-7 / 2 == -3 && -7 % 2 == -1", "-8 >> 1 == -4", "1 << 40 > 0xffffffff",
		"~0u == 0xffffffffffffffff", "(1 ? -1 : 0u) > 0", "'a' == 97", "UNDEFINED == 0", "true", "!defined X && defined(N)",
		"N * N == 5", "HAS", "3 <= 3 && 3 >= 3 && 3 != 4 && (6 & 3 | 8 ^ 1) == 11", "1 || 1 / 0",
		"__OPENCL_C_VERSION__ < CL_VERSION_2_0", "(-0x7fffffffffffffff - 1) / -1 < 0",
	} {
		const text = "#define N 1 + 2\n#define HAS defined(N)\n#if !(@)\nno\n#elif @\nyes\n#elif 1 / 0\n#else\nno\n#endif"
		assert.Equal(t, "yes", expand(t, strings.ReplaceAll(text, "@", condition)), condition)
	}
}

func TestDefineLine(t *testing.T) {
	for value, want := range map[string]string{
		"":               "",
		"1\n#undef Y":    "1 #undef Y",
		"a // b\r\nc\rd": "a c d",
		"a /* \n */ b":   "a b",
		"a \\\n b":       "a b",
		`"c:\\dir // x"`: `"c:\\dir // x"`,
	} {
		line, err := preprocess.DefineLine("F(a, ...)", value)
		require.NoError(t, err)
		assert.Equal(t, "#define F(a, ...) "+want+"\n", line)
	}
	for _, value := range []string{"/* open", `"open`, "it's", `c:\dir\`, "x ??/", "x \\ // y"} {
		_, err := preprocess.DefineLine("X", value)
		assert.ErrorContains(t, err, "of the macro X", value)
	}
	for _, name := range []string{"", "1x", "a b", "a\nb", "defined", "F(", "F(a,)", "F(..., a)", "F(a)b", "F)"} {
		_, err := preprocess.DefineLine(name, "1")
		assert.ErrorContains(t, err, "not a macro name", name)
	}
}
