package opencl_test

import (
	"encoding/binary"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/backend/opencl"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/ffi"
)

func TestQueriesAndDiscoveryHandles(t *testing.T) {
	b := faulty(t)
	c := open(t, b, compute.Want{Name: "Faulty"})
	d, p := c.Device(), c.Device().Platform()

	version, err := opencl.QueryPlatform(p, 0x0901)
	require.NoError(t, err)
	assert.Equal(t, "experimental\x00", string(version))
	alignment, err := opencl.QueryDevice(d, 0x1019)
	require.NoError(t, err)
	assert.Equal(t, binary.NativeEndian.AppendUint32(nil, 1024), alignment)
	_, err = opencl.QueryDevice(d, 0xbad)
	require.ErrorIs(t, err, compute.ErrArgument)
	require.ErrorContains(t, err, "0xbad: CL_INVALID_VALUE")

	platformID, err := opencl.PlatformHandle(p)
	require.NoError(t, err)
	deviceID, err := opencl.DeviceHandle(d)
	require.NoError(t, err)
	samePlatform, err := b.Platform(platformID)
	require.NoError(t, err)
	sameDevice, err := b.Device(deviceID)
	require.NoError(t, err)
	assert.True(t, samePlatform == p && sameDevice == d)
	_, err = b.Platform(deviceID)
	require.ErrorIs(t, err, compute.ErrArgument)
	_, err = b.Device(platformID)
	require.ErrorIs(t, err, compute.ErrArgument)

	address, err := opencl.ExtensionFunction(p, "clLiveObjectsTEST")
	require.NoError(t, err)
	assert.Equal(t, opencl.LiveObjects(d), int64(ffi.Func(address).Call0()))
	_, err = opencl.ExtensionFunction(p, "clAbsent")
	require.ErrorIs(t, err, compute.ErrUnsupported)
	require.ErrorContains(t, err, "clAbsent")
	_, err = opencl.ExtensionFunction(p, "clLiveObjectsTEST\x00")
	require.ErrorIs(t, err, compute.ErrArgument)
}

func second[T any](_ T, err error) error { return err }

func TestExpertCallsRefuseOtherBackends(t *testing.T) {
	c, err := compute.Open(mock.New(), compute.Want{})
	require.NoError(t, err)
	defer c.Close()
	for i, err := range []error{
		second(opencl.QueryPlatform(nil, 0x0901)),
		second(opencl.QueryDevice(c.Device(), 0x1019)),
		second(opencl.PlatformHandle(c.Device().Platform())),
		second(opencl.DeviceHandle(nil)),
		second(opencl.Handle(c, c.Queue())),
		second(opencl.Handle(nil, nil)),
		second(opencl.ExtensionFunction(nil, "clAny")),
		second((*opencl.Backend)(nil).Platform(1)),
		second((*opencl.Backend)(nil).Device(1)),
	} {
		assert.ErrorIs(t, err, compute.ErrArgument, "call %d", i)
	}
}

func TestHandlesAreTheDriversOwn(t *testing.T) {
	needLinux(t)
	c := openDriver(t)
	library, err := ffi.Open("libOpenCL.so.1")
	require.NoError(t, err)
	contextID, err := opencl.Handle(c, c)
	require.NoError(t, err)

	k := build(t, c, "kernel void k(void) {}")
	program, err := c.Build(compute.Source{Text: "kernel void k(void) {}"})
	require.NoError(t, err)
	array, err := compute.NewArray[float32](c, 4)
	require.NoError(t, err)
	sampler, err := c.NewSampler(compute.SamplerOptions{})
	require.NoError(t, err)
	event, err := c.NewUserEvent()
	require.NoError(t, err)

	// Each function is asked for the object's context.
	for _, test := range []struct {
		object   any
		function string
		key      uintptr
	}{
		{c.Queue(), "clGetCommandQueueInfo", 0x1090},
		{array, "clGetMemObjectInfo", 0x1106},
		{sampler, "clGetSamplerInfo", 0x1151},
		{program, "clGetProgramInfo", 0x1161},
		{k, "clGetKernelInfo", 0x1193},
		{event, "clGetEventInfo", 0x11D4},
	} {
		handle, err := opencl.Handle(c, test.object)
		require.NoError(t, err, test.function)
		get, err := library.Lookup(test.function)
		require.NoError(t, err)
		var owner uintptr
		require.Zero(t, int32(get.Call5(handle, test.key, 8, uintptr(unsafe.Pointer(&owner)), 0)), test.function)
		assert.Equal(t, contextID, owner, test.function)
	}

	require.ErrorIs(t, second(opencl.Handle(c, 7)), compute.ErrArgument)
	require.NoError(t, array.Close())
	require.ErrorIs(t, second(opencl.Handle(c, array)), compute.ErrClosed)
	require.NoError(t, c.Close())
	require.ErrorIs(t, second(opencl.Handle(c, c)), compute.ErrClosed)
}
