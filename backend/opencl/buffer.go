package opencl

import (
	"bytes"

	"github.com/kiln/kiln/backend/opencl/internal/cl"
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/ffi"
)

// maxZeroCopy is the largest buffer that starts as a copy of zeros where a fill
// would have to wait for a free core.
const maxZeroCopy = 1 << 20

func accessFlags(access driver.Access) uintptr {
	switch access {
	case driver.ReadOnly:
		return cl.MemReadOnly
	case driver.WriteOnly:
		return cl.MemWriteOnly
	default:
		return cl.MemReadWrite
	}
}

func (c *clContext) createBuffer(flags uintptr, size int, host []byte) (driver.Memory, error) {
	call := cl.Begin()
	defer call.End()
	id, err := call.Create(&c.api.CreateBuffer, c.id, flags, uintptr(size), cl.Slice(call, host))
	return driver.Memory(id), err
}

func (c *clContext) NewBuffer(desc driver.BufferDesc) (driver.Memory, error) {
	flags, data := accessFlags(desc.Access), desc.Data
	if desc.HostVisible {
		flags |= cl.MemAllocHostPtr
	}
	if len(data) == 0 && (desc.Uninitialized || desc.Size == 0) {
		m, err := c.createBuffer(flags, max(desc.Size, 1), nil)
		return m, c.explain(err)
	}
	if !c.discrete() && (len(data) > 0 || desc.Size <= maxZeroCopy) {
		if len(data) == 0 {
			data = make([]byte, desc.Size)
		}
		m, err := c.createBuffer(flags|cl.MemCopyHostPtr, desc.Size, data)
		return m, c.explain(err)
	}
	// A command also makes a lazy driver allocate now, and so fail now.
	m, err := c.createBuffer(flags, desc.Size, nil)
	if err != nil {
		return 0, c.explain(err)
	}
	return c.initialize(m, data, func(q *queue, o driver.Order) (driver.Event, error) {
		if len(data) > 0 {
			return q.WriteBuffer(driver.Span{Memory: m}, driver.Host{Data: data}, [3]int{desc.Size, 1, 1}, o)
		}
		const widestPattern = 16
		return q.FillBuffer(m, 0, desc.Size, make([]byte, min(desc.Size&-desc.Size, widestPattern)), o)
	})
}

// initialize runs the command that gives m its first contents, which may come
// from data, and releases m if that fails.
func (c *clContext) initialize(m driver.Memory, data []byte, enqueue command) (driver.Memory, error) {
	defer pin(data).Unpin()
	if err := c.privately(enqueue); err != nil {
		c.ReleaseMemory(m)
		return 0, err
	}
	return m, nil
}

func (c *clContext) NewSubBuffer(
	parent driver.Memory, offset, size int, access driver.Access, _ string,
) (driver.Memory, error) {
	call := cl.Begin()
	defer call.End()
	id, err := call.Create(&c.api.CreateSubBuffer, uintptr(parent), accessFlags(access),
		cl.BufferCreateTypeRegion, call.Words(uintptr(offset), uintptr(size)))
	return driver.Memory(id), c.explain(err)
}

func (c *clContext) ReleaseMemory(m driver.Memory) { cl.Release(&c.api.ReleaseMemObject, uintptr(m)) }

func flat(size [3]int) bool { return size[1] == 1 && size[2] == 1 }

// origin splits a span's offset into bytes, rows and slices.
func origin(s driver.Span) [3]int {
	inSlice := s.Offset % s.SlicePitch
	return [3]int{inSlice % s.RowPitch, inSlice / s.RowPitch, s.Offset / s.SlicePitch}
}

func (q *queue) WriteBuffer(dst driver.Span, src driver.Host, size [3]int, o driver.Order) (driver.Event, error) {
	return q.transfer(&q.api.EnqueueWriteBuffer, &q.api.EnqueueWriteBufferRect, dst, src, size, o)
}

func (q *queue) ReadBuffer(dst driver.Host, src driver.Span, size [3]int, o driver.Order) (driver.Event, error) {
	return q.transfer(&q.api.EnqueueReadBuffer, &q.api.EnqueueReadBufferRect, src, dst, size, o)
}

func (q *queue) transfer(
	plain, rect *cl.Proc, s driver.Span, h driver.Host, size [3]int, o driver.Order,
) (driver.Event, error) {
	call := q.call
	if flat(size) {
		return q.enqueue(plain, o, q.id, uintptr(s.Memory), nonBlocking,
			uintptr(s.Offset), uintptr(size[0]), cl.Slice(call, h.Data))
	}
	return q.enqueue(rect, o, q.id, uintptr(s.Memory), nonBlocking,
		call.Sizes(origin(s)), call.Sizes([3]int{}), call.Sizes(size),
		uintptr(s.RowPitch), uintptr(s.SlicePitch), uintptr(h.RowPitch), uintptr(h.SlicePitch), cl.Slice(call, h.Data))
}

