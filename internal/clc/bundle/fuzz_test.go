package bundle_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/internal/clc/bundle"
)

// FuzzMake checks that no files make the bundler or the preprocessor panic, and
// that nothing in one file reaches into the next.
func FuzzMake(f *testing.F) {
	f.Add("#include \"h\"\n#if F(1) > 2\nx\n#else\n#include <h>\n#endif", "#ifndef H\n#define H\n#define F(x, ...) x ## 1 #x\n#endif", "1")
	f.Add("#define N \"h\"\n#include N\n#line 4 \"x\"\n/* c */ V __LINE__", "#pragma once\n#include \"m\"\na \\\n b", "(a + 'b')")
	f.Add("\xff\xfe#\x00i\x00f\x00", "#ifdef __clang__\ntypedef int *p;\n_Pragma(\"pack(1)\")\n#elif defined(A) ? 1 : 0\n#endif", "\"s\"")
	f.Fuzz(func(t *testing.T, main, header, value string) {
		r, err := bundle.Make(bundle.Input{
			FS: files("m", main, "h", header), Files: []string{"m"}, Name: "last", Text: "#error end", Defines: map[string]string{"V": value},
		})
		if err != nil {
			return
		}
		if got := seen(r.Text, ""); strings.Count(got, "] [") < 40 && !strings.Contains(got, "more than") {
			require.Contains(t, got, "[last:1: end]")
		}
		r.Log("<kernel>:3:1: error: x\n" + value)
	})
}

// Leaving out includes that a guard makes pointless must never change the
// program. The reference pastes every include in.
func TestOmittingIncludesChangesNothing(t *testing.T) {
	include := regexp.MustCompile(`#include "(\d)"`)
	rapid.Check(t, func(t *rapid.T) {
		const n = 5
		var pairs []string
		pasted := map[string]string{}
		for i := n - 1; i >= 0; i-- {
			name := fmt.Sprint(i)
			text := drawLines(t, i, n, 2)
			if rapid.IntRange(0, 3).Draw(t, "guarded") > 0 {
				text = fmt.Sprintf("#ifndef G%d\n#define G%[1]d\n%s#endif\n", rapid.SampledFrom([]int{i, i, i, 1}).Draw(t, "guard"), text)
			}
			pairs = append(pairs, name, text)
			pasted[name] = include.ReplaceAllStringFunc(text, func(line string) string { return pasted[line[10:11]] })
		}
		r, err := bundle.Make(bundle.Input{FS: files(pairs...), Files: []string{"0"}})
		require.NoError(t, err)
		place := regexp.MustCompile(`@\S+`)
		require.Equal(t, place.ReplaceAllString(seen(pasted["0"], ""), ""), place.ReplaceAllString(seen(r.Text, ""), ""))
	})
}

func drawLines(t *rapid.T, file, files, depth int) string {
	var text strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "lines") {
		other := rapid.IntRange(0, files-1).Draw(t, "other")
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind < 6 && other > file:
			fmt.Fprintf(&text, "#include \"%d\"\n", other)
		case kind == 6:
			fmt.Fprintf(&text, "#undef G%d\n", other)
		case kind == 7:
			fmt.Fprintf(&text, "#define G%d\n", other)
		case kind > 7 && depth > 0:
			fmt.Fprintf(&text, "#ifdef G%d\n%s#else\n%s#endif\n", other, drawLines(t, file, files, depth-1), drawLines(t, file, files, depth-1))
		default:
			fmt.Fprintf(&text, "t%d\n", file)
		}
	}
	return text.String()
}
