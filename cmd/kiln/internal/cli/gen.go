package cli

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/cmd/kiln/internal/gen"
	"github.com/kiln/kiln/internal/clc"
)

const genHelp = `Usage: kiln gen -pkg NAME -o FILE [flags] FILE.cl...

Gen writes Go bindings for the program that the files make together: structs
with the device's layout, constants for enums and simple defines, and a typed
method for each kernel. The sources and their includes are embedded. For example:

  //go:generate go run github.com/kiln/kiln/cmd/kiln gen -o kernels.go step.cl

Programs in one package that include the same header declare its types once:

  kiln gen -o types.go -types common.h
  kiln gen -o fluid.go -shared common.h -name Fluid fluid.cl
  kiln gen -o cloth.go -shared common.h -name Cloth cloth.cl

Flags:
`

func (a *app) gen(flags *flag.FlagSet) func([]string) error {
	s := sourceFlags(flags)
	c := gen.Config{Target: target()}
	flags.StringVar(&c.Package, "pkg", "", "the Go package's `NAME`; go generate supplies a default")
	flags.StringVar(&c.Name, "name", "", "call the kernels' type `NAME` and add that to the functions' names, for several programs in a package")
	flags.BoolVar(&c.TypesOnly, "types", false, "write only the files' types and constants, for programs to share")
	var shared []string
	flags.Func("shared", "use what -types wrote for `HEADER` and its includes; may be repeated", func(name string) error {
		shared = append(shared, name)
		return nil
	})
	output := flags.String("o", "", "write to `FILE` instead of standard output")
	unchecked := flags.Bool("unchecked", false, "go on after errors, for sources that use a vendor's extensions")
	return func(files []string) error {
		if c.Package == "" {
			c.Package = os.Getenv("GOPACKAGE")
		}
		switch err := c.Validate(); {
		case len(files) == 0:
			return usagef("no files to generate bindings for")
		case c.Package == "":
			return usagef("-pkg is missing")
		case err != nil:
			return usageError{err}
		case c.TypesOnly && len(shared) > 0:
			return usagef("-types and -shared do not go together; give all shared headers to one run with -types")
		}
		if err := checkPaths(slices.Concat(files, shared), *output); err != nil {
			return err
		}
		read := &disk{}
		bundled, err := s.bundle(read, files)
		if err == nil && !*unchecked {
			err = a.checkForGen(files[0], bundled.Text, s.words)
		}
		if err != nil {
			return err
		}
		if !c.TypesOnly && len(clc.Signatures(bundled.Text, s.words, c.Target)) == 0 &&
			len(clc.Signatures(bundled.Text, s.words, gen.WithoutSubGroups(c.Target))) == 0 {
			fmt.Fprintf(a.stderr, "kiln gen: warning: there are no kernels in %s\n", strings.Join(files, ", "))
		}
		headers := &disk{}
		if len(shared) > 0 {
			if _, err := s.bundle(headers, shared); err != nil {
				return err
			}
		}
		if err := s.relocate(&c, files, read.opened, headers.opened); err != nil {
			return err
		}
		code, err := gen.Generate(c)
		if err != nil {
			return err
		}
		return a.write(*output, code, slices.Concat(read.opened, headers.opened))
	}
}

// checkForGen prints the front end's log. It lets errors pass that only a device with
// sub-groups would meet, since that code often calls a vendor's functions.
func (a *app) checkForGen(name, text string, options []string) error {
	err := compile(a.stderr, name, text, options)
	if err == nil {
		return nil
	}
	if _, _, plainErr := clc.Compile(name, text, options, gen.WithoutSubGroups(target())); plainErr != nil {
		return err
	}
	fmt.Fprintln(a.stderr, "kiln gen: warning: the program builds only without sub-groups; the bindings are written all the same")
	return nil
}

// checkPaths refuses sources that cannot be read twice, and the output that
// "-o *.cl" gives.
func checkPaths(files []string, output string) error {
	if ending := filepath.Ext(output); ending == ".cl" || ending == ".h" {
		return usagef("-o %s would overwrite a source; name a .go file", output)
	}
	for _, name := range files {
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return usagef("%s is a pipe or a device; save the source in a file", name)
		}
	}
	return nil
}

// write stores code at path, unless it is there already. It never replaces a source.
func (a *app) write(path string, code []byte, sources []string) error {
	if path == "" || path == "-" {
		_, err := a.stdout.Write(code)
		return err
	}
	if target, err := os.Stat(path); err == nil && target.Mode().IsRegular() {
		for _, name := range sources {
			if sameFile(name, path) {
				return usagef("-o %s would overwrite a source", path)
			}
		}
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, code) {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return os.WriteFile(path, code, 0o666)
}
