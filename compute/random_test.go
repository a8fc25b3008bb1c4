package compute_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
	"github.com/kiln/kiln/compute/computetest"
)

var sequences = flag.Uint64("sequences", 40, "how many random call sequences to run")

// TestRandomCalls makes the same calls, right and wrong, on the backend that
// KILN_BACKEND names and on a mock of its device with a shuffled schedule.
func TestRandomCalls(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range *sequences {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := computetest.Open(t, computetest.Options{AllowOpen: true})
			twin := mock.New(mock.Options{Devices: []compute.DeviceInfo{c.Device().Info()}, Seed: seed + 1})
			a, b := newWorld(c, seed), newWorld(open(t, twin), seed)
			for step := range 300 {
				call, data, err := a.step()
				_, twinData, twinErr := b.step()
				require.Equal(t, kindOf(twinErr), kindOf(err), "step %d, %s:\n%v\n%v", step, call, err, twinErr)
				require.Equal(t, twinData, data, "step %d, %s", step, call)
				outcomes[kindOf(err)]++
			}
			require.Equal(t, b.everything(), a.everything())
			require.NoError(t, errors.Join(a.c.Close(), b.c.Close()))
			require.Zero(t, twin.Live())
		})
	}
	t.Log(outcomes)
	require.Zero(t, outcomes["other"])
	require.Greater(t, outcomes["ok"], outcomes[compute.ErrRange.Error()])
	require.Len(t, outcomes, 5)
}

func kindOf(err error) string {
	if err == nil {
		return "ok"
	}
	for _, kind := range []error{compute.ErrArgument, compute.ErrRange, compute.ErrClosed, compute.ErrLimit} {
		if errors.Is(err, kind) {
			return kind.Error()
		}
	}
	return "other"
}

// A world draws its calls from its own generator, so two with the same seed stay
// in step as long as they agree.
type world struct {
	*rand.Rand
	c       compute.Context
	q       *compute.Queue
	mix     compute.Kernel
	buffers []compute.Buffer
	images  []compute.Image
	events  []compute.Event
}

func newWorld(c compute.Context, seed uint64) *world {
	return &world{
		Rand: rand.New(rand.NewPCG(seed, 0)), c: c, q: must(c.NewQueue(compute.QueueOptions{UploadRing: 512})),
		buffers: []compute.Buffer{nil}, images: []compute.Image{nil}, events: []compute.Event{nil},
		mix: must(c.BuildKernel(compute.Source{Text: `
			kernel void mix_in(global uchar *data, uint size, uchar salt) {
				size_t i = get_global_id(0);
				if (i < size) data[i] = data[i] * 3 + salt + i;
			}`}, "")),
	}
}

// pick favours the newest items, which are the likeliest to be open.
func pick[T any](w *world, items []T) T {
	if w.IntN(10) == 0 {
		return items[w.IntN(len(items))]
	}
	return items[max(len(items)-1-w.IntN(3), 0)]
}

// number is mostly below n, and sometimes absurd.
func (w *world) number(n int) int {
	if w.IntN(40) == 0 {
		return []int{-1, math.MinInt, math.MaxInt, math.MaxInt/2 + 1}[w.IntN(4)]
	}
	return w.IntN(n)
}

func (w *world) bytes(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(w.Uint32())
	}
	return data
}

func (w *world) layout() compute.Layout {
	return compute.Layout{Offset: w.number(40), RowPitch: 12 * w.number(3), SlicePitch: 72 * w.number(2)}
}

func (w *world) rect() compute.Rect {
	return compute.Rect{Width: w.number(14), Height: w.number(4), Depth: w.number(3), Dst: w.layout(), Src: w.layout()}
}

func (w *world) region(img compute.Image) (r compute.Region) {
	if img == nil {
		return r
	}
	for i, n := range img.Bounds().Size {
		r.Origin[i] = w.IntN(n)
		r.Size[i] = 1 + w.number(n-r.Origin[i])
	}
	return r
}

func (w *world) order() compute.CommandOptions {
	return compute.CommandOptions{Wait: []compute.Event{pick(w, w.events)}[:w.IntN(2)]}
}

func keep[T any](list *[]T, v T, err error) error {
	if err == nil {
		*list = append(*list, v)
	}
	return err
}

func (w *world) track(e compute.Event, err error) error { return keep(&w.events, e, err) }

