package lower_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/ir"
	"github.com/kiln/kiln/internal/ir/lower"
)

// These tests check the form of the IR. What it computes is checked by running it,
// in the conformance suite and in package difftest.

func compile(t *testing.T, text string, options ...string) ([]*ir.Kernel, error) {
	t.Helper()
	p, _, err := clc.Compile("k.cl", text, options, clc.Target{Images: true})
	require.NoError(t, err)
	return lower.Compile(p, lower.Options{FusedMulAdd: true, NativeMath: true})
}

func kernel(t *testing.T, text string, options ...string) *ir.Kernel {
	t.Helper()
	kernels, err := compile(t, text, options...)
	require.NoError(t, err)
	require.NoError(t, ir.Verify(kernels[0]))
	return kernels[0]
}

func count(k *ir.Kernel, op ir.Op) (n int) {
	ir.Walk(k.Body, func(v *ir.Value) {
		if v.Op == op {
			n++
		}
	})
	return n
}

func TestExampleOfTheDocumentation(t *testing.T) {
	assert.Equal(t, `kernel k
v1 = load.i64 arguments 0
v2 = load.f32x2 global v1
v3 = lane.f32 #0 v2
v4 = lane.f32 #1 v2
v5 = add.f32 v3 v3
v6 = add.f32 v4 v4
store global v1 v6 v5
`, kernel(t, "float2 twice(float2 v) { return v + v; } kernel void k(global float2 *p) { *p = twice(*p).yx; }").String())
}

func TestWhatIsLeftOfAKernel(t *testing.T) {
	const head = `typedef struct { float a[4]; int n; } S;
		void bump(int *p) { ++*p; }
		int sign_of(int x) { if (x < 0) return -1; return x > 0; }
		kernel void k(global int *o, global float *f, int n, S s) {`
	for name, c := range map[string]struct {
		body    string
		objects int
		ops     map[ir.Op]int
	}{
		"a variable whose address is taken": {"int x = n; bump(&x); *o = x;", 0, map[ir.Op]int{ir.Store: 1}},
		"a union":                           {"union { float f; uchar b[4]; } u = {*f}; *o = u.b[3];", 0, map[ir.Op]int{ir.Store: 1}},
		"an aligned struct of like numbers": {
			"typedef struct __attribute__((aligned(16))) { int a, b[7]; } T; T t = *(global T *)o; t.a++; ((global T *)o)[n] = t;",
			0, map[ir.Op]int{ir.Store: 2},
		},
		"a struct argument that is indexed": {"*f = s.a[n];", 0, map[ir.Op]int{ir.Store: 1}},
		"an array in counted loops": {
			"int a[8]; for (int i = 0; i < 8; i++) a[i] = o[i]; for (int i = 0; i < 8; i++) o[i] = a[7 - i];",
			0, map[ir.Op]int{ir.Loop: 0, ir.Store: 8},
		},
		"arrays that no pointer joins":    {"int a[8], b[8]; a[n] = b[n] = 1; *o = a[o[1]] + b[o[2]];", 2, nil},
		"arrays that one pointer reaches": {"int a[8], b[8], *p = n ? a : b; p[n] = 1; *o = a[o[1]] + b[o[2]];", 1, nil},
		"a narrow use of a wide index":    {"*o = 100 + -(long)n;", 0, map[ir.Op]int{ir.ExtendS: 0, ir.Trunc: 0}},
		"a long loop":                     {"for (int i = 0; i < 1000; i++) o[i] = i;", 0, map[ir.Op]int{ir.Loop: 1, ir.Store: 1}},
		"early returns":                   {"*o = sign_of(n);", 0, map[ir.Op]int{ir.Block: 0, ir.Break: 0, ir.If: 0}},
		"a forward goto":                  {"if (n) goto end; o[1] = 1; end: *o = 2;", 0, map[ir.Op]int{ir.Loop: 0, ir.Block: 0, ir.If: 2}},
		"dead code":                       {"float x = sin(*f); if (sizeof(S) == 1) *f = x;", 0, map[ir.Op]int{ir.Load: 0, ir.Store: 0}},
		"a volatile load":                 {"(void)*(volatile global int *)o;", 0, map[ir.Op]int{ir.Load: 2}},
		"a product and a sum":             {"*f = f[1] * f[2] + f[3];", 0, map[ir.Op]int{ir.MulAdd: 1}},
		"contraction turned off":          {"\n#pragma OPENCL FP_CONTRACT OFF\n*f = f[1] * f[2] + f[3];", 0, map[ir.Op]int{ir.MulAdd: 0}},
	} {
		k := kernel(t, head+c.body+"}")
		assert.Len(t, k.Objects, c.objects, name)
		for op, want := range c.ops {
			assert.Equal(t, want, count(k, op), "%s: %s in\n%s", name, op, k)
		}
	}
}

func TestOnlyRelaxedMathUsesTheDevicesSine(t *testing.T) {
	const text = "kernel void k(global float *f) { *f = sin(*f); }"
	assert.False(t, kernel(t, text).Uses(ir.NativeSin))
	assert.True(t, kernel(t, text, "-cl-fast-relaxed-math").Uses(ir.NativeSin))
}

// chain returns functions f0 to fn, each of which has the body, with %[1]d for the one before.
func chain(n int, body string) string {
	var text strings.Builder
	text.WriteString("void f0(global int *p) { *p += 1; }\n")
	for i := range n {
		fmt.Fprintf(&text, "void f%[2]d(global int *p) { "+body+" }\n", i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"k.cl:62:13: error: kernel 'k' has more than 4194304 operations": chain(60, "f%[1]d(p); f%[1]d(p);") +
			"kernel void k(global int *p) { f60(p); }",
		"nest more than 600 deep": chain(200, "if (p[1]) if (p[2]) if (p[3]) if (p[4]) f%[1]d(p);") +
			"kernel void k(global int *p) { f200(p); }",
		"k.cl:2:17: error: the arguments of kernel 'k' have more than 64 KiB": "typedef struct { int a[20000]; } S;\nkernel void k(S s) {}",
		"k.cl:2:5: error: kernel 'k' has more than 16 MiB of private memory": "kernel void k(global int *p) {\n" +
			"int a[5000000]; a[*p] = 1; *p = a[p[1]]; }",
	} {
		_, err := compile(t, text)
		assert.ErrorIs(t, err, clc.ErrLimit, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestExactDivisionNeedsDoubles(t *testing.T) {
	_, err := compile(t, "kernel void k(global float *f) {\n*f = f[1] / f[2]; }", "-cl-fp32-correctly-rounded-divide-sqrt")
	assert.ErrorContains(t, err, "k.cl:2:")
	assert.ErrorContains(t, err, "needs a device with doubles")
}
