package algo_test

import (
	"fmt"
	"log"

	"github.com/kiln/kiln/algo"
	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func read[T any](q *compute.Queue, a *compute.Array[T]) []T {
	data := make([]T, a.Len())
	check(a.Read(q, 0, data))
	return data
}

func Example() {
	c := must(compute.Open(mock.New(), compute.Want{})) // or opencl.New()
	defer c.Close()
	q, a := c.Queue(), must(compute.ArrayOf(c, []int32{3, -1, 4, 1, 5}))

	total, err := algo.Sum(q, a) // waits for the value
	check(err)
	check(algo.Sort(q, a)) // these two only queue their work
	check(algo.ExclusiveScan(q, a, a))

	fmt.Println(total, read(q, a))
	// Output: 12 [0 -1 0 3 7]
}

// A frame drops the particles behind the camera and orders the others from back
// to front. Their number never leaves the draw command.
func Example_frame() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	q := c.Queue()
	depths := must(compute.ArrayOf(c, []float32{2.5, -1, 7, 0.5, -3, 99}))
	visible := must(compute.NewArray[float32](c, depths.Len()))
	order := must(compute.NewArray[uint32](c, depths.Len()))
	command := must(compute.ArrayOf(c, []uint32{5, 1, 0, 0})) // count, instances, first, base

	live := algo.LenAt(command, 0)
	inFront := algo.Predicate{Expr: "x > 0"}
	_, err := algo.CompactIf(q, visible, depths, inFront, algo.Options{Len: live, Result: algo.At(command, 0)})
	check(err)
	check(algo.Iota(q, order, algo.Options{Len: live}))
	check(algo.SortPairs(q, visible, order, algo.Options{Len: live, Descending: true}))

	fmt.Println(read(q, command), read(q, visible)[:3], read(q, order)[:3])
	// Output: [3 1 0 0] [7 2.5 0.5] [1 0 2]
}

func ExampleBounds() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	vertices := must(compute.ArrayOf(c, [][3]float32{{1, 0, -2}, {-1, 5, 0}, {0, 2, 3}}))

	fmt.Println(algo.Bounds(c.Queue(), vertices))
	// Output: [-1 0 -2] [1 5 3] <nil>
}

func ExampleReduce() {
	c := must(compute.Open(mock.New(), compute.Want{}))
	defer c.Close()
	type hit struct {
		Distance float32
		Object   int32
	}
	nearest := algo.Operator[hit]{
		Expr:     "b.distance < a.distance ? b : a",
		Identity: hit{Distance: 1e30, Object: -1},
		Type:     "Hit",
		Header:   "typedef struct { float distance; int object; } Hit;",
	}
	hits := must(compute.ArrayOf(c, []hit{{9, 0}, {1.5, 1}, {4, 2}}))

	fmt.Println(algo.Reduce(c.Queue(), hits, nearest))
	// Output: {1.5 1} <nil>
}
