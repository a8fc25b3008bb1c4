package vulkan

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/spirv"
	"github.com/kiln/kiln/internal/vk"
)

// A device is a physical device, and what Kiln will ask of it.
type device struct {
	*vk.Physical
	platform *platform
	info     driver.DeviceInfo
	target   spirv.Target
	options  vk.DeviceOptions
	// open holds the open contexts, and leaked counts what closed ones left behind.
	open   sync.Map
	leaked atomic.Int64
}

func newDevice(p *platform, physical *vk.Physical) *device {
	d := &device{Physical: physical, platform: p, target: targetOf(physical)}
	d.options = vk.DeviceOptions{Family: computeFamily(physical), Features: featuresFor(physical, d.target)}
	if d.options.Family >= 0 {
		d.options.Queues = min(int(d.Families[d.options.Family].QueueCount), streamCount)
	}
	for _, name := range []string{
		vk.ExtCalibratedTimestamps, vk.ExtHostMemory, vk.ExtMemoryFd, vk.ExtSemaphoreFd, vk.ExtSubgroupSizeControl,
	} {
		if d.Has(name) {
			d.options.Extensions = append(d.options.Extensions, name)
		}
	}
	d.describe()
	return d
}

func (d *device) Info() *driver.DeviceInfo  { return &d.info }
func (d *device) Platform() driver.Platform { return d.platform }

// LiveObjects counts the device's Vulkan objects, for tests and benchmarks.
func (d *device) LiveObjects() int64 {
	n := d.leaked.Load()
	for c := range d.open.Range {
		n += c.(*vkContext).api.Objects()
	}
	return n
}

// lacks names what keeps the device from running Kiln's kernels.
func (d *device) lacks() (missing []string) {
	if d.Version() < vk.Version12 {
		return []string{fmt.Sprintf("Vulkan 1.2 (it has %v)", d.Version())}
	}
	for _, need := range []struct {
		name string
		has  vk.Bool
	}{
		{"bufferDeviceAddress", d.Features.BufferDeviceAddress},
		{"shaderInt64", d.Features.ShaderInt64},
		{"scalarBlockLayout", d.Features.ScalarBlockLayout},
		{"timelineSemaphore", d.Features.TimelineSemaphore},
	} {
		if need.has == 0 {
			missing = append(missing, "the Vulkan feature "+need.name)
		}
	}
	if d.options.Family < 0 {
		missing = append(missing, "a compute queue")
	}
	return missing
}

// computeFamily returns a family of queues that can compute, or -1. It prefers one that
// cannot draw, whose commands start sooner and run beside the game's rendering.
func computeFamily(p *vk.Physical) int {
	for _, mask := range []uint32{vk.QueueCompute | vk.QueueGraphics, vk.QueueCompute} {
		if i := slices.IndexFunc(p.Families, func(f vk.QueueFamilyProperties) bool { return f.QueueFlags&mask == vk.QueueCompute }); i >= 0 {
			return i
		}
	}
	return -1
}

