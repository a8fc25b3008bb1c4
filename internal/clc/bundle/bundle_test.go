package bundle_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/internal/clc/bundle"
	"github.com/kiln/kiln/internal/clc/preprocess"
	"github.com/kiln/kiln/internal/clc/source"
)

// files makes a file system of pairs of names and texts, in which '|' ends a line.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(pairs[i+1], "|", "\n"))}
	}
	return fsys
}

// seen lists what a compiler gets from a bundle: each token with its place, then each error.
func seen(text, prelude string) string {
	var diags source.Diagnostics
	file := source.NewFile("bundle", text)
	tokens := preprocess.New(preprocess.Config{Prelude: prelude}, &diags).Run(file)
	var words []string
	for _, t := range tokens[:len(tokens)-1] {
		at := source.Pos{File: file, Offset: int(t.Offset)}.Position()
		words = append(words, fmt.Sprintf("%s@%s:%d", t.Text, at.File, at.Line))
	}
	for _, d := range diags.List {
		at := d.Pos.Position()
		words = append(words, fmt.Sprintf("[%s:%d: %s]", at.File, at.Line, d.Message))
	}
	return strings.Join(words, " ")
}

func mustMake(t *testing.T, in bundle.Input) bundle.Result {
	r, err := bundle.Make(in)
	require.NoError(t, err)
	return r
}

