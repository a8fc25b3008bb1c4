package clc_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
)

func TestSignatures(t *testing.T) {
	got := clc.Signatures(`
		typedef float real;
		typedef struct { char tag; float3 at[N]; } Body;
		kernel void k(global const Body *bodies, real dt, constant unsigned *n, local void *scratch, write_only image2d_t out, sampler_t s) {
			asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane)); __vendor_intrinsic(@);
		}
		void helper(void) {}
		kernel void none(void) {}`, []string{"-DN=2", "-cl-nv-verbose", "-cl-std=CL2.0"}, full)

	body := &clc.Layout{Kind: clc.Struct, Name: "struct Body", Size: 48, Fields: []clc.Field{
		{Name: "tag", Type: clc.BuiltinLayout("char")},
		{Name: "at", Offset: 16, Type: &clc.Layout{Kind: clc.Array, Name: "float3[2]", Size: 32, Len: 2, Elem: clc.BuiltinLayout("float3")}},
	}}
	want := map[string]clc.Signature{"none": {Params: []clc.Param{}}, "k": {Params: []clc.Param{
		{Name: "bodies", TypeName: "Body*", Space: clc.Global, Pointer: true, Const: true, Type: body},
		{Name: "dt", TypeName: "real", Type: &clc.Layout{Kind: clc.Float, Name: "float", Size: 4}},
		{Name: "n", TypeName: "uint*", Space: clc.Constant, Pointer: true, Const: true, Type: &clc.Layout{Kind: clc.Uint, Name: "uint", Size: 4}},
		{Name: "scratch", TypeName: "void*", Space: clc.Local, Pointer: true, Type: &clc.Layout{Kind: clc.Void, Name: "void"}},
		{Name: "out", TypeName: "image2d_t", Space: clc.Global, Access: clc.WriteOnly, Type: &clc.Layout{Kind: clc.Image, Name: "image2d_t"}},
		{Name: "s", TypeName: "sampler_t", Type: &clc.Layout{Kind: clc.Sampler, Name: "sampler_t"}},
	}}}
	assert.Equal(t, want, got)

	data, err := json.Marshal(got)
	require.NoError(t, err)
	var back map[string]clc.Signature
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, want, back)
}

// verdict says what is known of T, given the lines before a kernel that takes it; '|' ends a line.
func verdict(t *testing.T, lines, param string) string {
	s, ok := clc.Signatures(strings.ReplaceAll(lines+"|kernel void k("+param+", int n) {}", "|", "\n"), nil, full)["k"]
	switch {
	case !ok:
		return "absent"
	case s.Doubtful:
		return "doubtful list"
	case s.Params[0].Type == nil:
		assert.NotNil(t, s.Params[1].Type, "doubt must not spread: %s", lines)
		return "unknown"
	}
	return fmt.Sprint(s.Params[0].Type.Size)
}

func TestTypesThatOnlyTheDriverKnows(t *testing.T) {
	for _, lines := range []string{
		"#ifdef __clang__|typedef double T;|#else|typedef float T;|#endif",
		"#ifndef __NV_CL_C_VERSION|typedef float T;|#else|typedef double T;|#endif",
		"#if __OPENCL_VERSION__ >= 200|#define R double|#else|#define R float|#endif|typedef R T;",
		"#define N 2|#ifdef __AMD__|#undef N|#define N 4|#endif|typedef struct { int a[N]; } T;",
		"#ifdef cl_nv_pragma_unroll|#define WIDE|#endif|#ifdef WIDE|typedef long T;|#else|typedef int T;|#endif",
		"#define WIDE|#ifdef POCL_DEVICE_ADDRESS_BITS|#undef WIDE|#endif|#ifdef WIDE|typedef long T;|#else|typedef int T;|#endif",
		"typedef struct { int a;|#ifdef __clang__|int b;|#endif|} T;",
		"typedef struct { char a; int b; }|#ifdef __GNUC__|__attribute__((packed))|#endif|T;",
		"struct S { char a; int b; }|#ifdef __GNUC__|__attribute__((packed))|#endif|;|typedef struct S T;",
		"#ifdef __GNUC__|#define P __attribute__((packed))|#else|#define P|#endif|struct P S { char a; int b; };|typedef struct S T;",
		"#ifdef __clang__|unsigned|#endif|int typedef T;",
		"#ifdef __clang__|#pragma pack(1)|#endif|typedef struct { char a; int b; } T;",
		"#ifdef __clang__|_Pragma(\"pack(1)\")|#endif|typedef struct { char a; int b; } T;",
		"#pragma options align=packed|typedef struct { char a; int b; } T;",
		"enum { A,|#ifdef __clang__|B,|#endif|N };|typedef struct { int a[N]; } T;",
		"#ifdef __clang__|typedef long I;|#else|typedef int I;|#endif|typedef struct { struct { I i; } in[2]; } T;",
		"#ifdef __clang__|typedef long I;|#else|typedef int I;|#endif|constant int N = sizeof(I);|typedef struct { char a[N]; } T;",
		"#ifdef __clang__|#define W 4|#else|#define W 2|#endif|#define J(a, b) a##b|#define V(n) J(float, n)|typedef V(W) T;",
		"#define FIRST(a, b) a|typedef FIRST(|#ifdef __clang__|long, 0|#else|int, 0|#endif|) T;",
		"typedef struct { int a[__OPENCL_C_VERSION__]; } T;",
		"#if 0|#elif defined(__clang__)|typedef long T;|#else|typedef int T;|#endif",
		"#ifndef __clang__|#if 1|typedef int T;|#endif|#else|typedef long T;|#endif",
		"#ifdef __clang__|#if 1|#define R long|#endif|#endif|#ifndef R|#define R int|#endif|typedef R T;",
		"#if __has_attribute(packed)|typedef long T;|#else|typedef int T;|#endif",
		"#ifndef __VENDOR_LANES|#define __VENDOR_LANES 4|#endif|typedef struct { int a[__VENDOR_LANES]; } T;",
		"#ifdef CL_VERSION_2_0|typedef long T;|#else|typedef int T;|#endif",
		"#ifdef cl_khr_fp16|typedef half T;|#else|typedef float T;|#endif",
		"typedef struct { int a; } __attribute__((aligned)) T;",
		"typedef int T __attribute__((mode(DI)));",
		"typedef struct { atomic_int a; } T;",
		"typedef long long T;",
		"typedef struct Hidden T;",
	} {
		assert.Contains(t, []string{"unknown", "doubtful list"}, verdict(t, lines, "global T *p"), lines)
	}
	const either = "#ifdef __clang__|typedef double T;|#define R double|#else|typedef float T;|#define R float|#endif"
	for _, param := range []string{"T x", "R x", "global T *x", "global R *x"} {
		assert.Equal(t, "unknown", verdict(t, either, param), param)
	}
}

