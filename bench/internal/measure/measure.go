// Package measure holds what the benchmark suites share.
package measure

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/opencl"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/bridge"
)

var named sync.Once

// Device tells the compare program which device the results come from. Only the
// first call counts, since a later one would land in the middle of a result.
func Device(name string) { named.Do(func() { fmt.Printf("device: %s\n", name) }) }

// Open opens the best OpenCL device, or the one that KILN_DEVICE picks, until
// the benchmark ends.
func Open(b *testing.B, opts ...compute.ContextOptions) compute.Context {
	b.Helper()
	c, err := compute.Open(opencl.New(), compute.Want{}, opts...)
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, c.Close()) })
	Device(c.Device().Info().Name)
	return c
}

// LiveObjects counts the native objects on an OpenCL device's platform.
func LiveObjects(d compute.Device) int64 {
	return d.(bridge.Device).Driver(bridge.Key{}).(interface{ LiveObjects() int64 }).LiveObjects()
}
