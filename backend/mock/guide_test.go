package mock_test

// The tests that docs/testing.md shows.

import (
	"bytes"
	"errors"
	"flag"
	"log"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

func TestScale(t *testing.T) {
	c := computetest.Open(t)
	scale, err := c.BuildKernel(compute.Source{FS: os.DirFS("testdata"), Files: []string{"scale.cl"}}, "scale")
	require.NoError(t, err)

	xs := []float32{1, 2, 3}
	_, err = c.Queue().Call(scale, compute.Range1D(len(xs)), compute.InOut(xs), 10.0)
	require.NoError(t, err)
	require.Equal(t, []float32{10, 20, 30}, xs)
}

var (
	coverage = &mock.Coverage{Dir: "testdata"}
	lcov     = flag.String("lcov", "", "write the kernels' coverage to this file")
)

func open(t *testing.T) compute.Context {
	return computetest.Open(t, computetest.Options{Mock: mock.Options{Coverage: coverage}})
}

func TestMain(m *testing.M) {
	m.Run()
	if *lcov != "" {
		var text bytes.Buffer
		if err := errors.Join(coverage.WriteLCOV(&text), os.WriteFile(*lcov, text.Bytes(), 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

func TestScaleByOne(t *testing.T) {
	c := open(t)
	scale, err := c.BuildKernel(compute.Source{FS: os.DirFS("testdata"), Files: []string{"scale.cl"}}, "scale")
	require.NoError(t, err)

	xs := []float32{1, 2, 3}
	_, err = c.Queue().Call(scale, compute.Range1D(len(xs)), compute.InOut(xs), 1.0)
	require.NoError(t, err)
	require.Equal(t, []float32{1, 2, 3}, xs)
}
