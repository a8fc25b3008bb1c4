package vulkan

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
	"github.com/kiln/kiln/internal/vk"
)

func deviceOf(d compute.Device) *device { return d.(bridge.Device).Driver(bridge.Key{}).(*device) }

func contextOf(t *testing.T, c compute.Context) *vkContext {
	native, err := c.(bridge.Context).Hold(bridge.Key{}, "test")
	require.NoError(t, err)
	c.(bridge.Context).Drop(bridge.Key{})
	return native.(*vkContext)
}

// LiveObjects counts a device's Vulkan objects.
func LiveObjects(d compute.Device) int64 { return deviceOf(d).LiveObjects() }

// API returns a context's device, whose functions a test may replace.
func API(t *testing.T, c compute.Context) *vk.Device { return contextOf(t, c).api }

// HeldBytes is the device memory that a context has allocated.
func HeldBytes(t *testing.T, c compute.Context) int64 { return contextOf(t, c).allocator.onDevice }

// Altered returns a backend whose only device is the one that compute.Choose picks,
// but describes itself as change leaves it.
func Altered(t *testing.T, change func(*vk.Physical)) compute.Backend {
	d, err := compute.Choose(New(), compute.Want{})
	require.NoError(t, err)
	physical := *deviceOf(d).Physical
	change(&physical)
	p := newPlatform(&physical)
	p.device.target.LoadsEarly = deviceOf(d).target.LoadsEarly // The true driver would crash without.
	return oneDevice{New(), p}
}

// Disguising is like [Altered], but compiles as for NVIDIA's driver whatever the device is.
func Disguising(t *testing.T) compute.Backend {
	b := Altered(t, func(*vk.Physical) {})
	b.(oneDevice).platform.device.target.BreaksIdioms = true
	return b
}

type oneDevice struct {
	*Backend
	platform *platform
}

func (b oneDevice) Platforms() ([]driver.Platform, error) { return []driver.Platform{b.platform}, nil }

// HoldQueues keeps commands from being recorded until release is called.
func HoldQueues(t *testing.T, c compute.Context) (release func()) {
	streams := contextOf(t, c).streams
	for _, s := range streams {
		s.mu.Lock()
	}
	return func() {
		for _, s := range streams {
			s.mu.Unlock()
		}
	}
}

// Native returns the driver's side of a context.
func Native(t *testing.T, c compute.Context) driver.Context { return contextOf(t, c) }
