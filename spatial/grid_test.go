package spatial_test

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/algo"
	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
	"github.com/kiln/kiln/spatial"
)

const searches = `
#include "kiln/grid.h"

// A query is a centre and a radius. The search counts its visits to each point,
// and adds 100 if the hit's fields disagree.
kernel void visit(global uchar *visits, uint points, global const float4 *queries, global const kiln_grid *grid) {
	const float4 query = queries[get_global_id(0)];
	KILN_GRID_FOR_EACH(hit, grid, query.xyz, query.w) {
		const bool agree = kiln_grid_index(grid, hit.slot) == hit.index &&
			all(kiln_grid_point(grid, hit.slot) - query.xyz == hit.offset);
		visits[get_global_id(0) * points + hit.index] += agree ? 1 : 100;
	}
}

kernel void control(global uint *out, global const kiln_grid *grid) {
	out[0] = kiln_grid_count(grid);
	KILN_GRID_FOR_EACH2(hit, grid, (float2)(0.0f), 2.0f) {
		if (++out[1] == 3) break;
	}
	KILN_GRID_FOR_EACH2(hit, grid, (float2)(0.0f), 2.0f) {
		if (hit.distance2 == 0.0f) continue;
		KILN_GRID_FOR_EACH2(inner, grid, hit.offset.xy, 0.0f) out[2]++;
	}
}`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// bench is a context with the kernels above.
type bench struct {
	compute.Context
	visit, control compute.Kernel
}

func open(t *testing.T, opts ...computetest.Options) bench {
	c := computetest.Open(t, opts...)
	return benchOf(c, must(c.Build(compute.Source{Name: "searches.cl", Text: searches})))
}

func benchOf(c compute.Context, program compute.Program) bench {
	return bench{c, must(program.Kernel("visit")), must(program.Kernel("control"))}
}

func upload[T any](t *testing.T, c compute.Context, data []T) *compute.Array[T] {
	a := must(compute.ArrayOf(c, data))
	t.Cleanup(func() { assert.NoError(t, a.Close()) })
	return a
}

func download[T any](t *testing.T, a *compute.Array[T]) []T {
	data, q := make([]T, a.Len()), a.Context().Queue()
	require.NoError(t, q.Barrier())
	require.NoError(t, a.Read(q, 0, data))
	return data
}

func newGrid[T any](t *testing.T, c compute.Context, capacity int, o spatial.GridOptions) *spatial.Grid[T] {
	g, err := spatial.NewGrid[T](c, capacity, o)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, g.Close()) })
	return g
}

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func isFinite(p mgl32.Vec3) bool {
	return !slices.ContainsFunc(p[:], func(x float32) bool { return x-x != 0 })
}

// scatter returns a point of a cloud. Its lanes are multiples of 1/8, so that
// distances are exact and many fall on the edge of a cell or of a search. A few lie
// far off or are not finite.
func scatter(random *rand.Rand, spread, dimensions int) (p mgl32.Vec3) {
	for axis := range dimensions {
		p[axis] = float32(random.IntN(2*spread+1)-spread) / 8
	}
	if random.IntN(12) == 0 {
		odd := []float32{nan, inf, -inf, 1e6, -1e6, 1e12, -1e30, math.MaxFloat32}
		p[random.IntN(dimensions)] = odd[random.IntN(len(odd))]
	}
	return p
}

func isWithin(p mgl32.Vec3, query compute.Float4) bool {
	centre, radius := mgl32.Vec3(query[:3]), query[3]
	offset := p.Sub(centre)
	return isFinite(p) && isFinite(centre) && radius >= 0 && offset.Dot(offset) <= radius*radius
}

