package spirv

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/ir"
)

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
			target := Richest
			target.BreaksIdioms = breaks
			text := "kernel void k(global long *p, global double *o, long n, float f, double d) { *o = " + expression + "; }"
			p, _, err := clc.Compile("k.cl", text, []string{"-cl-fp32-correctly-rounded-divide-sqrt"}, target.Language())
			require.NoError(t, err)
			kernels, err := Lower(p, target)
			require.NoError(t, err)
			legalise(plan(kernels[0], target, nil))
			spoilt := false
			ir.Walk(kernels[0].Body, func(v *ir.Value) { spoilt = spoilt || spoils(v) })
			assert.Equal(t, !breaks, spoilt, expression)
		}
	}
}
