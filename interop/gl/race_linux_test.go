//go:build race

package gl_test

const raceDetector = true
