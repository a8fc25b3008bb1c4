package opencl_test

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/opencl"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

// conform runs the suite, and checks that it leaves no native object behind.
func conform(t *testing.T, b compute.Backend) {
	t.Helper()
	d, err := compute.Choose(b, compute.Want{})
	require.NoError(t, err)
	t.Log("device:", d)
	before := opencl.LiveObjects(d)
	t.Cleanup(func() { assert.Equal(t, before, opencl.LiveObjects(d), "native objects after the suite") })
	computetest.Run(t, b)
}

func TestConformance(t *testing.T) {
	needDriver(t)
	conform(t, opencl.New())
}

// Without a GPU, nothing else would reach polled waits, page-locked memory and
// staged transfers.
func TestConformanceAsDiscreteGPU(t *testing.T) {
	needDriver(t)
	d, err := compute.Choose(opencl.New(), compute.Want{})
	require.NoError(t, err)
	if d.Info().Type != compute.CPU {
		t.Skip("TestConformance has a real GPU")
	}
	conform(t, opencl.Discrete(d))
}

// A driver's use of freed memory shows only if the C library overwrites that.
func TestClosingWithAPoisonedHeap(t *testing.T) {
	needDriver(t)
	needLinux(t)
	output, err := child(t, "^TestConformance$/^Image$/^ClosedWhileQueued$",
		"MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0").CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "--- PASS: TestConformance/Image/ClosedWhileQueued")
}

// onOclgrind runs tests in a process whose only driver is Oclgrind, and returns
// what its checks found. Those of addresses and races are always on.
func onOclgrind(t *testing.T, uninitialized bool, run, skip string) (findings string) {
	t.Helper()
	library := os.Getenv("KILN_OCLGRIND")
	if library == "" {
		t.Skip("set KILN_OCLGRIND to the path of liboclgrind-rt-icd.so, as make test does")
	}
	// The log is a pipe because each new context would empty a file.
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	defer reader.Close()
	cmd := child(t, run, "KILN_BACKEND=opencl", "KILN_DEVICE=Oclgrind", "OCL_ICD_VENDORS="+library,
		"OCLGRIND_DATA_RACES=1", "OCLGRIND_LOG=/dev/fd/3")
	if uninitialized {
		cmd.Env = append(cmd.Env, "OCLGRIND_UNINITIALIZED=1")
	}
	cmd.Args = append(cmd.Args, "-test.skip="+skip)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = &output, &output, []*os.File{writer}
	require.NoError(t, cmd.Start())
	require.NoError(t, writer.Close())
	log, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.NoError(t, cmd.Wait(), "%s", &output)
	require.Contains(t, output.String(), "--- PASS: ")
	return string(log)
}

func TestOclgrindFindsNothing(t *testing.T) {
	// Oclgrind does not follow which pixels are initialized, and reports some at random.
	const images = "^TestConformance$/^Image$"
	assert.Empty(t, onOclgrind(t, true, "^(TestConformance|TestDriver.*)$", images))
	assert.Empty(t, onOclgrind(t, false, images, ""))
}

// This shows that the test above can fail.
func TestOclgrindFindsBugs(t *testing.T) {
	if os.Getenv(childVariable) != t.Name() {
		findings := onOclgrind(t, true, "^"+t.Name()+"$", "")
		assert.Contains(t, findings, "data race")
		assert.Contains(t, findings, "Uninitialized")
		return
	}
	for _, text := range []string{
		"kernel void k(global int *p) { p[0] = get_global_id(0); }",
		"kernel void k(global int *p) { p[get_global_id(0)] = p[2]; }",
	} {
		c := openDriver(t)
		a, err := compute.NewArray[int32](c, 3, compute.ArrayOptions{Uninitialized: true})
		require.NoError(t, err)
		require.NoError(t, c.Queue().Launch(build(t, c, text), compute.Range1D(2), a))
		require.NoError(t, c.Close())
	}
}
