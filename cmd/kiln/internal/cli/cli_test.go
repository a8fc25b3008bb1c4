package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
	"github.com/kiln/kiln/compute/driver"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// kiln runs a command line, in which b is the backend called opencl.
func kiln(b compute.Backend, args ...string) outcome {
	var stdout, stderr strings.Builder
	a := &app{stdout: &stdout, stderr: &stderr, backends: map[string]func() compute.Backend{"opencl": func() compute.Backend { return b }}}
	status := a.run(args)
	return outcome{status, stdout.String(), stderr.String()}
}

// workIn changes to a new folder that holds the given pairs of names and texts.
func workIn(t *testing.T, pairs ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(pairs); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(pairs[i]), 0o777))
		require.NoError(t, os.WriteFile(pairs[i], []byte(pairs[i+1]), 0o666))
	}
}

func TestUsage(t *testing.T) {
	workIn(t, "a.cl", "kernel void k(void) {}", "a.txt", "kernel void k(void) {}")
	t.Setenv("GOPACKAGE", "")
	for line, want := range map[string]string{
		"":                                       "Usage:",
		"frobnicate":                             `unknown command "frobnicate"`,
		"version now":                            `unexpected argument "now"`,
		"info -backend metal":                    `unknown backend "metal"`,
		"check":                                  "no files",
		"check -x a.cl":                          "not defined: -x",
		"check a.cl -D":                          "needs an argument",
		"check -D 1=2 a.cl":                      "not a macro name",
		"check -options -fast a.cl":              `"-fast" is not an option`,
		"gen a.cl":                               "-pkg is missing",
		"gen -pkg func a.cl":                     "not the name of a Go package",
		"gen -pkg p -name x a.cl":                "not an exported Go name",
		"gen -pkg p -types -name X a.cl":         "leave -name out",
		"gen -pkg p -types -shared a.cl a.cl":    "do not go together",
		"gen -pkg p -o a.txt -shared a.txt a.cl": "would overwrite a source",
		"gen -pkg p -o b.cl a.cl":                "would overwrite a source",
		"gen -pkg p -o a.txt a.txt":              "would overwrite a source",
		"gen -pkg p " + os.DevNull:               "a pipe or a device",
		"gen -pkg p -options -I. a.cl":           "give -I as a flag",
	} {
		got := kiln(nil, strings.Fields(line)...)
		assert.Equal(t, badUsage, got.status, line)
		assert.Contains(t, got.stderr, want, line)
		assert.Empty(t, got.stdout, line)
	}
}

func TestHelpAndVersion(t *testing.T) {
	for line, want := range map[string]string{
		"-help": "kiln gen ", "help check": "-backend", "gen --help": "-pkg NAME", "info -h": "-json", "version": " go1.", "--version": "kiln ",
	} {
		var stdout, stderr strings.Builder
		assert.Equal(t, success, Run(strings.Fields(line), &stdout, &stderr), line)
		assert.Contains(t, stdout.String(), want, line)
		assert.Empty(t, stderr.String(), line)
	}
}

func TestCheck(t *testing.T) {
	workIn(t,
		"src/good.cl", "#include \"n.h\"\n#include \"../top.h\"\n#include \"kiln/random.h\"\nint f(void) { return N + M + TOP; }",
		"my headers/n.h", "#define N 1", "top.h", "#define TOP 1",
		"user.cl", "int g(void) { return f(); }", "warns.cl", "#warning hm")

	assert.Equal(t, outcome{}, kiln(nil, "check", "src/good.cl", "-Imy headers", "-DM=2"))
	assert.Equal(t, outcome{}, kiln(nil, "check", "-join", "-I", "my headers", "-D", "M", "--", "src/good.cl", "user.cl"))
	assert.Equal(t, outcome{stdout: "warns.cl:1:2: warning: hm\n#warning hm\n ^\n"}, kiln(nil, "check", "warns.cl"))
	assert.Equal(t, failure, kiln(nil, "check", "-options", "-Werror", "warns.cl").status)

	got := kiln(nil, "check", "gone.cl", "src/good.cl", "user.cl")
	assert.Equal(t, failure, got.status)
	assert.Regexp(t, `^kiln check: cannot read "gone.cl": [^\n]+\n$`, got.stderr)
	assert.Contains(t, got.stdout, "src/good.cl:1:2: error: cannot find the include file 'n.h'")
	assert.Contains(t, got.stdout, "user.cl:1:22: error: the function 'f' is not declared")
}

