package computetest

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"

	"github.com/kiln/kiln/compute"
)

var discoveryCases = []testCase{
	{"Discovery/Identity", func(f *fixture) {
		d := f.c.Device()
		platforms := must(compute.Platforms(f.b))
		assert.True(f, slices.Equal(platforms, must(compute.Platforms(f.b))))
		assert.True(f, slices.Contains(platforms, d.Platform()))
		assert.True(f, slices.Contains(must(d.Platform().Devices()), d))
		assert.True(f, slices.Equal([]compute.Device{must(compute.Choose(f.b, compute.Want{}))}, f.c.Devices()))
		assert.Contains(f, d.String(), f.info.Name)
		assert.Contains(f, d.Platform().String(), d.Platform().Info().Name)
	}},
	{"Discovery/Info", func(f *fixture) {
		p, d := f.c.Device().Platform().Info(), f.info
		assert.True(f, p.Version.AtLeast(1, 2), p.Version)
		assert.True(f, d.Version.AtLeast(1, 2), d.Version)
		assert.True(f, d.LanguageVersion.AtLeast(1, 2), d.LanguageVersion)
		for _, text := range []string{p.Name, p.Vendor, p.Profile, d.Name, d.Vendor, d.Profile, d.DriverVersion.Text} {
			assert.NotEmpty(f, text)
			f.equal(strings.Trim(text, " \x00"), text)
		}
		assert.True(f, d.Available && d.Compiler && d.RunsKernels && d.ProfilingQueues)
		assert.Contains(f, []int{32, 64}, d.AddressBits)
		assert.Contains(f, []int{64, 128, 256, 512, 1024, 2048, 4096}, d.Alignment, "bytes, not bits")
		assert.GreaterOrEqual(f, d.GlobalMemory, d.MaxAllocation)
		assert.Positive(f, min(d.ComputeUnits, d.LocalMemory, d.MaxWorkGroupSize, slices.Min(d.MaxWorkItemSizes[:]),
			d.MaxConstantArgs, d.MaxParameterSize, d.PreferredVectorWidths.Float, d.NativeVectorWidths.Int))
		assert.NotZero(f, d.FloatConfig&compute.FloatRoundToNearest)
		assert.False(f, d.HasExtension("cl_khr"))
		for i, name := range d.Extensions {
			assert.True(f, d.HasExtension(name))
			d.Extensions[i] = "changed"
		}
		assert.NotContains(f, f.c.Device().Info().Extensions, "changed")
	}},
	{"Discovery/Types", func(f *fixture) {
		p, total := f.c.Device().Platform(), 0
		for _, kind := range []compute.DeviceType{compute.CPU, compute.GPU, compute.Accelerator, compute.Custom} {
			devices := must(p.Devices(kind))
			f.equal(len(devices), must(p.DeviceCount(kind)))
			f.equal(kind == f.info.Type, slices.Contains(devices, f.c.Device()))
			total += len(devices)
		}
		f.equal(total, must(p.DeviceCount()))
		f.equal(1, must(p.DeviceCount(compute.DefaultDevice)))
		f.fails(errOf(p.Devices(99)), compute.ErrArgument)
	}},
	{"Discovery/Want", func(f *fixture) {
		want := compute.Want{Name: strings.ToUpper(f.info.Name), Types: []compute.DeviceType{f.info.Type}, Extensions: f.info.Extensions}
		f.equal(f.info.Name, must(compute.Choose(f.b, want)).Info().Name)
		f.fails(errOf(compute.Choose(f.b, compute.Want{Name: "no such device"})), compute.ErrNoDevice, f.info.Name)
		f.fails(errOf(compute.Open(f.b, compute.Want{Extensions: []string{"cl_none"}})), compute.ErrNoDevice, "lacks cl_none")
	}},
	{"Discovery/UnloadCompiler", func(f *fixture) {
		f.ok(f.c.Device().Platform().UnloadCompiler())
		f.ok(f.q.Launch(f.kernel("basic", "nothing"), one))
		f.finish(f.q)
	}},
	{"Discovery/AllDevicesInOneContext", func(f *fixture) {
		devices := must(f.c.Device().Platform().Devices())
		f.fails(errOf(compute.NewContext(append(devices[:1:1], devices[0]))), compute.ErrArgument, "twice")
		f.fails(errOf(compute.NewContext(nil)), compute.ErrArgument)
		f.c = must(compute.NewContext(devices, compute.ContextOptions{Label: "all", Cache: compute.CacheOptions{Off: true}}))
		defer f.c.Close()
		f.q = f.c.Queue()
		f.equal("all", f.c.Options().Label)
		number, k, want := zeros[int32](f, 1), f.kernel("basic", "append"), int32(0)
		var after []compute.Event
		for _, d := range devices {
			q := must(f.c.NewQueue(compute.QueueOptions{Device: d}))
			f.equal(d, q.Device())
			after, want = []compute.Event{must(q.Submit(k, one, compute.LaunchOptions{Wait: after}, number, 1))}, want*10+1
		}
		f.wait(after[0])
		f.equal([]int32{want}, contents(f, number))
	}},
}
