package mock_test

import (
	"errors"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func TestDescribedPlatforms(t *testing.T) {
	broken := errors.New("bad driver")
	b := mock.New(mock.Options{Platforms: []mock.Platform{
		{Err: broken},
		{Info: compute.PlatformInfo{Name: "Acme"}, Devices: []compute.DeviceInfo{mock.DefaultDevice(), mock.DiscreteGPU()}},
	}})
	platforms, err := compute.Platforms(b)
	require.NoError(t, err)
	require.Len(t, platforms, 2)
	assert.ErrorIs(t, errorOf(platforms[0].Devices()), broken)
	assert.Equal(t, "Acme", platforms[1].Info().Name)
	assert.True(t, platforms[1].Info().Version.AtLeast(1, 2))

	defaults, err := platforms[1].Devices(compute.DefaultDevice)
	require.NoError(t, err)
	require.Len(t, defaults, 1)
	assert.Equal(t, mock.DefaultDevice().Name, defaults[0].Info().Name)
	best, err := compute.Choose(b, compute.Want{})
	require.NoError(t, err)
	assert.Equal(t, mock.DiscreteGPU().Name, best.Info().Name)
}

func TestMachinesWithNothingToRunOn(t *testing.T) {
	asleep := mock.DefaultDevice()
	asleep.Available = false
	for _, o := range []mock.Options{{Platforms: []mock.Platform{}}, {Platforms: []mock.Platform{{}}}, onDevice(asleep)} {
		assert.ErrorIs(t, errorOf(compute.Open(mock.New(o), compute.Want{})), compute.ErrNoDevice)
	}
}

func TestCompilerFollowsTheDevice(t *testing.T) {
	for name, source := range map[string]string{
		"double":         `kernel void k(global double* x) { *x = 1; }`,
		"image":          `kernel void k(read_only image2d_t im, global float4* x) { *x = read_imagef(im, (int2)(0)); }`,
		"64-bit atomics": "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\nkernel void k(global long* x) { atom_inc(x); }",
		"constants":      `constant int table[20000] = {1}; kernel void k(global int* x) { *x = table[*x]; }`,
	} {
		t.Run(name, func(t *testing.T) {
			newRig(t, mock.Options{}).kernel(source)
			_, err := newRig(t, onDevice(mock.BareDevice())).c.Build(compute.Source{Name: "test.cl", Text: source})
			assert.ErrorIs(t, err, compute.ErrBuild)
			assert.ErrorContains(t, err, "test.cl:")
		})
	}
}

func TestContextBuildsForAllItsDevices(t *testing.T) {
	platforms, err := compute.Platforms(mock.New(mock.Options{
		Devices: []compute.DeviceInfo{mock.DefaultDevice(), mock.MinimalDevice()},
	}))
	require.NoError(t, err)
	devices, err := platforms[0].Devices()
	require.NoError(t, err)
	c, err := compute.NewContext(devices)
	require.NoError(t, err)
	defer c.Close()
	assert.NoError(t, errorOf(c.Build(compute.Source{Text: increment})))
	assert.ErrorIs(t, errorOf(c.Build(compute.Source{Text: `kernel void k(double x) {}`})), compute.ErrBuild)
}

func TestDeviceWithoutDenormalsFlushesThem(t *testing.T) {
	half := func(d compute.DeviceInfo) float32 {
		r := newRig(t, onDevice(d))
		x := []float32{0x1p-126}
		require.NoError(t, errorOf(r.q.Call(r.kernel(`kernel void k(global float* x) { *x *= 0.5f; }`), compute.Range1D(1), compute.InOut(x))))
		return x[0]
	}
	assert.Equal(t, float32(0x1p-127), half(mock.DefaultDevice()))
	assert.Zero(t, math.Float32bits(half(mock.MinimalDevice())))
}

func TestLimitOfALaunch(t *testing.T) {
	r := newRig(t, mock.Options{})
	k := r.kernel(`kernel void k(global int* x) { int a[300000]; a[*x] = 1; barrier(CLK_LOCAL_MEM_FENCE); }`)
	err := r.run(k, compute.Range1D(1024).WithLocal(1024), r.ints("", 1))
	assert.ErrorIs(t, err, compute.ErrLimit)
	assert.Regexp(t, `^kernel "k": limit exceeded: 1024 work-items .* use smaller work-groups$`, requireFault(t, err).Error())
}

func TestLimitsOfAProfile(t *testing.T) {
	r := newRig(t, mock.Options{Platforms: []mock.Platform{
		{Devices: []compute.DeviceInfo{mock.MinimalDevice()}, ImageFormats: mock.RequiredImageFormats()},
	}})
	data := r.ints("", 128)
	assert.ErrorIs(t, r.q.Launch(r.kernel(increment), compute.Range1D(128).WithLocal(128), data), compute.ErrLimit)
	assert.ErrorIs(t, errorOf(r.c.NewQueue(compute.QueueOptions{OutOfOrder: true})), compute.ErrUnsupported)

	hungry := r.kernel(`kernel void k(global int* x) { local int a[9000]; a[*x] = 1; *x = a[0]; }`)
	assert.ErrorIs(t, r.q.Launch(hungry, compute.Range1D(1), data), compute.ErrLimit)

	image := compute.ImageOptions{Width: 1, Height: 1}
	assert.NoError(t, errorOf(r.c.NewImage(image)))
	image.Format.Order = compute.OrderR
	assert.ErrorIs(t, errorOf(r.c.NewImage(image)), compute.ErrUnsupported)
	assert.NoError(t, errorOf(newRig(t, mock.Options{}).c.NewImage(image)))
}

func TestTotalMemoryIsEnforcedAndCostsNothing(t *testing.T) {
	r := newRig(t, onDevice(mock.DiscreteGPU()))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	gigabyte := compute.BufferOptions{Size: 1 << 30}
	var last compute.Buffer
	for range 8 {
		var err error
		last, err = r.c.NewBuffer(gigabyte)
		require.NoError(t, err)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))

	other, err := compute.Open(r.backend, compute.Want{})
	require.NoError(t, err)
	defer other.Close()
	_, err = other.NewBuffer(gigabyte)
	assert.ErrorIs(t, err, compute.ErrOutOfMemory)
	assert.ErrorContains(t, err, "only 0 of the 8589934592 bytes")
	require.NoError(t, last.Close())
	assert.NoError(t, errorOf(other.NewBuffer(gigabyte)))
}

func TestBinaryRunsOnADeviceWithoutACompiler(t *testing.T) {
	source := compute.Source{Text: `kernel void k(global int* x) { *x = N; }`, Options: "-D N=42"}
	program, err := newRig(t, mock.Options{}).c.Build(source)
	require.NoError(t, err)
	binary, err := program.Binary()
	require.NoError(t, err)

	device := mock.DefaultDevice()
	device.Compiler = false
	r := newRig(t, onDevice(device))
	assert.ErrorIs(t, errorOf(r.c.Build(source)), compute.ErrUnsupported)
	loaded, err := r.c.Load(binary)
	require.NoError(t, err)
	k, err := loaded.Kernel("k")
	require.NoError(t, err)
	x := r.ints("", 1)
	require.NoError(t, r.run(k, compute.Range1D(1), x))
	assert.Equal(t, []int32{42}, r.read(x))
}
