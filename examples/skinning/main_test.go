package main

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute/computetest"
)

func TestRightAngle(t *testing.T) {
	assert.Equal(t, 32, binary.Size(vertex{}))
	posed, err := bend(computetest.Open(t), math.Pi/2)
	require.NoError(t, err)
	const diagonal = math.Sqrt2 / 2
	want := [][]float32{
		{0, 0, 0, 0, 1, 0, 0, 0},
		{0.5, 0, 0, 0, 1, 0, 0.25, 0},
		{1, 0, 0, -diagonal, diagonal, 0, 0.5, 0},
		{1, 0.5, 0, -1, 0, 0, 0.75, 0},
		{1, 1, 0, -1, 0, 0, 1, 0},
	}
	require.Len(t, posed, len(want))
	for i, v := range posed {
		assert.InDeltaSlice(t, want[i], slices.Concat(v.Position[:], v.Normal[:], v.UV[:]), 1e-6, "vertex %d", i)
	}
}
