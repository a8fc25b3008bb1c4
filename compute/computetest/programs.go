package computetest

import (
	"crypto/rand"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute"
)

// answer runs the only kernel of a program that writes one int.
func (f *fixture) answer(src compute.Source) int32 {
	f.Helper()
	out := zeros[int32](f, 1)
	f.ok(f.q.Launch(must(f.c.BuildKernel(src, "")), one, out))
	return contents(f, out)[0]
}

func files(namesAndTexts ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

func utf16LE(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		b.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	return b.String()
}

var programCases = []testCase{
	{"Program/Queries", func(f *fixture) {
		k := f.kernel("basic", "saxpy")
		p := k.Program()
		f.equal([]string{"append", "fours", "ids", "nothing", "reverse", "saxpy", "set"}, p.KernelNames())
		assert.Contains(f, p.Source(), "kernel void saxpy")
		f.equal([]compute.Param{
			{Name: "y", Type: "float*", Space: compute.SpaceGlobal},
			{Name: "x", Type: "float*", Space: compute.SpaceGlobal, Const: true},
			{Name: "a", Type: "float"},
			{Name: "n", Type: "int"},
		}, k.Params())
		group := must(k.WorkGroup(nil))
		assert.Positive(f, min(group.MaxSize, group.PreferredMultiple))
		assert.Zero(f, group.RequiredSize)
		f.equal([3]int{4, 1, 1}, must(f.kernel("basic", "fours").WorkGroup(f.c.Device())).RequiredSize)
		f.fails(errOf(p.Kernel("sapxy")), compute.ErrArgument, "saxpy")
	}},
	{"Program/DefinesAndOptions", func(f *fixture) {
		src := compute.Source{
			Text:    "kernel void k(global int *out) { *out = A + B + C + TWICE(D); }",
			Options: `-cl-mad-enable -DA -D "B=(10 + 10)"`,
			Defines: map[string]string{"C": "300", "D": "2000", "TWICE(x)": "(2 * (x))"},
		}
		f.equal(int32(4321), f.answer(src))
		f.equal(src.Options, must(f.c.Build(src)).Options())
		src.Options += " -no-such-option"
		f.fails(errOf(f.c.Build(src)), compute.ErrBuild)
		src.Options = "-w\x00 -Werror"
		f.fails(errOf(f.c.Build(src)), compute.ErrBuild, "zero byte")
	}},
	{"Program/Includes", func(f *fixture) {
		f.equal(int32(111), f.answer(compute.Source{
			Files: []string{"lib.cl", "src/main.cl"}, Options: `-I "third party"`,
			FS: files(
				"lib.cl", "int hundred(void) { return 100; }",
				"src/main.cl", "#include \"my headers\\a.h\"\n#include \"my headers/a.h\"\n#include <one.h>\n"+
					"#if 0\n#include \"absent.h\"\n#endif\n#include \"kiln/random.h\"\n"+
					"kernel void k(global int *out) { *out = hundred() + ten() + ONE; }",
				"src/my headers/a.h", "#pragma once\n#include \"../b.h\"\nint ten(void) { return TEN; }",
				"src/b.h", "#ifndef B_H\n#define B_H\n#include \"my headers/a.h\"\n#define TEN 10\n#endif",
				"third party/one.h", "#define ONE 1",
			),
		}))
	}},
	{"Program/Encodings", func(f *fixture) {
		f.equal(int32(7), f.answer(compute.Source{
			Text: "\ufeff#include \"a.h\"\r\n#include \"b.h\"\r\n#include \"c.h\"\r\nkernel void k(global int *o) { *o = A + B + C; }",
			FS: files(
				"a.h", "\ufeff#define A \\\r\n 1 // no newline",
				"b.h", utf16LE("// größer\r\n#define B 2\r\n"),
				"c.h", "// gr\xf6\xdfer\n#define C 4\n",
			),
		}))
	}},
	{"Program/Errors", func(f *fixture) {
		_, err := f.c.Build(compute.Source{
			Name: "main.cl", Text: "#include \"lib/bad.h\"\n\nkernel void k(global int *o) { *o = second; }",
			FS: files("lib/bad.h", "// line 1\nint f(void) { return first; }\n"), Defines: map[string]string{"X": "1"},
		})
		f.fails(err, compute.ErrBuild, `build "main.cl"`, "lib/bad.h:2:", "first", "main.cl:3:", "second")
		var e *compute.Error
		require.ErrorAs(f, err, &e)
		assert.Contains(f, e.Log, "lib/bad.h:2:")
		f.fails(errOf(f.c.Build(compute.Source{Name: "m.cl", Text: "\n#include \"gone.h\""})), compute.ErrBuild, "m.cl:2:", "gone.h")
		f.fails(errOf(f.c.Build(compute.Source{Files: []string{"gone.cl"}, FS: files()})), compute.ErrBuild, "gone.cl")
		f.fails(errOf(f.c.Build(compute.Source{Files: []string{"a.cl"}})), compute.ErrArgument, "FS")
		f.fails(errOf(f.c.Build(compute.Source{})), compute.ErrArgument)
	}},
	{"Program/Warnings", func(f *fixture) {
		// Drivers keep no log in their own caches, so the text must be new to them.
		src := compute.Source{Name: "w.cl", Text: "\n#warning mind the gap\nkernel void k" + rand.Text() + "(void) {}"}
		log := must(f.c.Build(src)).Log()
		assert.Contains(f, log, "mind the gap")
		assert.Contains(f, log, "w.cl:2:")
	}},
	{"Program/Binary", func(f *fixture) {
		saved := must(must(f.c.Build(typedefs)).Binary())
		loaded := must(Open(f, Options{Backend: f.b, AllowOpen: true}).Load(saved))
		f.equal("typedefs.cl", loaded.Label())
		f.equal(saved, must(loaded.Binary()))
		f.checkTypedefs(loaded)
		flipped := slices.Clone(saved)
		flipped[len(flipped)-9] ^= 1
		for _, damaged := range [][]byte{nil, saved[:5], saved[:30], saved[:len(saved)-1], flipped, []byte(typedefs.Text)} {
			f.fails(errOf(f.c.Load(damaged)), compute.ErrBuild, "source")
		}
	}},
	{"Program/WarmLikeCold", func(f *fixture) {
		o := Options{Backend: f.b, AllowOpen: true, Context: compute.ContextOptions{Cache: compute.CacheOptions{Dir: f.TempDir()}}}
		for range 2 {
			f.checkTypedefs(must(Open(f, o).Build(typedefs)))
		}
	}},
	{"Program/SizesOnlyTheDriverKnows", func(f *fixture) {
		p := must(f.c.Build(compute.Source{Text: `
			#if defined(__clang__) || defined(__NV_CL_C_VERSION)
			typedef int lane;
			#else
			typedef uint lane;
			#endif
			typedef struct { lane v[8]; } Block;
			#ifdef __clang__
			typedef int3 Triple;
			enum Mode { OFF, ON };
			#else
			typedef uint3 Triple;
			enum Mode { ON = 1 };
			#endif
			kernel void k(global int *out, Block b, Triple t, enum Mode m) { *out = b.v[7] + t.z + m; }`}))
		for _, p := range []compute.Program{p, must(f.c.Load(must(p.Binary())))} {
			k, out, block, triple := must(p.Kernel("k")), zeros[int32](f, 1), [8]int32{7: 100}, [3]int32{2: 20}
			f.ok(f.q.Launch(k, one, out, block, triple, 1))
			f.equal([]int32{121}, contents(f, out))
			f.fails(f.q.Launch(k, one, out, int32(1), triple, 1), compute.ErrArgument, "Block takes 32")
			f.fails(f.q.Launch(k, one, out, block, compute.Raw([]byte{1}), 1), compute.ErrArgument, "Triple takes 16")
		}
	}},
	{"Program/KernelLabel", func(f *fixture) {
		k := must(f.kernel("basic", "set").Program().Kernel("set", compute.KernelOptions{Label: "clear"}))
		f.equal([]string{"set", "clear"}, []string{k.Name(), k.Label()})
		f.fails(f.q.Launch(k, one), compute.ErrArgument, `launch "clear"`)
	}},
	{"Program/TypesOnlyTheDriverKnows", func(f *fixture) {
		k := must(f.c.BuildKernel(compute.Source{Text: `
			#if defined(__clang__) || defined(__NV_CL_C_VERSION)
			typedef long number;
			#else
			typedef short number;
			#endif
			kernel void k(global int *out, number n) { *out = n; }`}, "k", compute.KernelOptions{Label: "store"}))
		out := zeros[int32](f, 1)
		f.ok(f.q.Launch(k, one, out, -300))
		f.equal([]int32{-300}, contents(f, out))
		f.fails(f.q.Launch(k, one, out, 2.5), compute.ErrArgument, `launch "store"`)
	}},
}

var typedefs = compute.Source{Name: "typedefs.cl", Text: `
	typedef float real;
	typedef struct { int n; real x; } Pair;
	kernel void k(global Pair *out, real x) { out->x = x; }`}

// checkTypedefs checks that a program of typedefs runs and knows its parameters.
func (f *fixture) checkTypedefs(p compute.Program) {
	f.Helper()
	type pair struct {
		N int32
		X float32
	}
	c, k, got := p.Context(), must(p.Kernel("k")), []pair{{}}
	must(c.Queue().Call(k, one, compute.Out(got), 2.5))
	f.equal([]pair{{0, 2.5}}, got)
	f.fails(errOf(c.Queue().Call(k, one, compute.Out(got), int64(1))), compute.ErrArgument, "real x")
	f.fails(errOf(c.Queue().Call(k, one, compute.Out([][2]int32{{}}), 2.5)), compute.ErrArgument, "field x")
}
