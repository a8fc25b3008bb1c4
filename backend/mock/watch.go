package mock

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"unsafe"
)

// This file is [CheckPendingWrite]. A write's host memory gets a fingerprint
// when the write is queued, which must still match when it runs. The simulation is
// locked throughout.

const (
	// maxExactWrite is the largest write whose fingerprint is a copy, which shows
	// the very byte that changed. Larger ones keep a checksum of each block.
	maxExactWrite = 64 << 10
	watchBlock    = 4 << 10
	checksumSize  = 4
)

// watch starts watching the host memory of c, if it is a write.
func (s *simulation) watch(c *command) {
	if c.Op != OpWrite || s.options.Skip&CheckPendingWrite != 0 {
		return
	}
	size := c.Bytes
	if size > maxExactWrite {
		size = (c.size[0] + watchBlock - 1) / watchBlock * c.size[1] * c.size[2] * checksumSize
	}
	c.bytes = s.pool.bytes.resize(c.bytes, size)
	c.takeFingerprint()
	s.watched = append(s.watched, c)
}

// checkWatched is called before c runs. A write must find its memory unchanged.
// So must the pending writes whose memory a read is about to change by right.
func (s *simulation) checkWatched(c *command) {
	if c.Op == OpWrite && len(c.bytes) > 0 {
		s.watched = without(s.watched, c)
		if c.failure == nil {
			c.report(c.checkFingerprint())
		}
	}
	for write := range s.fedBy(c) {
		write.report(write.checkFingerprint())
	}
}

// refreshWatched is called after c has run.
func (s *simulation) refreshWatched(c *command) {
	for write := range s.fedBy(c) {
		write.takeFingerprint()
	}
}

// fedBy yields the pending writes from memory that c reads into.
func (s *simulation) fedBy(c *command) func(yield func(*command) bool) {
	return func(yield func(*command) bool) {
		if c.Op != OpRead {
			return
		}
		for _, write := range s.watched {
			if overlap(write.src.host, c.dst.host) && !yield(write) {
				return
			}
		}
	}
}

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

func overlap(a, b []byte) bool {
	return address(a) < address(b)+uintptr(len(b)) && address(b) < address(a)+uintptr(len(a))
}

// blocks yields the pieces of a write's host memory, with their offsets.
func (c *command) blocks(yield func(offset int, block []byte) bool) {
	for row, slice := range c.rows {
		start := c.src.at(row, slice)
		for at, end := start, start+c.size[0]; at < end; at += watchBlock {
			if !yield(at, c.src.host[at:min(at+watchBlock, end)]) {
				return
			}
		}
	}
}

// mark returns the part of a fingerprint that stands for block.
func (c *command) mark(block []byte, room *[checksumSize]byte) []byte {
	if c.Bytes <= maxExactWrite {
		return block
	}
	return binary.LittleEndian.AppendUint32(room[:0], crc32.ChecksumIEEE(block))
}

func (c *command) takeFingerprint() {
	var room [checksumSize]byte
	rest := c.bytes
	for _, block := range c.blocks {
		rest = rest[copy(rest, c.mark(block, &room)):]
	}
}

func (c *command) checkFingerprint() error {
	var room [checksumSize]byte
	rest := c.bytes
	for offset, block := range c.blocks {
		mark := c.mark(block, &room)
		if bytes.HasPrefix(rest, mark) {
			rest = rest[len(mark):]
			continue
		}
		if c.Bytes > maxExactWrite {
			return c.changedFault(offset, len(block), fmt.Sprintf("within bytes %d to %d", offset, offset+len(block)-1))
		}
		same := 0
		for mark[same] == rest[same] {
			same++
		}
		return c.changedFault(offset+same, 1, fmt.Sprintf("at byte %d", offset+same))
	}
	return nil
}

func (c *command) changedFault(offset, size int, where string) error {
	return &Fault{
		Check: CheckPendingWrite, Label: c.Label, Memory: c.Dst, Offset: int64(offset), Size: size,
		message: fmt.Sprintf("the slice of a pending write to %s changed %s; "+
			"wait for the write before changing it, or use Upload, which copies", c.dst.memory, where),
	}
}
