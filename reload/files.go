package reload

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/kiln/kiln/compute"
)

// A watchedFS is a folder that watches whatever is opened in it, or sought in
// vain. It watches the folders around a file, not the file, because many editors
// save by renaming a new file over the old one.
type watchedFS struct {
	root    string
	watcher *fsnotify.Watcher
	used    atomic.Bool

	mu sync.Mutex
	// wanted holds the paths of the files and of the folders that lead to them.
	wanted map[string]bool
}

func newWatchedFS(dir string) (*watchedFS, error) {
	fail := func(kind, err error, fix string) error {
		return &compute.Error{Op: "watch", Label: dir, Kind: kind, Detail: err.Error() + "; " + fix, Cause: err}
	}
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil {
		_, err = os.ReadDir(root)
	}
	if err != nil {
		return nil, fail(compute.ErrArgument, err, "name the folder that holds the kernels")
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		if err = watcher.Add(root); err != nil {
			err = errors.Join(err, watcher.Close())
		}
	}
	if err != nil {
		return nil, fail(compute.ErrLimit, err, "raise the system's limit on file watchers")
	}
	_ = watcher.Add(filepath.Dir(root)) // Only needed to see the root come back.
	return &watchedFS{root: root, watcher: watcher, wanted: map[string]bool{root: true}}, nil
}

// Open starts to watch before it reads, so that no change falls in between.
func (w *watchedFS) Open(name string) (fs.File, error) {
	if fs.ValidPath(name) {
		path := filepath.Join(w.root, filepath.FromSlash(name))
		w.watch(path)
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			w.watch(target)
		}
	}
	file, err := os.DirFS(w.root).Open(name)
	if err == nil {
		w.used.Store(true)
	}
	return file, err
}

// watch notes path and its folders within the root, which may come and go too.
func (w *watchedFS) watch(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for inside := true; inside && path != w.root; path = filepath.Dir(path) {
		w.wanted[path] = true
		_ = w.watcher.Add(filepath.Dir(path)) // A missing folder is seen from the one above.
		inside = strings.HasPrefix(path, w.root)
	}
}

// awaitChange blocks until a wanted file has changed and then all have been quiet
// for a while. It reports false once w is closed.
func (w *watchedFS) awaitChange(quiet time.Duration) bool {
	var settled <-chan time.Time
	for {
		select {
		case <-settled:
			return true
		case _, open := <-w.watcher.Errors:
			if !open {
				return false
			}
			settled = time.After(quiet) // Events may have been lost.
		case e, open := <-w.watcher.Events:
			if !open {
				return false
			}
			if e.Op != fsnotify.Chmod && w.wants(e.Name) {
				settled = time.After(quiet)
			}
		}
	}
}

// unused reports whether no file has been found in the folder.
func (w *watchedFS) unused() bool { return !w.used.Load() }

func (w *watchedFS) wants(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.wanted[path]
}

func (w *watchedFS) Close() error { return w.watcher.Close() }
