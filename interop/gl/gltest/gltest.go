// Package gltest stands in for OpenGL, so that an engine can test its frame loop
// with no driver, no window and no cgo.
//
// A test makes buffers and textures in memory under names of its choice, runs the
// engine's code on a real [glshare.Link], and reads the objects back by name. The
// link checks every call as it does over OpenGL, and takes the copy route.
package gltest

import (
	"slices"
	"sync"

	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/bridge"
	glshare "github.com/kiln/kiln/interop/gl"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// GL holds the objects of an imaginary OpenGL context. The zero value is empty
// and ready. It is safe for concurrent use, and is current on every thread.
type GL struct {
	mu      sync.Mutex
	buffers map[uint32][]byte
	images  map[driver.GLImage]Image
	// made counts the buffers that links have made.
	made uint32
}

// Open is [glshare.Open] over g. The backend is usually the mock.
func (g *GL) Open(b compute.Backend, o glshare.Options) (*glshare.Link, error) {
	return glshare.Open(provider{b, g}, o)
}

type provider struct {
	compute.Backend
	gl *GL
}

func (p provider) Graphics(bridge.Key) (driver.Backend, graphics.API) { return p.Backend, memory{p.gl} }

// SetBuffer gives a buffer a copy of data as its size and contents, and makes the
// buffer if need be. Links name their own buffers from 2^30 up.
func (g *GL) SetBuffer(name uint32, data []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.setBuffer(name, append([]byte{}, data...))
}

func (g *GL) setBuffer(name uint32, data []byte) {
	if g.buffers == nil {
		g.buffers = map[uint32][]byte{}
	}
	g.buffers[name] = data
}

// Buffer returns a copy of a buffer's contents, or nil if there is no such buffer.
func (g *GL) Buffer(name uint32) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.buffers[name])
}

// DeleteBuffer deletes a buffer, if it exists.
func (g *GL) DeleteBuffer(name uint32) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.buffers, name)
}

// Buffers lists the names of all buffers in order, those that links made too.
func (g *GL) Buffers() []uint32 {
	g.mu.Lock()
	defer g.mu.Unlock()
	names := make([]uint32, 0, len(g.buffers))
	for name := range g.buffers {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
