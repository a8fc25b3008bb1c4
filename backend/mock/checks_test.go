package mock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

// Kernels in this file run 8 items in groups of 4, on a buffer "data" of 8 zeros.
// A body starts on line 3.
func runBody(r *rig, body string) error {
	k := r.kernel("kernel void k(global int* data) {\nint i = get_global_id(0), l = get_local_id(0);\n" + body + "\n}")
	return r.run(k, compute.Range1D(8).WithLocal(4), r.ints("data", 8))
}

func TestEachCheckFindsItsBug(t *testing.T) {
	for _, test := range []struct {
		name, body string
		check      mock.Check
		line, item int
		memory     string
		offset     int64
		otherLine  int
	}{
		{"write past the end", "data[i + 1] = 1;", mock.CheckBounds, 3, 7, "data", 32, 0},
		{"read before the start", "if (i == 2)\ndata[0] = data[-1];", mock.CheckBounds, 4, 2, "data", -4, 0},
		{"private array", "int a[4] = {0};\ndata[i] = a[i];", mock.CheckBounds, 4, 4, "a", 16, 0},
		{"local array", "local int a[3];\na[l] = 1;", mock.CheckBounds, 4, 3, "a", 12, 0},
		{"constant array", "constant int a[2] = {1, 2};\ndata[i] = a[i];", mock.CheckBounds, 4, 2, "a", 8, 0},
		{"null", "global int* p = i == 5 ? 0 : data + i;\n*p = 1;", mock.CheckBounds, 4, 5, "", 0, 0},
		{"misaligned", "if (i == 1) *(global int2*)(data + 1) = 1;", mock.CheckAlignment, 3, 1, "data", 4, 0},
		{"race in a group", "if (i == 0) data[2] = 1;\nif (i == 1) data[2] = 2;", mock.CheckRaces, 4, 1, "data", 8, 3},
		{
			"race between groups", "if (i == 0) data[1] = 1;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nif (i == 4) data[4] = data[1];",
			mock.CheckRaces, 5, 4, "data", 4, 3,
		},
		{
			"wrong fence", "local int a[4];\na[l] = i;\nbarrier(CLK_GLOBAL_MEM_FENCE);\ndata[i] = a[3 - l];",
			mock.CheckRaces, 6, 0, "a", 12, 4,
		},
		{"uninitialised branch", "int x;\nif (i != 3) x = 1;\nif (x > 0) data[i] = 1;", mock.CheckUninitialized, 5, 3, "", 0, 0},
		{"uninitialised store", "int x;\nif (i != 3) x = 1;\ndata[i] = x;", mock.CheckUninitialized, 5, 3, "data", 12, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t, mock.Options{})
			err := runBody(r, test.body)
			f := requireFault(t, err)
			assert.Equal(t, test.check, f.Check)
			assert.Equal(t, "k", f.Kernel)
			assert.Equal(t, mock.Site{File: "test.cl", Line: test.line, Item: [3]int{test.item}}, f.Site)
			assert.ErrorContains(t, err, fmt.Sprintf("test.cl:%d", test.line))
			assert.ErrorContains(t, err, `kernel "k"`)
			assert.ErrorContains(t, err, fmt.Sprintf("work-item (%d,0,0)", test.item))
			if test.memory != "" {
				assert.Equal(t, test.memory, f.Memory)
				assert.Equal(t, test.offset, f.Offset)
				assert.ErrorContains(t, err, fmt.Sprintf("%q", test.memory))
				assert.ErrorContains(t, err, fmt.Sprintf("offset %d", test.offset))
			}
			if test.otherLine != 0 {
				require.NotNil(t, f.Other)
				assert.Equal(t, test.otherLine, f.Other.Line)
				assert.NotEqual(t, f.Item, f.Other.Item)
				assert.ErrorContains(t, err, fmt.Sprintf("test.cl:%d", test.otherLine))
			}
			assert.NoError(t, runBody(r, "data[i] = i;"), "the context stays usable")

			assert.NoError(t, runBody(newRig(t, mock.Options{Skip: test.check}), test.body), "switched off")
			assert.NoError(t, runBody(newRig(t, mock.Options{Unchecked: true}), strings.Replace(test.body, "== 4", "== 3", 1)))
			alone := runBody(newRig(t, mock.Options{Skip: mock.AllChecks &^ test.check}), test.body)
			assert.Equal(t, test.check, requireFault(t, alone).Check, "the only check")
		})
	}
}

