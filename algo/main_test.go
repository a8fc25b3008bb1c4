package algo

import (
	_ "embed"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

var thorough = flag.Bool("thorough", false, "run every type on every path, which builds many programs")

func TestMain(m *testing.M) {
	// There are many properties, so each gets few cases unless -rapid.checks says otherwise.
	if err := flag.Set("rapid.checks", "8"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

//go:embed testdata/warp.cl
var emulatedWarp string

// A target is a context that runs one path.
type target struct {
	compute.Context
	// longest bounds the arrays of a property, and tile is a length at whose
	// multiples the kernels change their ways.
	longest, tile int
	// few is set where builds or runs are slow, so that only the main types run.
	few bool
}

func onMock() bool { return os.Getenv("KILN_BACKEND") != "opencl" }

func libraryOf(t testing.TB, c compute.Context) *library {
	t.Helper()
	lib, err := compute.Attached(c, newLibrary)
	require.NoError(t, err)
	return lib
}

// openMock returns a context on a mock with the device, whatever backend the run asks for.
func openMock(t testing.TB, device compute.DeviceInfo) (compute.Context, *mock.Backend) {
	t.Helper()
	backend := mock.New(mock.Options{Devices: []compute.DeviceInfo{device}, StrictRaces: true})
	c, err := compute.Open(backend, compute.Want{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	return c, backend
}

// smallGPU has groups of 64, which keep the mock's work small.
func smallGPU() compute.DeviceInfo {
	d := mock.DiscreteGPU()
	d.MaxWorkGroupSize = 64
	return d
}

// force makes c run nothing but its best plan on the path, as changed by adjust.
func force(t testing.TB, c compute.Context, on path, adjust func(recipe, plan) plan) {
	t.Helper()
	lib := libraryOf(t, c)
	h := lib.hardware
	h.best = on
	lib.plans = func(r recipe, tuned bool) []plan {
		p := h.plans(r, tuned)[0]
		if adjust != nil && r.family != gathering && r.family != numbering {
			p = adjust(r, p)
		}
		return []plan{p}
	}
}

// serialTarget has small parts, so that short arrays have several.
func serialTarget(t *testing.T) target {
	c := computetest.Open(t)
	force(t, c, serialPath, func(_ recipe, p plan) plan {
		p.tile, p.maxParts = 128, 12
		return p
	})
	if onMock() {
		return target{Context: c, longest: 900, tile: 64}
	}
	return target{Context: c, longest: 50_000, tile: 64, few: true}
}

// groupTarget has few parts on the mock, so that short arrays have several tiles in each.
func groupTarget(t *testing.T) target {
	if onMock() {
		c, _ := openMock(t, smallGPU())
		force(t, c, groupPath, func(r recipe, p plan) plan {
			p.maxParts, p.rows = 3, 2
			return p.withTile(r)
		})
		return target{Context: c, longest: 1700, tile: 128, few: true}
	}
	c := computetest.Open(t)
	force(t, c, groupPath, nil)
	return target{Context: c, longest: 1 << 20, tile: 1024, few: true}
}

// tunedTarget is the real thing on an NVIDIA GPU. On the mock, warps are emulated
// and tiles are small.
func tunedTarget(t *testing.T) target {
	if !onMock() {
		c := computetest.Open(t)
		if libraryOf(t, c).hardware.best != nvidiaPath {
			t.Skipf("%v has no tuned path", c.Device())
		}
		force(t, c, nvidiaPath, nil)
		return target{Context: c, longest: 1 << 20, tile: 2048}
	}
	c, _ := openMock(t, mock.DiscreteGPU())
	emulateWarps(t, c)
	return target{Context: c, longest: 1100, tile: 128, few: true}
}

func emulateWarps(t testing.TB, c compute.Context) {
	t.Helper()
	force(t, c, nvidiaPath, func(r recipe, p plan) plan {
		if p.path != nvidiaPath {
			return p
		}
		p.groupSize, p.rows, p.maxParts = 64, 2, 2
		if r.family == sorting {
			p.groupSize = digitCount
		}
		return p.withTile(r)
	})
	libraryOf(t, c).source = func(r recipe, p plan) compute.Source {
		src := r.source(p)
		src.Text = strings.Replace(src.Text, `#include "kernels/nvidia/warp.cl"`, emulatedWarp, 1)
		return src
	}
}

// A property compares an algorithm with plain Go on random input.
type property struct {
	name  string
	check func(*rapid.T, *trial)
	// main properties run even on targets that take few.
	main bool
}

func checkOnEveryPath(t *testing.T, properties []property) {
	t.Helper()
	for _, p := range []struct {
		path path
		open func(*testing.T) target
	}{{serialPath, serialTarget}, {groupPath, groupTarget}, {nvidiaPath, tunedTarget}} {
		t.Run(string(p.path), func(t *testing.T) {
			on := p.open(t)
			if p.path == groupPath && libraryOf(t, on).hardware.best == serialPath && !*thorough {
				t.Skip("a CPU driver takes long to build these kernels; use -thorough")
			}
			for _, property := range properties {
				if on.few && !property.main && !*thorough {
					continue
				}
				t.Run(property.name, rapid.MakeCheck(func(t *rapid.T) { property.check(t, newTrial(t, on)) }))
			}
		})
	}
}

// A trial is one random case: a length, and ways to pass it and to get the result.
type trial struct {
	*rapid.T
	target
	q      *compute.Queue
	random *rand.Rand
	// The arrays have size elements, of which the first n take part.
	size, n int
	options Options
	// places holds the length and the result, and want is what it should hold.
	places compute.Buffer
	want   []byte
}

const placesSize = 1024

func newTrial(t *rapid.T, on target) *trial {
	r := &trial{T: t, target: on, q: on.Queue(), random: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}
	r.size = r.drawLength("size", on.longest)
	r.n, r.want = r.size, slices.Repeat([]byte{0xa5}, placesSize)
	var err error
	r.places, err = on.NewBuffer(compute.BufferOptions{Label: "places", Size: placesSize})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.places.Close()) })

	switch kind := r.random.IntN(8); {
	case kind == 0:
		r.n = r.drawLength("n", r.size)
		r.options.Len = First(r.n)
	case kind == 1:
		r.storeLength(rapid.Uint32Range(uint32(r.size), math.MaxUint32).Draw(t, "too long"))
	case kind < 5:
		r.n = r.drawLength("n", r.size)
		r.storeLength(uint32(r.n))
	}
	require.NoError(t, r.q.Write(r.places, 0, r.want))
	return r
}

// drawLength favours long lengths, and those next to the end of a tile.
func (r *trial) drawLength(label string, most int) int {
	switch r.random.IntN(6) {
	case 0:
		return rapid.IntRange(0, min(most, 70)).Draw(r.T, label)
	case 1, 2:
		n := r.random.IntN(most/r.tile+1)*r.tile + rapid.IntRange(-1, 1).Draw(r.T, label)
		return min(max(n, 0), most)
	default:
		return most - rapid.IntRange(0, most).Draw(r.T, label+" short of the most")
	}
}

func (r *trial) drawOffset(label string) int {
	return rapid.SampledFrom([]int{0, 4, 16, 64, 1, 6}).Draw(r.T, label)
}

func (r *trial) storeLength(n uint32) {
	offset := r.drawOffset("length offset")
	copy(r.want[offset:], bytesOf(&n))
	r.options.Len = LenAt(r.places, offset)
}

// maybeResult sometimes sends the result to the device, now and then over the length.
func (r *trial) maybeResult() Options {
	if rapid.Bool().Draw(r.T, "result on the device") {
		r.options.Result = At(r.places, r.drawOffset("result offset"))
	}
	return r.options
}

// deviceResult returns the value at Options.Result, and checks that nothing next to it changed.
func deviceResult[R any](r *trial) (result R) {
	got, offset := make([]byte, placesSize), r.options.Result.offset
	require.NoError(r, r.q.Read(r.places, 0, got))
	copy(bytesOf(&result), got[offset:])
	copy(r.want[offset:], bytesOf(&result))
	require.Equal(r, r.want, got)
	return result
}

// resultOf returns the result of a call that returned this value.
func resultOf[R any](r *trial, returned R) R {
	if !r.options.Result.set {
		return returned
	}
	require.Zero(r, returned)
	return deviceResult[R](r)
}

// cleanupT is what testing.T and rapid.T share.
type cleanupT interface {
	require.TestingT
	Cleanup(func())
}

func upload[T any](t cleanupT, c compute.Context, data []T) *compute.Array[T] {
	a, err := compute.ArrayOf(c, data)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, a.Close()) })
	return a
}

