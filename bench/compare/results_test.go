package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTablePairsMediansByName(t *testing.T) {
	var r results
	r.parse("c", "baseline: C\ndevice: A\nBenchmarkCopy/n-2 5 1000 ns/op 2000 MB/s\nBenchmarkOnlyC 1 5 ns/op\n"+
		"device: B\nBenchmarkElsewhere 1 5 ns/op\n")
	for _, time := range []string{"900000", "1500", "1400"} {
		r.parse(kiln, "device: A\nBenchmarkCopy/n-2-16 5 "+time+" ns/op 8 B/op 0 allocs/op\n")
	}
	r.parse(kiln, "device: A\nBenchmarkOnlyGo-16 1 12345678 ns/op\nBenchmarkElsewhere-16 1 5 ns/op\nPASS\n")

	var table strings.Builder
	require.NoError(t, r.print(&table, "core"))
	var rows []string
	for line := range strings.Lines(strings.TrimSpace(table.String())) {
		rows = append(rows, strings.Join(strings.Fields(line), " "))
	}
	assert.Equal(t, []string{
		"core on A and B",
		"benchmark Kiln baseline time Kiln/baseline",
		"OnlyC C 5ns",
		"Copy/n-2 1.5µs 0 allocs/op C 1µs 2.0 GB/s 1.50",
		"OnlyGo 12.35ms",
		"Elsewhere 5ns C 5ns other device",
	}, rows)
}
