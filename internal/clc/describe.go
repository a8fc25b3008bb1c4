package clc

import (
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/syntax"
	"github.com/kiln/kiln/internal/clc/token"
	"github.com/kiln/kiln/internal/clc/tree"
)

// A Description is what a program shows to the host.
type Description struct {
	File *source.File
	// Program has the types, the enumerators and the kernels, without bodies.
	// A type is doubtful if it has an error, or if a driver may see another.
	Program *tree.Program
	Defines []Define // in source order
}

// A Define is a macro that stands for the same number or string on every driver.
type Define struct {
	Name   string
	Pos    source.Pos
	Number *tree.Const // nil for a string
	Text   string
}

// Describe reads the declarations of text, as [Signatures] does. It fails only
// if a limit is passed.
func Describe(name, text string, options []string, t Target) (*Description, error) {
	b, program := outline(name, text, options, t)
	if program == nil {
		return nil, b.diags
	}
	d := &Description{File: b.file, Program: program}
	for _, macro := range b.preprocessor.Constants() {
		if define, ok := b.evaluate(macro); ok {
			d.Defines = append(d.Defines, define)
		}
	}
	return d, b.diags.Err()
}

func (b *build) evaluate(macro token.Token) (Define, bool) {
	define := Define{Name: macro.Text, Pos: source.Pos{File: b.file, Offset: int(macro.Offset)}}
	tokens, certain := b.preprocessor.Expand([]token.Token{macro})
	if !certain {
		return define, false
	}
	x := b.syntax.ParseExpr(append(tokens, token.Token{Offset: macro.Offset}), b.diags)
	if literal, ok := x.(*syntax.Literal); ok && literal.Kind == token.String {
		define.Text = literal.Text
		return define, true
	}
	if x != nil {
		define.Number = b.checker.Constant(x)
	}
	return define, define.Number != nil && define.Number.T.Kind.IsArithmetic()
}
