package gl_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
	glshare "github.com/kiln/kiln/interop/gl"
)

func TestChoiceOfRoute(t *testing.T) {
	needSoftware(t)
	const plain = 1 << 30
	for name, c := range map[string]struct {
		quirks int
		want   glshare.RouteKind
		reason string
	}{
		"the driver as it is":          {0, glshare.Copy, "not sharing: Portable Computing Language"},
		"named but not advertised":     {namesDevice, glshare.Sharing, ""},
		"advertised with no query":     {advertises | noQuery, glshare.Sharing, ""},
		"neither":                      {noQuery, glshare.Copy, "no device shares with this EGL context"},
		"advertised but not named":     {advertises, glshare.Copy, "CL_INVALID_OPERATION (-59)"},
		"refuses with an unknown code": {namesDevice | noBuffers, glshare.Copy, "(-9876)"},
		"fails to acquire":             {namesDevice | noAcquire, glshare.Copy, "clEnqueueAcquireGLObjects"},
		"loses OpenGL's writes":        {namesDevice | deaf, glshare.Copy, "does not see what OpenGL writes"},
		"loses the device's writes":    {namesDevice | mute, glshare.Copy, "does not see what the device writes"},
		"imports instead":              {imports, glshare.External, "not sharing: "},
		"shares before it imports":     {imports | namesDevice, glshare.Sharing, ""},
		"refuses to import":            {imports | noBuffers, glshare.Copy, "clCreateBufferWithProperties"},
		"has another UUID than OpenGL": {plain, glshare.Copy, "not external: no wanted compute device has the UUID"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, setup{quirks: c.quirks})
			o := glshare.Options{Want: compute.Want{Types: []compute.DeviceType{compute.CPU}}}
			s, err := glshare.Open(r.backend, o)
			require.NoError(t, err)
			route := s.Route()
			require.NoError(t, s.Close())
			assert.Equal(t, c.want, route.Kind, "%v", route)
			assert.Contains(t, route.String(), c.reason)
			require.Len(t, route.Skipped, int(c.want-glshare.Sharing))
			for _, skip := range route.Skipped {
				o.Route = skip.Kind
				_, err := glshare.Open(r.backend, o)
				assert.ErrorIs(t, err, compute.ErrUnsupported)
				assert.ErrorContains(t, err, skip.Reason.Error())
			}
			assert.Zero(t, r.glError())
		})
	}
}

func TestEachObjectFallsBack(t *testing.T) {
	needSoftware(t)
	r := newRig(t, setup{route: glshare.Sharing, quirks: namesDevice}).link()
	for _, c := range []struct {
		quirks        int
		image, buffer glshare.Travel
		reason        string
	}{
		{noImages, glshare.DeviceCopy, glshare.ZeroCopy, "(-9876)"},
		{swizzles, glshare.DeviceCopy, glshare.ZeroCopy, "instead of RGBA unorm8"},
		{noImages | noBuffers, glshare.HostCopy, glshare.HostCopy, "(-9876)"},
	} {
		r.standIn.add(c.quirks)
		i, data := r.newImage(glTexture2D, 0, rgba8, [3]int{3, 2, 1}), noise(64, 1)
		image, b := r.wrapImage(i, glshare.ImageOptions{}), r.wrap(r.glBuffer(data))
		assert.Equal(t, c.image, image.Travel())
		assert.Equal(t, c.buffer, b.Travel())
		assert.ErrorContains(t, image.Fallback(), c.reason)
		r.exchange(i, image)
		r.use(r.add(r.q, b, 1), b, image)
		r.same(added(data, 1), r.glRead(b.Name(), 64))
	}
}

func TestUseRecoversFromFailedAcquire(t *testing.T) {
	needSoftware(t)
	for _, s := range []setup{
		{route: glshare.Sharing, quirks: namesDevice},
		{route: glshare.External, quirks: imports, semaphores: true},
	} {
		t.Run(s.route.String(), func(t *testing.T) {
			r := newRig(t, s).link()
			data := noise(64, 1)
			b := r.wrap(r.glBuffer(data))
			r.standIn.add(noAcquire)
			assert.ErrorContains(t, r.s.Use(r.q, r.add(r.q, b, 1), b), "(-9876)")
			r.standIn.add(0)
			r.use(r.add(r.q, b, 2), b)
			r.same(added(data, 2), r.glRead(b.Name(), 64))
		})
	}
}

// Mesa reads its overrides once, so each old version needs a process.
func TestOldVersions(t *testing.T) {
	needSoftware(t)
	const variable, without = "KILN_TEST_OLD_GL", "-GL_ARB_buffer_storage -GL_EXT_buffer_storage " +
		"-GL_ARB_viewport_array -GL_ARB_shader_image_load_store -GL_EXT_memory_object"
	if os.Getenv(variable) == "" {
		child := exec.Command(os.Args[0], "-test.run=^TestOldVersions$", "-test.v")
		child.Env = append(os.Environ(), variable+"=1",
			"MESA_GL_VERSION_OVERRIDE=3.3", "MESA_GLES_VERSION_OVERRIDE=3.0", "MESA_EXTENSION_OVERRIDE="+without)
		log, err := child.CombinedOutput()
		require.NoError(t, err, "%s", log)
		require.Contains(t, string(log), "--- PASS: TestOldVersions/es")
		return
	}
	t.Run("gl", func(t *testing.T) {
		r := newRig(t, setup{route: glshare.Copy}).link()
		require.True(t, strings.HasPrefix(r.version(), "3.3"), r.version())
		for _, test := range []func(*rig){testBothWays, testRanges, testInterleaved, testTargets, testState} {
			test(r)
		}
	})
	t.Run("es", func(t *testing.T) {
		r := newRig(t, setup{context: es, route: glshare.Copy}).link()
		require.Contains(t, r.version(), "ES 3.0")
		testBothWays(r)
		i := r.newImage(glTexture2DArray, 1, rgba8, [3]int{3, 2, 4})
		_, err := r.tryWrap(i, glshare.ImageOptions{})
		assert.ErrorContains(t, err, "set ImageOptions.Size and InternalFormat")
		_, err = r.tryWrap(i, glshare.ImageOptions{Size: [3]int{3, 2, 5}, InternalFormat: glRGBA8})
		assert.ErrorIs(t, err, compute.ErrArgument, "a size that is too large")
		r.exchange(i, r.wrapImage(i, glshare.ImageOptions{Size: i.size, InternalFormat: glRGBA8}))
		assert.Zero(t, r.glError())
	})
}

func TestDeviceThatRunsOpenGLComesFirst(t *testing.T) {
	needSoftware(t)
	r := newRig(t, setup{})
	owner, large := mock.DefaultDevice(), mock.DefaultDevice()
	owner.Name, large.Name, large.ComputeUnits = "Owner", "Large", 2*owner.ComputeUnits
	r.gl.Call("glGetUnsignedBytei_vEXT", 0x9597, 0, &owner.UUID)
	for variable, want := range map[string]string{"": "Owner", "large": "Large"} {
		t.Setenv("KILN_DEVICE", variable)
		s, err := glshare.Open(mock.New(mock.Options{Devices: []driver.DeviceInfo{large, owner}}), glshare.Options{})
		require.NoError(t, err)
		assert.Equal(t, want, s.Context().Device().Info().Name)
		assert.Equal(t, glshare.Copy, s.Route().Kind)
		require.NoError(t, s.Close())
	}
}
