package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/clients"
)

const (
	// The rest between rounds keeps the average under 2,000 messages a second, however many clients there are.
	restPerClient = 500 * time.Microsecond
	shortestRest  = 250 * time.Millisecond
)

// announcer takes the node's status to every client, in rounds. All changes during a round and
// the rest after it cost one more round. That goes out even if they have cancelled out, since a client
// that said hello in between saw one of them; a connection drops a status that it has already sent.
type announcer struct {
	stale     bool
	round     clients.Round
	nextRound time.Time
}

func (n *announcer) changed() { n.stale = true }

func (n *announcer) proceed(ctx actor.Context, list *clients.List, now time.Time) {
	if n.stale && n.round.Left() == 0 && !now.Before(n.nextRound) {
		n.stale, n.round = false, list.NewRound(now)
		if n.round.Left() > 0 {
			n.nextRound = now.Add(max(shortestRest, restPerClient*time.Duration(n.round.Left())))
		}
	}
	if n.round.Left() > 0 {
		n.round.Proceed(ctx, list.Retained(), now)
	}
}

func (n *announcer) deadline() time.Time {
	if n.stale && n.round.Left() == 0 {
		return n.nextRound
	}
	return n.round.Next()
}
