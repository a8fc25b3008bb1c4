package native

import (
	"math/bits"
	"time"

	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// The bounds of a staging slot, in bytes.
const (
	minPiece = 64 << 10
	maxPiece = 32 << 20
)

// staging is a persistently mapped buffer in host memory. OpenGL copies between
// one slot and the engine's buffer while the host works on the other. Mapping
// the engine's buffer itself would make drivers move it to host memory, and
// immutable storage may forbid it.
type staging struct {
	name uint32
	// piece is the size of a slot.
	piece  int
	bytes  []byte
	fences [2]uintptr
	// next is the slot that was used less recently.
	next int
}

// ReadBuffer shows v the range piece by piece.
func (c *Context) ReadBuffer(r graphics.Range, v graphics.Visitor) error {
	if c.bufferStorage == 0 {
		return c.visitMapped(r, mapReadBit, v)
	}
	if err := c.growStaging(r.Size); err != nil {
		return err
	}
	s := &c.staging
	fetch := func(slot, at int) {
		if at < r.Size {
			c.CopyBuffer(s.slot(slot, 0), graphics.Range{Name: r.Name, Offset: r.Offset + at, Size: min(s.piece, r.Size-at)})
			c.fence(slot)
		}
	}
	fetch(s.next, 0)
	for at := 0; at < r.Size; at += s.piece {
		fetch(1-s.next, at+s.piece)
		if _, err := c.visitSlot(at, min(s.piece, r.Size-at), v); err != nil {
			return err
		}
	}
	return nil
}

// WriteBuffer has v fill the range piece by piece. It does not wait for the last
// pieces to arrive.
func (c *Context) WriteBuffer(r graphics.Range, v graphics.Visitor) error {
	if c.bufferStorage == 0 {
		return c.visitMapped(r, mapWriteBit|mapInvalidateRangeBit, v)
	}
	if err := c.growStaging(r.Size); err != nil {
		return err
	}
	s := &c.staging
	for at := 0; at < r.Size; at += s.piece {
		size := min(s.piece, r.Size-at)
		slot, err := c.visitSlot(at, size, v)
		if err != nil {
			return err
		}
		c.CopyBuffer(graphics.Range{Name: r.Name, Offset: r.Offset + at}, s.slot(slot, size))
		c.fence(slot)
	}
	return nil
}

func (s *staging) slot(index, size int) graphics.Range {
	return graphics.Range{Name: s.name, Offset: index * s.piece, Size: size}
}

// visitSlot waits until OpenGL has finished with the next slot, and shows it.
func (c *Context) visitSlot(at, size int, v graphics.Visitor) (slot int, err error) {
	s := &c.staging
	slot, s.next = s.next, 1-s.next
	if fence := s.fences[slot]; fence != 0 {
		// The last zero is the timeout's upper half on 32-bit systems.
		for uint32(c.clientWaitSync.Call4(fence, syncFlushCommandsBit, uintptr(time.Second), 0)) == timeoutExpired {
			continue
		}
		c.dropFence(slot)
	}
	return slot, v(at, s.bytes[slot*s.piece:][:size:size])
}

func (c *Context) fence(slot int) {
	c.dropFence(slot)
	c.staging.fences[slot] = c.fenceSync.Call2(syncGPUCommandsComplete, 0)
	c.flush.Call0()
}

func (c *Context) dropFence(slot int) {
	if fence := &c.staging.fences[slot]; *fence != 0 {
		c.deleteSync.Call1(*fence)
		*fence = 0
	}
}

// growStaging makes the slots fit a transfer of size bytes, up to maxPiece.
func (c *Context) growStaging(size int) error {
	if min(size, maxPiece) <= c.staging.piece {
		return nil
	}
	c.freeStaging()
	piece := 1 << bits.Len(uint(min(max(size, minPiece), maxPiece)-1))
	const access = mapReadBit | mapWriteBit | mapPersistentBit | mapCoherentBit
	name := c.generate(c.genBuffers)
	old := c.bindCopy(copyWriteBuffer, name)
	var address uintptr
	err := c.checked("map staging memory", func() {
		c.bufferStorage.Call4(copyWriteBuffer, uintptr(2*piece), 0, access|clientStorageBit)
		address = c.mapBufferRange.Call4(copyWriteBuffer, 0, uintptr(2*piece), access)
	})
	old.restore()
	if err == nil && address == 0 {
		err = graphics.Errorf(driver.ErrOutOfMemory, "OpenGL cannot map %d bytes of staging memory", 2*piece)
	}
	if err != nil {
		c.DeleteBuffer(name)
		return err
	}
	c.staging = staging{name: name, piece: piece, bytes: ffi.Bytes(address, 2*piece)}
	return nil
}

func (c *Context) freeStaging() {
	for slot := range c.staging.fences {
		c.dropFence(slot)
	}
	c.DeleteBuffer(c.staging.name)
	c.staging = staging{}
}

// visitMapped maps the buffer itself, which always works where there is no
// immutable storage.
func (c *Context) visitMapped(r graphics.Range, access uintptr, v graphics.Visitor) error {
	defer c.bindCopy(copyReadBuffer, r.Name).restore()
	address := c.mapBufferRange.Call4(copyReadBuffer, uintptr(r.Offset), uintptr(r.Size), access)
	if address == 0 {
		return graphics.Errorf(driver.ErrOutOfMemory, "OpenGL cannot map %d bytes of buffer %d", r.Size, r.Name)
	}
	err := v(0, ffi.Bytes(address, r.Size))
	if !truth(c.unmapBuffer.Call1(copyReadBuffer)) && err == nil {
		err = graphics.Errorf(nil, "OpenGL lost the contents of buffer %d while it was mapped; fill it again", r.Name)
	}
	return err
}
