// Compare runs the benchmark programs that lie beside it, and prints Kiln's
// results next to the baselines'.
//
//	compare [-bench REGEXP] [-count N] [-benchtime D] [-raw] [SUITE...]
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// kiln is the file extension of a suite's Go program, and its column's name.
const kiln = "kiln"

type settings struct {
	folder, pattern string
	count           int
	duration        time.Duration
	raw             bool
}

func main() {
	var s settings
	flag.StringVar(&s.pattern, "bench", ".", "run only the benchmarks that match this `regexp`")
	flag.IntVar(&s.count, "count", 1, "run the programs in turn this many times and show medians")
	flag.DurationVar(&s.duration, "benchtime", time.Second, "measure each benchmark for about this long")
	flag.BoolVar(&s.raw, "raw", false, "also print the programs' own output")
	flag.Parse()
	if err := s.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func (s settings) run(suites []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	s.folder = filepath.Dir(self)
	if len(suites) == 0 {
		for _, name := range s.programs("*." + kiln) {
			suites = append(suites, strings.TrimSuffix(name, "."+kiln))
		}
	}
	if len(suites) == 0 {
		return fmt.Errorf("%s holds no suite; run make bench-build", s.folder)
	}
	var failures []error
	for _, suite := range suites {
		failures = append(failures, s.runSuite(suite))
	}
	return errors.Join(failures...)
}

// programs lists the files in the folder that match a pattern.
func (s settings) programs(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(s.folder), pattern) // A bad pattern matches nothing.
	return names
}

// runSuite prints what it has measured even if some program fails.
func (s settings) runSuite(suite string) error {
	programs := s.programs(suite + ".*")
	if len(programs) == 0 {
		return fmt.Errorf("%s holds no suite %q", s.folder, suite)
	}
	var measured results
	var failures []error
	for range s.count {
		for _, program := range programs {
			column := strings.TrimPrefix(program, suite+".")
			output, err := s.runProgram(program, column == kiln)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w\n%s", program, err, output))
			}
			measured.parse(column, output)
		}
	}
	return errors.Join(append(failures, measured.print(os.Stdout, suite))...)
}

func (s settings) runProgram(name string, isGo bool) (string, error) {
	args := []string{s.pattern, fmt.Sprint(s.duration.Seconds())}
	if isGo {
		args = []string{"-test.run=^$", "-test.benchmem", "-test.bench=" + s.pattern, "-test.benchtime=" + s.duration.String()}
	}
	var output bytes.Buffer
	cmd := exec.Command(filepath.Join(s.folder, name), args...)
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	if s.raw {
		cmd.Stdout = io.MultiWriter(&output, os.Stdout)
	}
	err := cmd.Run()
	return output.String(), err
}
