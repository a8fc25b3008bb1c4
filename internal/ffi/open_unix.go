//go:build darwin || freebsd || linux || netbsd

package ffi

import "github.com/ebitengine/purego"

func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookup(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }

// Process stands for the libraries that the program started with, the C library
// among them.
func Process() Library { return Library{Name: "the process", Handle: purego.RTLD_DEFAULT} }
