package source

import "errors"

// ErrLimit is matched by the error of a build that passed one of the limits.
var ErrLimit = errors.New("source exceeds a limit")

// The limits of the front end. All are far above real use; below them, time
// and memory are linear in the size of the source.
const (
	// MaxSize bounds the bytes of source, after includes.
	MaxSize = 16 << 20
	// MaxIncludeDepth bounds the nesting of #include.
	MaxIncludeDepth = 200
	// MaxNesting bounds the nesting of brackets, blocks, declarators, types,
	// conditional directives and macro calls.
	MaxNesting = 256
	// MaxDepth bounds the height of a function's syntax tree, in which each
	// operator of a+b+c+... and each "else if" adds a level.
	MaxDepth = 10000
	// MaxTokens bounds the tokens of a preprocessed program.
	MaxTokens = 4 << 20
	// MaxExpansion bounds the tokens that macros take and produce on the way.
	// A long token counts once for every 16 bytes.
	MaxExpansion = 8 << 20
	// MaxObjectSize bounds the bytes of any one type or variable, and of all
	// of a program's constant data.
	MaxObjectSize = 256 << 20
	// MaxErrors is the number of errors, and of warnings, that a build reports.
	MaxErrors = 50
)
