package algo

import "github.com/kiln/kiln/compute"

// Sort sorts keys in place, in the order of [cmp.Compare]: NaN comes first, then
// -Inf up to +Inf, and the two zeros are equal. The sort is stable and changes no
// key's bits. It keeps scratch memory of the array's size, and does not wait.
func Sort[K Number](q *compute.Queue, keys *compute.Array[K], opts ...Options) error {
	key := layoutOf[K]()
	r := recipe{family: sorting, key: key.unsigned()}
	req := newRequest("algo.Sort", q, opts, r, operands{operandOf("keys", keys, reads|writes)})
	return req.run(nil, func(c *call) { c.sort(pairs{keys: keys}, key) })
}

// SortPairs is [Sort] with each value following its key. The array of values
// must be at least as long as keys, and must not overlap it. Large values move
// faster by sorting indices from [Iota] and then using [Gather].
func SortPairs[K Number, V any](q *compute.Queue, keys *compute.Array[K], values *compute.Array[V], opts ...Options) error {
	key := layoutOf[K]()
	r := recipe{family: sorting, key: key.unsigned(), element: layoutOf[V]().opaque()}
	req := newRequest("algo.SortPairs", q, opts, r, operands{
		operandOf("keys", keys, reads|writes), operandOf("values", values, reads|writes),
	})
	return req.run(nil, func(c *call) { c.sort(pairs{keys: keys, values: values}, key) })
}

// These agree with keys.cl and group/sort.cl.
const (
	digitBits  = 8
	digitCount = 1 << digitBits

	orderDescending = 1
	orderSigned     = 2

	fewParts = 16
)

// pairs is one side of a sorting pass. The values may be nil.
type pairs struct{ keys, values compute.Buffer }

// sort queues a pass for each byte of the key. There is an even number, so the
// last one writes to the caller's arrays.
func (c *call) sort(from pairs, key layout) {
	order := 0
	if c.options.Descending {
		order |= orderDescending
	}
	if key != key.unsigned() {
		order |= orderSigned
	}
	to := pairs{keys: c.scratch(keysScratch, c.capacity*key.size)}
	if from.values != nil {
		to.values = c.scratch(valuesScratch, c.capacity*c.recipe.element.size)
	}
	if c.program.path == nvidiaPath {
		c.sortTiles(to, from, order)
	} else {
		c.sortParts(to, from, order)
	}
}

func (c *call) sortParts(to, from pairs, order int) {
	parts := c.parts()
	table := c.scratch(partialsScratch, (c.program.maxParts+1)*digitCount*wordSize)
	for pass := range c.recipe.key.size {
		c.launch("sort_count", parts, from.keys, c.limit, c.length.buffer, c.length.index, order, pass*digitBits, table)
		if c.program.path == groupPath && parts > fewParts {
			c.launch("sort_columns", digitCount, table, parts)
		}
		c.launch("sort_parts", parts, to.keys, to.values, from.keys, from.values,
			c.limit, c.length.buffer, c.length.index, order, pass*digitBits, table)
		to, from = from, to
	}
}

func (c *call) sortTiles(to, from pairs, order int) {
	const row = digitCount * wordSize
	totals := c.scratch(totalsScratch, c.recipe.key.size*row)
	status := c.scratch(partialsScratch, c.program.tiles(c.capacity)*2*row)
	c.launch("sort_totals", c.parts(), from.keys, c.limit, c.length.buffer, c.length.index, order, totals, status)
	for pass := range c.recipe.key.size {
		c.launch("sort_once", c.program.tiles(c.limit), to.keys, to.values, from.keys, from.values,
			c.limit, c.length.buffer, c.length.index, order, pass, totals, status)
		to, from = from, to
	}
	if c.err != nil {
		// The passes that would have zeroed the totals again will not run.
		c.workspace.discard(totalsScratch)
	}
}
