package reload_test

import (
	"fmt"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/reload"
)

func ExampleWatch() {
	c, err := compute.Open(mock.New(), compute.Want{})
	if err != nil {
		panic(err)
	}
	defer c.Close()
	heights := []float32{8, 4}

	fall, err := reload.Watch(c, "testdata", compute.Source{Files: []string{"fall.cl"}},
		func(p compute.Program) (compute.Kernel, error) { return p.Kernel("fall") })
	if err != nil {
		panic(err)
	}
	defer fall.Close()

	for range 2 { // the frame loop
		_, err := c.Queue().Call(fall.Current(), compute.Range1D(len(heights)), compute.InOut(heights))
		fmt.Println(heights, err)
	}
	// Output:
	// [7 3] <nil>
	// [6 2] <nil>
}
