package kernellib_test

import (
	"fmt"
	"log"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/kernellib"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A kernel and the host roll the same dice.
func Example() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	roll := must(c.BuildKernel(compute.Source{Name: "dice.cl", Text: `
		#include "kiln/random.h"

		kernel void roll(global uint *dice, ulong seed) {
			kiln_rng rng = kiln_rng_new(seed, get_global_id(0));
			dice[get_global_id(0)] = 1 + kiln_rng_uint(&rng) % 6;
		}`}, "roll"))

	const seed = 42
	rolled := make([]uint32, 3)
	dice := must(compute.NewArray[uint32](c, len(rolled)))
	if err := c.Queue().Launch(roll, compute.Range1D(len(rolled)), dice, seed); err != nil {
		panic(err)
	}
	if err := dice.Read(c.Queue(), 0, rolled); err != nil {
		panic(err)
	}
	for i, die := range rolled {
		fmt.Println(die, 1+kernellib.NewRNG(seed, uint64(i)).Uint32()%6)
	}
	// Output:
	// 6 6
	// 4 4
	// 1 1
}

func ExamplePhilox() {
	fmt.Printf("%08x\n", kernellib.Philox([4]uint32{}, [2]uint32{}))
	// Output: [6627e8d5 e169c58d bc57ac4c 9b00dbd8]
}
