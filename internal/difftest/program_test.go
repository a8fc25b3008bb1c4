package difftest

import (
	"cmp"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/internal/difftest/randprog"
)

var (
	programs  = flag.Uint64("programs", 0, "how many random programs of each kind to compare; 0 is a few")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
)

// noise returns n random bytes, which depend only on the seed.
func noise(seed uint64, n int) (data []byte) {
	r := rand.NewPCG(seed, 0)
	for len(data) < n {
		data = binary.LittleEndian.AppendUint64(data, r.Uint64())
	}
	return data[:n]
}

func randomProgram(seed uint64) job { return generated(seed, randprog.Generate(seed)) }

func generated(seed uint64, source string) job {
	return job{
		source:  source,
		items:   compute.Range{Global: [3]int{randprog.Items}, Local: [3]int{randprog.GroupSize}},
		in:      noise(seed, 8*randprog.Items),
		outSize: 8 * randprog.Items * randprog.Checkpoints,
		scratch: randprog.ScratchSize,
	}
}

// PoCL 3.1 miscompiles a few programs into a crash, such as that of seed 92,
// which gives the mock's result when clang builds it to run on plain threads.
// Go on from the next seed.
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	driver := openDriver(t)
	if driver.Device().Info().DoubleConfig == 0 {
		t.Skip("the random programs use doubles, which the device lacks")
	}
	compareSeeds(t, driver, recordedPrograms, func(seed uint64) job {
		j := randomProgram(seed)
		if compiledByKiln(driver) {
			j.options = "-cl-fp32-correctly-rounded-divide-sqrt"
		}
		if driver.Device().Info().FloatConfig&compute.FloatDenormals == 0 {
			j.options += " -cl-denorms-are-zero"
		}
		return j
	})
}

func TestTangles(t *testing.T) {
	t.Parallel()
	driver, few := openDriver(t), uint64(48)
	if !compiledByKiln(driver) {
		few = 6
	}
	compareSeeds(t, driver, few, func(seed uint64) job {
		j := generated(seed, randprog.Tangle(seed))
		if slices.Contains(driver.Device().Info().Extensions, "cl_khr_int64_extended_atomics") {
			j.options = "-D WIDE_ATOMICS"
		}
		return j
	})
}

// seeds returns those that the flags choose, or else a few.
func seeds(driver compute.Context, few uint64) (list []uint64) {
	if buildsSlowly(driver) {
		few /= 4
	}
	for i := range cmp.Or(*programs, few) {
		list = append(list, *firstSeed+i)
	}
	return list
}

func compareSeeds(t *testing.T, driver compute.Context, few uint64, generate func(seed uint64) job) {
	for _, seed := range seeds(driver, few) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			j := generate(seed)
			keep := func(source string) { // with -artifacts, for a closer look
				require.NoError(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "test.cl"), []byte(source), 0o600))
			}
			keep(j.source)
			if !assert.Equal(t, j.run(t, openMock(t)), j.run(t, driver)) && *shrinks {
				t.Log("this much still differs:\n" + j.shrink(func(j job) ([]byte, error) { return j.try(driver) }, keep))
			}
		})
	}
}

// writtenPrograms returns the names of the kernels in testdata. Each runs in
// two dimensions with an offset, and may use 4096 words of input and of output.
func writtenPrograms(t *testing.T) (names []string) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.cl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".cl"))
	}
	return names
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

func writtenProgram(t *testing.T, name string) job {
	return job{
		source:  testdata(t, name+".cl"),
		items:   compute.Range{Global: [3]int{8, 4}, Local: [3]int{4, 2}, Offset: [3]int{16, 4}},
		in:      noise(0, 4*4096),
		outSize: 4 * 4096,
	}
}

func TestWrittenPrograms(t *testing.T) {
	for _, name := range writtenPrograms(t) {
		t.Run(name, func(t *testing.T) {
			driver, j := openDriver(t), writtenProgram(t, name)
			require.Equal(t, j.run(t, driver), j.run(t, openMock(t)))
		})
	}
}

func TestArgumentsByValue(t *testing.T) {
	driver := openDriver(t)
	j := job{source: testdata(t, "other/arguments.cl"), items: compute.Range1D(32), in: noise(0, 4*32), outSize: 64 * 32}
	for i, size := range []int{1, 32, 8, 13, 128, 360, 1} {
		j.values = append(j.values, compute.Raw(noise(uint64(i), size)))
	}
	for _, j.options = range []string{"", "-D CHANGE", "-D INDEX", "-D CHANGE -D INDEX"} {
		if strings.Contains(j.options, "CHANGE") && !compiledByKiln(driver) {
			continue // in PoCL 3.1 the items of a group share one copy of a struct
		}
		require.Equal(t, j.run(t, openMock(t)), j.run(t, driver), j.options)
	}
}

func TestFencesDoNotWait(t *testing.T) {
	driver := openDriver(t)
	items := compute.Range{Global: [3]int{128}, Local: [3]int{128}}
	for kind := range 5 {
		j := job{source: testdata(t, "other/fences.cl"), options: fmt.Sprint("-D KIND=", kind), items: items, in: noise(0, 512), outSize: 512}
		assert.Equal(t, j.run(t, openMock(t)), j.run(t, driver), j.options)
	}
}