// targetOf tells the compiler what the device can do.
func targetOf(p *vk.Physical) spirv.Target {
	const subgroupOperations = vk.SubgroupFeatureBasic | vk.SubgroupFeatureVote | vk.SubgroupFeatureArithmetic |
		vk.SubgroupFeatureBallot | vk.SubgroupFeatureShuffle | vk.SubgroupFeatureShuffleRelative
	f, v11, v12 := &p.Features, &p.Properties11, &p.Properties12
	t := spirv.Target{
		PushConstants: int(p.Limits.MaxPushConstantsSize),
		Doubles:       vk.All(f.ShaderFloat64),
		Atomics64:     vk.All(f.ShaderBufferInt64Atomics, f.ShaderSharedInt64Atomics),
		Narrow:        vk.All(f.ShaderInt8, f.ShaderInt16, f.StorageBuffer8BitAccess, f.StorageBuffer16BitAccess),
		Images:        vk.All(f.ShaderStorageImageWriteWithoutFormat),
		MemoryModel:   vk.All(f.VulkanMemoryModel, f.VulkanMemoryModelDeviceScope),
		SubGroups: vk.All(f.ShaderSubgroupExtendedTypes) && v11.SubgroupSupportedStages&vk.ShaderStageCompute != 0 &&
			v11.SubgroupSupportedOperations&subgroupOperations == subgroupOperations && v11.SubgroupSize <= 64,
		Float: spirv.FloatControls{
			Specials:    vk.All(v12.ShaderSignedZeroInfNanPreserveFloat32),
			Denormals:   vk.All(v12.ShaderDenormPreserveFloat32),
			RoundToEven: vk.All(v12.ShaderRoundingModeRTEFloat32),
		},
		Double: spirv.FloatControls{
			Specials:    vk.All(v12.ShaderSignedZeroInfNanPreserveFloat64),
			Denormals:   vk.All(v12.ShaderDenormPreserveFloat64),
			RoundToEven: vk.All(v12.ShaderRoundingModeRTEFloat64),
		},
	}
	switch v12.DriverID { // Vulkan promises none of these, so they are set for the drivers that were tested.
	case vk.DriverIDNvidiaProprietary:
		t.BreaksIdioms = true
		t.FusedMulAdd, t.CloseExp2, t.RegisterArray = true, true, 11
		// It rounds floats to even unasked. If asked, it takes the long way for every division, native_divide too.
		t.Float.RoundToEven = t.Float.RoundToEven && v12.RoundingModeIndependence == vk.ShaderFloatControlsIndependenceNone
	case vk.DriverIDMesaLlvmpipe:
		t.FullDivide, t.FoldsZeros, t.FencesWait, t.LoadsEarly = true, true, true, true
		// On x86 without AVX-512, it rounds doubles by steps that suit only floats.
		t.MisroundsDoubles = true
		t.MaxNesting = 76       // its stack of conditions holds 80, and it ignores the rest
		t.MaxPrivate = 64 << 10 // it takes minutes to compile a few times as much, and crashes at 400 KB
	}
	// All of Mesa's drivers share the optimiser that has this fault in version 22, and not in 26.
	if name := vk.Text(v12.DriverInfo[:]); strings.HasPrefix(name, "Mesa ") {
		t.MisordersLongs = !driver.ParseVersion(name).AtLeast(26, 0)
	}
	if v12.DriverID == vk.DriverIDMesaRadv {
		// To keep denormals, it scales the operand of each division, root and logarithm. Mesa 22
		// then makes an invalid instruction if the operand is the same for all items.
		t.Float.Denormals = false
	}
	if v12.DenormBehaviorIndependence == vk.ShaderFloatControlsIndependenceNone && t.Float.Denormals != t.Double.Denormals {
		t.Float.Denormals, t.Double.Denormals = false, false
	}
	return t
}

// featuresFor returns the features that the runtime and a target's modules use.
func featuresFor(p *vk.Physical, t spirv.Target) *vk.FeatureSet {
	f, narrow := &vk.FeatureSet{SubgroupSizeControlFeatures: p.Features.SubgroupSizeControlFeatures}, vk.BoolOf(t.Narrow)
	f.BufferDeviceAddress, f.ShaderInt64, f.ScalarBlockLayout, f.TimelineSemaphore = 1, 1, 1, 1
	f.ShaderFloat64 = vk.BoolOf(t.Doubles)
	f.ShaderBufferInt64Atomics, f.ShaderSharedInt64Atomics = vk.BoolOf(t.Atomics64), vk.BoolOf(t.Atomics64)
	f.ShaderInt8, f.ShaderInt16, f.StorageBuffer8BitAccess, f.StorageBuffer16BitAccess = narrow, narrow, narrow, narrow
	f.ShaderStorageImageWriteWithoutFormat = vk.BoolOf(t.Images)
	f.VulkanMemoryModel, f.VulkanMemoryModelDeviceScope = vk.BoolOf(t.MemoryModel), vk.BoolOf(t.MemoryModel)
	f.ShaderSubgroupExtendedTypes, f.SubgroupBroadcastDynamicID = vk.BoolOf(t.SubGroups), p.Features.SubgroupBroadcastDynamicID
	return f
}

// fixesSubGroups reports whether a pipeline with groups of that many items can
// demand its size of sub-group.
func (d *device) fixesSubGroups(items int) bool {
	control := &d.SubgroupSize
	return vk.All(d.Features.SubgroupSizeControl) && control.RequiredSubgroupSizeStages&vk.ShaderStageCompute != 0 &&
		items <= int(control.MaxComputeWorkgroupSubgroups*d.Properties11.SubgroupSize)
}
