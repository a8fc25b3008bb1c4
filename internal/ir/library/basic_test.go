package library

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/kiln/kiln/internal/numeric"
)

// checkBasic holds a function of double/basic.cl to the bits of Go's own operation, also
// where the estimates in floats are as far off as they may be.
func checkBasic(t *testing.T, c call, hard [][]uint64, want func(in []uint64, flushes bool) float64) {
	c.results, c.lanes = []numeric.Type{numeric.Double}, 1
	eachDevice(t, func(t *testing.T, d device) {
		source := d.source(vectorOf(numeric.Double, 1), "double/*")
		if d.rough {
			source = roughness + source
		}
		d.build(t, source, []call{c})(c, append(c.arguments(), hard...), func(in, out []uint64) {
			if want, got := want(in, d.flushes), math.Float64frombits(out[0]); numeric.Bits64(want) != numeric.Bits64(got) {
				t.Fatalf("%s gives %x for %#x, not %x", c.code, got, in, want)
			}
		})
	})
}

func TestWiden(t *testing.T) {
	c := call{name: "widen", code: "r = lib_widen(a);", args: []numeric.Type{numeric.Float}}
	checkBasic(t, c, nil, func(in []uint64, flushes bool) float64 {
		x := float64(math.Float32frombits(uint32(in[0])))
		if flushes && math.Abs(x) < 0x1p-126 {
			return math.Copysign(0, x)
		}
		return x
	})
}

// scaled returns the bits of n*2^exponent.
func scaled(n uint64, exponent int) uint64 { return math.Float64bits(math.Ldexp(float64(n), exponent)) }

func TestDivide(t *testing.T) {
	r, two54 := rand.New(rand.NewPCG(1, 1)), new(big.Int).Lsh(big.NewInt(1), 54)
	var hard [][]uint64
	for i := range uint64(*samples) {
		// With m*y = x*2^54 + k for a small k, the quotient is as near to the tie m as any comes.
		y := []uint64{1<<52 | r.Uint64N(1<<52) | 1, 1<<53 - 1 - i/2%16*2}[i%2]
		divisor, k := new(big.Int).SetUint64(y), big.NewInt(int64(2*r.IntN(8)-7))
		m := new(big.Int).ModInverse(divisor, two54)
		m.Mul(m, k).Mod(m, two54)
		x := m.Mul(m, divisor).Sub(m, k).Rsh(m, 54).Uint64()
		hard = append(hard,
			[]uint64{scaled(x, r.IntN(2000)-1050), scaled(y, r.IntN(300)-200)},
			[]uint64{scaled(x, -1000), scaled(y, 20+r.IntN(60))}, // a denormal, which must not round twice
			[]uint64{r.Uint64N(1 << r.IntN(53)), scaled(1+r.Uint64N(8), 0)})
	}
	c := call{name: "divide", code: "r = lib_divide(a, b);", args: []numeric.Type{numeric.Double, numeric.Double}}
	checkBasic(t, c, hard, func(in []uint64, _ bool) float64 { return math.Float64frombits(in[0]) / math.Float64frombits(in[1]) })
}

func TestSquareRoot(t *testing.T) {
	var hard [][]uint64
	for k := int64(1 - 8**samples); k < int64(8**samples); k += 8 {
		// With m*m = x*2^55 + k for a small k, the root is as near to the tie m as any comes.
		m := uint64(1)
		for bit := 3; bit < 55; bit++ {
			m += (m*m - uint64(k)) >> bit & 1 << (bit - 1)
		}
		tie := new(big.Int).SetUint64(max(m, 1<<54-m))
		x, _ := tie.Mul(tie, tie).Float64()
		hard = append(hard, []uint64{math.Float64bits(math.Ldexp(x, 2*int(k%500)-108))})
	}
	c := call{name: "root", code: "r = lib_square_root(a);", args: []numeric.Type{numeric.Double}}
	checkBasic(t, c, hard, func(in []uint64, _ bool) float64 { return math.Sqrt(math.Float64frombits(in[0])) })
}
