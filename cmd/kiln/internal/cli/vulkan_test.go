package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The command in these tests has no backend called vulkan, so no driver can be asked.

func TestCheckForVulkan(t *testing.T) {
	workIn(t, "good.cl", "kernel void k(global float *v) { *v = sin(*v); }",
		"huge.cl", "kernel void k(global float4 *v) {\n"+
			"float huge[200000]; huge[(int)v->x] = 1; v->y = huge[(int)v->z]; }",
		"needs.cl", "#warning hm\nkernel void k(global double *v, global long *n) { atom_inc(n); }",
		"either.cl", "#if !defined(cl_khr_fp64) && !defined(cl_khr_subgroups)\n#error neither\n#endif")

	assert.Equal(t, outcome{}, kiln(nil, "check", "-backend", "vulkan", "good.cl"))

	got := kiln(nil, "check", "-backend", "vulkan", "huge.cl")
	assert.Equal(t, failure, got.status)
	assert.Regexp(t, `^huge.cl:2:7: error: kernel 'k' has more than 512 KiB of private memory[^\n]*\n[^\n]*\n *\^\n$`, got.stdout)

	got = kiln(nil, "check", "-backend", "vulkan", "needs.cl", "either.cl")
	assert.Equal(t, success, got.status)
	assert.Regexp(t, `\nneeds.cl: warning: a Vulkan device without doubles refuses it: needs.cl:2:\d+: error: .*\n`+
		`needs.cl: warning: a Vulkan device without 64-bit atomics refuses it: needs.cl:2:\d+: error: .*\n`+
		`either.cl: warning: a Vulkan device without any optional feature refuses it: either.cl:2:2: error: neither\n$`, got.stdout)
}

func TestCheckWarnsOfWhatGrowsTooLargeForNvidia(t *testing.T) {
	workIn(t, "a.cl", "kernel void k(global double16 *p) {\n"+strings.Repeat("p[0] /= p[1];\n", 600)+"}")
	got := kiln(nil, "check", "-backend", "vulkan", "a.cl")
	assert.Equal(t, success, got.status)
	assert.Regexp(t, `a.cl: warning: a Vulkan device of NVIDIA's refuses it: a.cl:.* operations`, got.stdout)
}

func TestCheckEmits(t *testing.T) {
	const source = "kernel void one(global int *v) { *v = 1; }\nkernel void two(global int *v) { *v = 2; }"
	workIn(t, "a/sum.cl", source, "b/sum.cl", source)

	assert.Equal(t, outcome{}, kiln(nil, "check", "-backend", "vulkan", "-emit", "ir", "a/sum.cl"))
	text, err := os.ReadFile("sum.two.ir")
	require.NoError(t, err)
	assert.Equal(t, "kernel two\nv1 = load.i64 arguments 0\nstore global v1 2\n", string(text))

	assert.Equal(t, outcome{}, kiln(nil, "check", "-backend", "vulkan", "-emit", "spirv", "-o", "out/new", "a/sum.cl"))
	code, err := os.ReadFile("out/new/sum.one.spv")
	require.NoError(t, err)
	assert.Equal(t, []byte{3, 2, 0x23, 7}, code[:4], "SPIR-V's magic number")

	got := kiln(nil, "check", "-backend", "vulkan", "-emit", "ir", "a/sum.cl", "b/sum.cl")
	assert.Equal(t, failure, got.status)
	assert.Contains(t, got.stderr, "a/sum.cl and b/sum.cl would both write sum.one.ir")

	for want, flags := range map[string][]string{
		"use ir or spirv":       {"-backend", "vulkan", "-emit", "ptx"},
		"needs -backend vulkan": {"-emit", "ir"},
		"-o needs -emit":        {"-o", "out"},
	} {
		got := kiln(nil, append([]string{"check", "a/sum.cl"}, flags...)...)
		assert.Equal(t, badUsage, got.status, want)
		assert.Contains(t, got.stderr, want)
	}
}
