// Package clc is the front end of an OpenCL C 1.2 compiler. It joins the
// stages preprocess, syntax and check, each a package below this one.
package clc

import (
	"errors"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
)

// ErrLimit is matched by the error of a build that passed one of the limits
// that package source states.
var ErrLimit = source.ErrLimit

// ErrOptions is matched by the error of a build with an invalid option.
var ErrOptions = errors.New("invalid build option")

// A Target describes the device that a program is built for.
type Target struct {
	Extensions  []string // each becomes a macro; cl_khr_fp64 brings double
	Images      bool
	AddressBits int  // 32 or 64; 0 means 64. Only [Signatures] honours 32.
	Embedded    bool // the embedded profile
}

// Compile checks text, which has no includes left to resolve, and returns the
// program and the build log. Name is the text's file name until a #line
// directive gives another. If the build fails, the program is nil and the
// error's text is the log; it may match [ErrLimit] or [ErrOptions].
// Compile is safe for concurrent use.
func Compile(name, text string, options []string, t Target) (program *tree.Program, log string, err error) {
	return nil, "", errors.ErrUnsupported
}

// Signatures returns the parameters of the kernels in text, as a real driver
// will see them. It never fails: kernels that it cannot understand are absent,
// and function bodies are not read.
func Signatures(text string, options []string, t Target) map[string]Signature {
	return nil
}
