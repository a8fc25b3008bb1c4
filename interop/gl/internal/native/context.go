// Package native implements [graphics.API] over the engine's OpenGL context,
// whose functions it finds at run time.
package native

import (
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// Context is an OpenGL context that the engine owns.
type Context struct {
	binding
	functions
	version driver.Version
	es      bool

	staging staging
	// imported holds the imported buffers by name.
	imported map[uint32]importedBuffer

	// Out-parameters live here, so that calls do not allocate.
	word uint32
	long int64
}

// Open adopts the context that is current on this thread.
func Open() (*Context, error) {
	b, err := detect(systemsOf(runtime.GOOS))
	if err != nil {
		return nil, err
	}
	c := &Context{binding: b, imported: map[uint32]importedBuffer{}}
	if err := c.load(entryPoints{"glGetString": &c.getString}); err != nil {
		return nil, err
	}
	c.version = driver.ParseVersion(ffi.GoString(c.getString.Call1(version)))
	c.es = strings.HasPrefix(c.version.Text, "OpenGL ES")
	if !c.version.AtLeast(3, 2) && (!c.es || c.version.Major < 3) {
		return nil, graphics.Errorf(driver.ErrUnsupported,
			"the current context has version %q; ask for OpenGL 3.2 or OpenGL ES 3.0 at least", c.version.Text)
	}
	if err := c.load(c.core()); err != nil {
		return nil, err
	}
	listed := make([]string, c.integer(numExtensions))
	for i := range listed {
		listed[i] = ffi.GoString(c.getStringi.Call2(extensions, uintptr(i)))
	}
	c.loadOptional(func(name string) bool { return slices.Contains(listed, name) })
	return c, nil
}

// Handles names the context.
func (c *Context) Handles() driver.GLContext { return c.handles }

// Current fails unless the context is current on this thread.
func (c *Context) Current() error {
	switch c.current.Call0() {
	case c.handles.Context:
		return nil
	case 0:
		return graphics.Errorf(driver.ErrArgument, "no OpenGL context is current on this thread; "+
			"call from the thread that renders, held there with runtime.LockOSThread")
	}
	return graphics.Errorf(driver.ErrArgument,
		"another OpenGL context is current on this thread; make the one that Open found current again")
}

// Barrier orders the writes of earlier shaders before later commands.
func (c *Context) Barrier() {
	if c.memoryBarrier != 0 {
		c.memoryBarrier.Call1(allBarrierBits)
	}
}

// Finish waits for all earlier commands.
func (c *Context) Finish() { c.finish.Call0() }

// Close deletes the objects that the context made for itself.
func (c *Context) Close() { c.freeStaging() }

func (c *Context) integer(name uintptr) uintptr {
	c.word = 0
	c.getIntegerv.Call2(name, uintptr(unsafe.Pointer(&c.word)))
	return uintptr(c.word)
}

// generate calls a glGen function for one name.
func (c *Context) generate(gen ffi.Func) uint32 {
	c.word = 0
	gen.Call2(1, uintptr(unsafe.Pointer(&c.word)))
	return c.word
}

// remove calls a glDelete function for one name, unless that is zero.
func (c *Context) remove(del ffi.Func, name uint32) {
	if name != 0 {
		c.word = name
		del.Call2(1, uintptr(unsafe.Pointer(&c.word)))
	}
}

// truth reads a GLboolean result.
func truth(result uintptr) bool { return uint8(result) != 0 }
