package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute/computetest"
)

func TestRun(t *testing.T) {
	t.Setenv("KILN_CACHE", "off")
	var out strings.Builder
	require.NoError(t, run(&out, computetest.Backend(t)))
	assert.Regexp(t, `^device: .+\nsquares: \[0 1 4 9 16\]\ntime: [1-9][0-9.]*[nµm]?s\n$`, out.String())
}
