package bundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/preprocess"
	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/token"
)

// A writer copies one file into the bundle.
type writer struct {
	*bundler
	file   *file
	copied int // the offset up to which the text is written

	name  string // of the file in logs, which its own #line directives may change
	shift int    // from a line's number to the one in logs

	branches []branch
	// marked is the number of open conditionals that hold a #line of ours. A
	// driver that skips the branch misses it, so another must follow.
	marked int
}

// A branch is an open conditional.
type branch struct {
	line  int
	added int // the length of bundler.added at its start, or -1 for an include guard
}

func (b *bundler) mark(name string, line int) {
	fmt.Fprintf(&b.out, "#line %d %s\n", line, token.Quote(name))
}

// trusted reports whether only f has ever touched its guard's macro.
func (b *bundler) trusted(f *file) bool {
	definer, touched := b.definers[f.guard]
	return f.guard != "" && (!touched || definer == f)
}

// inline writes f, unless its guard would make that pointless.
func (b *bundler) inline(f *file) error {
	guarded := f.surelyOnce || b.trusted(f)
	if guarded && b.present[f] {
		return nil
	}
	if len(b.stack) > source.MaxIncludeDepth {
		return fmt.Errorf("%w: includes are nested more than %d deep at %q", ErrLimit, source.MaxIncludeDepth, f.name)
	}
	if guarded {
		b.present[f], b.added = true, append(b.added, f)
	}
	b.stack = append(b.stack, f)
	if f.once != "" {
		fmt.Fprintf(&b.out, "#ifndef %s\n", f.once)
	}
	w := &writer{bundler: b, file: f, name: f.name}
	err := w.write()
	if f.once != "" {
		b.out.WriteString("#endif\n")
	}
	b.stack = b.stack[:len(b.stack)-1]
	return err
}

