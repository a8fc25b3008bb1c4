package driver

import "github.com/kiln/kiln/internal/enum"

// GLSystem is the window-system binding that made an OpenGL context.
type GLSystem uint8

// The bindings.
const (
	GLX GLSystem = iota
	EGL
	WGL
	CGL
)

func (s GLSystem) String() string { return enum.Name(s, "GLX", "EGL", "WGL", "CGL") }

// GLContext names an OpenGL context. The engine owns its handles.
type GLContext struct {
	System GLSystem
	// Context is the GLXContext, EGLContext, HGLRC or CGLContextObj.
	Context uintptr
	// Display is the X11 Display, the EGLDisplay, the HDC, or CGL's share group.
	Display uintptr
}

// GLPlatform is a [Platform] that may share OpenGL's own objects. Here and in
// [GLSharer] and [GLQueue], the OpenGL context is current on the calling thread.
type GLPlatform interface {
	// GLDevices lists the devices that are safe to pass to NewGLContext, starting
	// with the one that runs the OpenGL context. If there are none, the error
	// says why.
	GLDevices(GLContext) ([]Device, error)
	// NewGLContext returns a context that is a [GLSharer] and whose queues are
	// each a [GLQueue].
	NewGLContext(Device, GLContext) (Context, error)
}

// GLImage names one level of an OpenGL texture, or a renderbuffer.
type GLImage struct {
	Name uint32
	// Target is an OpenGL texture target, a cube face or GL_RENDERBUFFER.
	Target uint32
	Level  int
}

// GLRenderbuffer is the [GLImage.Target] of a renderbuffer.
const GLRenderbuffer = 0x8D41

// GLSharer makes memory that aliases OpenGL objects. Such memory is never the
// parent of a sub-buffer or an image, and is used only while it is acquired.
type GLSharer interface {
	ShareGLBuffer(name uint32, access Access) (Memory, error)
	// ShareGLImage fails unless kernels will see the image in the given format.
	ShareGLImage(image GLImage, format ImageFormat, access Access) (Memory, error)
	// SyncsWithGL reports whether acquiring and releasing order themselves with
	// OpenGL's commands. If not, the caller finishes the work of one side before
	// the other starts.
	SyncsWithGL() bool
}

// GLQueue passes memory from a [GLSharer] between OpenGL and the device. Its
// methods queue a command as those of [Queue] do, and should not allocate.
type GLQueue interface {
	AcquireGL([]Memory) error
	// ReleaseGL returns an event.
	ReleaseGL([]Memory) (Event, error)
}
