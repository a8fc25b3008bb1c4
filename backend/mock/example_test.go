package mock_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

// must keeps the examples short.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

const scaleSource = `kernel void scale(global float* x, float by) {
	if (by != 1.0f)
		x[get_global_id(0)] *= by;
}`

func Example() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	scale := must(c.BuildKernel(compute.Source{Name: "scale.cl", Text: scaleSource}, "scale"))

	xs := []float32{1, 2, 3}
	must(c.Queue().Call(scale, compute.Range1D(len(xs)), compute.InOut(xs), 10.0))
	fmt.Println(xs)
	// Output: [10 20 30]
}

func ExampleFault() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	scale := must(c.BuildKernel(compute.Source{Name: "scale.cl", Text: scaleSource}, "scale"))
	heights := must(compute.NewArray[float32](c, 100, compute.ArrayOptions{Label: "heights"}))

	check(c.Queue().Launch(scale, compute.Range1D(128), heights, 2.0))
	err := c.Queue().Finish(context.Background())

	if fault, ok := errors.AsType[*mock.Fault](err); ok {
		fmt.Println(fault.Check, fault.File, fault.Line, fault.Item, fault.Memory, fault.Offset)
	}
	// Output: bounds scale.cl 3 [100 0 0] heights 400
}

func ExampleMinimalDevice() {
	small := mock.MinimalDevice()
	small.GlobalMemory = 1 << 20
	backend := mock.New(mock.Options{Devices: []compute.DeviceInfo{small}})

	c := must(compute.Open(backend, compute.Want{}))
	defer c.Close()
	_, err := c.NewBuffer(compute.BufferOptions{Size: 2 << 20})
	fmt.Println(errors.Is(err, compute.ErrOutOfMemory))
	// Output: true
}

func ExampleBackend_Inject() {
	backend := mock.New()
	c := must(compute.Open(backend, compute.Want{}))
	defer c.Close()

	backend.Inject(mock.Failure{Op: mock.OpNewBuffer, Nth: 2, Kind: compute.ErrOutOfMemory})
	for range 3 {
		_, err := compute.NewArray[float32](c, 16)
		fmt.Println(errors.Is(err, compute.ErrOutOfMemory))
	}
	// Output:
	// false
	// true
	// false
}

func ExampleBackend_Commands() {
	backend := mock.New()
	c := must(compute.Open(backend, compute.Want{}))
	defer c.Close()
	scale := must(c.BuildKernel(compute.Source{Text: scaleSource}, "scale"))
	heights := must(compute.NewArray[float32](c, 100, compute.ArrayOptions{Label: "heights"}))

	check(c.Queue().Launch(scale, compute.Range1D(100), heights, 2.0))
	check(heights.Read(c.Queue(), 0, make([]float32, 4)))
	for _, command := range backend.Commands(mock.OpLaunch, mock.OpRead) {
		fmt.Println(command)
	}
	// Output:
	// launch scale [100]
	// read 16 bytes from "heights"
}

func ExampleStub() {
	backend := mock.New(mock.Options{Stubs: map[string]mock.Stub{
		"scale": func(call *mock.Call) error {
			xs, by := mock.Slice[float32](call, 0), mock.Value[float32](call, 1)
			for i := range call.Global[0] {
				xs[i] *= by
			}
			return nil
		},
	}})

	c := must(compute.Open(backend, compute.Want{}))
	defer c.Close()
	scale := must(c.BuildKernel(compute.Source{Text: "kernel void scale(global float* x, float by) {}"}, "scale"))
	xs := []float32{1, 2, 3}
	must(c.Queue().Call(scale, compute.Range1D(len(xs)), compute.InOut(xs), 10.0))
	fmt.Println(xs)
	// Output: [10 20 30]
}

func ExampleCoverage() {
	var coverage mock.Coverage
	c := must(compute.Open(mock.New(mock.Options{Coverage: &coverage}), compute.Want{}))
	defer c.Close()
	scale := must(c.BuildKernel(compute.Source{Name: "scale.cl", Text: scaleSource}, "scale"))
	must(c.Queue().Call(scale, compute.Range1D(3), compute.InOut([]float32{1, 2, 3}), 1.0))

	check(coverage.WriteLCOV(os.Stdout))
	// Output:
	// SF:scale.cl
	// DA:2,3
	// DA:3,0
	// LF:2
	// LH:1
	// end_of_record
}
