package mock

import "github.com/kiln/kiln/compute/driver"

// A command is a piece of queued work, or a user event, which has no queue.
type command struct {
	Command // what the log shows

	queue      *queue
	sequence   uint64
	prev, next *command // among the queue's unfinished commands

	status     driver.Status
	holds      int // one until it is complete, and one for its event
	hasEvent   bool
	joins      bool // it waits for all earlier commands of its queue
	blockers   int  // the commands that it still waits for, plus one until it is flushed
	dependents []dependent
	failure    error // why it does not run
	late       error // an injected failure, for when its turn comes

	// A transfer moves size[0] bytes in size[1] rows in size[2] slices.
	dst, src side
	size     [3]int
	mode     driver.MapMode

	// A launch.
	kernel *kernel
	dims   int
	args   []argument

	// bytes holds a launch's values, a fill's pattern, or a write's fingerprint.
	bytes []byte
}

// A dependent is a command that waits for another.
type dependent struct {
	command *command
	listed  bool // by its wait list, so that it shares a failure
}

// A commandPool recycles commands with their slices, so that a steady frame
// allocates nothing.
type commandPool struct {
	spare      []*command
	commands   arena[command]
	dependents arena[dependent]
	args       arena[argument]
	bytes      arena[byte]
}

// What a pool keeps after a burst.
const (
	maxSpareCommands = 2 * maxBacklog
	maxSpareBytes    = 4096
)

func (p *commandPool) get() *command {
	var c *command
	if n := len(p.spare); n > 0 {
		c, p.spare = p.spare[n-1], p.spare[:n-1]
	} else {
		c = &p.commands.resize(nil, 1)[0]
		c.dependents = p.dependents.resize(nil, 2)[:0]
	}
	c.holds = 1
	return c
}

// drop ends one hold on c.
func (p *commandPool) drop(c *command) {
	if c.holds--; c.holds > 0 {
		return
	}
	c.forgetWork()
	*c = command{dependents: c.dependents, args: c.args, bytes: c.bytes}
	if len(p.spare) < maxSpareCommands {
		p.spare = append(p.spare, c)
	}
}

// forgetWork lets go of the memory that c needed to run.
func (c *command) forgetWork() {
	clear(c.args)
	clear(c.dependents)
	c.dst, c.src, c.kernel = side{}, side{}, nil
	c.args, c.dependents, c.bytes = c.args[:0], c.dependents[:0], c.bytes[:0]
	if cap(c.bytes) > maxSpareBytes {
		c.bytes = nil
	}
}
