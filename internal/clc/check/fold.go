package check

import (
	"encoding/binary"
	"math"

	"github.com/kiln/kiln/internal/clc/source"
	"github.com/kiln/kiln/internal/clc/tree"
	"github.com/kiln/kiln/internal/clc/types"
)

// Constants are folded lane by lane, one rounded operation at a time, so that
// the result has the same bits on every machine.

func scalar(at source.Pos, t *types.Type, bits uint64) *tree.Const {
	return &tree.Const{Typed: typed(at, t), Bits: []uint64{bits}}
}

func zero(at source.Pos, t *types.Type) *tree.Const {
	return &tree.Const{Typed: typed(at, t), Bits: make([]uint64, t.Lanes())}
}

// lanewise returns the constant of type t whose lanes f gives.
func lanewise(at source.Pos, t *types.Type, f func(lane int) uint64) *tree.Const {
	k := zero(at, t)
	for i := range k.Bits {
		k.Bits[i] = f(i)
	}
	return k
}

// wrap reduces bits to the range of an integer kind, and extends them again.
func wrap(k types.Kind, bits uint64) uint64 {
	unused := 64 - 8*types.Of(k).Size
	if k.IsSigned() {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits << unused >> unused
}

func floatOf(k types.Kind, bits uint64) float64 {
	if k == types.Double {
		return math.Float64frombits(bits)
	}
	return float64(math.Float32frombits(uint32(bits)))
}

// floatBits rounds x to the kind k. Every NaN becomes the same one, since processors differ in theirs.
func floatBits(k types.Kind, x float64) uint64 {
	switch {
	case k == types.Double && math.IsNaN(x):
		return 0x7ff8000000000000
	case k == types.Double:
		return math.Float64bits(x)
	case math.IsNaN(x):
		return 0x7fc00000
	}
	return uint64(math.Float32bits(float32(x)))
}

func convertLane(from, to types.Kind, bits uint64) uint64 {
	switch {
	case from == to:
		return bits
	case from.IsFloat() && to.IsFloat():
		return floatBits(to, floatOf(from, bits))
	case from.IsFloat():
		return truncate(floatOf(from, bits), to)
	case to == types.Double && from.IsSigned():
		return math.Float64bits(float64(int64(bits)))
	case to == types.Double:
		return math.Float64bits(float64(bits))
	case to.IsFloat() && from.IsSigned():
		return uint64(math.Float32bits(float32(int64(bits))))
	case to.IsFloat():
		return uint64(math.Float32bits(float32(bits)))
	case to.IsInteger():
		return wrap(to, bits)
	}
	return bits
}

// truncate converts x to an integer kind, saturating as the virtual machine does.
func truncate(x float64, to types.Kind) uint64 {
	width := 8 * types.Of(to).Size
	if to.IsSigned() {
		width--
	}
	limit := math.Ldexp(1, width)
	switch {
	case math.IsNaN(x) || x < 0 && !to.IsSigned():
		return 0
	case x >= limit:
		return 1<<width - 1
	case x <= -limit:
		return ^uint64(0) << width
	case x < 0:
		return uint64(int64(x))
	}
	return uint64(x)
}

func negateLane(k types.Kind, bits uint64) uint64 {
	switch {
	case k == types.Double:
		return bits ^ 1<<63
	case k.IsFloat():
		return bits ^ 1<<31
	}
	return wrap(k, -bits)
}

// arithmeticLane applies op, whose divisor is not zero if it is an integer.
// A float operation rounds correctly by way of double, which is wide enough.
func arithmeticLane(op tree.Op, k types.Kind, a, b uint64) uint64 {
	if !k.IsFloat() {
		return wrap(k, integerLane(op, k, a, b))
	}
	x, y := floatOf(k, a), floatOf(k, b)
	switch op {
	case tree.Add:
		return floatBits(k, x+y)
	case tree.Sub:
		return floatBits(k, x-y)
	case tree.Mul:
		return floatBits(k, x*y)
	default:
		return floatBits(k, x/y)
	}
}

func integerLane(op tree.Op, k types.Kind, a, b uint64) uint64 {
	count := b & uint64(8*types.Of(k).Size-1)
	switch op {
	case tree.Add:
		return a + b
	case tree.Sub:
		return a - b
	case tree.Mul:
		return a * b
	case tree.Div:
		if k.IsSigned() {
			return uint64(int64(a) / int64(b))
		}
		return a / b
	case tree.Rem:
		return a - integerLane(tree.Div, k, a, b)*b
	case tree.And:
		return a & b
	case tree.Or:
		return a | b
	case tree.Xor:
		return a ^ b
	case tree.Shl:
		return a << count
	default:
		if k.IsSigned() {
			return uint64(int64(a) >> count)
		}
		return a >> count
	}
}

func compareLanes(op tree.Op, k types.Kind, a, b uint64) bool {
	switch {
	case k.IsFloat():
		return holds(op, floatOf(k, a), floatOf(k, b))
	case k.IsSigned():
		return holds(op, int64(a), int64(b))
	}
	return holds(op, a, b)
}

func holds[T int64 | uint64 | float64](op tree.Op, a, b T) bool {
	switch op {
	case tree.Eq:
		return a == b
	case tree.Ne:
		return a != b
	case tree.Lt:
		return a < b
	case tree.Le:
		return a <= b
	case tree.Gt:
		return a > b
	default:
		return a >= b
	}
}

// encode writes k to the start of data.
func encode(data []byte, k *tree.Const) {
	size := k.T.Lane().Size
	var lane [8]byte
	for i, bits := range k.Bits {
		binary.LittleEndian.PutUint64(lane[:], bits)
		copy(data[i*size:], lane[:size])
	}
}

// reinterpret returns the bytes of k as a constant of type t.
func reinterpret(k *tree.Const, t *types.Type) *tree.Const {
	data := make([]byte, t.Size+8)
	encode(data, k)
	lane := t.Lane()
	return lanewise(k.At, t, func(i int) uint64 {
		return wrap(lane.Kind, binary.LittleEndian.Uint64(data[i*lane.Size:]))
	})
}
