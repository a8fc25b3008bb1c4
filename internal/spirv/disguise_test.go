package spirv

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/ir"
)

// legalised returns a program's first kernel as the writer gets it.
func legalised(t *testing.T, text string, breaksIdioms bool) *ir.Kernel {
	t.Helper()
	target := Richest
	target.BreaksIdioms = breaksIdioms
	p, _, err := clc.Compile("k.cl", text, []string{"-cl-fp32-correctly-rounded-divide-sqrt"}, target.Language())
	require.NoError(t, err)
	kernels, err := Lower(p, target)
	require.NoError(t, err)
	legalise(plan(kernels[0], target, nil))
	return kernels[0]
}

// spoils reports whether an operation makes NVIDIA's driver miscompile the code around it.
func spoils(v *ir.Value) bool {
	switch v.Op {
	case ir.DivS, ir.DivU, ir.RemS, ir.RemU:
		return v.Type == ir.I64
	case ir.ToIntS, ir.ToIntU:
		return v.Type == ir.I64 && v.Args[0].Type == ir.F32
	default:
		return v.Type == ir.F64 && (v.Op == ir.Div || v.Op == ir.Sqrt || v.Op == ir.Resize)
	}
}

func TestNoOperationThatSpoilsAModuleIsLeft(t *testing.T) {
	for _, expression := range []string{
		"n / 7", "n % *p", "(ulong)n / *p", "(ulong)n % 10", "(long)f", "convert_ulong_sat(f)",
		"d / 3", "d / 0", "(double)(n & 0) / 0", "sqrt(d)", "rsqrt(d)", "f * 0.3", "convert_float_rtz(d)", "f / *p", "sqrt(f)",
		"tan(d)", "length((double2)d)", "fmod(d, 3)", "lgamma(d)", "smoothstep(f, f + 1, (float)d) + d",
	} {
		for _, breaks := range []bool{false, true} {
			k := legalised(t, "kernel void k(global long *p, global double *o, long n, float f, double d) { *o = "+expression+"; }", breaks)
			spoilt := false
			ir.Walk(k.Body, func(v *ir.Value) { spoilt = spoilt || spoils(v) })
			assert.Equal(t, !breaks, spoilt, expression)
		}
	}
}

func TestWordsOfFlagsAreFollowedToTheirTest(t *testing.T) {
	for _, c := range []struct {
		code    string
		isFound bool
	}{
		{"f = g | h;", true},
		{"f = (uchar)(g ^ h) >> 1;", true},
		{"f = (long)(g | h) << 20 >> 24;", true},
		{"f = (ulong)(uint)(g | h) << 20 >> 24;", true},
		{"f = p[3] ? g | h : 7;", true},
		{"f = (g | h) >> (p[3] & (g < h));", true},
		{"for (int i = 0; i < p[3]; i++) { f = g; g |= h; }", true},
		{"int t[8] = {0}; t[p[3]] = g | h; f = t[1];", true},
		{"int4 t[8] = {0}; t[p[3]] = g | h; int4 v = t[p[4]]; f = v.y; p[5] = v.x + v.z + v.w;", true},
		{"f = g + h;", false},
		{"f = (g | h) >> p[3];", false},
		{"for (int i = 0; i < p[3]; i++) f += g;", false},
	} {
		k := legalised(t, "kernel void k(global int *p) { int f = 0, g = p[1], h = p[2]; "+c.code+" *p = f == 5; }", true)
		flagWords := findFlagWords(k)
		var got []bool
		ir.Walk(k.Body, func(v *ir.Value) {
			if v.Op == ir.Equal && v.Args[1].Is(5) {
				got = append(got, flagWords[v.Args[0].ID])
			}
		})
		assert.Equal(t, []bool{c.isFound}, got, c.code)
	}
}