func TestCorrectKernelsRaiseNoAlarm(t *testing.T) {
	for name, body := range map[string]string{
		"pointer past the end":     "global int* end = data + 100;\nend[i - 100] = 1;",
		"vload at an odd place":    "if (i == 0) vstore2(vload2(0, data + 1), 0, data + 5);",
		"atomics":                  "atomic_add(data, i);",
		"local exchange":           "local int a[4];\na[l] = i;\nbarrier(CLK_LOCAL_MEM_FENCE);\ndata[i] = a[3 - l];",
		"global exchange":          "data[i] = i;\nbarrier(CLK_GLOBAL_MEM_FENCE);\nif (l == 0) data[i] += data[i + 1];",
		"neighbouring bytes":       "((global char*)data)[i] = i;",
		"partly set struct":        "struct { int a, b; } s, u;\ns.a = i;\nu = s;\ndata[i] = u.a;",
		"unused lanes":             "int4 v;\nv.x = i;\nint4 w = v + 1;\ndata[i] = w.x;",
		"passed over in select":    "int x;\ndata[i] = select(x, i, i >= 0);",
		"cross ignores w":          "float4 a;\na.xyz = i;\ndata[i] = cross(a, a + 1).y;",
		"waiting for a later item": "if (i == 0) while (!atomic_or(data, 0));\nif (i == 7) atomic_inc(data);",
		"uniform barrier":          "if (get_group_id(0) == 1) barrier(CLK_LOCAL_MEM_FENCE);",
	} {
		t.Run(name, func(t *testing.T) {
			assert.NoError(t, runBody(newRig(t, mock.Options{StrictRaces: true}), body))
		})
	}
}

func TestIdiomsAreRacesOnlyWhenStrict(t *testing.T) {
	for name, body := range map[string]string{
		"same value": "data[0] = 1;",
		"compare and swap": `int old;
			do { old = data[0]; } while (atomic_cmpxchg(data, old, old + i) != old);`,
		"published": `if (l == 0) {
			data[1 + get_group_id(0)] = i + 1;
			mem_fence(CLK_GLOBAL_MEM_FENCE);
			if (atomic_inc(data) == 1) data[3] = data[1] + data[2];
		}`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.NoError(t, runBody(newRig(t, mock.Options{}), body))
			assert.Equal(t, mock.CheckRaces, requireFault(t, runBody(newRig(t, mock.Options{StrictRaces: true}), body)).Check)
		})
	}
}

func TestDivergentBarrier(t *testing.T) {
	const body = "if (l < 2)\nbarrier(CLK_LOCAL_MEM_FENCE);"
	f := requireFault(t, runBody(newRig(t, mock.Options{}), body))
	assert.Equal(t, mock.CheckBarriers, f.Check)
	assert.ErrorContains(t, f, "test.cl:4")
	assert.NotNil(t, f.Other)
	assert.NoError(t, runBody(newRig(t, mock.Options{Skip: mock.CheckBarriers}), body))
}

func TestStepBudget(t *testing.T) {
	const long = "for (int n = 0; n < 20000; n++) data[i] += n;"
	f := requireFault(t, runBody(newRig(t, mock.Options{StepBudget: 10000}), long))
	assert.Equal(t, mock.CheckEndless, f.Check)
	assert.Equal(t, 3, f.Line)
	assert.ErrorContains(t, f, "raise mock.Options.StepBudget")

	assert.NoError(t, runBody(newRig(t, mock.Options{}), long))
	assert.NoError(t, runBody(newRig(t, mock.Options{StepBudget: 10000, Skip: mock.CheckEndless}), long))

	r := newRig(t, mock.Options{StepBudget: 10000})
	assert.NoError(t, r.run(r.kernel(increment), compute.Range1D(50000), r.ints("", 50000)), "a large launch is no long item")
}

func TestAccessModes(t *testing.T) {
	for _, access := range []compute.Access{compute.ReadOnly, compute.WriteOnly} {
		t.Run(access.String(), func(t *testing.T) {
			launch := func(o mock.Options) error {
				r := newRig(t, o)
				a, err := compute.NewArray[int32](r.c, 4, compute.ArrayOptions{Label: "table", Access: access})
				require.NoError(t, err)
				return r.run(r.kernel(increment), compute.Range1D(4), a)
			}
			f := requireFault(t, launch(mock.Options{}))
			assert.Equal(t, mock.CheckAccess, f.Check)
			assert.Equal(t, "table", f.Memory)
			assert.ErrorContains(t, f, access.String())
			assert.NoError(t, launch(mock.Options{Skip: mock.CheckAccess}))
		})
	}
}

func TestSubBuffersHaveTheirOwnBoundsAndShareRaces(t *testing.T) {
	r := newRig(t, mock.Options{})
	whole := r.ints("whole", 96)
	part, err := whole.Slice(32, 36, compute.SubBufferOptions{Label: "part"})
	require.NoError(t, err)
	f := requireFault(t, r.run(r.kernel(increment), compute.Range1D(5), part))
	assert.Equal(t, "part", f.Memory)
	assert.EqualValues(t, 16, f.Offset)
	assert.Equal(t, []int32{0, 1, 1, 1, 1, 0}, r.read(whole)[31:37])

	alias := r.kernel(`kernel void k(global int* a, global int* b) { if (get_global_id(0)) a[32] = 7; else b[0] = 8; }`)
	assert.Equal(t, mock.CheckRaces, requireFault(t, r.run(alias, compute.Range1D(2), whole, part)).Check)
}

