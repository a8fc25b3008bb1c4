package gl_test

import (
	"slices"
	"testing"
	"time"

	glshare "github.com/kiln/kiln/interop/gl"
)

// A frame steps all particles, draws them, and waits for the GPU.
func BenchmarkFrame(b *testing.B) { frameOnEachRoute(b, false) }

// Additive blending makes the draw, which no route changes, a larger part of the frame.
func BenchmarkBlendedFrame(b *testing.B) { frameOnEachRoute(b, true) }

func frameOnEachRoute(b *testing.B, blend bool) {
	for _, c := range []struct {
		name           string
		route          glshare.RouteKind
		wrap, bothWays bool
	}{
		{name: "sharing", route: glshare.Sharing},
		{name: "external", route: glshare.External},
		{name: "external-wrapped", route: glshare.External, wrap: true, bothWays: true},
		{name: "copy", route: glshare.Copy},
		{name: "copy-both-ways", route: glshare.Copy, bothWays: true},
	} {
		if blend && c.bothWays {
			continue
		}
		b.Run(c.name, func(b *testing.B) {
			s := newScene(b, c.route)
			if blend {
				s.gl.Call("glEnable", glBlend)
			}
			s.frames(s.particles(s.n, c.wrap, glshare.BufferOptions{GLReadOnly: !c.bothWays}))
			s.requireDrawn()
		})
	}
}

// Use with one launch on 256 particles, and a draw of them that is waited for.
func BenchmarkUse(b *testing.B) {
	for route := glshare.Sharing; route <= glshare.Copy; route++ {
		b.Run(route.String(), func(b *testing.B) {
			s := newScene(b, route)
			s.frames(s.particles(256, false, glshare.BufferOptions{GLReadOnly: true}))
		})
	}
}

func (s *scene) frames(position *glshare.Buffer) {
	frame := func() {
		s.step(position)
		s.draw(position, position.Size()/16)
		s.finish.Call0()
	}
	frame()
	s.ReportAllocs()
	for s.Loop() {
		frame()
	}
}

// Hold times the calling thread in Double.Use, and in plain Use, while a draw of
// all particles is queued. That draw reads the buffer that the call then takes.
// The result is the mean; queued-ms is the least time that any draw had left
// when the call began.
func BenchmarkHold(b *testing.B) {
	for _, route := range []glshare.RouteKind{glshare.Sharing, glshare.External} {
		b.Run("double/"+route.String(), func(b *testing.B) {
			s := newScene(b, route)
			d, err := glshare.NewDouble(s.link,
				s.particles(s.n, false, glshare.BufferOptions{}), s.particles(s.n, false, glshare.BufferOptions{}))
			s.check(err)
			s.hold(d.Front, func() { s.check(d.Use(s.q, s.launch)) })
		})
		b.Run("single/"+route.String(), func(b *testing.B) {
			s := newScene(b, route)
			position := s.particles(s.n, false, glshare.BufferOptions{})
			s.hold(func() *glshare.Buffer { return position }, func() { s.step(position) })
		})
	}
}

func (s *scene) hold(front func() *glshare.Buffer, use func()) {
	var held, queued []float64
	var total time.Duration
	frame := func() {
		s.draw(front(), s.n)
		s.flush.Call0()
		start := time.Now()
		use()
		took := time.Since(start)
		s.finish.Call0()
		held, queued, total = append(held, took.Seconds()), append(queued, time.Since(start).Seconds()), total+took
	}
	frame()
	frame()
	held, queued, total = nil, nil, 0
	for s.Loop() {
		frame()
	}
	s.requireDrawn()
	s.ReportMetric(float64(total)/float64(len(held)), "ns/op")
	s.ReportMetric(1e3*slices.Max(held), "max-ms")
	s.ReportMetric(1e3*slices.Min(queued), "queued-ms")
}
