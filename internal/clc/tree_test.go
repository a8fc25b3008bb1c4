package clc_test

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc/builtin"
	"github.com/kiln/kiln/internal/clc/tree"
)

func TestConstantData(t *testing.T) {
	const types = `typedef struct { int a; int b[2]; } S; typedef union { int i; char c; } U;
		typedef struct { int a; struct { int x, y; }; int z; } A;`
	for declaration, want := range map[string][]int32{
		"int v[4] = {1, 2}":                       {1, 2, 0, 0},
		"int v[] = {[2] = 5, 6, [0] = 1}":         {1, 0, 5, 6},
		"int v[2][2] = {{1}, 2, 3}":               {1, 0, 2, 3},
		"S v[] = {1, 2, 3, 4}":                    {1, 2, 3, 4, 0, 0},
		"S v[2] = {[0].b[1] = 7, 8, {9}}":         {0, 0, 7, 8, 9, 0},
		"S v = {.b[1] = 7, .a = 1, .b = {2}}":     {1, 2, 0},
		"S v = (S){1, {2, 3}}":                    {1, 2, 3},
		"U v[] = {1, 2, {.c = 3}}":                {1, 2, 3},
		"U v = {.i = -1, .c = 3}":                 {3},
		"A v = {.y = 2, 3}":                       {0, 0, 2, 3},
		`char v[8] = "ab"`:                        {0x6261, 0},
		`char v[][4] = {"a", {"bcde"}}`:           {0x61, 0x65646362},
		"int2 v[2] = {1, {2, 3}}":                 {1, 1, 2, 3},
		"int3 v = (int4)(1, 2, 3, 4).wzy * 2":     {8, 6, 4, 0},
		"int2 v = (int2)(1, 5) < 3":               {-1, 0},
		"int2 v = (int2)(-1, 1) ? 7 : 8":          {7, 8},
		"int2 v = (int2)true":                     {-1, -1},
		"uchar4 v = (uchar4)(1, 2, 3, 255) << 9":  {-0x01f9fbfe},
		"int2 v = as_int2(1.0)":                   {0, 0x3ff00000},
		"float v[] = {0.0f / 0.0f, -0.0f, 1e-45}": {0x7fc00000, -0x80000000, 1},
		"int v[] = {(int)3e9f, (int)-3e9f, NAN}":  {0x7fffffff, -0x80000000, 0},
		"long v = LONG_MIN / -1":                  {0, -0x80000000},
	} {
		globals := compile(t, types+"constant "+declaration+";").Globals
		require.Len(t, globals, 1, declaration)
		got := make([]int32, len(globals[0].Data)/4)
		_, err := binary.Decode(globals[0].Data, binary.LittleEndian, got)
		require.NoError(t, err)
		assert.Equal(t, want, got, declaration)
	}
}

func TestPointersInConstantData(t *testing.T) {
	globals := compile(t, `constant int a[4] = {0}; constant int *constant v[] = {a + 3, 0, &a[1]};`).Globals
	assert.Equal(t, []tree.Reloc{{Offset: 0, Target: globals[0], Addend: 12}, {Offset: 16, Target: globals[0], Addend: 4}}, globals[1].Relocs)
}

func TestKernelDescription(t *testing.T) {
	p := compile(t, `
		float helper(float x) { return x; }
		__attribute__((reqd_work_group_size(8, 4, 1), vec_type_hint(int2)))
		kernel void k(global const unsigned int *in, local float4 tile[]) {
			float plain = helper(helper(1)), pointed, array[2];
			*&pointed = array[0] + sizeof(&plain);
		}`)
	require.Len(t, p.Kernels, 1)
	k := p.Kernels[0]
	assert.Equal(t, [3]int{8, 4, 1}, k.RequiredSize)
	assert.Equal(t, "reqd_work_group_size(8,4,1) vec_type_hint(int2)", k.Attributes)
	assert.Equal(t, []*tree.Func{p.Funcs[0]}, k.Callees)
	assert.Equal(t, "uint*", k.Params[0].TypeName)
	assert.Equal(t, "local float4*", k.Params[1].Type.String())
	taken := map[string]bool{}
	for _, v := range k.Locals {
		taken[v.Name] = v.AddressTaken
	}
	assert.Equal(t, map[string]bool{"plain": false, "pointed": true, "array": true}, taken)
}

func TestOverloadResolution(t *testing.T) {
	for call, want := range map[string]string{
		"max(c, c)":                      "char max char char",
		"max(c + c, 1)":                  "int max int int",
		"pow(f, 2)":                      "float pow float float",
		"fmax(v, 0)":                     "float4 fmax float4 float4",
		"abs(c)":                         "uchar abs char",
		"isnan((double2)(1))":            "long2 isnan double2",
		"select(v, v, v > 0)":            "float4 select float4 float4 int4",
		"upsample(c, (uchar)1)":          "short upsample char uchar",
		"atom_add(p, 1u)":                "int atomic_add global volatile int* int",
		"vload3(0, p)":                   "int3 vload ulong global const int*",
		"frexp(f, p)":                    "float frexp float global int*",
		"shuffle(v, (uint2)(0))":         "float2 shuffle float4 uint2",
		"convert_uchar4_sat_rtp(v)":      "uchar4 convert float4",
		"vstorea_half4_rtz(v, 0, halfs)": "void vstorea_half float4 ulong global half*",
	} {
		p := compile(t, "void f(char c, float f, float4 v, global int *p, global half *halfs) {"+call+";}")
		node := p.Funcs[0].Body.Stmts[0].(*tree.Eval).X.(*tree.BuiltinCall)
		got := node.T.String() + " " + node.Func.Name
		for i, arg := range node.Args {
			got += " " + arg.Type().String()
			assert.Equal(t, node.Func.Params[i].String(), arg.Type().String(), call)
		}
		assert.Equal(t, want, got, call)
	}
}

func TestConversionSuffixes(t *testing.T) {
	o := builtin.Lookup("convert_short8_sat_rtn")[0]
	assert.True(t, o.Saturate)
	assert.Equal(t, builtin.RTN, o.Rounding)
	for _, name := range []string{"convert_float_sat", "convert_int_rte_sat", "convert_bool", "vload5", "vload", "vload4_rte", "vload_half_rte"} {
		assert.Empty(t, builtin.Lookup(name), name)
	}
}

func TestAccessesKnowTheirAlignment(t *testing.T) {
	const types = `typedef struct __attribute__((packed)) { char c; int a[2][2]; } Packed; typedef struct { char c; int a[2][2]; } Plain;
		typedef float4 Loose __attribute__((aligned(4)));`
	for access, want := range map[string]int{"packed->a[1][1]": 1, "plain->a[1][1]": 4, "*(global Loose *)v": 4, "*v": 16} {
		p := compile(t, types+"void f(global Packed *packed, global Plain *plain, global float4 *v) {"+access+";}")
		assert.Equal(t, want, p.Funcs[0].Body.Stmts[0].(*tree.Eval).X.(*tree.Load).Src.Type().Align, access)
	}
}
