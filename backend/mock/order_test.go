package mock_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kiln/kiln/backend/mock"
	"github.com/kiln/kiln/compute"
)

// A lane is a queue, and what a model says that its next command must follow.
type lane struct {
	q         *compute.Queue
	all, held []int
}

// Whatever the seed, each command runs once, and after all that it must follow.
func TestShuffledOrdersAreLegal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := mock.New(mock.Options{Seed: rapid.Uint64().Draw(t, "seed")})
		c := must(compute.Open(b, compute.Want{}))
		target, gate := must(c.NewBuffer(compute.BufferOptions{Size: 1})), must(c.NewUserEvent())
		lanes := []*lane{{q: c.Queue()}, {q: must(c.NewQueue())}, {q: must(c.NewQueue(compute.QueueOptions{OutOfOrder: true}))}}

		events, covers := []compute.Event{gate}, [][]int{nil} // covers[i] have run once events[i] is complete
		var follows [][]int
		for range rapid.IntRange(1, 40).Draw(t, "steps") {
			l := rapid.SampledFrom(lanes).Draw(t, "queue")
			var wait []compute.Event
			var listed []int
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(events)-1), 0, 2).Draw(t, "wait") {
				wait, listed = append(wait, events[i]), append(listed, covers[i]...)
			}
			before := slices.Concat(l.held, listed)
			switch rapid.IntRange(0, 6).Draw(t, "action") {
			case 0:
				require.NoError(t, l.q.Flush())
			case 1:
				require.NoError(t, l.q.Barrier())
				l.held = slices.Clone(l.all)
			case 2:
				events, covers = append(events, must(l.q.Marker())), append(covers, slices.Clone(l.all))
			default:
				id := len(follows)
				e := must(l.q.SubmitFill(target, 0, 1, []byte{1}, compute.CommandOptions{Label: strconv.Itoa(id), Wait: wait}))
				events, covers, follows = append(events, e), append(covers, []int{id}), append(follows, before)
				if l.all = append(l.all, id); !l.q.Options().OutOfOrder {
					l.held = []int{id}
				}
			}
		}
		require.NoError(t, c.Close())

		var ran []int
		for _, command := range b.Commands(mock.OpFill) {
			id := must(strconv.Atoi(command.Label))
			require.NotContains(t, ran, id)
			require.Subset(t, ran, append([]int{}, follows[id]...))
			ran = append(ran, id)
		}
		require.Len(t, ran, len(follows))
		require.Zero(t, b.Live())
	})
}