func (w *world) newImage() error {
	o := compute.ImageOptions{Kind: compute.ImageKind(w.IntN(6)), Width: 1 + w.number(4)}
	switch o.Kind {
	case compute.Image1DBuffer:
		o.Buffer = pick(w, w.buffers)
	case compute.Image1DArray:
		o.Layers = w.number(4)
	case compute.Image2D:
		o.Height = w.number(4)
	case compute.Image2DArray:
		o.Height, o.Layers = 2, w.number(4)
	case compute.Image3D:
		o.Height, o.Depth = 2, 2+w.number(2)
	}
	img, err := w.c.NewImage(o)
	return keep(&w.images, img, err)
}

func (w *world) launch(b compute.Buffer) error {
	args := []any{b, 0, w.number(300)}
	if b != nil {
		args[1] = b.Size()
	}
	if w.IntN(8) == 0 {
		args[2*w.IntN(2)] = []any{1.5, "text", compute.Local(4), int64(1)}[w.IntN(4)]
	}
	r := compute.Range{Global: [3]int{w.IntN(300) - 5}, Local: [3]int{8}, Offset: [3]int{w.IntN(2)}, RoundUp: w.IntN(5) > 0}
	return w.track(w.q.Submit(w.mix, r, compute.LaunchOptions(w.order()), args...))
}

// step makes one call, and returns its name and what it read.
func (w *world) step() (string, []byte, error) {
	q, b, img, off, data := w.q, pick(w, w.buffers), pick(w, w.images), w.number(100), w.bytes(w.IntN(200))
	calls := []struct {
		name string
		run  func() error
	}{
		{"new buffer", func() error {
			b, err := w.c.NewBuffer(compute.BufferOptions{Size: 50 * w.number(16), HostAccess: compute.HostAccess(w.IntN(30) / 26 * w.IntN(5))})
			return keep(&w.buffers, b, err)
		}},
		{"new sub-buffer", func() error {
			sub, err := w.c.NewSubBuffer(b, 64*w.number(5), w.number(400))
			return keep(&w.buffers, sub, err)
		}},
		{"new image", w.newImage},
		{"close", func() error {
			if b != nil && w.IntN(3) == 0 {
				return b.Close()
			}
			return nil
		}},
		{"write", func() error { return q.Write(b, off, data) }},
		{"write async", func() error { return w.track(q.WriteAsync(b, off, data, w.order())) }},
		{"upload", func() error { return q.Upload(b, off, data) }},
		{"read", func() error { return q.Read(b, off, data) }},
		{"copy", func() error {
			return w.track(q.SubmitCopy(b, off, pick(w, w.buffers), w.number(100), w.number(99), w.order()))
		}},
		{"fill", func() error { return q.Fill(b, off, 12*w.number(12), w.bytes(w.IntN(7))) }},
		{"map", func() error {
			return q.Map(b, off, len(data), compute.MapReadWrite, func(s []byte) error {
				for i := range s {
					s[i], data[i] = data[i], s[i]
				}
				return nil
			})
		}},
		{"write rect", func() error { return q.WriteRect(b, data, w.rect()) }},
		{"read rect", func() error { return q.ReadRect(b, data, w.rect()) }},
		{"copy rect", func() error { return q.CopyRect(b, pick(w, w.buffers), w.rect()) }},
		{"write image", func() error {
			return q.WriteImage(img, w.region(img), compute.Pixels{Data: data, RowPitch: 16 * w.number(2)})
		}},
		{"read image", func() error {
			return q.ReadImage(img, w.region(img), compute.Pixels{Data: data, RowPitch: 17 * w.number(2)})
		}},
		{"fill image", func() error {
			return q.FillImage(img, w.region(img), compute.Color{1, 0, float64(w.IntN(256)) / 255, 1})
		}},
		{"copy image", func() error { return q.CopyImage(pick(w, w.images), [3]int{w.number(2)}, img, w.region(img)) }},
		{"copy to image", func() error { return q.CopyToImage(img, w.region(img), b, w.layout()) }},
		{"copy from image", func() error { return q.CopyFromImage(b, w.layout(), img, w.region(img)) }},
		{"launch", func() error { return w.launch(b) }},
		{"barrier", func() error { return q.Barrier(w.order().Wait...) }},
		{"finish", func() error { return q.Finish(context.Background()) }},
	}
	call := calls[w.IntN(len(calls))]
	return call.name, data, call.run()
}

// everything reads all memory that can be read.
func (w *world) everything() (all [][]byte) {
	for _, b := range w.buffers[1:] {
		if data := make([]byte, b.Size()); w.q.Read(b, 0, data) == nil {
			all = append(all, data)
		}
	}
	for _, img := range w.images[1:] {
		if data := make([]byte, img.Size()); w.q.ReadImage(img, img.Bounds(), compute.Pixels{Data: data}) == nil {
			all = append(all, data)
		}
	}
	return all
}
