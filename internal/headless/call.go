package headless

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/kiln/kiln/internal/ffi"
)

// Call calls an OpenGL function by name, slowly. Arguments are integers, strings,
// pointers, slices or nil; anything else panics.
func (c *Context) Call(name string, args ...any) uintptr {
	var pins runtime.Pinner
	defer pins.Unpin()
	pin := func(p unsafe.Pointer) uintptr {
		pins.Pin(p)
		return uintptr(p)
	}
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := reflect.ValueOf(arg); {
		case arg == nil:
		case v.CanInt():
			words[i] = uintptr(v.Int())
		case v.CanUint():
			words[i] = uintptr(v.Uint())
		case v.Kind() == reflect.String:
			words[i] = pin(unsafe.Pointer(ffi.CString(v.String())))
		default:
			words[i] = pin(v.UnsafePointer())
		}
	}
	result, _, _ := purego.SyscallN(uintptr(c.Func(name)), words...)
	return result
}

// Gen calls a function such as glGenBuffers for one name.
func (c *Context) Gen(function string) uint32 {
	var name uint32
	c.Call(function, 1, &name)
	return name
}

// Integer is glGetIntegerv for one value.
func (c *Context) Integer(name int) int {
	var values [4]int32
	c.Call("glGetIntegerv", name, &values)
	return int(values[0])
}

// Program links a vertex and a fragment shader.
func (c *Context) Program(vertex, fragment string) (uint32, error) {
	const vertexShader, fragmentShader, linkStatus = 0x8B31, 0x8B30, 0x8B82
	program := uint32(c.Call("glCreateProgram"))
	for kind, text := range map[int]string{vertexShader: vertex, fragmentShader: fragment} {
		shader := uint32(c.Call("glCreateShader", kind))
		c.Call("glShaderSource", shader, 1, []*byte{ffi.CString(text)}, nil)
		c.Call("glCompileShader", shader)
		c.Call("glAttachShader", program, shader)
		c.Call("glDeleteShader", shader)
	}
	c.Call("glLinkProgram", program)
	var linked, length int32
	if c.Call("glGetProgramiv", program, linkStatus, &linked); linked == 0 {
		log := make([]byte, 4096)
		c.Call("glGetProgramInfoLog", program, len(log), &length, log)
		return 0, fmt.Errorf("headless OpenGL: the program does not link: %s", log[:length])
	}
	return program, nil
}

// DrawTo binds a new RGBA8 framebuffer and a new vertex array, and sets the
// viewport.
func (c *Context) DrawTo(width, height int) {
	const framebuffer, renderbuffer, colorAttachment0, rgba8 = 0x8D40, 0x8D41, 0x8CE0, 0x8058
	target := c.Gen("glGenRenderbuffers")
	c.Call("glBindRenderbuffer", renderbuffer, target)
	c.Call("glRenderbufferStorage", renderbuffer, rgba8, width, height)
	c.Call("glBindFramebuffer", framebuffer, c.Gen("glGenFramebuffers"))
	c.Call("glFramebufferRenderbuffer", framebuffer, colorAttachment0, renderbuffer, target)
	c.Call("glViewport", 0, 0, width, height)
	c.Call("glBindVertexArray", c.Gen("glGenVertexArrays"))
}
