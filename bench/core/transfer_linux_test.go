package core_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/bench/internal/measure"
	"github.com/kiln/kiln/compute"
)

const large = 256 << 20

// touched fills data, so that every page of it exists.
func touched(data []byte) []byte {
	for i := range data {
		data[i] = byte(i)
	}
	return data
}

// BenchmarkDeviceCopy counts the bytes read and those written.
func BenchmarkDeviceCopy(b *testing.B) {
	c := measure.Open(b)
	q, dst, src := c.Queue(), newArray[byte](b, c, large), newArray[byte](b, c, large)
	b.SetBytes(2 * large)
	timeQueued(b, q, func(int) error { return q.Copy(dst, 0, src, 0, large) })
}

func benchmarkTransfers(b *testing.B, c compute.Context, host []byte) {
	q, a := c.Queue(), newArray[byte](b, c, len(host))
	b.Run("write", func(b *testing.B) {
		b.SetBytes(large)
		timeQueued(b, q, func(int) error { return a.Write(q, 0, host) })
	})
	b.Run("read", func(b *testing.B) {
		b.SetBytes(large)
		timeQueued(b, q, func(int) error { return a.Read(q, 0, host) })
	})
}

func BenchmarkOrdinary256MiB(b *testing.B) {
	benchmarkTransfers(b, measure.Open(b), touched(make([]byte, large)))
}

func BenchmarkPinned256MiB(b *testing.B) {
	c := measure.Open(b)
	pinned, err := compute.NewPinned[byte](c, large)
	require.NoError(b, err)
	benchmarkTransfers(b, c, touched(pinned.Slice()))
}

// BenchmarkUpload streams a slice that the caller may change at once. In C that
// is a blocking write.
func BenchmarkUpload(b *testing.B) {
	c := measure.Open(b)
	for _, size := range []struct {
		name  string
		bytes int
	}{{"4KiB", 4 << 10}, {"1MiB", 1 << 20}} {
		q, a, host := c.Queue(), newArray[byte](b, c, size.bytes), touched(make([]byte, size.bytes))
		b.Run(size.name, func(b *testing.B) {
			b.SetBytes(int64(size.bytes))
			timeQueued(b, q, func(int) error { return a.Upload(q, 0, host) })
		})
	}
}