// checkGrid builds one random grid twice, and compares its searches with brute force.
func checkGrid[T any](t *testing.T, b bench, seed uint64, dimensions int, pack func(mgl32.Vec3) T) {
	random, q := rand.New(rand.NewPCG(seed, 0)), b.Queue()
	capacity, spread := []int{1, 70, 300, 700}[random.IntN(4)], []int{4, 24, 64}[random.IntN(3)]
	o := spatial.GridOptions{CellSize: []float32{0.25, 0.7, 1, 3}[random.IntN(4)], Dimensions: dimensions}
	if seed%2 == 0 {
		o.Min, o.Max = [3]float32{-2, -3.1, -1}, [3]float32{3, 2, -1 + 3*float32(random.IntN(2))}
	}
	grid := newGrid[T](t, b, capacity, o)
	for range 2 {
		points, elements := make([]mgl32.Vec3, capacity-random.IntN(2)*random.IntN(capacity+1)), []T{}
		for i := range points {
			points[i] = scatter(random, spread, dimensions)
			elements = append(elements, pack(points[i]))
		}
		n, options := random.IntN(len(points)+1), spatial.BuildOptions{}
		switch random.IntN(4) {
		case 0:
			options.Len = algo.First(n)
		case 1:
			options.Len = algo.LenAt(upload(t, b, []uint32{0, uint32(n)}), 4)
		case 2:
			n, options.Len = len(points), algo.LenAt(upload(t, b, []uint32{math.MaxUint32}), 0)
		default:
			n = len(points)
		}
		require.NoError(t, grid.Build(q, upload(t, b, elements), options))

		queries := make([]compute.Float4, 24)
		for i := range queries {
			centre := scatter(random, spread, dimensions)
			if i%2 == 0 && n > 0 {
				centre = points[random.IntN(n)]
			}
			radii := []float32{0, 0.25, 0.625, 1, 1, 1.5, 2, 5, 1e7, inf, -1, nan}
			queries[i] = compute.Float4(centre.Vec4(radii[random.IntN(len(radii))]))
		}
		visits := upload(t, b, make([]uint8, len(queries)*len(points)+1))
		require.NoError(t, q.Launch(b.visit, compute.Range1D(len(queries)), visits, len(points), upload(t, b, queries), grid.Buffer()))
		got := download(t, visits)
		for i, query := range queries {
			for j, p := range points {
				if visits := got[i*len(points)+j]; visits > 1 || (visits == 1) != (j < n && isWithin(p, query)) {
					require.Failf(t, "wrong search", "%+v: query %v visits point %d of %d, %v, %d times", o, query, j, n, p, visits)
				}
			}
		}

		order := download(t, grid.Order())[:n]
		assert.True(t, slices.IsSortedFunc(order, func(i, j uint32) int {
			return map[bool]int{true: 1}[isFinite(points[j])] - map[bool]int{true: 1}[isFinite(points[i])]
		}), "points that are not finite come last")
		for i, index := range slices.Sorted(slices.Values(order)) {
			require.EqualValues(t, i, index)
		}
	}
}

type boid struct {
	Position, Velocity compute.Float2
	Flock              uint32
}

func TestSearchesMatchBruteForce(t *testing.T) {
	b := open(t)
	for seed := range uint64(32) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			switch seed / 2 % 4 {
			case 0:
				checkGrid(t, b, seed, 3, func(p mgl32.Vec3) compute.Float4 { return compute.Float4(p.Vec4(nan)) })
			case 1:
				checkGrid(t, b, seed, 3, func(p mgl32.Vec3) mgl32.Vec3 { return p })
			case 2:
				checkGrid(t, b, seed, 2, func(p mgl32.Vec3) compute.Float4 { return compute.Float4{p[0], p[1], nan, 7} })
			default:
				checkGrid(t, b, seed, 2, func(p mgl32.Vec3) boid { return boid{Position: compute.Float2(p.Vec2())} })
			}
		})
	}
}

// savedSearches is the kernels above, with the first released kiln/grid.h. Never write it again.
//
//go:embed testdata/searches.kilnprog
var savedSearches []byte

