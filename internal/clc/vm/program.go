// Package vm runs OpenCL C kernels and checks what they do.
package vm

import (
	"errors"

	"github.com/kiln/kiln/internal/clc/tree"
)

// CompileOptions say how a program is compiled.
type CompileOptions struct {
	// Coverage makes launches count the lines that they run; see [Program.Coverage].
	Coverage bool
}

// A Program is a compiled translation unit. It is safe for concurrent use.
type Program struct {
	Kernels []*Kernel // in source order
}

// A Kernel is a kernel of a program. Its fields must not be changed.
type Kernel struct {
	*tree.Func // Name, Params, RequiredSize, Attributes

	LocalSize   int // bytes of local variables per work-group, without local arguments
	PrivateSize int // bytes of private arrays and structs per work-item
}

// Compile prepares every kernel of p. The text of its error is a build log, and
// the error matches [ErrLimit] if a limit of package lower was passed.
func Compile(p *tree.Program, o CompileOptions) (*Program, error) {
	return nil, errors.ErrUnsupported
}

// Kernel returns the kernel with the given name, or nil.
func (p *Program) Kernel(name string) *Kernel {
	for _, k := range p.Kernels {
		if k.Name == name {
			return k
		}
	}
	return nil
}

// A LineCount says how often a line of source ran, over all work-items.
type LineCount struct {
	File string
	Line int
	Hits uint64
}

// Coverage returns every executable line, those of functions that nothing calls
// included, sorted by file and line, with its count over all launches that have
// ended. It is nil unless the program was compiled for coverage.
func (p *Program) Coverage() []LineCount { return nil }

// A Machine runs launches, one at a time. It keeps its working memory between
// them, so that a repeated launch allocates nothing. The zero value is ready.
type Machine struct{}

// Run runs k over r and returns the number of steps taken, which is the same on
// every run with one worker. The error is a *[Fault] or [ErrCanceled], or
// matches [ErrLaunch] or [ErrLimit]; the machine stays usable after any of them.
// Run keeps none of its arguments.
func (m *Machine) Run(k *Kernel, r Range, args []Arg, o Options) (steps uint64, err error) {
	return 0, errors.ErrUnsupported
}
