//go:build cgo

// Particles steps millions of particles with OpenCL kernels, and OpenGL draws
// them from the same memory. Run it with -help for its flags and keys.
//
// To see how an engine uses Kiln, read in this order:
//
//	render.go   sharing a vertex buffer or a texture with OpenGL
//	demo.go     opening a device, and a frame
//	tools.go    reloading kernels as they are edited, and tracing
//	sim/        arrays, launches and algorithms; tested with no driver
//	kernels/    the OpenCL C, and the bindings that kiln gen makes of it
//
// Package display is the window and OpenGL plumbing that an engine already has.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/kiln/kiln/examples/particles/display"
)

// OpenGL contexts belong to a thread, and windows to the main one.
func init() { runtime.LockOSThread() }

func main() {
	o, err := parseOptions(os.Args[1:], display.Available())
	if err == nil {
		err = run(o)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		printHelp(os.Stdout)
	case errors.As(err, new(usageError)):
		say("%v\nRun with -help for the flags.", err)
		os.Exit(2)
	case err != nil:
		say("%v", err)
		os.Exit(1)
	}
}

// say writes to standard error, which leaves standard output to -json.
func say(format string, args ...any) { fmt.Fprintf(os.Stderr, "particles: "+format+"\n", args...) }

func run(o options) (err error) {
	screen, err := display.Open(display.Options{Size: o.size.Point, Headless: o.headless, VSync: o.frames == 0})
	if err != nil {
		return err
	}
	defer screen.Close()

	d, err := openDemo(o, screen)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.close()) }()

	times, err := play(d)
	if err != nil {
		return err
	}
	return report(d, times)
}

// play runs frames until there are enough, or the user quits or presses Ctrl-C.
func play(d *demo) (*stopwatch, error) {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	times := newStopwatch()
	for {
		input, seconds := d.screen.Poll(), times.lastFrame()
		if d.options.frames > 0 {
			seconds = 1.0 / 60 // A counted run gives the same picture at any speed.
		}
		if err := d.frame(input, seconds); err != nil {
			return nil, err
		}
		if recent, due := times.lap(); due {
			d.screen.SetTitle(title(d, recent))
		}
		if input.Quit || interrupted.Err() != nil || times.frames == d.options.frames {
			return times, nil
		}
	}
}
