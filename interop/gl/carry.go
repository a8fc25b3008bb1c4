package gl

import "github.com/kiln/kiln/compute/driver"

// pack copies the engine's object into its carrier, within OpenGL.
func (o *object) pack() {
	switch {
	case o.image != nil && o.travel != ZeroCopy:
		o.link.gl.PackImage(o.glCarrier.Name, o.image)
	case o.glCarrier != o.bytes:
		o.link.gl.CopyBuffer(o.glCarrier, o.bytes)
	}
}

// unpack is the reverse of pack.
func (o *object) unpack() {
	switch {
	case o.image != nil && o.travel != ZeroCopy:
		o.link.gl.UnpackImage(o.image, o.glCarrier.Name)
	case o.glCarrier != o.bytes:
		o.link.gl.CopyBuffer(o.bytes, o.glCarrier)
	}
}

// carryIn brings a packed object's contents to its compute object.
func (l *lease) carryIn(o *object) (err error) {
	if !o.carryIn || o.glCarrier.Size == 0 {
		return nil
	}
	if l.current = o; o.travel == HostCopy {
		err = l.link.gl.ReadBuffer(o.glCarrier, l.toDevice)
	}
	if o.image != nil && err == nil {
		err = l.enqueue(func(l *lease, q driver.Queue) error {
			o := l.current
			_, err := q.CopyBufferToImage(driver.Area{Memory: o.user.handle}, o.carrier.handle, 0, o.image.Size, driver.Order{})
			return err
		})
	}
	o.carryIn = err != nil || !o.glReadOnly
	return err
}

// carryOut is the reverse of carryIn.
func (l *lease) carryOut(o *object) (err error) {
	if o.glCarrier.Size == 0 {
		return nil
	}
	l.current = o
	if o.image != nil {
		err = l.enqueue(func(l *lease, q driver.Queue) error {
			o := l.current
			_, err := q.CopyImageToBuffer(o.carrier.handle, 0, driver.Area{Memory: o.user.handle}, o.image.Size, driver.Order{})
			return err
		})
	} else if l.outOfOrder {
		err = l.queue.Barrier()
	}
	if o.travel == HostCopy && err == nil {
		err = l.link.gl.WriteBuffer(o.glCarrier, l.fromDevice)
	}
	return err
}