func download[T any](t require.TestingT, q *compute.Queue, a *compute.Array[T]) []T {
	data := make([]T, a.Len())
	require.NoError(t, a.Read(q, 0, data))
	return data
}

// requireBits compares bit for bit, and reports only the first difference.
func requireBits[T any](t require.TestingT, want, got []T) {
	require.Len(t, got, len(want))
	for i := range want {
		if !slices.Equal(bytesOf(&want[i]), bytesOf(&got[i])) {
			require.Failf(t, "arrays differ", "element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func generate[T any](n int, element func() T) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = element()
	}
	return data
}

// anyBits returns a value with random bits.
func anyBits[T any](random *rand.Rand) (v T) {
	for rest := bytesOf(&v); len(rest) > 0; {
		word := random.Uint64()
		rest = rest[copy(rest, bytesOf(&word)):]
	}
	return v
}

func randomBits[T any](r *trial, n int) []T {
	return generate(n, func() T { return anyBits[T](r.random) })
}

// awkward returns numbers of one of several shapes: any bits, few distinct
// values with the edge cases among them, or all equal.
func awkward[T Number](r *trial, n int) []T {
	least, greatest := extremes[T]()
	var zero T
	edges := []T{least, greatest, zero, -zero, 1, zero - 1, 2, least + greatest, -(least + greatest)}
	switch r.random.IntN(5) {
	case 0:
		return slices.Repeat([]T{edges[r.random.IntN(len(edges))]}, n)
	case 1, 2:
		pool := slices.Concat(edges, randomBits[T](r, 20))
		return generate(n, func() T { return pool[r.random.IntN(len(pool))] })
	default:
		return randomBits[T](r, n)
	}
}

// summable returns numbers whose sum is the same in any order.
func summable[T Number](r *trial, n int) []T {
	if kind := reflect.TypeFor[T]().Kind(); kind == reflect.Float32 || kind == reflect.Float64 {
		return generate(n, func() T { return T(r.random.IntN(9)-4) / 2 })
	}
	return randomBits[T](r, n)
}
