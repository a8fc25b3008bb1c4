package mock

import (
	"github.com/kiln/kiln/compute/driver"
	"github.com/kiln/kiln/internal/workgroup"
)

// An argument is a driver.Arg with its handles resolved.
type argument struct {
	kind    driver.ArgKind
	bytes   []byte
	memory  *memory
	sampler driver.SamplerDesc
	size    int
}

func (q *queue) Launch(l *driver.Launch, o driver.Order) (driver.Event, error) {
	k, _ := l.Kernel.(*kernel)
	local := l.Local
	if local == [3]int{} {
		local = k.chooseLocal(&q.device.info, l.Global)
	}
	return q.enqueue(OpLaunch, o, func(c *command) {
		c.kernel, c.Kernel, c.dims = k, k.code.Name, l.Dims
		copy(c.Global[:], l.Global[:l.Dims])
		copy(c.Local[:], local[:l.Dims])
		c.Offset = l.Offset
		q.simulation.keepArguments(c, l.Args)
	})
}

func (s *simulation) keepArguments(c *command, args []driver.Arg) {
	size := 0
	for i := range args {
		size += len(args[i].Bytes)
	}
	c.bytes = s.pool.bytes.resize(c.bytes, size)
	c.args = s.pool.args.resize(c.args, len(args))
	room := c.bytes
	for i := range args {
		from, to := &args[i], &c.args[i]
		*to = argument{kind: from.Kind}
		switch from.Kind {
		case driver.ArgValue:
			n := copy(room, from.Bytes)
			to.bytes, room = room[:n], room[n:]
		case driver.ArgBuffer, driver.ArgImage:
			to.memory = s.memories.get(from.Memory)
		case driver.ArgSampler:
			to.sampler = *s.samplers.get(from.Sampler)
		case driver.ArgLocal:
			to.size = from.Size
		}
	}
}

// preferredGroupSize is the most items in a group whose size the mock chooses.
const preferredGroupSize = 64

// chooseLocal returns the largest group that divides the range.
func (k *kernel) chooseLocal(info *driver.DeviceInfo, global [3]int) [3]int {
	if required := k.code.RequiredSize; required != [3]int{} {
		return required
	}
	return workgroup.Dividing(global, info.MaxWorkItemSizes, min(preferredGroupSize, info.MaxWorkGroupSize))
}

// padded puts 1 on the unused axes of a size.
func padded(size [3]int) [3]int { return [3]int{max(size[0], 1), max(size[1], 1), max(size[2], 1)} }