func TestUninitializedBuffersFollowTransfers(t *testing.T) {
	r := newRig(t, mock.Options{})
	k := r.kernel(`kernel void k(global int* in, global int* out) { if (in[get_global_id(0)] > 5) out[0] = 1; }`)
	raw, err := compute.NewArray[int32](r.c, 4, compute.ArrayOptions{Uninitialized: true})
	require.NoError(t, err)
	firstUnset := func(a *compute.Array[int32]) int {
		return requireFault(t, r.run(k, compute.Range1D(4), a, r.ints("", 1))).Item[0]
	}
	assert.NotContains(t, r.read(raw), int32(0), "the host sees no lucky zeros")
	assert.Equal(t, 0, firstUnset(raw))
	require.NoError(t, raw.Write(r.q, 0, []int32{1}))
	assert.Equal(t, 1, firstUnset(raw))
	require.NoError(t, raw.Fill(r.q, 1, 1, 2))
	assert.Equal(t, 2, firstUnset(raw))
	require.NoError(t, raw.Map(r.q, 2, 1, compute.MapDiscard, func(s []int32) error { s[0] = 3; return nil }))
	assert.Equal(t, 3, firstUnset(raw))

	copied := r.ints("", 4)
	require.NoError(t, copied.Copy(r.q, 0, raw, 0, 4))
	assert.Equal(t, 3, firstUnset(copied))
	require.NoError(t, raw.Copy(r.q, 3, copied, 0, 1))
	assert.NoError(t, r.run(k, compute.Range1D(4), raw, r.ints("", 1)))
}

func TestFaultGoesToTheNextWaitOnItsQueue(t *testing.T) {
	r := newRig(t, mock.Options{})
	k, data, other := r.kernel(increment), r.ints("data", 1), r.queue(compute.QueueOptions{})
	for range 20 {
		_, err := r.q.Submit(k, compute.Range1D(2), compute.LaunchOptions{Label: "grow"}, data)
		require.NoError(t, err)
	}
	require.NoError(t, r.q.Flush())
	require.NoError(t, other.Finish(t.Context()))

	err := data.Read(r.q, 0, make([]int32, 1))
	assert.Equal(t, "grow", requireFault(t, err).Label)
	assert.ErrorContains(t, err, `(launch "grow")`)
	assert.ErrorContains(t, err, "and 19 more")
	assert.Equal(t, []int32{20}, r.read(data), "it is reported once, and later commands ran")
	assert.ErrorIs(t, r.backend.Commands(mock.OpLaunch)[19].Err, compute.ErrKernelFault)

	require.NoError(t, other.Launch(k, compute.Range1D(2), data))
	assert.ErrorIs(t, other.Close(), compute.ErrKernelFault, "an uncollected fault")
}

func TestSliceChangedDuringItsWrite(t *testing.T) {
	for _, test := range []struct {
		n      int
		offset int64
		where  string
	}{{10, 28, "at byte 28"}, {100000, 397312, "within bytes 397312 to 399999"}} {
		write := func(o mock.Options) error {
			r := newRig(t, o)
			src := make([]int32, test.n)
			e, err := r.ints("vertices", test.n).WriteAsync(r.q, 0, src)
			require.NoError(t, err)
			src[test.n-3] = 1
			return e.Wait(t.Context())
		}
		f := requireFault(t, write(mock.Options{}))
		assert.Equal(t, mock.CheckPendingWrite, f.Check)
		assert.Equal(t, "vertices", f.Memory)
		assert.Equal(t, test.offset, f.Offset)
		assert.ErrorContains(t, f, `pending write to buffer "vertices" changed `+test.where)
		assert.NoError(t, write(mock.Options{Skip: mock.CheckPendingWrite}))
	}
}

func TestSliceMayChangeByAnEarlierRead(t *testing.T) {
	r := newRig(t, mock.Options{})
	from, to, relay := r.ints("", 2), r.ints("", 2), make([]int32, 2)
	require.NoError(t, from.Fill(r.q, 0, 2, 7))
	_, err := from.ReadAsync(r.q, 0, relay)
	require.NoError(t, err)
	_, err = to.WriteAsync(r.q, 0, relay)
	require.NoError(t, err)
	assert.Equal(t, []int32{7, 7}, r.read(to))
}

func TestGapsOfARectangleMayChange(t *testing.T) {
	for changed, faults := range map[int]bool{2: false, 5: true} {
		r := newRig(t, mock.Options{})
		src := make([]byte, 6)
		e, err := r.q.WriteRectAsync(r.ints("", 1), src, compute.Rect{Width: 2, Height: 2, Src: compute.Layout{RowPitch: 4}})
		require.NoError(t, err)
		src[changed] = 1
		assert.Equal(t, faults, e.Wait(t.Context()) != nil, "byte %d", changed)
	}
}

func TestNames(t *testing.T) {
	assert.Equal(t, "bounds|pending write", (mock.CheckBounds | mock.CheckPendingWrite).String())
	assert.Equal(t, "none", mock.Check(0).String())
	assert.Equal(t, "barrier", mock.OpBarrier.String())
}
