package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

const (
	// firstWait is short, since the actor that is asked may be starting too.
	firstWait = 20 * time.Millisecond
	// One lobby that is stuck must not close the server for good.
	recountPatience = 3 * time.Second
)

// recount fills a new ledger, by having every lobby report.
//
// A report from a lobby that began after the question looks like an answer, and could make up the number
// while a game is still uncounted. So the question is repeated, and the recount is done when the lobbies
// that were known before it went out are as many as it reached.
type recount struct {
	call     ask.Call
	round    int
	expected int       // how many lobbies this round reached, or 0 before that is known
	giveUp   time.Time // set by the first answer
}

func (c *recount) begin(ctx actor.Context, lobbies *actor.PID) {
	*c = recount{call: ask.StartEager(ctx, lobbies, &messages.RollCall{}, firstWait), round: 1}
}

func (c *recount) done() bool { return !c.call.Pending() }

func (c *recount) brief(now time.Time) bool { return now.Sub(c.call.Started) < time.Second }

// reached takes the number of lobbies that the last question has reached.
func (c *recount) reached(lobbies int, l *ledger, now time.Time) {
	knownBefore := 0
	for _, entry := range l.entries {
		if entry.round < c.round {
			knownBefore++
		}
	}
	if knownBefore >= lobbies {
		c.call.End()
	}
	c.expected, c.giveUp = lobbies, deadline.Earliest(c.giveUp, now.Add(recountPatience))
}

func (c *recount) proceed(ctx actor.Context, l *ledger, log zerolog.Logger, now time.Time) {
	switch {
	case c.done():
	case deadline.Due(c.giveUp, now):
		c.call.End()
		log.Warn().Int("heard", len(l.entries)).Msg("some lobbies did not answer the recount")
	case deadline.Due(c.call.Again, now), c.expected > 0 && len(l.entries) >= c.expected:
		c.round, c.expected = c.round+1, 0
		c.call.Repeat(ctx, now)
	}
}

func (c *recount) deadline() time.Time {
	if c.done() {
		return time.Time{}
	}
	return deadline.Earliest(c.call.Again, c.giveUp)
}
