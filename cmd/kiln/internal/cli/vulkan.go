package cli

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/spirv"
)

// optionalFeatures lists what some Vulkan devices lack, and the compiler cannot make up for.
var optionalFeatures = []struct {
	name   string
	remove func(*spirv.Target)
}{
	{"doubles", func(t *spirv.Target) { t.Doubles = false }},
	{"64-bit atomics", func(t *spirv.Target) { t.Atomics64 = false }},
	{"images", func(t *spirv.Target) { t.Images = false }},
	{"sub-groups", func(t *spirv.Target) { t.SubGroups = false }},
}

// A vulkanBuild is a program compiled for one kind of Vulkan device.
type vulkanBuild struct {
	program *tree.Program
	modules []*spirv.Module
	log     string
	err     error
}

func buildForVulkan(name, text string, options []string, t spirv.Target) (b vulkanBuild) {
	if b.program, b.log, b.err = clc.Compile(name, text, options, t.Language()); b.err != nil {
		return b
	}
	if b.modules, b.err = spirv.Compile(b.program, t); b.err != nil {
		b.log += b.err.Error() + "\n"
	}
	return b
}

// checkVulkan prints why a program builds on no Vulkan device, or on only some.
func (a *app) checkVulkan(name, text string, options []string, out *emitter) error {
	built := buildForVulkan(name, text, options, spirv.Richest)
	if errors.Is(built.err, clc.ErrOptions) {
		return usageError{built.err}
	}
	if fmt.Fprint(a.stdout, built.log); built.err != nil {
		return errReported
	}
	a.printNeeds(name, text, options)
	nvidia := spirv.Richest
	nvidia.BreaksIdioms = true // Its divisions take far more operations.
	if _, err := spirv.Compile(built.program, nvidia); err != nil {
		a.printRefusal(name, "of NVIDIA's", err)
	}
	return out.write(name, built)
}

func (a *app) printRefusal(name, devices string, err error) {
	first, _, _ := strings.Cut(err.Error(), "\n")
	fmt.Fprintf(a.stdout, "%s: warning: a Vulkan device %s refuses it: %s\n", name, devices, first)
}

// printNeeds names each optional feature that a program cannot do without.
func (a *app) printNeeds(name, text string, options []string) {
	options = append([]string{"-w"}, options...) // so that a log starts with an error
	plainErr := buildForVulkan(name, text, options, spirv.Plainest).err
	if plainErr == nil {
		return
	}
	explained := false
	for _, feature := range optionalFeatures {
		t := spirv.Richest
		feature.remove(&t)
		if b := buildForVulkan(name, text, options, t); b.err != nil {
			a.printRefusal(name, "without "+feature.name, b.err)
			explained = true
		}
	}
	if !explained {
		a.printRefusal(name, "without any optional feature", plainErr)
	}
}

// An emitter writes each kernel in the form that the flags ask for.
type emitter struct {
	form, dir string
	written   map[string]string // the source of each file
}

func emitFlags(flags *flag.FlagSet) *emitter {
	e := &emitter{written: map[string]string{}}
	flags.StringVar(&e.form, "emit", "", "with -backend vulkan, write each kernel as `ir` to FILE.KERNEL.ir, or as spirv to FILE.KERNEL.spv")
	flags.StringVar(&e.dir, "o", ".", "the `DIR` that -emit writes to")
	return e
}

func (e *emitter) validate(backend string) error {
	switch {
	case e.form != "" && e.form != "ir" && e.form != "spirv":
		return usagef("-emit cannot write %q; use ir or spirv", e.form)
	case e.form != "" && backend != "vulkan":
		return usagef("-emit needs -backend vulkan")
	case e.form == "" && e.dir != ".":
		return usagef("-o needs -emit")
	}
	return nil
}

func (e *emitter) write(source string, built vulkanBuild) (err error) {
	switch e.form {
	case "ir":
		kernels, _ := spirv.Lower(built.program, spirv.Richest) // it has built
		for _, k := range kernels {
			err = errors.Join(err, e.writeFile(source, k.Name+".ir", []byte(k.String())))
		}
	case "spirv":
		for _, m := range built.modules {
			code, _ := binary.Append(nil, binary.LittleEndian, m.Code) // which takes any []uint32
			err = errors.Join(err, e.writeFile(source, m.Name+".spv", code))
		}
	}
	return err
}

func (e *emitter) writeFile(source, ending string, data []byte) error {
	path := filepath.Join(e.dir, strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))+"."+ending)
	if other, taken := e.written[path]; taken && other != source {
		return fmt.Errorf("%s and %s would both write %s; check them apart, each with its own -o", other, source, path)
	}
	e.written[path] = source
	if err := os.MkdirAll(e.dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
