package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/clients"
)

const (
	// A round reaches 10,000 clients in a second, with room for moves between its slices.
	announceSlice = 200
	announceEvery = 20 * time.Millisecond

	// The rest between rounds keeps the average under 2,000 messages a second, however many clients there are.
	restPerClient = 500 * time.Microsecond
	shortestRest  = 250 * time.Millisecond
)

// announcer takes the node's status to every client, in rounds. All changes during a round and
// the rest after it cost one more round. That goes out even if they have cancelled out, since a client
// that said hello in between saw one of them; a connection drops a status that it has already sent.
type announcer struct {
	stale     bool
	waiting   []*actor.PID // whom this round has yet to reach
	nextSlice time.Time
	nextRound time.Time
}

func (n *announcer) changed() { n.stale = true }

func (n *announcer) proceed(ctx actor.Context, list *clients.List, now time.Time) {
	if n.stale && len(n.waiting) == 0 && !now.Before(n.nextRound) {
		n.stale, n.waiting, n.nextSlice = false, list.All(), now
		if len(n.waiting) > 0 {
			n.nextRound = now.Add(max(shortestRest, restPerClient*time.Duration(len(n.waiting))))
		}
	}
	if len(n.waiting) == 0 || now.Before(n.nextSlice) {
		return
	}
	status := list.Retained()
	count := min(len(n.waiting), announceSlice)
	for _, connection := range n.waiting[:count] {
		ctx.Send(connection, status)
	}
	n.waiting, n.nextSlice = n.waiting[count:], now.Add(announceEvery)
	if len(n.waiting) == 0 {
		n.waiting = nil // an empty tail would keep the whole list in memory
	}
}

func (n *announcer) deadline() time.Time {
	switch {
	case len(n.waiting) > 0:
		return n.nextSlice
	case n.stale:
		return n.nextRound
	}
	return time.Time{}
}
