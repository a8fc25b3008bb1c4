package opencl

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kiln/kiln/compute/driver"
)

var (
	_ driver.GLPlatform     = (*platform)(nil)
	_ driver.GLSharer       = (*clContext)(nil)
	_ driver.GLQueue        = (*queue)(nil)
	_ driver.ExternalDevice = (*device)(nil)
	_ driver.Importer       = (*clContext)(nil)
	_ driver.ExternalQueue  = (*queue)(nil)
)

// The keys are spelt as the numbers in the Khronos and Apple headers.
func TestGLProperties(t *testing.T) {
	const context, display = 11, 22
	for _, c := range []struct {
		system driver.GLSystem
		apple  bool
		want   []uintptr
	}{
		{driver.GLX, false, []uintptr{0x2008, context, 0x200A, display}},
		{driver.EGL, false, []uintptr{0x2008, context, 0x2009, display}},
		{driver.WGL, false, []uintptr{0x2008, context, 0x200B, display}},
		{driver.CGL, false, []uintptr{0x200C, display}},
		{driver.CGL, true, []uintptr{0x10000000, display}},
	} {
		gl := driver.GLContext{System: c.system, Context: context, Display: display}
		assert.Equal(t, c.want, glProperties(gl, c.apple), "%v, Apple %v", c.system, c.apple)
	}
}