func TestListsThatOnlyTheDriverKnows(t *testing.T) {
	for param, lines := range map[string]string{
		"int a|#ifdef __clang__|, int b|#endif|": "",
		"int a MORE":                             "#ifdef __clang__|#define MORE , int b|#else|#define MORE|#endif",
		"SPACE int *p":                           "#ifdef __clang__|#define SPACE local|#else|#define SPACE global|#endif",
		"Handle h":                               "#ifdef __clang__|typedef global int *H;|#else|typedef long H;|#endif|typedef H Handle;",
		"Source s":                               "#ifndef __clang__|typedef image2d_t Source;|#else|typedef long Source;|#endif",
		"queue_t q":                              "",
		"int a":                                  "#include UNKNOWN",
	} {
		assert.Equal(t, "doubtful list", verdict(t, lines, param), param)
	}
	assert.True(t, clc.Signatures("kernel void k(int a) {}", []string{"-fpack-struct"}, full)["k"].Doubtful)
}

func TestOrdinaryConditionalsLeaveNoDoubt(t *testing.T) {
	const def = "typedef struct { char a; int b; } T;"
	for _, lines := range []string{
		"#ifndef __FOO_H__|#define __FOO_H__|" + def + "|#endif",
		"#if !defined(_TYPES_)|#define _TYPES_|" + def + "|#endif",
		"#ifndef _TYPES_CL|" + def + "|#define _TYPES_CL 1|#endif",
		"#ifdef __clang__|#pragma clang diagnostic ignored \"-Wall\"|int f(void) { return 1; }|#endif|" + def,
		"#ifdef __NV_CL_C_VERSION|#define FAST 1|#else|#define FAST 0|#endif|" + def,
		def + "|#ifdef __clang__|typedef long Other;|#endif",
		"#ifdef USE_DOUBLE|typedef double2 T;|#else|" + def + "|#endif",
		"#ifdef cl_khr_fp64|typedef double T;|#elif defined(cl_amd_fp64)|#else|typedef float T;|#endif",
		"#ifdef __OPENCL_VERSION__|" + def + "|#else|typedef cl_int T;|#endif",
		"#if defined(__cplusplus) && defined(__clang__)|typedef int T;|#else|" + def + "|#endif",
		"#if 0|#ifdef __clang__|#pragma pack(1)|#endif|#endif|" + def,
		"#pragma pack(push, 1)|#pragma pack(pop)|" + def,
		"this is not C;|global atomic_int counter = VENDOR(0);|" + strings.Repeat("int @;", 100) + def,
	} {
		assert.Equal(t, "8", verdict(t, lines, "T value"), lines)
	}
}

func TestAddressBits(t *testing.T) {
	const text = "typedef struct { size_t n; global int *p; } T; kernel void k(global T *p) {}"
	assert.Equal(t, 16, clc.Signatures(text, nil, clc.Target{})["k"].Params[0].Type.Size)
	assert.Equal(t, 8, clc.Signatures(text, nil, clc.Target{AddressBits: 32})["k"].Params[0].Type.Size)
}

func TestLayoutsOfSharedStructsStaySmall(t *testing.T) {
	var text strings.Builder
	text.WriteString("typedef struct { char c; } S0;")
	for i := range 24 {
		fmt.Fprintf(&text, "typedef struct { S%d a, b; } S%d;", i, i+1)
	}
	for i := range 500 {
		fmt.Fprintf(&text, "kernel void k%d(global S24 *huge, global S9 *large, float4 v) {}", i)
	}
	signatures := clc.Signatures(text.String(), nil, full)
	assert.Nil(t, signatures["k0"].Params[0].Type)
	assert.Equal(t, 512, signatures["k0"].Params[1].Type.Size)
	assert.Equal(t, 16, signatures["k499"].Params[2].Type.Size)
	data, err := json.Marshal(signatures)
	require.NoError(t, err)
	assert.Less(t, len(data), 8<<20)
}

func TestBuiltinLayout(t *testing.T) {
	for name, want := range map[string]string{
		"uint": "uint", "unsigned int": "uint", "unsigned": "uint", "unsigned long int": "ulong", "signed char": "char",
		"short int": "short", "float4": "float4", "image2d_t": "image2d_t", "sampler_t": "sampler_t", "void": "void", "half": "half",
	} {
		assert.Equal(t, want, clc.BuiltinLayout(name).Name)
	}
	for _, name := range []string{"", "Particle", "float5", "unsigned float", "size_t", "long long", "int*", "event_t"} {
		assert.Nil(t, clc.BuiltinLayout(name), name)
	}
}
