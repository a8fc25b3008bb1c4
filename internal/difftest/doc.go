// Package difftest holds only tests. They run the same kernels on the mock and
// on the backend that KILN_BACKEND names, through package compute, and compare
// the results:
//
//	KILN_BACKEND=vulkan go test ./internal/difftest
//
// With -long every built-in function is tried at every vector width, and every
// kind of image in every format. The flags -programs and -seed choose the
// random programs, and the random expressions and conditions, 25 to a seed.
// -floats=32 measures the error of each function on every float, which suits
// only a GPU. Lavapipe builds slowly, so its quick set is smaller.
//
// With -shrink, a random program that differs is cut down to the lines that matter,
// and printed. Add -artifacts to keep the shortest so far if the driver crashes.
//
// Without a driver, the tests hold the mock's results to recorded hashes, which
// must be the same on every architecture; -update records them anew.
// "make test-arm64" checks them under an emulator.
package difftest
