// Package mock is a backend that needs no driver and no cgo. It compiles and
// runs OpenCL C in pure Go, gives the same bits on every run, and checks every
// access that a kernel makes.
//
// Commands run only when their queue is flushed or waited for, so a missing wait
// shows in a test. A bug in a kernel comes back from the next wait on its queue
// as an error that matches compute.ErrKernelFault and holds a [*Fault]. The
// context stays usable.
//
// [Options] describe other devices, switch checks off, shuffle the schedule,
// replace kernels with Go functions and collect [Coverage]. [Backend.Inject]
// makes calls fail, [Backend.Commands] tells what ran, and [Backend.Live] what
// is still open.
package mock