func TestCheckAsksTheDriver(t *testing.T) {
	workIn(t, "good.cl", "kernel void k(void) {}", "bad.cl", "\n#include \"bad.h\"", "bad.h", "\n\nint f(void) { return x; }",
		"wide.cl", "kernel void k(global double *p) {}")
	assert.Equal(t, outcome{}, kiln(computetest.Backend(t), "check", "-backend", "opencl", "good.cl"))

	got := kiln(computetest.Backend(t), "check", "-backend", "opencl", "bad.cl")
	assert.Equal(t, failure, got.status)
	assert.Regexp(t, `(?s)^bad.h:3:22: error.*rejects it:\n.*bad.h:3:22`, got.stdout)

	bare := mock.New(mock.Options{Devices: []driver.DeviceInfo{mock.BareDevice()}})
	got = kiln(bare, "check", "-backend", "opencl", "wide.cl")
	assert.Equal(t, failure, got.status)
	assert.Regexp(t, `^wide.cl: .* rejects it:\nwide.cl:1:15: error`, got.stdout)

	workIn(t, "vendor.cl", "#ifndef cl_vendor_thing\n#error unknown\n#endif\nkernel void k(void) {}")
	vendor := mock.DefaultDevice()
	vendor.Extensions = append(vendor.Extensions, "cl_vendor_thing")
	got = kiln(mock.New(mock.Options{Devices: []driver.DeviceInfo{vendor}}), "check", "-backend", "opencl", "vendor.cl")
	assert.Equal(t, failure, got.status)
	assert.Regexp(t, `(?s)^vendor.cl:2:2: error.*\nvendor.cl: Kiln mock device builds it\n$`, got.stdout)

	got = kiln(bare, "check", "-backend", "opencl", "-options", "-cl-std=CL2.0", "vendor.cl")
	assert.Contains(t, got.stderr, "CL1.2 and CL3.0")
	assert.Contains(t, got.stdout, "rejects it")
}

func TestGenFindsSharedHeadersByAnyPath(t *testing.T) {
	workIn(t, "my lib/base.h", "#define LIMIT 3", "my lib/common.h", "#include \"base.h\"\ntypedef struct { int n; } Item;",
		"src/a.cl", "#include \"common.h\"\n#define OWN 1\nkernel void k(Item item) {}")
	absolute, err := filepath.Abs("my lib/common.h")
	require.NoError(t, err)
	for _, header := range []string{"my lib/common.h", "./src/../my lib/common.h", absolute} {
		got := kiln(nil, "gen", "-pkg", "p", "-I", "my lib", "-shared", header, "src/a.cl")
		require.Equal(t, success, got.status, got.stderr)
		assert.Contains(t, got.stdout, "item Item) error")
		assert.Contains(t, got.stdout, "const Own = 1")
		assert.NotRegexp(t, "type Item|const Limit", got.stdout)
	}
	got := kiln(nil, "gen", "-pkg", "p", "-I", "my lib", "-shared", "common.hh", "src/a.cl")
	assert.Equal(t, failure, got.status)
	assert.Contains(t, got.stderr, `cannot read "common.hh"`)
}

func TestGenMatchesTheFixture(t *testing.T) {
	t.Chdir("../gen/fixture")
	want, err := os.ReadFile("bindings.go")
	require.NoError(t, err)
	dir, err := os.Getwd()
	require.NoError(t, err)
	t.Setenv("GOPACKAGE", "fixture")
	assert.Equal(t, outcome{stdout: string(want)}, kiln(nil, "gen", "-I", "include", "-D", "SCALE=2.5f", "kernels.cl"), "run go generate")

	workIn(t)
	got := kiln(nil, "gen", "-o", "new/out.go", "-I", filepath.Join(dir, "include"), "-D", "SCALE=2.5f", filepath.Join(dir, "kernels.cl"))
	require.Equal(t, outcome{}, got)
	written, err := os.ReadFile("new/out.go")
	require.NoError(t, err)
	assert.Equal(t, string(want), string(written), "the output must not depend on the working directory")
}