func TestSavedProgramsStillReadTheGrid(t *testing.T) {
	c := computetest.Open(t)
	b := benchOf(c, must(c.Load(savedSearches)))
	for seed := range uint64(8) {
		checkGrid(t, b, seed, 3, func(p mgl32.Vec3) mgl32.Vec3 { return p })
	}
}

func TestOutOfOrderQueueKeepsTheOrder(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			checkGrid(t, open(t, computetest.Options{
				Backend: mock.New(mock.Options{Seed: seed + 1}),
				Context: compute.ContextOptions{Queue: compute.QueueOptions{OutOfOrder: true}},
			}), seed, 3, func(p mgl32.Vec3) mgl32.Vec3 { return p })
		})
	}
}

func TestLoopsBreakContinueAndNest(t *testing.T) {
	b := open(t)
	run := func(grid *spatial.Grid[boid]) []uint32 {
		out := upload(t, b, make([]uint32, 3))
		require.NoError(t, b.Queue().Launch(b.control, compute.Range1D(1), out, grid.Buffer()))
		return download(t, out)
	}
	boids := []boid{{Position: compute.Float2{nan, 0}}, {Position: compute.Float2{50, 50}}}
	for i := range 9 {
		// The velocity would put these out of reach, if it counted as z.
		boids = append(boids, boid{Position: compute.Float2{float32(i%3 - 1), float32(i/3 - 1)}, Velocity: compute.Float2{9, 9}})
	}
	grid := newGrid[boid](t, b, 100, spatial.GridOptions{CellSize: 1})
	assert.Equal(t, []uint32{0, 0, 0}, run(grid), "a new grid is empty")
	require.NoError(t, grid.Build(b.Queue(), upload(t, b, boids)))
	assert.Equal(t, []uint32{10, 3, 8}, run(grid))
}

func TestBuildAllocatesNothing(t *testing.T) {
	c := computetest.Open(t, computetest.Options{Mock: mock.Options{Unchecked: true}})
	grid := newGrid[compute.Float4](t, c, 300, spatial.GridOptions{CellSize: 1})
	q, ctx, points := c.Queue(), t.Context(), upload(t, c, make([]compute.Float4, 300))
	live := spatial.BuildOptions{Len: algo.LenAt(upload(t, c, []uint32{280}), 0)}
	assert.Zero(t, testing.AllocsPerRun(20, func() {
		if grid.Build(q, points) != nil || grid.Build(q, points, live) != nil || q.Finish(ctx) != nil {
			t.Fatal("a build failed")
		}
	}))
}

func TestNilGridFailsWhereItIsUsed(t *testing.T) {
	var grid *spatial.Grid[boid]
	b := open(t)
	q, out := b.Queue(), upload(t, b, make([]uint32, 3))
	assert.ErrorIs(t, grid.Build(q, upload(t, b, []boid{})), compute.ErrArgument)
	assert.ErrorIs(t, q.Launch(b.control, compute.Range1D(1), out, grid.Buffer()), compute.ErrArgument)
	assert.ErrorIs(t, algo.Iota(q, grid.Order()), compute.ErrArgument)
	assert.NoError(t, grid.Close())
}

func errorOfGrid[T any](c compute.Context, capacity int, o spatial.GridOptions) error {
	_, err := spatial.NewGrid[T](c, capacity, o)
	return err
}

