package difftest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/numeric"
)

// These are the steps of a random expression, which has one right value for all
// arguments. T is a step's type, U the unsigned one of its size, and W that or uint if
// wider. The operand x has type T, y any integer type, and f either float type; z repeats
// the operand before it. K is a constant, and N a count of bits.
const integerSteps = `
(W)x + (W)x
(W)x - (W)x
(W)x * (W)x
(W)x + (W)K
(W)x * (W)K
(W)K - (W)x
(W)x * (W)x + (W)x
-(W)x
~x
x & x
x | x
x ^ x
x & K
x | K
x ^ K
x & 1
x >> N
x >> N & K
(W)x << N
x >> y
(W)x << y
x / (T)(N + 1)
x % (T)(N + 1)
(U)x % 2
(U)x / (U)(x | 1)
(U)x % (U)(x | 1)
y
y
y
!y
x < x
x == K
x > K
y && y
y || y
y ? x : x
y ? K : K
x < x ? z : x
x < K ? z : K
(T)((W)x + (W)x) < z ? K : x
y & 1 ? x : x
min(x, x)
min(x, K)
max(x, x)
max(x, K)
abs(x)
abs_diff(x, x)
add_sat(x, x)
sub_sat(x, x)
hadd(x, x)
rhadd(x, x)
mad_sat(x, x, x)
mul_hi(x, x)
mul_hi(x, K)
rotate(x, (T)N)
rotate(x, x)
bitselect(x, x, K)
clz(x)
popcount(x)
convert_T_sat(y)
convert_T_sat((float)y)
upsample((uint)y, (uint)y)
upsample((uchar)y, (uchar)y)
as_uint2((ulong)y).hi
as_ushort4((ulong)y).s2
as_uint(as_uchar4((uint)y).yxwz)
as_ulong((ushort4)(y, y, K, 0))
((T[2]){x, x})[(ulong)y % 2]
((T[2]){K, K})[y & 1]
((T[3]){x, K, x})[(uint)y % 3]
((T[4]){K, x, K, K})[y & 3]
convert_T_sat(f)
convert_T_sat_rte(f)
f < f
f == f
f == z
f != f
f >= f
isnan(f)
isinf(f)`

const floatSteps = `
x + x
x - x
x * x
x * K
x + K
-x
(double)x / x
(double)K / K
sqrt((double)x)
fma(x, x, x)
fabs(x)
fmin(x, x) + 0
fmax(x, K) + 0
floor(x)
rint(x)
y
y
f
K
y ? x : x
y ? K : K
x < x ? x : x
x == z ? z : K
x < 0 ? -z : z`

var placeholder = regexp.MustCompile(`\b[xyzfKNTUW]\b|_T_`)

// An author writes random expressions from a share of the steps and types, so that those meet often.
type author struct {
	*rand.Rand
	integerSteps, floatSteps []string
	integers                 []numeric.Type
	variables                []string
	shared                   vec // the type of the variable d; the arguments are integers
}

func newAuthor(seed uint64) *author {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	a.integerSteps = someOf(a, strings.Split(integerSteps, "\n")[1:], 5)
	a.floatSteps = someOf(a, strings.Split(floatSteps, "\n")[1:], 4)
	a.integers = someOf(a, slices.Concat(integerTypes, integerTypes[numeric.Int:]), 4)
	return a
}

func oneOf[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

// someOf shuffles all, and halves it fewer than n times.
func someOf[T any](a *author, all []T, n int) []T {
	a.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:len(all)>>a.IntN(n)]
}

func (a *author) integer() vec { return vec{oneOf(a, a.integers...), 1} }

func (a *author) float() vec { return vec{oneOf(a, floatTypes...), 1} }

func (a *author) bitCount(t vec) int {
	n := a.IntN(int(t.lane.Bits()))
	return oneOf(a, 1, n, n&^7, n|7)
}

func (a *author) constant(t vec) string {
	if t.lane.IsFloat() {
		return fmt.Sprintf("(%v)%s", t, oneOf(a, strings.Fields("0 -0.0f 1 -1 2 0.5f 3 255 0x1p31f INFINITY -INFINITY NAN")...))
	}
	bit := uint64(1) << a.bitCount(t)
	return fmt.Sprintf("(%v)%#xul", t, oneOf(a, bit, bit-1, -bit, 0xff*bit, a.Uint64N(64), a.Uint64()))
}

func (a *author) expression(t vec, depth int) string {
	if depth == 0 || a.IntN(6) == 0 {
		name := oneOf(a, a.variables...)
		if name == "d" && a.shared.lane.IsFloat() && !t.lane.IsFloat() {
			return fmt.Sprintf("convert_%v_sat(d)", t)
		}
		return fmt.Sprintf("(%v)%s", t, name)
	}
	steps := a.integerSteps
	if t.lane.IsFloat() {
		steps = a.floatSteps
	}
	var last string
	operand := func(t vec) string {
		last = a.expression(t, depth-1)
		return last
	}
	return fmt.Sprintf("(%v)(%s)", t, placeholder.ReplaceAllStringFunc(oneOf(a, steps...), func(name string) string {
		switch name {
		case "x":
			return operand(t)
		case "y":
			return operand(a.integer())
		case "f":
			return operand(a.float())
		case "z":
			return last
		case "K":
			return a.constant(t)
		case "N":
			return strconv.Itoa(a.bitCount(t))
		case "U":
			return t.unsigned().String()
		case "W":
			return max(t.unsigned().lane, numeric.UInt).String()
		default:
			return strings.Replace(name, "T", t.String(), 1)
		}
	}))
}

// probe first computes a variable, which its result can then use more than once.
func (a *author) probe() probe {
	anyType := func() vec { return oneOf(a, a.integer(), a.integer(), a.integer(), a.float()) }
	a.variables, a.shared = []string{"a", "b", "c"}, anyType()
	first, result := a.expression(a.shared, 2), anyType()
	a.variables = append(a.variables, "d", "d")
	code := fmt.Sprintf(`{ _Pragma("OPENCL FP_CONTRACT OFF") %v d = %s; r = %s; }`, a.shared, first, a.expression(result, 3))
	return probe{code, []vec{a.integer(), a.integer(), a.integer()}, []vec{result}, nil}
}

// A driver's compiler goes wrong on rare sequences of a few operations. These
// find them far sooner than whole programs do, and need no shrinking.
func TestRandomExpressions(t *testing.T) { tryRandomProbes(t, 48, (*author).probe) }

func tryRandomProbes(t *testing.T, fewSeeds uint64, write func(*author) probe) {
	t.Parallel()
	driver := openForKiln(t) // PoCL 3.1 gets some wrong
	for _, seed := range seeds(driver, fewSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			a, probes := newAuthor(seed), make([]probe, 25)
			for i := range probes {
				probes[i] = write(a)
			}
			tryProbes(t, driver, probes)
		})
	}
}
