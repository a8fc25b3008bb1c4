//go:build !(linux && amd64)

package ffi

func sequence(steps []Step) int { return stepByStep(steps) }
