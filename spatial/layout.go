package spatial

import (
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/round"
)

// GridOptions describe a [Grid].
type GridOptions struct {
	// CellSize is the edge of a cell, and must be set. A search of any radius is
	// right, and fastest with cells about as large as that.
	CellSize float32
	// Min and Max are the corners of a box that holds most points. Those outside it
	// share its outermost cells, where they are still found. If both are zero the
	// grid is hashed: it has no bounds, and takes no memory for empty space.
	Min, Max [3]float32
	// Dimensions is 2 or 3. It defaults to 2 if the element, or its first field, is
	// two float32, and else to 3. With 2, z counts neither in the points nor in the box.
	Dimensions int
	// Label names the grid in errors.
	Label string
}

// header is kiln_private_grid_header of kiln/grid.h. The buffer's layout and its hash
// must stay as they are, since saved programs hold the code that reads them.
type header struct {
	Origin, First, Last               compute.Float4
	StrideY, StrideZ, Buckets, Hashed uint32
	Starts                            compute.Uint4
}

// layout is where a grid's points come from and go to.
type layout struct {
	header header
	// stride counts the floats in an element.
	capacity, stride, dimensions int
}

const (
	wordSize  = 4
	pointSize = 16
	// sparePoints lets a search read four points at a time.
	sparePoints = 3
	// maxCount, of points and of cells, keeps the buffer's words countable in 31 bits.
	maxCount = 1 << 28
	// farthestCell bounds a hashed grid's cells, so that their differences fit in 31 bits.
	farthestCell = 1 << 29
)

// planLayout checks a grid's description. Alignment is that of sub-buffers.
func planLayout(element reflect.Type, capacity, alignment int, o GridOptions) (l layout, err error) {
	floats := leadingFloats(element)
	l = layout{capacity: capacity, stride: int(element.Size()) / wordSize, dimensions: o.Dimensions}
	if l.dimensions == 0 {
		l.dimensions = defaultDimensions(element)
	}
	switch inverse := float64(1 / o.CellSize); {
	case l.dimensions != 2 && l.dimensions != 3:
		return l, errorf(compute.ErrArgument, "Dimensions is %d; use 2 or 3", l.dimensions)
	case floats < 2:
		return l, errorf(compute.ErrArgument, "%v starts with %d float32, but a point has 2 or 3; put the position first, as float32",
			element, floats)
	case floats < l.dimensions:
		return l, errorf(compute.ErrArgument, "%v starts with %d float32, but a point has 3; set Dimensions to 2", element, floats)
	case capacity < 0:
		return l, errorf(compute.ErrRange, "the capacity is %d; it must not be negative", capacity)
	case capacity > maxCount:
		return l, errorf(compute.ErrLimit, "the capacity is %d, and the most is %d; use several grids", capacity, maxCount)
	case !(inverse >= 0x1p-126 && inverse <= math.MaxFloat32):
		return l, errorf(compute.ErrArgument, "CellSize is %v; set it to a positive number, about the radius of a search", o.CellSize)
	case o.Min == [3]float32{} && o.Max == o.Min:
		l.header = hashedHeader(capacity, l.dimensions)
	default:
		if l.header, err = boundedHeader(l.dimensions, o); err != nil {
			return l, err
		}
	}
	l.header.Origin[3] = 1 / o.CellSize
	step := max(alignment/wordSize, 1)
	words := int(unsafe.Sizeof(l.header))/wordSize + (capacity+sparePoints)*(pointSize/wordSize)
	l.header.Starts[0] = uint32(round.Up(words, step))
	return l, nil
}

// hashedHeader has a power of two of buckets, and at least one for each point.
func hashedHeader(capacity, dimensions int) header {
	h := header{StrideY: 0x9e3779b1, StrideZ: 0xc2b2ae3d, Buckets: 1 << bits.Len(uint(max(capacity, 64)-1)), Hashed: 1}
	for axis := range dimensions {
		h.First[axis], h.Last[axis] = -farthestCell, farthestCell
	}
	return h
}

func boundedHeader(dimensions int, o GridOptions) (h header, err error) {
	cells := [3]float64{1, 1, 1}
	for axis := range dimensions {
		extent := float64(o.Max[axis]) - float64(o.Min[axis])
		if !(extent >= 0 && extent <= math.MaxFloat64) {
			return h, errorf(compute.ErrArgument,
				"Min is %v and Max is %v; make them finite, with Max no less on any axis", o.Min, o.Max)
		}
		// A float32 holds the last cell's number exactly.
		cells[axis] = min(max(math.Ceil(extent/float64(o.CellSize)), 1), 1<<24)
		h.Origin[axis], h.Last[axis] = o.Min[axis], float32(cells[axis]-1)
	}
	count := cells[0] * cells[1] * cells[2]
	if count > maxCount {
		return h, errorf(compute.ErrLimit,
			"the box has %.0f cells, and the most is %d; make CellSize larger, or leave out Min and Max for a hashed grid",
			count, maxCount)
	}
	h.StrideY, h.StrideZ, h.Buckets = uint32(cells[0]), uint32(cells[0]*cells[1]), uint32(count)
	return h, nil
}

func defaultDimensions(t reflect.Type) int {
	switch {
	case t.Size() == 2*wordSize:
		return 2
	case t.Kind() == reflect.Struct && t.NumField() > 0:
		return defaultDimensions(t.Field(0).Type)
	default:
		return 3
	}
}

// leadingFloats returns how many float32 a type starts with, not counting padding.
func leadingFloats(t reflect.Type) (count int) {
	switch t.Kind() {
	case reflect.Float32:
		return 1
	case reflect.Array:
		if count = leadingFloats(t.Elem()); count*wordSize == int(t.Elem().Size()) {
			return count * t.Len()
		}
		return count * min(t.Len(), 1)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name == "_" || int(field.Offset) != count*wordSize {
				break
			}
			count += leadingFloats(field.Type)
		}
		return count
	default:
		return 0
	}
}