func TestWrongCalls(t *testing.T) {
	type (
		vec     = mgl32.Vec3
		options = spatial.GridOptions
		late    struct {
			ID       uint32
			Position vec
		}
	)
	small := mock.New(mock.Options{Devices: []compute.DeviceInfo{mock.MinimalDevice()}})
	c, other := computetest.Open(t, computetest.Options{Backend: small}), computetest.Open(t, computetest.Options{Backend: small})
	q, unit := c.Queue(), options{CellSize: 1}
	grid, closed, points := newGrid[vec](t, c, 4, unit), newGrid[vec](t, c, 4, unit), upload(t, c, make([]vec, 4))
	require.NoError(t, closed.Close())
	unreadable := must(compute.NewArray[vec](c, 4, compute.ArrayOptions{Access: compute.WriteOnly}))
	defer unreadable.Close()
	with := func(l algo.Length) error { return grid.Build(q, points, spatial.BuildOptions{Len: l}) }

	for _, test := range []struct {
		err, kind error
		text      string
	}{
		{errorOfGrid[vec](nil, 4, unit), compute.ErrArgument, "context"},
		{errorOfGrid[vec](c, 4, options{}), compute.ErrArgument, "CellSize is 0"},
		{errorOfGrid[vec](c, 4, options{CellSize: nan}), compute.ErrArgument, "CellSize is NaN"},
		{errorOfGrid[vec](c, 4, options{CellSize: inf}), compute.ErrArgument, "CellSize is +Inf"},
		{errorOfGrid[vec](c, 4, options{CellSize: -1}), compute.ErrArgument, "CellSize is -1"},
		{errorOfGrid[vec](c, -1, unit), compute.ErrRange, "must not be negative"},
		{errorOfGrid[vec](c, 1<<28+1, unit), compute.ErrLimit, "use several grids"},
		{errorOfGrid[vec](c, 1<<26, unit), compute.ErrLimit, "grid"},
		{errorOfGrid[vec](c, 4, options{CellSize: 1, Dimensions: 1}), compute.ErrArgument, "use 2 or 3"},
		{errorOfGrid[mgl32.Vec2](c, 4, options{CellSize: 1, Dimensions: 3}), compute.ErrArgument, "starts with 2 float32"},
		{errorOfGrid[late](c, 4, unit), compute.ErrArgument, "put the position first"},
		{errorOfGrid[[3]float64](c, 4, unit), compute.ErrArgument, "starts with 0 float32"},
		{errorOfGrid[vec](c, 4, options{CellSize: 1, Min: vec{1, 0, 0}}), compute.ErrArgument, "Max no less"},
		{errorOfGrid[vec](c, 4, options{CellSize: 1, Max: vec{1, inf, 1}}), compute.ErrArgument, "finite"},
		{errorOfGrid[vec](c, 4, options{CellSize: 0.001, Max: vec{9, 9, 9}}), compute.ErrLimit, "for a hashed grid"},

		{new(spatial.Grid[vec]).Build(q, points), compute.ErrArgument, "make it with NewGrid"},
		{closed.Build(q, points), compute.ErrClosed, `the grid: buffer "grid" is closed`},
		{grid.Build(nil, points), compute.ErrArgument, "the queue is nil"},
		{grid.Build(q, nil), compute.ErrArgument, "points is nil"},
		{grid.Build(q, unreadable), compute.ErrArgument, "make it ReadWrite"},
		{grid.Build(other.Queue(), upload(t, other, make([]vec, 4))), compute.ErrArgument, "the grid"},
		{grid.Build(q, upload(t, other, make([]vec, 4))), compute.ErrArgument, "another context"},
		{grid.Build(q, upload(t, c, make([]vec, 5))), compute.ErrRange, "the capacity is 4"},
		{grid.Build(q, points, spatial.BuildOptions{}, spatial.BuildOptions{}), compute.ErrArgument, "merge them"},
		{with(algo.First(5)), compute.ErrRange, "Len is 5"},
		{with(algo.First(-1)), compute.ErrRange, "Len is -1"},
		{with(algo.LenAt(nil, 0)), compute.ErrArgument, "nil"},
		{with(algo.LenAt(points, 46)), compute.ErrRange, "46"},
	} {
		var e *compute.Error
		if assert.ErrorAs(t, test.err, &e, test.text) {
			assert.ErrorIs(t, e, test.kind)
			assert.ErrorContains(t, e, test.text)
			assert.Contains(t, e.Op, "spatial.")
		}
	}
}
