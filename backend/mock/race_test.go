//go:build race

package mock_test

// The race detector makes sync.Pool drop objects, which then count as allocations.
const raceDetector = true
