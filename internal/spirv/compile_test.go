package spirv_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/difftest/randprog"
	"github.com/kiln/kiln/internal/spirv"
)

func compile(text string, t spirv.Target) ([]*spirv.Module, error) {
	p, _, err := clc.Compile("k.cl", text, nil, t.Language())
	if err != nil {
		return nil, err
	}
	return spirv.Compile(p, t)
}

func module(t *testing.T, text string, target spirv.Target) *spirv.Module {
	t.Helper()
	modules, err := compile(text, target)
	require.NoError(t, err)
	return modules[0]
}

// needValidator skips the test without spirv-val, but not under scripts/with-validation.
func needValidator(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("spirv-val"); err != nil && os.Getenv("KILN_VALIDATED") == "" {
		t.Skip("spirv-val is not installed; make test-vulkan runs this test")
	}
}

func validate(t *testing.T, modules []*spirv.Module) {
	t.Helper()
	for _, m := range modules {
		var code bytes.Buffer
		require.NoError(t, binary.Write(&code, binary.LittleEndian, m.Code))
		validator := exec.CommandContext(t.Context(), "spirv-val", "--target-env", "vulkan1.2", "--scalar-block-layout", "-")
		validator.Stdin = &code
		said, err := validator.CombinedOutput()
		require.Empty(t, string(said), m.Name)
		require.NoError(t, err, m.Name)
	}
}

// targetOf returns the device that has the optional features whose bits are set.
func targetOf(features uint32) spirv.Target {
	t := spirv.Plainest
	for i, has := range []*bool{
		&t.Doubles, &t.Atomics64, &t.Narrow, &t.Images, &t.MemoryModel, &t.SubGroups, &t.FusedMulAdd, &t.FullDivide,
		&t.Float.Specials, &t.Float.Denormals, &t.Float.RoundToEven, &t.Double.Specials, &t.CloseExp2, &t.FoldsZeros,
		&t.FencesWait, &t.BreaksIdioms, &t.MisroundsDoubles, &t.LoadsEarly, &t.MisordersLongs,
	} {
		*has = features>>i&1 != 0
	}
	return t
}

const (
	allFeatures = 1<<19 - 1
	// languageFeatures are those without which some programs do not build.
	languageFeatures = 0b101011
)

const fuzzHead = `typedef struct { char c; int a[3]; float4 v; } S;
typedef union { long l; float f[2]; uchar b[8]; } U;
constant short table[4] = {1, 2, 3, 4};
int pick(int *p, int n) { if (n < 0) return 0; return p[n & 3]; }
kernel void k(global int *p, global S *g, local int *l, S s, int n, float x, image2d_t m, write_only image3d_t w, sampler_t z) {
int a[4] = {1, n}; U u; local short t[8];
`

var fuzzBodies = []string{
	"for (int i = 0; i < n; i++) { if (p[i]) continue; for (;;) { if (l[i]) goto out; if (*p) break; } } out: *p = 1;",
	"again: switch (*p) { case 1: n++; case 2: if (n) goto again; break; default: while (n--) { case 7: p[n] = 2; } }",
	"if (n) goto in; do { *p += 1; in: barrier(CLK_LOCAL_MEM_FENCE); } while (p[1]);",
	"u.l = *p; u.b[n] = 3; x += u.f[n & 1]; *p = x + table[n] + pick(a, n) + pick(s.a, *p);",
	"*g = s; g[n].v.zx = g->v.s01; s.a[n] = 1; g[2] = s; ((global char *)p)[n] = g[3].c;",
	"local char *c = n ? (local char *)l : (local char *)t; c[n] = 1; t[n] = atomic_inc(l); *p = any(*(local int2 *)l == 0);",
	"*(int *)((size_t)a + n) = 1; *p = a[2] + ((void *)a == (void *)&u);",
	"vstore16(vload16(n, (global uchar *)p).sfedcba9876543210, 1, (local uchar *)l); vstore_half3(g->v.xyz, n, (global half *)p);",
	"write_imagei(w, (int4)n, convert_int4_sat_rte(read_imagef(m, z, (float2)x))); *p = read_imageui(m, (int2)n).w + get_image_width(w);",
	"event_t e = async_work_group_copy(l, p, n, 0); wait_group_events(1, &e); printf(\"%s %v2hld %f\", \"a\", (int2)l[1], x);",
	"atom_max((local long *)l, n); atomic_cmpxchg(l + 2, 1, n); *(volatile global long *)p = atom_xchg((global long *)p, 1);",
	"*p = sub_group_reduce_max(x) + sub_group_ballot(n).x + sub_group_shuffle((short)n, 1) + sub_group_scan_exclusive_add((long)n);",
	"g->v = pow(g->v, x) + fma(x, x, x) + remquo(x, 3.0f, a); *p = mul_hi((long)n, 5L) % n + clz((ulong)n) + (int)(sin((double)x) / n);",
}

