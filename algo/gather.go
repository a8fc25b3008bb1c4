package algo

import "github.com/kiln/kiln/compute"

// Gather sets dst[i] to src[indices[i]], or to the zero value if that index lies
// outside src. [Options.Len] counts indices. The array dst must be at least as
// long as indices, and overlap neither it nor src. Gather does not wait.
func Gather[T any, I Index](q *compute.Queue, dst, src *compute.Array[T], indices *compute.Array[I], opts ...Options) error {
	r := recipe{family: gathering, element: layoutOf[T]().opaque()}
	req := newRequest("algo.Gather", q, opts, r, operands{
		operandOf("indices", indices, reads), operandOf("dst", dst, writes), operandOf("src", src, reads|anyLength),
	})
	return req.run(nil, func(c *call) {
		c.launch("gather", c.program.tiles(c.limit), dst, src, src.Len(), indices, c.limit, c.length.buffer, c.length.index)
	})
}

// Iota sets dst[i] to i. It does not wait.
func Iota[T Number](q *compute.Queue, dst *compute.Array[T], opts ...Options) error {
	r := recipe{family: numbering, element: layoutOf[T]().unsigned()}
	req := newRequest("algo.Iota", q, opts, r, operands{operandOf("dst", dst, writes)})
	return req.run(nil, func(c *call) {
		c.launch("iota", c.program.tiles(c.limit), dst, c.limit, c.length.buffer, c.length.index)
	})
}