func (w *writer) write() error {
	f := w.file
	w.mark(w.name, 1)
	for i, d := range f.directives {
		if err := w.directive(d, i == 0); err != nil {
			return err
		}
	}
	if f.openComment >= 0 {
		w.copyTo(max(f.openComment, w.copied))
		w.out.WriteString("\n")
		w.fail(1+strings.Count(f.text[:f.openComment], "\n"), "the comment is never closed")
	} else {
		w.copyTo(len(f.text))
		if end := strings.TrimRight(strings.TrimSuffix(f.text, "\n"), " \t\v\f"); strings.HasSuffix(end, `\`) || strings.HasSuffix(end, "??/") {
			w.out.WriteString("\n") // or the next line would be joined to it
		}
	}
	for len(w.branches) > 0 {
		open := w.leaveBranch()
		w.out.WriteString("#endif\n")
		w.fail(open.line, "the conditional has no #endif")
	}
	return w.checkSize()
}

func (w *writer) copyTo(offset int) {
	if open := w.file.openComment; open >= 0 {
		offset = min(offset, open)
	}
	w.out.WriteString(w.file.text[w.copied:offset])
	w.copied = offset
}

// drop writes the text before d, and passes over d itself.
func (w *writer) drop(d directive) {
	w.copyTo(d.start)
	w.out.WriteString("\n")
	if w.copied = d.end; w.file.openComment >= 0 {
		w.copied = min(d.end, w.file.openComment)
	}
}

// resume numbers the line after d, once lines have been put in or left out.
func (w *writer) resume(d directive) {
	w.mark(w.name, max(d.next+w.shift, 1))
	w.marked = len(w.branches)
}

func (w *writer) fail(line int, message string) {
	w.mark(w.name, max(line+w.shift, 1))
	fmt.Fprintf(&w.out, "#error %s\n", token.Quote(message))
}

func (w *writer) directive(d directive, first bool) error {
	switch d.kind {
	case opening:
		b := branch{line: d.line, added: len(w.added)}
		if first && w.trusted(w.file) {
			b.added = -1
		}
		w.branches = append(w.branches, b)
	case alternative, closing:
		w.endBranch(d)
	case define, undefine:
		if definer, touched := w.definers[d.operand]; d.kind == undefine || d.operand != w.file.guard || touched && definer != w.file {
			w.definers[d.operand] = nil
		} else {
			w.definers[d.operand] = w.file
		}
	case lineMark:
		if w.shift = d.number - d.next; d.operand != "" {
			w.name = d.operand
		}
	case pragmaOnce:
		w.drop(d)
		fmt.Fprintf(&w.out, "#define %s\n", w.file.once)
		w.resume(d)
	case include:
		w.drop(d)
		if err := w.include(d); err != nil {
			return err
		}
		w.resume(d)
	default:
	}
	return w.checkSize()
}

func (w *writer) endBranch(d directive) {
	if len(w.branches) == 0 {
		w.drop(d)
		w.fail(d.line, "there is no #if for this directive in its file")
		w.resume(d)
		return
	}
	marked := w.marked >= len(w.branches)
	b := w.leaveBranch()
	if d.kind == alternative {
		w.branches = append(w.branches, b)
	}
	if marked && d.end < len(w.file.text) {
		w.copyTo(d.end)
		w.resume(d)
	}
}

// leaveBranch forgets the files that were included within the innermost conditional.
func (w *writer) leaveBranch() branch {
	b := w.branches[len(w.branches)-1]
	w.branches = w.branches[:len(w.branches)-1]
	if b.added >= 0 {
		for _, f := range w.added[b.added:] {
			delete(w.present, f)
		}
		w.added = w.added[:b.added]
	}
	return b
}

func (w *writer) include(d directive) error {
	name := d.operand
	if name == "" {
		var err error
		if name, err = w.computedName(d.computed); errors.Is(err, ErrLimit) {
			return err
		} else if err != nil {
			w.fail(d.line, err.Error())
			return nil
		}
	}
	f, err := w.find(name, w.file)
	switch {
	case errors.Is(err, ErrLimit):
		return fmt.Errorf("cannot include %q: %w", name, err)
	case err != nil:
		w.fail(d.line, fmt.Sprintf("cannot read the include file '%s': %v", name, err))
	case f == nil && w.fs == nil:
		w.fail(d.line, fmt.Sprintf("cannot find the include file '%s': the source has no FS to look in", name))
	case f == nil:
		w.fail(d.line, fmt.Sprintf("cannot find the include file '%s' beside this file or in an include directory", name))
	case f.library && w.keepLibrary:
		w.mark(w.name, max(d.line+w.shift, 1))
		fmt.Fprintf(&w.out, "#include <%s>\n", f.path)
	case slices.Contains(w.stack, f):
		w.cycle(d, f)
	default:
		return w.inline(f)
	}
	return nil
}

// cycle writes the error for re-entering f, inside the guards that prevent it.
func (w *writer) cycle(d directive, f *file) {
	var chain []string
	for _, link := range w.stack[slices.Index(w.stack, f):] {
		chain = append(chain, link.name)
	}
	guards := slices.DeleteFunc([]string{f.once, f.guard}, func(g string) bool { return g == "" })
	for _, guard := range guards {
		fmt.Fprintf(&w.out, "#ifndef %s\n", guard)
	}
	w.fail(d.line, fmt.Sprintf("include cycle: %s -> %s; add an include guard or #pragma once", strings.Join(chain, " -> "), f.name))
	w.out.WriteString(strings.Repeat("#endif\n", len(guards)))
}

// A macroTracker follows the macros of the bundle so far.
type macroTracker struct {
	*preprocess.Preprocessor
	diags source.Diagnostics
	fed   int // the bytes of the bundle that it has read
}

// computedName returns the file that "#include MACRO" names.
func (b *bundler) computedName(operand []token.Token) (string, error) {
	if b.macros == nil {
		b.macros = &macroTracker{diags: source.Diagnostics{Quiet: true}}
		b.macros.Preprocessor = preprocess.New(preprocess.Config{Prelude: b.prelude}, &b.macros.diags)
	}
	m := b.macros
	m.Feed(source.NewFile("", b.out.String()[m.fed:]))
	m.fed = b.out.Len()
	operand = slices.Clone(operand)
	for i := range operand {
		operand[i].Offset = 0 // they are not from the text that was fed
	}
	expansion, certain := m.Expand(operand)
	name := headerName(expansion)
	switch {
	case m.diags.Limited():
		return "", fmt.Errorf("%w: %s", ErrLimit, m.diags.List[len(m.diags.List)-1].Message)
	case name == "":
		return "", fmt.Errorf(`#include needs "file" or <file>, not '%s'`, token.Join(expansion))
	case !certain:
		return "", fmt.Errorf("the file that '%s' names depends on the driver; put a plain #include in each branch", token.Join(operand))
	}
	return name, nil
}
