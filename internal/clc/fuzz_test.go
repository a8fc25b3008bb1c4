package clc_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// FuzzCompile checks that no text makes the front end panic, that an accepted
// one gives a well-typed tree, and that Signatures finds the same kernels.
func FuzzCompile(f *testing.F) {
	const context = "typedef struct { int a[2]; float4 v; } S; kernel void k(global int *p, float4 v, int4 i, S s, float x, image2d_t m) {"
	for _, text := range samples(f, "*/*.cl") {
		f.Add(text)
	}
	for line := range strings.Lines(samples(f, "valid/language.cl")["language.cl"]) {
		f.Add(strings.ReplaceAll(context+line+"}", "out", "p"))
	}
	f.Fuzz(checkAnyText)
}

func checkAnyText(t *testing.T, text string) {
	signatures := clc.Signatures(text, nil, full)
	_, _ = clc.Describe("a.cl", text, nil, full) // it may pass a limit
	program, log, err := clc.Compile("a.cl", text, nil, full)
	if err != nil {
		require.Contains(t, log, "error: ")
		return
	}
	for _, k := range program.Kernels {
		if s, ok := signatures[k.Name]; ok && !s.Doubtful {
			require.Len(t, s.Params, len(k.Params))
		}
	}
	for _, fn := range program.Funcs {
		walk(reflect.ValueOf(fn.Body), func(node any) { requireWellTyped(t, node) })
	}
}

var (
	mutants    = flag.Int("mutants", 300, "how many mutated programs to try")
	mutantSeed = flag.Uint64("mutant-seed", 1, "the seed of the mutations")
)

// Changing whole tokens gets past the parser far more often than changing bytes.
func TestMutatedPrograms(t *testing.T) {
	word := regexp.MustCompile(`"[^"\n]*"|#define \w+\(?|\d[\w.]*|\w+|[-+*/<>=&|!]+|\S|\n`)
	texts := samples(t, "*/*.cl")
	var programs [][]string
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text := regexp.MustCompile(`//.*`).ReplaceAllString(texts[name], "")
		programs = append(programs, word.FindAllString(text, -1))
	}
	all := slices.Concat(programs...)
	random := rand.New(rand.NewPCG(*mutantSeed, 0))
	var text string
	defer func() {
		if r := recover(); r != nil || t.Failed() {
			t.Fatalf("%v\n%s\n%s", r, debug.Stack(), text)
		}
	}()
	for range *mutants {
		words := slices.Clone(programs[random.IntN(len(programs))])
		for range 1 << random.IntN(5) {
			at, from := random.IntN(len(words)), random.IntN(len(all)-4)
			words = slices.Replace(words, at, min(at+random.IntN(3), len(words)), all[from:from+random.IntN(4)]...)
		}
		text = strings.Join(words, " ")
		checkAnyText(t, text)
	}
}

// walk visits the statements, expressions and places below v.
func walk(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Pointer:
		switch node := v.Interface().(type) {
		case tree.Stmt, tree.Expr, tree.Place, *tree.Init:
			if !v.IsNil() {
				visit(node)
				walk(v.Elem(), visit)
			}
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			walk(field, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	default:
	}
}

// requireWellTyped checks the promises that package tree makes of a node.
func requireWellTyped(t *testing.T, node any) {
	same := func(want *types.Type, operands ...tree.Expr) {
		for _, x := range operands {
			require.True(t, types.Identical(want, x.Type()), "%s: %T has %s for %s", x.Pos(), node, x.Type(), want)
		}
	}
	if x, ok := node.(tree.Expr); ok {
		require.NotContains(t, []types.Kind{types.Invalid, types.Array, types.Half}, x.Type().Kind, "%s: %T", x.Pos(), x)
	}
	switch n := node.(type) {
	case *tree.Const:
		require.Len(t, n.Bits, n.T.Lanes())
	case *tree.Binary:
		same(n.T, n.X, n.Y)
	case *tree.Compare:
		same(n.X.Type(), n.Y)
	case *tree.Conditional:
		same(n.T, n.Then, n.Else)
	case *tree.Select:
		same(n.T, n.Then, n.Else)
	case *tree.Splat:
		same(n.T.Elem, n.X)
	case *tree.Assign:
		same(n.Dst.Type(), n.Src)
	case *tree.Update:
		same(n.Dst.Type(), n.Value)
	case *tree.PtrAdd:
		same(types.Of(types.Long), n.Index)
	case *tree.If:
		require.True(t, n.Cond.Type().Kind.IsInteger())
	case *tree.Call:
		for i, p := range n.Func.Params {
			same(p.Type, n.Args[i])
		}
	case *tree.BuiltinCall:
		for i, p := range n.Func.Params {
			same(p, n.Args[i])
		}
	}
}
