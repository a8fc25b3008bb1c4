// Package source holds what every stage of the OpenCL C front end shares:
// files, positions, diagnostics and the stated limits.
package source

import (
	"fmt"
	"sort"
	"strings"
)

// A File is one source text. Once preprocessing has ended it does not change,
// and is safe for concurrent use.
type File struct {
	Name string
	Text string // lines end in "\n"

	starts []int // the offset of each line
	marks  []lineMark
}

// A lineMark says that the physical line with this index, counted from 0, is
// presented as the given line of the named file.
type lineMark struct {
	index, line int
	name        string
}

// NewFile indexes the lines of text.
func NewFile(name, text string) *File {
	f := &File{Name: name, Text: text, starts: make([]int, 1, strings.Count(text, "\n")+1)}
	for offset := 0; ; {
		n := strings.IndexByte(text[offset:], '\n')
		if n < 0 {
			return f
		}
		offset += n + 1
		f.starts = append(f.starts, offset)
	}
}

// MarkLine records a #line directive that ends at offset: the next line is
// presented as the given line of name. Calls must come in the order of the text.
func (f *File) MarkLine(offset int, name string, line int) {
	f.marks = append(f.marks, lineMark{index: f.lineIndex(offset) + 1, line: line, name: name})
}

func (f *File) lineIndex(offset int) int {
	return sort.SearchInts(f.starts, offset+1) - 1
}

// A Pos is a byte in a file. The zero Pos is unknown. The position of a token
// that came from a macro's body is that of the macro's use.
type Pos struct {
	File   *File
	Offset int
}

// IsValid reports whether p is known.
func (p Pos) IsValid() bool { return p.File != nil }

// Position resolves p, honouring #line directives, in logarithmic time.
func (p Pos) Position() Position {
	f := p.File
	if f == nil {
		return Position{}
	}
	index := f.lineIndex(p.Offset)
	at := Position{File: f.Name, Line: index + 1, Column: p.Offset - f.starts[index] + 1}
	if n := sort.Search(len(f.marks), func(i int) bool { return f.marks[i].index > index }); n > 0 {
		mark := f.marks[n-1]
		at.File, at.Line = mark.name, mark.line+index-mark.index
	}
	return at
}

// LineText returns the line that holds p, without its line end.
func (p Pos) LineText() string {
	f := p.File
	if f == nil {
		return ""
	}
	index := f.lineIndex(p.Offset)
	if index+1 < len(f.starts) {
		return f.Text[f.starts[index] : f.starts[index+1]-1]
	}
	return f.Text[f.starts[index]:]
}

// String returns "file:line:col".
func (p Pos) String() string { return p.Position().String() }

// A Position is a place as the user knows it. Line and Column count from 1,
// the column in bytes.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:col", or "-" for the zero Position.
func (p Position) String() string {
	if p == (Position{}) {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}