func TestIncludes(t *testing.T) {
	const guarded = "#ifndef G|#define G|g|#endif"
	for name, c := range map[string]struct {
		fs   fstest.MapFS
		want string
	}{
		"lines":                  {files("m", `a|#include "h"|b`, "h", "|h"), "a@m:1 h@h:2 b@m:3"},
		"long directive":         {files("m", "# /*|*/ include \\| <h> // x|b", "h", "h"), "h@h:1 b@m:4"},
		"not directives":         {files("m", `/*|#include "h"|*/ a // \|#include "h"`), "a@m:3"},
		"paths":                  {files("m", `#include ".\my dir\h"`, "my dir/h", `#include "../top"`, "top", "t"), "t@top:1"},
		"lines after dead code":  {files("m", `#if 0|#if 1|#include "h"|#endif|#else|a|#endif|b`, "h", "1|2|3"), "a@m:6 b@m:8"},
		"own line marks":         {files("m", `#line 50 "gen"|#include "h"|a`, "h", ""), "a@gen:51"},
		"missing in dead code":   {files("m", `#ifdef HOST|#include <stdio.h>|#endif|a`), "a@m:4"},
		"missing":                {files("m", `|#include "it's"|a`), "a@m:3 [m:2: cannot find the include file 'it's' beside this file or in an include directory]"},
		"twice without guard":    {files("m", `#include "h"|#include "h"`, "h", "h"), "h@h:1 h@h:1"},
		"guard":                  {files("m", `#include "h"|#include "h"`, "h", guarded), "g@h:3"},
		"guard after dead code":  {files("m", `#if 0|#include "h"|#endif|#include "h"`, "h", guarded), "g@h:3"},
		"guard in both branches": {files("m", `#if 0|#include "h"|#else|#include "h"|#endif`, "h", guarded), "g@h:3"},
		"guard undefined":        {files("m", `#include "h"|#undef G|#include "h"`, "h", guarded), "g@h:3 g@h:3"},
		"guard with else":        {files("m", `#include "h"|#include "h"`, "h", "#ifndef G|#define G|#else|e|#endif"), "e@h:4"},
		"code after the guard":   {files("m", `#include "h"|#include "h"`, "h", guarded+"|x"), "g@h:3 x@h:5 x@h:5"},
		"guard defined outside": {
			files("m", `#define A|#include "a"|#include "h"`, "a", `#ifndef A|#define A|#include "h"|#endif`, "h", guarded), "g@h:3",
		},
		"once":                 {files("m", `#include "h"|#include "./h"`, "h", "#pragma once|h"), "h@h:2"},
		"once after dead code": {files("m", `#if 0|#include "h"|#endif|#include "h"|#include "h"`, "h", "#pragma once|h"), "h@h:2"},
		"once in dead code":    {files("m", `#include "h"|#include "h"`, "h", "#if 0|#pragma once|#endif|h"), "h@h:4 h@h:4"},
		"guarded cycle":        {files("m", `#ifndef M|#define M|#include "h"|m|#endif`, "h", `#include "m"|h`), "h@h:2 m@m:4"},
		"cycle with once":      {files("m", `#pragma once|#include "h"|m`, "h", `#include "m"|h`), "h@h:2 m@m:3"},
		"cycle": {
			files("m", `#include "h"`, "h", `|#include "m"`), "[h:2: include cycle: m -> h -> m; add an include guard or #pragma once]",
		},
		"open comment":     {files("m", `#include "h"|a /**/`, "h", "h|/* x"), "h@h:1 a@m:2 [h:2: the comment is never closed]"},
		"open conditional": {files("m", `#include "h"|a`, "h", "|#if 0"), "a@m:2 [h:2: the conditional has no #endif]"},
		"stray endif":      {files("m", `#if 1|#include "h"|#endif`, "h", "#endif"), "[h:1: there is no #if for this directive in its file]"},
		"last backslash":   {files("m", `#include "h"|X`, "h", `#define X x \`), "x@m:2"},
		"macro":            {files("m", `#define S(x) #x|#define F(x) S(x.h)|#include F(a)|#define B <b.h>|#include B`, "a.h", "a", "b.h", "b"), "a@a.h:1 b@b.h:1"},
		"macro by branch":  {files("m", `#ifdef X|#define F "x"|#else|#define F "y"|#endif|#include F`, "x", "x", "y", "y"), "y@y:1"},
		"macro by driver": {
			files("m", `#define F "y"|#ifdef __clang__|#define F "x"|#endif|#include F`, "y", "y"),
			"[m:5: the file that 'F' names depends on the driver; put a plain #include in each branch]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustMake(t, bundle.Input{FS: c.fs, Files: []string{"m"}})
			assert.Equal(t, c.want, seen(r.Text, ""))
			assert.Equal(t, c.want, seen(mustMake(t, bundle.Input{Text: r.Text}).Text, ""), "bundled again")
		})
	}
}

func TestSearchOrder(t *testing.T) {
	fsys := files("src/m", `#include "kiln/h"`, "src/kiln/h", "x", "inc/kiln/h", "x", "flag/kiln/h", "x", "kiln/h", "x")
	in := bundle.Input{
		FS: fsys, Files: []string{`.\src\m`}, IncludeDirs: []string{"inc/"}, Options: []string{"-Iflag"},
		Library: files("kiln/h", `#include "other"`, "kiln/other", "library"),
	}
	order := []string{"src/kiln/h", "inc/kiln/h", "flag/kiln/h", "kiln/h"}
	for i, path := range order {
		r := mustMake(t, in)
		assert.Equal(t, "x@"+path+":1", seen(r.Text, ""))
		assert.ElementsMatch(t, append([]string{"src/m"}, order[:i+1]...), r.Files)
		delete(fsys, path)
	}
	assert.Equal(t, "library@kiln/other:1", seen(mustMake(t, in).Text, ""))

	in.KeepLibrary = true
	kept := mustMake(t, in).Text
	assert.NotContains(t, kept, "library")
	assert.Equal(t, "library@kiln/other:1", seen(mustMake(t, bundle.Input{Text: kept, Library: in.Library}).Text, ""))
}

func TestDefinesAndOptions(t *testing.T) {
	r := mustMake(t, bundle.Input{
		Name: "a \"b\"\\c??/\n.cl", Text: "#include FILE\nTWICE(N)", FS: files("h", "h"),
		Defines: map[string]string{"TWICE(x)": "x\nx", "N": "1 // one"}, Options: []string{"-D", `FILE="h"`},
	})
	assert.Equal(t, `h@h:1 1@a "b"\c??/\x0a.cl:2 1@a "b"\c??/\x0a.cl:2`, seen(r.Text, ""))

	_, err := bundle.Make(bundle.Input{Text: "x", Defines: map[string]string{"A B": "1"}})
	assert.ErrorContains(t, err, `"A B" is not a macro name`)
}

func TestUnreadableFile(t *testing.T) {
	r, err := bundle.Make(bundle.Input{FS: files(), Files: []string{"gone.cl"}})
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, []string{"gone.cl"}, r.Files)
}