func TestGenNamesFilesFromTheirCommonFolder(t *testing.T) {
	workIn(t, "gpu/sim/a.cl", `#include "../common.h"`, "gpu/common.h", "", "gpu/b.cl", `#include "gpu/common.h"`)
	assert.Contains(t, kiln(nil, "gen", "-pkg", "p", "gpu/sim/a.cl").stdout, `Files: []string{"sim/a.cl"}`)
	assert.Contains(t, kiln(nil, "gen", "-pkg", "p", "gpu/b.cl").stdout, `Files: []string{"gpu/b.cl"}`)

	require.NoError(t, os.Symlink("gpu/sim", "link"))
	link, err := filepath.Abs("link")
	require.NoError(t, err)
	t.Chdir(link)
	assert.Contains(t, kiln(nil, "gen", "-pkg", "p", "a.cl").stdout, `Files: []string{"sim/a.cl"}`)
}

func TestGenKeepsTheOldFileAfterAnError(t *testing.T) {
	workIn(t, "a.cl", "kernel void k(int n) { vendor_call(n); }", "out.go", "old")
	got := kiln(nil, "gen", "-pkg", "p", "-o", "out.go", "a.cl")
	assert.Equal(t, failure, got.status)
	assert.Contains(t, got.stderr, "a.cl:1:24: error")
	old, err := os.ReadFile("out.go")
	require.NoError(t, err)
	assert.Equal(t, "old", string(old))

	assert.Contains(t, kiln(nil, "gen", "-pkg", "p", "-unchecked", "a.cl").stdout, "K(q *compute.Queue, r compute.Range, n int32) error")
}

func TestGenBindsKernelsWithAndWithoutSubGroups(t *testing.T) {
	workIn(t, "a.cl", `
		#ifdef cl_khr_subgroups
		kernel void fast(global int *p) { *p = REDUCE(1); }
		#else
		kernel void plain(global int *p) {}
		#endif
		kernel void always(global int *p) {}`)
	const warning = "warning: the program builds only without sub-groups"
	for function, warns := range map[string]bool{"sub_group_reduce_add": false, "vendor_reduce": true} {
		got := kiln(nil, "gen", "-pkg", "p", "-D", "REDUCE="+function, "a.cl")
		require.Zero(t, got.status, got.stderr)
		assert.Equal(t, warns, strings.Contains(got.stderr, warning), got.stderr)
		assert.Contains(t, got.stdout, "{name: \"plain\", optional: true},\n\t\t{name: \"always\"},\n\t\t{name: \"fast\", optional: true},\n")
	}
}

func TestGenWarnsOfAnEmptyFile(t *testing.T) {
	workIn(t, "a.cl", "")
	assert.Equal(t, outcome{stderr: "kiln gen: warning: there are no kernels in a.cl\n"}, kiln(nil, "gen", "-pkg", "p", "-o", "a.go", "a.cl"))
}

func TestInfo(t *testing.T) {
	t.Setenv("KILN_DEVICE", "")
	small, large := mock.MinimalDevice(), mock.DiscreteGPU()
	large.Name, large.LocalMemory = `GPU "one"`, 48<<10
	b := mock.New(mock.Options{Platforms: []mock.Platform{
		{Err: errors.New("out of order")}, {Devices: []driver.DeviceInfo{small, large}},
	}})

	got := kiln(b, "info")
	assert.Equal(t, success, got.status)
	assert.Regexp(t, `(?s)Problem .*out of\s+order.*Device 0: `+small.Name+`\n.*Device 1: GPU "one" \(default\)\n.*Local memory +48 KiB`, got.stdout)
	assert.Regexp(t, `(?s)Backend +mock\n.*\nSkipped +mock: .*out of\s+order.*-backend auto`, got.stdout)

	var r struct {
		Platforms []struct {
			Devices []struct {
				Name, Type  string
				Chosen      bool
				LocalMemory int
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(kiln(b, "info", "-json").stdout), &r))
	devices := r.Platforms[1].Devices
	assert.False(t, devices[0].Chosen)
	assert.Equal(t, []any{large.Name, "GPU", true, 48 << 10}, []any{devices[1].Name, devices[1].Type, devices[1].Chosen, devices[1].LocalMemory})
}

func TestInfoWithNoDriver(t *testing.T) {
	none := mock.New(mock.Options{Platforms: []mock.Platform{}})
	got := kiln(none, "info")
	assert.Equal(t, failure, got.status)
	assert.Contains(t, got.stderr, "the mock has no platform", "the backend's own advice")
	assert.Contains(t, kiln(none, "info", "-json").stdout, `"Platforms": []`)
}
