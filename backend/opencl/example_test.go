package opencl_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"

	"github.com/kiln/kiln/backend/opencl"
	"github.com/kiln/kiln/compute"
)

func Example() {
	c, err := compute.Open(opencl.New(), compute.Want{})
	if err != nil {
		log.Fatal(err) // It says what to install.
	}
	defer c.Close()
	fmt.Println("running on", c.Device())
}

// A game can start without OpenCL, and turn its effects off.
func ExampleNew_missingLibrary() {
	backend := opencl.New(opencl.Options{Library: "no-such-library"})
	_, err := compute.Open(backend, compute.Want{})
	fmt.Println(errors.Is(err, compute.ErrNoDevice))
	// Output: true
}

func ExampleQueryDevice() {
	d, err := compute.Choose(opencl.New(), compute.Want{Extensions: []string{"cl_nv_device_attribute_query"}})
	if err != nil {
		log.Fatal(err)
	}
	const warpSize = 0x4003 // CL_DEVICE_WARP_SIZE_NV
	value, err := opencl.QueryDevice(d, warpSize)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(binary.NativeEndian.Uint32(value))
}
