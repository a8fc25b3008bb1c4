package cli

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/gen"
)

const genHelp = `Usage: kiln gen -pkg NAME -o FILE [flags] FILE.cl...

Gen writes Go bindings for the program that the files make together: structs
with the device's layout, constants for enums and simple defines, and a typed
method for each kernel. The sources and their includes are embedded. For example:

  //go:generate go run github.com/kiln/kiln/cmd/kiln gen -o kernels.go step.cl

Flags:
`

func (a *app) gen(flags *flag.FlagSet) func([]string) error {
	s := sourceFlags(flags)
	c := gen.Config{Target: target()}
	flags.StringVar(&c.Package, "pkg", "", "the Go package's `NAME`; go generate supplies a default")
	flags.StringVar(&c.Name, "name", "", "call the kernels' type `NAME` and add that to the functions' names, for several programs in a package")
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
		}
		read := &disk{}
		bundled, err := s.bundle(read, files)
		if err == nil && !*unchecked {
			err = compile(a.stderr, files[0], bundled.Text, s.words)
		}
		if err != nil {
			return err
		}
		if len(clc.Signatures(bundled.Text, s.words, c.Target)) == 0 {
			fmt.Fprintf(a.stderr, "kiln gen: warning: there are no kernels in %s\n", strings.Join(files, ", "))
		}
		if err := s.relocate(&c, files, read.opened); err != nil {
			return err
		}
		code, err := gen.Generate(c)
		if err != nil {
			return err
		}
		return a.write(*output, code, read.opened)
	}
}

// relocate fills in the sources of c, named from the deepest folder that holds
// them all. The output then depends on no path outside that folder.
func (s *sources) relocate(c *gen.Config, files, opened []string) error {
	c.Defines, c.Options = s.defines, s.options
	opened, err := absolute(opened)
	if err != nil {
		return err
	}
	// The working directory is an include directory only if it has to be.
	for _, dirs := range [][]string{s.includeDirs, append(slices.Clone(s.includeDirs), ".")} {
		paths, err := absolute(slices.Concat(files, dirs))
		if err != nil {
			return err
		}
		root := commonRoot(filepath.Dir(paths[0]), slices.Concat(paths, opened))
		names, err := relative(root, paths)
		if err != nil {
			return err
		}
		c.FS, c.Files, c.IncludeDirs = os.DirFS(root), names[:len(files)], names[len(files):]
		found := &recorder{FS: c.FS, root: root}
		moved := sources{defines: s.defines, includeDirs: c.IncludeDirs, words: s.words}
		if _, err := moved.bundle(found, c.Files); err == nil && sameSet(found.opened, opened) {
			return nil
		}
	}
	return errors.New("an include can be found only by its absolute path; name it relative to the including file, or use -I")
}

// A recorder lists the files that are opened below root.
type recorder struct {
	fs.FS
	root   string
	opened []string
}

func (r *recorder) Open(name string) (fs.File, error) {
	f, err := r.FS.Open(name)
	if err == nil {
		r.opened = append(r.opened, filepath.Join(r.root, name))
	}
	return f, err
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
}

func absolute(paths []string) ([]string, error) {
	return mapPaths(paths, filepath.Abs)
}

func relative(root string, paths []string) ([]string, error) {
	return mapPaths(paths, func(path string) (string, error) {
		name, err := filepath.Rel(root, path)
		return filepath.ToSlash(name), err
	})
}

func mapPaths(paths []string, f func(string) (string, error)) ([]string, error) {
	out := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if out[i], err = f(path); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// commonRoot returns the deepest folder at or above root that holds all paths.
func commonRoot(root string, paths []string) string {
	for _, path := range paths {
		for root != filepath.Dir(root) {
			if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
				break
			}
			root = filepath.Dir(root)
		}
	}
	return root
}

// write stores code at path, unless it is there already. It never replaces a source.
func (a *app) write(path string, code []byte, sources []string) error {
	if path == "" || path == "-" {
		_, err := a.stdout.Write(code)
		return err
	}
	if target, err := os.Stat(path); err == nil && target.Mode().IsRegular() {
		for _, name := range sources {
			if source, err := os.Stat(name); err == nil && os.SameFile(source, target) {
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
