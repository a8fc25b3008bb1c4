package mock_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

func TestCoverageAddsUpOverBackends(t *testing.T) {
	files := fstest.MapFS{
		"main.cl": {Data: []byte(`#include "util.h"
kernel void k(global int* data, int mode) {
	if (mode == 1)
		data[get_global_id(0)] = twice(1);
	if (mode == 2)
		data[get_global_id(0)] = 2;
}`)},
		"util.h": {Data: []byte(`int twice(int x) {
	return 2 * x;
}
int unused(int x) {
	return x;
}`)},
	}
	coverage := &mock.Coverage{Dir: "kernels"}
	run := func(items, mode int) *rig {
		r := newRig(t, mock.Options{Coverage: coverage})
		k, err := r.c.BuildKernel(compute.Source{FS: files, Files: []string{"main.cl"}}, "k")
		require.NoError(t, err)
		require.NoError(t, r.q.Launch(k, compute.Range1D(items), r.ints("", items), mode))
		require.NoError(t, k.Close())
		require.NoError(t, r.finish())
		return r
	}
	require.NoError(t, run(3, 1).c.Close())
	run(4, 0)

	var lcov strings.Builder
	require.NoError(t, coverage.WriteLCOV(&lcov))
	assert.Equal(t, "SF:"+filepath.Join("kernels", "main.cl")+"\nDA:3,7\nDA:4,3\nDA:5,7\nDA:6,0\nLF:4\nLH:3\nend_of_record\n"+
		"SF:"+filepath.Join("kernels", "util.h")+"\nDA:2,3\nDA:5,0\nLF:2\nLH:1\nend_of_record\n", lcov.String())
	assert.Contains(t, coverage.Lines(), mock.LineCount{File: "util.h", Line: 2, Hits: 3})

	_, closed := io.Pipe()
	require.NoError(t, closed.Close())
	assert.ErrorIs(t, coverage.WriteLCOV(closed), io.ErrClosedPipe)
}

func TestCoverageKeepsFileNamesOnOneLine(t *testing.T) {
	var coverage mock.Coverage
	assert.Empty(t, coverage.Lines())
	newRig(t, mock.Options{Coverage: &coverage}).kernel(`#line 1 "a\nDA:9,9"` + "\n" + increment)
	var lcov strings.Builder
	require.NoError(t, coverage.WriteLCOV(&lcov))
	assert.Equal(t, "SF:a DA:9,9\nDA:1,0\nLF:1\nLH:0\nend_of_record\n", lcov.String())
}
