package algo

import (
	"math"

	"github.com/kiln/kiln/compute"
)

// path is a way to run the algorithms, named as the folder of its kernels.
type path string

const (
	// serialPath gives each work-item one contiguous part of the array. It suits
	// CPUs, and needs neither local memory nor groups.
	serialPath path = "serial"
	// groupPath gives each work-group one part. It suits any GPU.
	groupPath path = "group"
	// nvidiaPath gives each work-group one tile. It uses warp instructions, and
	// has groups wait for each other.
	nvidiaPath path = "nvidia"
)

// plan is the shape of a program's launches.
type plan struct {
	path path
	// groupSize and rows are the kernels' GROUP_SIZE and ROW_COUNT.
	groupSize, rows int
	// tile is the number of elements that a group takes at once. On the serial
	// path it is the fewest that are worth another thread.
	tile int
	// maxParts is how many groups keep the device busy.
	maxParts int
}

// tiles returns how many tiles hold n elements. There is always one, to report
// the result.
func (p plan) tiles(n int) int { return max((n-1)/p.tile+1, 1) }

// hardware is what all devices of a context can do.
type hardware struct {
	best                          path
	units, groupSize, localMemory int
	doubles                       bool
}

const (
	nvidiaVendorID = 0x10de
	// pieceCount is the serial path's parts for each thread; see serial/fold.cl.
	pieceCount = 4
)

func hardwareOf(devices []compute.Device) hardware {
	h := hardware{groupSize: math.MaxInt, localMemory: math.MaxInt, doubles: true}
	gpus, nvidia := true, true
	for _, device := range devices {
		info := device.Info()
		h.units = max(h.units, info.ComputeUnits, 1)
		h.groupSize = max(min(h.groupSize, info.MaxWorkGroupSize, info.MaxWorkItemSizes[0]), 1)
		h.localMemory = min(h.localMemory, info.LocalMemory)
		h.doubles = h.doubles && info.HasDouble()
		gpus = gpus && info.Type != compute.CPU
		// PoCL can drive NVIDIA's cards too, but only NVIDIA's driver has the extension.
		nvidia = nvidia && info.VendorID == nvidiaVendorID && info.HasExtension("cl_nv_device_attribute_query") &&
			info.AddressBits == 64
	}
	switch {
	case !gpus:
		h.best = serialPath
	case nvidia:
		h.best = nvidiaPath
	default:
		h.best = groupPath
	}
	return h
}

// plans lists the ways to run a recipe, best first. Whether one fits the
// device's registers is known only once it is built. The last always does.
func (h hardware) plans(r recipe, tuned bool) []plan {
	if r.family == gathering || r.family == numbering {
		size := min(h.groupSize, 256)
		return []plan{{path: groupPath, groupSize: size, tile: size}, {path: serialPath, groupSize: 1, tile: 1}}
	}
	var plans []plan
	if h.best == nvidiaPath && tuned && max(r.resultSize(), r.element.size) <= maxTunedSize {
		plans = append(plans, h.nvidiaPlan(r))
	}
	for size := 256; size >= 32 && h.best != serialPath; size /= 2 {
		if p := h.groupPlan(r, size); size <= h.groupSize && p.groupMemory(r) <= h.localMemory {
			plans = append(plans, p)
		}
	}
	return append(plans, plan{path: serialPath, groupSize: 1, rows: 1, tile: 1 << 16, maxParts: pieceCount * min(h.units, 32)})
}

func (h hardware) groupPlan(r recipe, groupSize int) plan {
	p := plan{path: groupPath, groupSize: groupSize, rows: 4, maxParts: min(h.units*2048/groupSize, 1024)}
	if r.family == sorting {
		p.rows = 32 / r.key.size
	}
	return p.withTile(r)
}

// groupMemory bounds the local memory of the group path's GroupSpace and SortSpace.
func (p plan) groupMemory(r recipe) int {
	space := (p.groupSize + p.groupSize/8 + 2) * max(r.resultSize(), wordSize)
	if r.family == sorting {
		space += (p.groupSize/32+1)*2*digitCount*wordSize + p.tile*(r.key.size+2)
	}
	return space
}

const (
	// maxTunedSize is the largest element that the tuned kernels hold in registers.
	maxTunedSize = 128
	// maxTunedLength keeps counts within the 30 bits of a sort's status words.
	maxTunedLength = 1 << 29
)

// nvidiaPlan returns the shapes that ran best on an H200; see BenchmarkShapes.
func (h hardware) nvidiaPlan(r recipe) plan {
	p := plan{path: nvidiaPath, groupSize: 256, maxParts: 8 * h.units}
	switch r.family {
	case folding:
		p.rows = max(128/(r.packCount()*r.element.size), 1)
	case compacting:
		p.rows = min(max(128/r.element.size, 1), 32)
	default:
		p.rows = 96 / r.key.size
		if r.element.size > 0 { // Values take registers, so a tile needs more items.
			p.groupSize, p.rows = 384, 80/r.key.size
		}
	}
	return p.withTile(r)
}

func (p plan) withTile(r recipe) plan {
	p.tile = p.groupSize * p.rows
	if r.family == folding {
		p.tile *= r.packCount()
	}
	return p
}
