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
	var resolved string
	if err == nil {
		_, err = os.ReadDir(root)
	}
	if err == nil {
		resolved, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, fail(compute.ErrArgument, err, "name the folder that holds the kernels")
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		if err = watcher.Add(resolved); err != nil {
			err = errors.Join(err, watcher.Close())
		}
	}
	if err != nil {
		return nil, fail(compute.ErrLimit, err, "raise the system's limit on file watchers")
	}
	return &watchedFS{root: root, watcher: watcher, wanted: map[string]bool{}}, nil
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

// watch notes path and the folders that lead to it, which may come and go too. It
// starts just above the root, or at the nearest folder above that exists.
func (w *watchedFS) watch(path string) {
	dir := filepath.Dir(path)
	if dir == path {
		return
	}
	if _, err := os.Stat(dir); err != nil || strings.HasPrefix(dir, w.root) {
		w.watch(dir)
	}
	// Events name a folder in one way only, so links must not give it several names.
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return // A missing folder is seen from the one above.
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wanted[fold(dir)], w.wanted[fold(filepath.Join(dir, filepath.Base(path)))] = true, true
	_ = w.watcher.Add(dir) // If that fails, the other folders are still worth watching.
}

// fold lets an include match a file whose name differs in case, as some file systems do.
func fold(path string) string { return strings.ToLower(filepath.Clean(path)) }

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
	return w.wanted[fold(path)]
}

func (w *watchedFS) Close() error { return w.watcher.Close() }