func (q *queue) CopyBuffer(dst, src driver.Span, size [3]int, o driver.Order) (driver.Event, error) {
	if flat(size) {
		return q.enqueue(&q.api.EnqueueCopyBuffer, o, q.id, uintptr(src.Memory), uintptr(dst.Memory),
			uintptr(src.Offset), uintptr(dst.Offset), uintptr(size[0]))
	}
	event, err := q.enqueue(&q.api.EnqueueCopyBufferRect, o, q.id, uintptr(src.Memory), uintptr(dst.Memory),
		q.call.Sizes(origin(src)), q.call.Sizes(origin(dst)), q.call.Sizes(size),
		uintptr(src.RowPitch), uintptr(src.SlicePitch), uintptr(dst.RowPitch), uintptr(dst.SlicePitch))
	if cl.CodeOf(err) == cl.InvalidValue {
		return q.copyInTwo(dst, src, size, o)
	}
	return event, err
}

// copyInTwo copies a block's last slice, or else its last row, apart from the
// rest. NVIDIA wants the gaps after those to lie inside the buffer too.
func (q *queue) copyInTwo(dst, src driver.Span, size [3]int, o driver.Order) (driver.Event, error) {
	head, tail, tailDst, tailSrc := size, size, dst, src
	if size[2] > 1 {
		head[2], tail[2] = size[2]-1, 1
		tailDst.Offset += head[2] * dst.SlicePitch
		tailSrc.Offset += head[2] * src.SlicePitch
	} else {
		head[1], tail[1] = size[1]-1, 1
		tailDst.Offset += head[1] * dst.RowPitch
		tailSrc.Offset += head[1] * src.RowPitch
		dst.SlicePitch, src.SlicePitch = head[1]*dst.RowPitch, head[1]*src.RowPitch
	}
	return q.inSteps(o, 2, func(step int, o driver.Order) (driver.Event, error) {
		if step == 0 {
			return q.CopyBuffer(dst, src, head, o)
		}
		return q.CopyBuffer(tailDst, tailSrc, tail, o)
	})
}

func (q *queue) FillBuffer(dst driver.Memory, offset, size int, pattern []byte, o driver.Order) (driver.Event, error) {
	if q.context.platform.isOclgrind() {
		return q.fillByCopy(dst, offset, bytes.Repeat(pattern, size/len(pattern)), o)
	}
	return q.enqueue(&q.api.EnqueueFillBuffer, o, q.id, uintptr(dst),
		cl.Slice(q.call, pattern), uintptr(len(pattern)), uintptr(offset), uintptr(size))
}

// fillByCopy fills in one store. Oclgrind's check for uninitialized values
// remembers only the last store to a buffer, and its own fill makes many.
func (q *queue) fillByCopy(dst driver.Memory, offset int, data []byte, o driver.Order) (driver.Event, error) {
	src, err := q.context.createBuffer(cl.MemReadOnly|cl.MemCopyHostPtr, len(data), data)
	if err != nil {
		return 0, q.context.explain(err)
	}
	defer q.context.ReleaseMemory(src)
	return q.CopyBuffer(driver.Span{Memory: dst, Offset: offset}, driver.Span{Memory: src}, [3]int{len(data), 1, 1}, o)
}

func mapFlags(mode driver.MapMode) uintptr {
	switch mode {
	case driver.MapRead:
		return cl.MapRead
	case driver.MapDiscard:
		return cl.MapWriteInvalidateRegion
	default:
		return cl.MapRead | cl.MapWrite
	}
}

func (q *queue) MapBuffer(
	m driver.Memory, offset, size int, mode driver.MapMode, o driver.Order,
) (driver.Host, driver.Event, error) {
	address, event, err := q.enqueueMap(&q.api.EnqueueMapBuffer, o,
		q.id, uintptr(m), nonBlocking, mapFlags(mode), uintptr(offset), uintptr(size))
	if err != nil {
		return driver.Host{}, 0, err
	}
	return driver.Host{Data: ffi.Bytes(address, size), RowPitch: size, SlicePitch: size}, event, nil
}

func (q *queue) Unmap(m driver.Memory, mapped driver.Host, o driver.Order) (driver.Event, error) {
	return q.enqueue(&q.api.EnqueueUnmapMemObject, o, q.id, uintptr(m), cl.Slice(q.call, mapped.Data))
}
