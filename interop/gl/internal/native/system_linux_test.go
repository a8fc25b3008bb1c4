package native

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
)

func TestOtherSystems(t *testing.T) {
	if os.Getenv("KILN_BACKEND") != "opencl" {
		t.Skip("set KILN_BACKEND=opencl to run the tests that need a C compiler")
	}
	path := filepath.Join(t.TempDir(), "systems.so")
	log, err := exec.Command(cmp.Or(os.Getenv("CC"), "cc"), "-shared", "-fPIC", "-o", path, "testdata/systems.c").CombinedOutput()
	require.NoError(t, err, "%s", log)
	library, err := ffi.Open(path)
	require.NoError(t, err)
	makeCurrent, err := library.Lookup("make_current")
	require.NoError(t, err)

	for goos, want := range map[string]driver.GLContext{
		"windows": {System: driver.WGL, Context: 100, Display: 101},
		"darwin":  {System: driver.CGL, Context: 100, Display: 102},
	} {
		systems := systemsOf(goos)
		systems[0].libraries = []string{path}
		makeCurrent.Call1(0)
		_, err := detect(systems)
		assert.ErrorIs(t, err, driver.ErrArgument)
		assert.ErrorContains(t, err, want.System.String()+" has none, EGL is not installed")

		makeCurrent.Call1(100)
		b, err := detect(systems)
		require.NoError(t, err)
		assert.Equal(t, want, b.handles)
		assert.EqualValues(t, 11, int32(b.find("glFinish").Call0()))
		assert.EqualValues(t, 11, int32(b.find("glFlush").Call0()))
		assert.Zero(t, b.find("glAbsent"))
		if goos == "windows" {
			assert.EqualValues(t, 32, int32(b.find("glFenceSync").Call0()))
		}
	}
}

func TestLastWords(t *testing.T) {
	a, b, c := lastWords(false, 1, 2, 3)
	assert.Equal(t, []uintptr{1, 2, 3}, []uintptr{a, b, c})
	a, b, _ = lastWords(true, 1, 2, 3)
	assert.Equal(t, []uint64{0x2_0000_0001, 3}, []uint64{uint64(a), uint64(b)})
}
