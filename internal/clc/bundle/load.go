package bundle

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/clc/source"
)

// A location is a path in the input's FS or in its Library.
type location struct {
	path    string
	library bool
}

// A loader finds and reads files, each once.
type loader struct {
	fs, library fs.FS
	dirs        []string
	loaded      map[location]loaded
	sought      map[string]bool
}

type loaded struct {
	file *file
	err  error
}

func newLoader(in Input, moreDirs []string) *loader {
	return &loader{
		fs: in.FS, library: in.Library, dirs: slices.Concat(in.IncludeDirs, moreDirs, []string{"."}),
		loaded: map[location]loaded{}, sought: map[string]bool{},
	}
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// find returns the file that an include of name in from means, or nil if there is none.
func (l *loader) find(name string, from *file) (*file, error) {
	name = cleanPath(name)
	candidates := []location{{path: name}}
	if !path.IsAbs(name) {
		candidates[0] = location{path: path.Join(path.Dir(from.path), name), library: from.library}
		for _, dir := range l.dirs {
			candidates = append(candidates, location{path: path.Join(cleanPath(dir), name)})
		}
		candidates = append(candidates, location{path: name, library: true})
	}
	var failure error
	for _, at := range candidates {
		f, err := l.load(at)
		if err == nil || errors.Is(err, ErrLimit) {
			return f, err
		}
		if failure == nil && errors.Is(err, fs.ErrPermission) {
			failure = err
		}
	}
	return nil, failure
}

func (l *loader) load(at location) (*file, error) {
	if known, ok := l.loaded[at]; ok {
		return known.file, known.err
	}
	fsys := l.fs
	if at.library {
		fsys = l.library
	}
	if fsys == nil {
		return nil, fs.ErrNotExist
	}
	text, err := read(fsys, at.path)
	if !at.library && (err == nil || fs.ValidPath(at.path)) {
		l.sought[at.path] = true
	}
	var f *file
	if err == nil {
		f = parseFile(at, Clean(text))
	}
	l.loaded[at] = loaded{f, err}
	return f, err
}

func read(fsys fs.FS, name string) (string, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(f, source.MaxSize+1))
	if n > source.MaxSize {
		err = errTooLarge
	}
	return text.String(), errors.Join(err, f.Close())
}
