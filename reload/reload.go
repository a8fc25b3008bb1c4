// Package reload rebuilds kernels while a program runs, whenever one of their
// files or headers is saved.
//
// Builds happen in the background. The frame loop asks [Watcher.Current] for the
// newest kernels that built, so a broken edit costs nothing but its error.
package reload

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/bridge"
)

// settle is how long the files must be quiet before a build. Editors save in
// several steps.
const settle = 30 * time.Millisecond

// Options configures a watcher. The zero value is the default.
type Options struct {
	// Report is called on the watcher's goroutine after each rebuild, with its
	// error or nil. It must not close the watcher. By default, errors are printed
	// on standard error.
	Report func(error)
	// AnyParams accepts an edit that changes the parameters of a kernel or the
	// layout of their types. By default that is an error, since the running
	// program would go on passing the old arguments.
	AnyParams bool
}

// Watcher keeps a value that is made from a program up to date. It is safe for
// concurrent use.
type Watcher[T io.Closer] struct {
	c       compute.Context
	src     compute.Source
	bind    func(compute.Program) (T, error)
	options Options
	files   *watchedFS
	done    chan struct{}

	// last describes the newest good program. Only the watcher's goroutine uses it.
	last struct {
		source string
		shapes map[string][]string
	}

	mu      sync.Mutex
	current T
	// next is a newer value that Current has not handed out yet, if fresh.
	next          T
	fresh, closed bool
	err           error
}

// Watch builds src from the folder dir, which takes the place of src.FS, and then
// again after each change to a file that the build read or looked for.
//
// After each good build, bind takes from the program what the caller needs: one
// kernel, or the bindings that kiln gen writes. The program is closed afterwards.
// If the first build or bind fails, so does Watch.
func Watch[T io.Closer](
	c compute.Context, dir string, src compute.Source, bind func(compute.Program) (T, error), opts ...Options,
) (*Watcher[T], error) {
	if c == nil || bind == nil || len(opts) > 1 {
		return nil, &compute.Error{
			Op: "watch", Label: dir, Kind: compute.ErrArgument,
			Detail: "pass a context and a bind function that are not nil, and at most one Options",
		}
	}
	w := &Watcher[T]{c: c, src: src, bind: bind, done: make(chan struct{})}
	if len(opts) == 1 {
		w.options = opts[0]
	}
	var err error
	if w.files, err = newWatchedFS(dir); err != nil {
		return nil, err
	}
	w.src.FS = w.files
	if w.current, _, err = w.build(); err != nil {
		_ = w.files.Close() // The build's error is the one to act on.
		return nil, err
	}
	if w.files.unused() {
		_, _ = w.current.Close(), w.files.Close() // As above.
		return nil, &compute.Error{
			Op: "watch", Label: dir, Kind: compute.ErrArgument,
			Detail: "the source reads no file, so it can never change; name Files, or use SourceIn of generated bindings",
		}
	}
	go w.run()
	return w, nil
}

// Current returns the newest value that built, without waiting or allocating. Call
// it once a frame: when it returns a new value, it closes the one before. Launches
// that are already queued still run.
func (w *Watcher[T]) Current() T {
	if w == nil {
		var none T
		return none
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fresh {
		_ = w.current.Close() // Nobody is left to act on its failure.
		w.current, w.fresh = w.next, false
	}
	return w.current
}

// Err returns the error of the latest rebuild, or nil if it worked.
func (w *Watcher[T]) Err() error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Close stops watching, waits for a build that is under way, and closes the
// value. Closing again does nothing.
func (w *Watcher[T]) Close() error {
	if w == nil || w.files == nil {
		return nil
	}
	err := w.files.Close()
	<-w.done
	current := w.Current()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil
	}
	w.closed = true
	return errors.Join(err, current.Close())
}

func (w *Watcher[T]) run() {
	defer close(w.done)
	for w.files.awaitChange(settle) {
		value, changed, err := w.build()
		if errors.Is(w.c.Err(), compute.ErrClosed) {
			_ = w.files.Close() // Nothing can be built any more.
		}
		if w.publish(value, changed, err) {
			w.report(err)
		}
	}
}

// publish stores the result of a build, and reports whether it is news.
func (w *Watcher[T]) publish(value T, changed bool, err error) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	news := changed || err != nil || w.err != nil
	if w.err = err; changed {
		if w.fresh {
			_ = w.next.Close() // It was never handed out.
		}
		w.next, w.fresh = value, true
	}
	return news
}

func (w *Watcher[T]) report(err error) {
	if w.options.Report != nil {
		w.options.Report(err)
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "reload: keeping the last good kernels: %v\n", err)
	}
}

// build returns a new value, unless the source is that of the last one.
func (w *Watcher[T]) build() (value T, changed bool, err error) {
	p, err := w.c.Build(w.src)
	if err != nil {
		return value, false, err
	}
	defer p.Close()
	if p.Source() == w.last.source {
		return value, false, nil
	}
	shapes := p.(bridge.Program).Shapes(bridge.Key{})
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if old, ok := w.last.shapes[name]; ok && !w.options.AnyParams && !slices.Equal(old, shapes[name]) {
			return value, false, &compute.Error{
				Op: "reload", Label: name, Kind: compute.ErrArgument,
				Detail: "the parameters changed: " + difference(old, shapes[name]) + "; undo that, or change the Go code too and restart",
			}
		}
	}
	if value, err = w.bind(p); err != nil {
		return value, false, err
	}
	if v := reflect.ValueOf(value); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return value, false, &compute.Error{
			Op: "reload", Label: p.Label(), Kind: compute.ErrArgument,
			Detail: "bind returned nil and no error; return the value to keep, or why there is none",
		}
	}
	if any(value) == any(p) {
		return value, false, &compute.Error{
			Op: "reload", Label: p.Label(), Kind: compute.ErrArgument,
			Detail: "bind returned the program, which is closed after each build; return its kernels",
		}
	}
	w.last.source, w.last.shapes = p.Source(), shapes
	return value, true, nil
}

// difference describes the first change between two lists of parameters.
func difference(old, now []string) string {
	if len(old) == len(now) {
		for i := range old {
			if old[i] != now[i] {
				return fmt.Sprintf("argument %d was %s, and is now %s", i, old[i], now[i])
			}
		}
	}
	return fmt.Sprintf("there were %d, and are now %d", len(old), len(now))
}
