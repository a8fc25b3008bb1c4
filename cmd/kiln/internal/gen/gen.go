// Package gen writes Go bindings for an OpenCL C program: structs with the
// device's layout, constants, and a typed method for each kernel.
package gen

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	gotoken "go/token"
	"io/fs"
	"slices"

	"github.com/kiln/kiln/internal/clc"
	"github.com/kiln/kiln/internal/clc/bundle"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/types"
	"github.com/kiln/kiln/kernellib"
)

// Config describes the program, and the Go file to write for it.
type Config struct {
	Package string
	// Name, if not empty, takes the place of "Kernels" and is added to the names
	// of the functions, so that several programs can share a package.
	Name string

	FS          fs.FS
	Files       []string
	IncludeDirs []string
	Defines     map[string]string
	Options     string // for the driver
	Target      clc.Target

	// TypesOnly writes the types and constants of Files, for programs to share.
	TypesOnly bool
	// Shared lists the files in FS whose types and constants are in such a file
	// already. They are used by name, and not declared again.
	Shared []string
}

// Validate reports whether the package and the name can be used in Go.
func (c Config) Validate() error {
	if !gotoken.IsIdentifier(c.Package) || c.Package == "_" {
		return fmt.Errorf("%q is not the name of a Go package", c.Package)
	}
	if c.Name != "" && (!gotoken.IsIdentifier(c.Name) || !gotoken.IsExported(c.Name)) {
		return fmt.Errorf("%q is not an exported Go name", c.Name)
	}
	if c.TypesOnly && c.Name != "" {
		return errors.New("-types writes no kernels; leave -name out")
	}
	return nil
}

// A generator writes one file.
type generator struct {
	Config
	described *clc.Description
	out       bytes.Buffer
	comments  *comments
	global    scope // the names of the Go package
	// prefix starts the Go names of what each program has a copy of.
	prefix  string
	library map[string]bool

	named    map[*types.Type]*namedType // by canonical type
	pending  []*namedType               // still to be written
	pointers bool                       // package unsafe is used
	vectors  bool                       // one of package compute's types is used
}

// Generate returns the formatted Go file. The same input gives the same bytes.
// It does not look for errors in the program: a type that has one is left out.
func Generate(c Config) ([]byte, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	options, err := clc.SplitOptions(c.Options)
	if err != nil {
		return nil, err
	}
	in := bundle.Input{FS: c.FS, Files: c.Files, Library: kernellib.FS(), IncludeDirs: c.IncludeDirs, Defines: c.Defines, Options: options}
	whole, err := bundle.Make(in)
	if err != nil {
		return nil, err
	}
	in.KeepLibrary = true
	embedded, err := bundle.Make(in)
	if err != nil {
		return nil, err
	}
	g := &generator{Config: c, global: scope{}, named: map[*types.Type]*namedType{}, library: map[string]bool{}}
	if g.described, err = describeProgram(whole.Text, options, c.Target); err != nil {
		return nil, err
	}
	g.comments = findComments(whole.Text)

	g.findTypes()
	if c.TypesOnly {
		g.declareShared()
		return g.finish()
	}
	if len(c.Shared) > 0 {
		g.declareShared() // Only the names that this gives are kept.
		g.out.Reset()
		g.pointers = false
	}

	// A kernel that the plainest device would not have may be absent at run time.
	api := g.newAPI(clc.Signatures(whole.Text, options, clc.Target{}))
	g.prefix = c.Name
	g.declare(g.isOwn)
	g.writeKernels(api)
	g.writePending()
	g.writeSource(api, embedded.Text)
	return g.finish()
}

// A filter picks declarations by where they stand.
type filter func(source.Pos) bool

// declare writes the constants and the types that wanted picks.
func (g *generator) declare(wanted filter) {
	g.nameTypes(wanted)
	g.writeDefines(wanted)
	g.writeTypes(wanted)
}

// declareShared comes before all else, so that the shared declarations get the same
// names whichever program includes them.
func (g *generator) declareShared() {
	reserved := []string{"Kernels", "Build", "Bind", "Source", "SourceIn"} // for a program without a Name
	g.global = newScope(reserved...)
	g.declare(g.isShared)
	for _, name := range reserved {
		delete(g.global, name)
	}
}

func (g *generator) isOwn(at source.Pos) bool { return !g.inLibrary(at) && !g.isShared(at) }

func (g *generator) isShared(at source.Pos) bool {
	if g.TypesOnly {
		return !g.inLibrary(at) && !g.fromFlag(at)
	}
	return slices.Contains(g.Shared, at.Position().File)
}

// fromFlag reports whether a macro is one of Config.Defines, which stand in no file.
func (g *generator) fromFlag(at source.Pos) bool { return at.Position().File == bundle.DefinesName }

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(&g.out, format, args...) }

// inLibrary reports whether a declaration comes from one of Kiln's own headers.
func (g *generator) inLibrary(at source.Pos) bool {
	name := at.Position().File
	answer, known := g.library[name]
	if !known {
		_, ours := fs.Stat(kernellib.FS(), name)
		_, theirs := fs.Stat(g.FS, name)
		answer = ours == nil && theirs != nil
		g.library[name] = answer
	}
	return answer
}

func (g *generator) finish() ([]byte, error) {
	var standard, others string
	if !g.TypesOnly {
		standard = "\"errors\"\n\"io/fs\"\n"
	}
	if g.pointers {
		standard += "\"unsafe\"\n"
	}
	if !g.TypesOnly || g.vectors {
		others = "\"github.com/kiln/kiln/compute\"\n"
	}
	text := fmt.Appendf(nil, "// Code generated by kiln gen. DO NOT EDIT.\n\npackage %s\n\n", g.Package)
	if standard+others != "" {
		text = fmt.Appendf(text, "import (\n%s\n%s)\n\n", standard, others)
	}
	text = append(text, g.out.Bytes()...)
	for range 4 { // one pass over a doc comment can leave work for another
		formatted, err := format.Source(text)
		if err != nil {
			return nil, fmt.Errorf("the generated code is not valid Go: %w", err)
		}
		if bytes.Equal(formatted, text) {
			break
		}
		text = formatted
	}
	return text, nil
}
