package gltest

import (
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/interop/gl/internal/graphics"
)

// memory is a GL as a link sees it.
type memory struct{ *GL }

const firstMadeName = 1 << 30

func (memory) Current() error                                  { return nil }
func (memory) PrepareCopies(*graphics.Image, bool, bool) error { return nil }
func (memory) EndCopies(*graphics.Image)                       {}
func (memory) Barrier()                                        {}
func (memory) Finish()                                         {}
func (memory) Close()                                          {}

func (m memory) BufferSize(name uint32) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, ok := m.buffers[name]
	if !ok {
		return 0, graphics.NoBuffer(name)
	}
	return len(data), nil
}

func (m memory) NewBuffer(size int) (uint32, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.buffers[firstMadeName+m.made] != nil {
		m.made++
	}
	name := firstMadeName + m.made
	m.made++
	m.setBuffer(name, make([]byte, size))
	return name, nil
}

// bytes returns what is left of a range, which a test may have cut short.
func (m memory) bytes(r graphics.Range) []byte {
	data := m.buffers[r.Name]
	return data[min(r.Offset, len(data)):min(r.Offset+r.Size, len(data))]
}

func (m memory) CopyBuffer(dst, src graphics.Range) {
	m.mu.Lock()
	defer m.mu.Unlock()
	dst.Size = src.Size
	copy(m.bytes(dst), m.bytes(src))
}

func (m memory) ReadBuffer(r graphics.Range, v graphics.Visitor) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return v(0, m.bytes(r))
}

func (m memory) WriteBuffer(r graphics.Range, v graphics.Visitor) error { return m.ReadBuffer(r, v) }

func (m memory) Describe(key driver.GLImage, _ graphics.Layout) (graphics.Layout, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if image, ok := m.images[key]; ok {
		return graphics.Layout{Size: image.Size, InternalFormat: image.InternalFormat}, nil
	}
	err := graphics.NoImage(key)
	for other := range m.images {
		switch {
		case !sameObject(key, other):
		case other.Target == key.Target || graphics.IsCubeFace(other.Target) && graphics.IsCubeFace(key.Target):
			return graphics.Layout{}, graphics.NoStorage(key)
		default:
			err = graphics.WrongTarget(key)
		}
	}
	return graphics.Layout{}, err
}

func (m memory) Verify(image graphics.Image) error {
	now, err := m.Describe(image.GLImage, image.Layout)
	if err == nil && now != image.Layout {
		return graphics.Changed(image, now)
	}
	return err
}

func (m memory) PackImage(buffer uint32, image *graphics.Image) {
	m.mu.Lock()
	defer m.mu.Unlock()
	copy(m.buffers[buffer], m.images[image.GLImage].Pixels)
}

func (m memory) UnpackImage(image *graphics.Image, buffer uint32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	copy(m.images[image.GLImage].Pixels, m.buffers[buffer])
}
