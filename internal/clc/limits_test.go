package clc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/source"
)

func body(statements string) string {
	return "kernel void k(global int *p, int x) {" + statements + "}"
}

func nest(open, middle, closing string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(closing, n)
}

// numbered repeats format with the arguments i and i+1, for i from 0 up to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

// Each shape builds at a little under its limit, and is a limit error far beyond it.
func TestNestingLimits(t *testing.T) {
	for limit, shapes := range map[int]map[string]func(n int) string{
		source.MaxNesting: {
			"parentheses":  func(n int) string { return body("x = " + nest("(", "x", ")", n) + ";") },
			"blocks":       func(n int) string { return body(nest("{", "", "}", n)) },
			"calls":        func(n int) string { return body("x = " + nest("clz(", "x", ")", n) + ";") },
			"indexes":      func(n int) string { return body("x = " + nest("p[", "x", "]", n) + ";") },
			"initialisers": func(n int) string { return body("int y = " + nest("{", "x", "}", n) + ";") },
			"pointers":     func(n int) string { return body("int " + strings.Repeat("*", n) + "y;") },
			"arrays":       func(n int) string { return body("int y" + strings.Repeat("[1]", n) + ";") },
			"declarators":  func(n int) string { return body("int " + nest("(", "y", ")", n) + ";") },
			"structs":      func(n int) string { return body(nest("struct {", "int a;", "} a;", n)) },
			"attributes": func(n int) string {
				return body(nest("__attribute__((aligned(sizeof({", "", "1;})))) int y;", n/4))
			},
			"typedefs":     func(n int) string { return "typedef int T0;" + numbered("typedef struct { T%d a; } T%d;", n) },
			"macro calls":  func(n int) string { return "#define F(x) x\n" + nest("F(", ";", ")", min(n, 2000)) },
			"conditionals": func(n int) string { return nest("#if 1\n", "", "#endif\n", n) },
			"conditions":   func(n int) string { return "#if " + nest("(", "1", ")", n) + "\n#endif" },
			"negations":    func(n int) string { return "#if " + strings.Repeat("!", n) + "1\n#endif" },
		},
		source.MaxDepth: {
			"sums":        func(n int) string { return body("x = x" + strings.Repeat("+x", n) + ";") },
			"commas":      func(n int) string { return body("x++" + strings.Repeat(",x++", n) + ";") },
			"assignments": func(n int) string { return body(strings.Repeat("x=", n) + "1;") },
			"prefixes":    func(n int) string { return body("x = " + strings.Repeat("~", n) + "x;") },
			"casts":       func(n int) string { return body("x = " + strings.Repeat("(int)", n) + "x;") },
			"swizzles":    func(n int) string { return body("int2 v = x; v = v" + strings.Repeat(".yx", n) + ";") },
			"choices":     func(n int) string { return body("x = " + strings.Repeat("x?1:", n) + "0;") },
			"else if":     func(n int) string { return body(strings.Repeat("if (x) x++; else ", n) + ";") },
			"loops":       func(n int) string { return body(strings.Repeat("while (x) ", n) + ";") },
		},
	} {
		for name, shape := range shapes {
			t.Run(name, func(t *testing.T) {
				compile(t, shape(limit-8))
				_, log, err := clc.Compile("a.cl", shape(3*source.MaxDepth), nil, full)
				assert.ErrorIs(t, err, clc.ErrLimit)
				assert.Contains(t, log, fmt.Sprint("more than ", limit, " deep"))
			})
		}
	}
}

func TestSizeLimits(t *testing.T) {
	long := strings.Repeat("a", 1<<16)
	for name, text := range map[string]string{
		"source":           strings.Repeat(" ", source.MaxSize+1),
		"expansion":        "#define M0 " + long + "\n" + numbered("#define M%[2]d M%[1]d M%[1]d\n", 60) + "M60",
		"pasting":          "#define J(a) a##a\n#define D(a) J(a)\n" + nest("D(", long, ")", 60),
		"stringizing":      "#define S(a) #a\n#define D(a) S(a a)\n" + nest("D(", long, ")", 60),
		"array":            body("int a[1 << 30];"),
		"overflowing size": body("int a[0x4000000000000001][4];"),
		"huge length":      body("char a[ULONG_MAX];"),
		"doubling structs": "typedef int T0;" + numbered("typedef struct { T%d a, b; } T%d;", 70),
		"designator":       "constant int a[] = {[2000000000] = 1};",
		"constant data":    "constant char a[1] = {0}, b[256 << 20] = {0};",
		"case range":       body("switch (x) { case 0 ... INT_MAX: ; }"),
	} {
		t.Run(name, func(t *testing.T) {
			_, log, err := clc.Compile("a.cl", text, nil, full)
			assert.ErrorIs(t, err, clc.ErrLimit)
			assert.Less(t, len(log), 10_000)
		})
	}
}

// These are long but flat, so no limit on depth may apply.
var flat = map[string]func(n int) string{
	"statements": func(n int) string { return body(numbered("p[%d] += x * %d;\n", n)) },
	"variables":  func(n int) string { return body("int v0 = x;" + numbered("int v%[2]d = v%[1]d;\n", n)) },
	"cases":      func(n int) string { return body("switch (x) {" + numbered("case %d: l%d:\n", n) + ";}") },
	"functions":  func(n int) string { return "void f0(void) {}" + numbered("void f%[2]d(void) { f%[1]d(); }\n", n) },
	"macros":     func(n int) string { return numbered("#define M%d M%d\n", n) + "typedef int M0;" },
	"members":    func(n int) string { return "struct S {" + numbered("int a%d, b%d;\n", n) + "};" },
	"table":      func(n int) string { return "constant float t[] = {" + numbered("%d.%df,\n", n) + "};" },
	"line marks": func(n int) string { return numbered("#line %[2]d \"f%[1]d.h\"\ntypedef int t%[1]d[__LINE__];\n", n) },
}

func TestLongPrograms(t *testing.T) {
	for name, shape := range flat {
		t.Run(name, func(t *testing.T) { compile(t, shape(source.MaxDepth+100)) })
	}
}