// FuzzCompile checks that whatever the front end accepts becomes valid SPIR-V on
// any device, or is refused with a message about the user's source.
func FuzzCompile(f *testing.F) {
	needValidator(f)
	for _, body := range fuzzBodies {
		f.Add(fuzzHead+body+"}", uint32(allFeatures))
		f.Add(fuzzHead+body+"}", uint32(languageFeatures))
	}
	f.Fuzz(func(t *testing.T, text string, features uint32) {
		modules, err := compile(text, targetOf(features))
		if err != nil {
			require.Contains(t, err.Error(), "error: ")
			require.NotContains(t, err.Error(), "a fault in Kiln's compiler")
		}
		validate(t, modules)
	})
}

func TestSeedsOfTheFuzzerBuild(t *testing.T) {
	for _, body := range fuzzBodies {
		_, err := compile(fuzzHead+body+"}", targetOf(languageFeatures))
		assert.NoError(t, err, body)
	}
}

// Drivers at hand have most features, so only this test sees the code for devices without them.
func TestProgramsAreValidOnAnyDevice(t *testing.T) {
	needValidator(t)
	programs := map[string]string{}
	for _, pattern := range []string{"../../bench/kernels/*.cl", "../clc/testdata/valid/*.cl"} {
		files, _ := filepath.Glob(pattern)
		require.NotEmpty(t, files)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			programs[filepath.Base(file)] = string(text)
		}
	}
	for seed := range uint64(8) {
		programs["random "+string(rune('0'+seed))] = randprog.Generate(seed)
	}
	for name, text := range programs {
		t.Run(name, func(t *testing.T) {
			for _, features := range []uint32{languageFeatures, allFeatures} {
				modules, err := compile(text, targetOf(features))
				require.NoError(t, err)
				validate(t, modules)
			}
		})
	}
}

func TestArgumentsOutgrowThePushConstants(t *testing.T) {
	const text = "kernel void k(global float16 *p, float16 a, float16 b) { *p = a + b; }"
	assert.True(t, module(t, text, spirv.Plainest).Indirect)
	assert.False(t, module(t, text, spirv.Richest).Indirect)
}

func TestOnlyKernelsBlindToGroupsTakeAny(t *testing.T) {
	for body, want := range map[string]bool{
		"p[get_global_id(0)] = get_global_size(0);": true,
		"p[get_local_id(0)] = 1;":                   false,
		"barrier(CLK_GLOBAL_MEM_FENCE);":            false,
		"local int n; n = 1; *p = n;":               false,
		"*p = sub_group_reduce_add(1);":             false,
	} {
		assert.Equal(t, want, module(t, "kernel void k(global int *p) {"+body+"}", spirv.Richest).AnyGroups, body)
	}
}

func TestTheSameSourceGivesTheSameCode(t *testing.T) {
	text := fuzzHead + "{" + strings.Join(fuzzBodies, "}\n{") + "}}"
	first := module(t, text, spirv.Richest).Code
	assert.Equal(t, first, module(t, text, spirv.Richest).Code)
}

func TestNestingPastTheDriversLimitIsRefused(t *testing.T) {
	target := spirv.Target{PushConstants: 128, MaxNesting: 76}
	repeated := func(n int, statement, end string) error {
		_, err := compile("kernel void k(volatile global int *p) {\n"+strings.Repeat(statement, n)+strings.Repeat(end, n)+"}", target)
		return err
	}
	for statement, end := range map[string]string{"if (*p) { *p = 1;\n": "}", "if (*p) { *p = 1; return; }\n": ""} {
		require.NoError(t, repeated(70, statement, end))
		err := repeated(81, statement, end)
		require.ErrorIs(t, err, clc.ErrLimit)
		require.Regexp(t, `:7\d:\d+: error: branches and early exits nest more than 76 deep`, err.Error())
	}
	require.NoError(t, repeated(200, "if (*p) *p = 1;\n", ""))
}

func TestAPanicInTheCompilerFailsTheBuild(t *testing.T) {
	p, _, err := clc.Compile("k.cl", "kernel void k(int n) {}", nil, spirv.Plainest.Language())
	require.NoError(t, err)
	p.Kernels[0].Params[0].Type = nil
	_, err = spirv.Compile(p, spirv.Plainest)
	assert.ErrorContains(t, err, "a fault in Kiln's compiler")
}
