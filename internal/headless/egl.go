package headless

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/kiln/kiln/internal/ffi"
)

const (
	eglNone                = 0x3038
	eglSurfaceType         = 0x3033
	eglRenderableType      = 0x3040
	eglExtensions          = 0x3055
	eglContextMajorVersion = 0x3098
	eglOpenGLESAPI         = 0x30A0
	eglOpenGLAPI           = 0x30A2
	eglContextMinorVersion = 0x30FB
	eglContextProfileMask  = 0x30FD
	eglPlatformDevice      = 0x313F
	eglPlatformSurfaceless = 0x31DD
	eglPbufferBit          = 0x01
	eglCoreProfileBit      = 0x01
	eglOpenGLBit           = 0x08
	eglOpenGLES3Bit        = 0x40
)

type egl struct {
	Context
	initialize, bindAPI, chooseConfig, getError ffi.Func
	createContext, destroyContext, makeCurrent  ffi.Func
}

func openEGL(o Options) (*Context, error) {
	lib := load("libEGL.so.1", "libEGL.so")
	e := &egl{
		Context:        Context{getProcAddress: lib.find("eglGetProcAddress")},
		initialize:     lib.find("eglInitialize"),
		bindAPI:        lib.find("eglBindAPI"),
		chooseConfig:   lib.find("eglChooseConfig"),
		getError:       lib.find("eglGetError"),
		createContext:  lib.find("eglCreateContext"),
		destroyContext: lib.find("eglDestroyContext"),
		makeCurrent:    lib.find("eglMakeCurrent"),
	}
	if lib.err != nil {
		return nil, fmt.Errorf("%w; install EGL (Debian: libegl1 and libgl1-mesa-dri)", lib.err)
	}
	err := errors.New("EGL has neither a device nor the surfaceless platform; install a GPU driver or Mesa")
	for _, display := range e.displays(!o.Software) {
		if err = e.create(display, o); err == nil {
			return &e.Context, nil
		}
	}
	return nil, err
}

// displays lists the GPUs if they are wanted, and then Mesa's surfaceless platform.
func (e *egl) displays(gpus bool) (displays []uintptr) {
	getDisplay := e.Func("eglGetPlatformDisplayEXT")
	if getDisplay == 0 {
		return nil
	}
	add := func(platform, native uintptr) {
		if display := getDisplay.Call3(platform, native, 0); display != 0 {
			displays = append(displays, display)
		}
	}
	query, describe := e.Func("eglQueryDevicesEXT"), e.Func("eglQueryDeviceStringEXT")
	if gpus && query != 0 && describe != 0 {
		var devices [16]uintptr
		var count int32
		query.Call3(uintptr(len(devices)), uintptr(unsafe.Pointer(&devices)), uintptr(unsafe.Pointer(&count)))
		for _, device := range devices[:count] {
			if !strings.Contains(ffi.GoString(describe.Call2(device, eglExtensions)), "EGL_MESA_device_software") {
				add(eglPlatformDevice, device)
			}
		}
	}
	add(eglPlatformSurfaceless, 0)
	return displays
}

// create never terminates the display, which the whole process shares.
func (e *egl) create(display uintptr, o Options) error {
	api, renderable := uintptr(eglOpenGLAPI), int32(eglOpenGLBit)
	version := []int32{
		eglContextMajorVersion, 3, eglContextMinorVersion, 3, eglContextProfileMask, eglCoreProfileBit, eglNone,
	}
	if o.ES {
		api, renderable, version = eglOpenGLESAPI, eglOpenGLES3Bit, []int32{eglContextMajorVersion, 3, eglNone}
	}
	if int32(e.initialize.Call3(display, 0, 0)) == 0 || int32(e.bindAPI.Call1(api)) == 0 {
		return e.failure("eglInitialize")
	}
	wanted := []int32{eglSurfaceType, eglPbufferBit, eglRenderableType, renderable, eglNone}
	var config uintptr
	var count int32
	e.chooseConfig.Call5(display, uintptr(unsafe.Pointer(&wanted[0])),
		uintptr(unsafe.Pointer(&config)), 1, uintptr(unsafe.Pointer(&count)))
	if count == 0 {
		return e.failure("eglChooseConfig")
	}
	context := e.createContext.Call4(display, config, 0, uintptr(unsafe.Pointer(&version[0])))
	if context == 0 {
		return e.failure("eglCreateContext")
	}
	e.bind = func(current bool) bool {
		e.bindAPI.Call1(api)
		if !current {
			return int32(e.makeCurrent.Call4(display, 0, 0, 0)) != 0
		}
		return int32(e.makeCurrent.Call4(display, 0, 0, context)) != 0
	}
	e.destroy = func() { e.destroyContext.Call2(display, context) }
	return nil
}

func (e *egl) failure(call string) error {
	return fmt.Errorf("%s failed with EGL error %#x", call, int32(e.getError.Call0()))
}