func TestClean(t *testing.T) {
	const clean = "// größe\n#define A \\\n 1\nx\n"
	wide := func(text string, little bool) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			if out = append(out, byte(unit>>8), byte(unit)); little {
				out[len(out)-1], out[len(out)-2] = byte(unit>>8), byte(unit)
			}
		}
		return string(out)
	}
	for name, text := range map[string]string{
		"marks":            "\ufeff" + strings.Replace(clean, "x", "\ufeffx", 1),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"converted twice":  strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"Latin-1":          strings.ReplaceAll(clean, "öß", "\xf6\xdf"),
		"no final newline": strings.TrimSpace(clean),
		"C string":         clean + "\x00",
		"UTF-16LE":         wide("\ufeff"+clean, true),
		"UTF-16BE":         wide("\ufeff"+clean, false),
		"bare UTF-16LE":    wide(clean, true),
		"bare UTF-16BE":    wide(clean, false),
	} {
		assert.Equal(t, clean, bundle.Clean(text), name)
	}
	assert.Equal(t, "x\n", bundle.Clean("\xff\xfe\x00\x00x\x00\x00\x00"))
}

// ladder makes files in which each of two on a level includes both on the next.
func ladder(levels int, head, tail string) fstest.MapFS {
	fsys := files(fmt.Sprint("a", levels), "", fmt.Sprint("b", levels), "")
	for i := range levels {
		for _, name := range []string{fmt.Sprint("a", i), fmt.Sprint("b", i)} {
			text := fmt.Sprintf("%s\n#include \"a%d\"\n#include \"b%[2]d\"\n// %s\n%s", head, i+1, strings.Repeat("-", 4000), tail)
			fsys[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "@", name))}
		}
	}
	return fsys
}

func TestGuardedDiamondsStayLinear(t *testing.T) {
	for _, guard := range [][2]string{{"#ifndef @\n#define @", "#endif"}, {"#if !defined(@)\n#define @ 1", "#endif"}, {"#pragma once", ""}} {
		r := mustMake(t, bundle.Input{FS: ladder(100, guard[0], guard[1]), Files: []string{"a0"}})
		assert.Less(t, len(r.Text), 200*4500)
	}
}

func TestLimits(t *testing.T) {
	for name, in := range map[string]bundle.Input{
		"unguarded diamonds": {FS: ladder(60, "", ""), Files: []string{"a0"}},
		"depth":              {FS: ladder(source.MaxIncludeDepth+1, "#pragma once", ""), Files: []string{"a0"}},
		"text":               {Text: strings.Repeat(" ", source.MaxSize+1)},
		"file":               {Text: `#include "h"`, FS: files("h", strings.Repeat(" ", source.MaxSize+1))},
	} {
		_, err := bundle.Make(in)
		assert.ErrorIs(t, err, bundle.ErrLimit, name)
	}
}

func TestLog(t *testing.T) {
	r := mustMake(t, bundle.Input{FS: files("m.cl", `#include "inc/h.h"|||bad one`, "inc/h.h", "|bad two"), Files: []string{"m.cl"}})
	before, _, _ := strings.Cut(r.Text, "bad two")
	physical := 1 + strings.Count(before, "\n")
	for log, want := range map[string]string{
		"<kernel>:@:5: error: x\nbad two\n    ^":   "inc/h.h:2:5: error: x\nbad two\n    ^",
		"error: /tmp/pocl/tempfile_a.cl:@:5: x":    "error: inc/h.h:2:5: x",
		`C:\Temp\OCL12.cl:@:5: warning: x`:         "inc/h.h:2:5: warning: x",
		`"/tmp/OCL7.cl", line @: error: x`:         "inc/h.h:2: error: x",
		"1:@:5: error: x":                          "inc/h.h:2:5: error: x",
		"<source>:4:5: error: x\nbad one":          "m.cl:4:5: error: x\nbad one",
		"m.cl:4:5: error: x":                       "m.cl:4:5: error: x",
		"/usr/include/opencl-c.h:4:1: note: there": "/usr/include/opencl-c.h:4:1: note: there",
		"<kernel>:999:1: error: x":                 "<kernel>:999:1: error: x",
		"<built-in>:4:9: note: there":              "<built-in>:4:9: note: there",
	} {
		assert.Equal(t, want, r.Log(strings.ReplaceAll(log, "@", fmt.Sprint(physical))))
	}
}
