package connection

import (
	"cmp"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

const (
	mostPendingHints = 4
	// hintPatience outlasts the bridge's, so it runs out only while the table cannot be reached.
	hintPatience = 8 * time.Second
)

// pendingHint is a get_hint that awaits its answer. It waits beside the client's later messages and not
// before them, so that it cannot hold up a move. It changes nothing, so all its copies have one id.
type pendingHint struct {
	request     *messages.Request
	again, ends time.Time
	// restarts counts those of the table since it was asked.
	restarts int
}

// askHint takes the current message aside, and leaves the connection ready for the next.
func (c *connection) askHint(ctx actor.Context) *messages.Error {
	if len(c.hints) >= mostPendingHints {
		return refuse.For(time.Second, refuse.RateLimited, "hint_pending", "Your hint is on its way.")
	}
	id, now := ask.NewID(), time.Now()
	h := &pendingHint{request: &messages.Request{Id: id, Key: id, Code: c.table.code, Player: c.client.player, Message: c.current}, ends: now.Add(hintPatience)}
	c.hints, c.current = append(c.hints, h), nil
	c.sendHint(ctx, h, now)
	return nil
}

// sendHint sends nothing while the connection is on its way back to the table.
func (c *connection) sendHint(ctx actor.Context, h *pendingHint, now time.Time) {
	h.again = now.Add(ask.AgainAfter)
	if to := cmp.Or(c.table.game, c.table.lobby); to != nil {
		ctx.Request(to, h.request)
	}
}

// answerHint reports whether a Deliver was the answer to a get_hint.
func (c *connection) answerHint(msg *messages.Deliver) bool {
	i := slices.IndexFunc(c.hints, func(h *pendingHint) bool { return h.request.Id == msg.Answers })
	if i < 0 {
		// The answer to a second copy must not be shown again.
		return len(msg.Messages) == 1 && msg.Messages[0].GetHint() != nil
	}
	shown, refusal := request.Outcome(msg)
	c.answer(c.hints[i].request.Message, refusal, shown...)
	c.hints = slices.Delete(c.hints, i, i+1)
	return true
}

// hintsLost makes the next copies due, after a restart of the table.
func (c *connection) hintsLost() {
	for _, h := range c.hints {
		h.again, h.restarts = time.Now(), h.restarts+1
	}
}

// chaseHints repeats or refuses those that are late, and returns when to look again.
func (c *connection) chaseHints(ctx actor.Context) (next time.Time) {
	c.hints = slices.DeleteFunc(c.hints, func(h *pendingHint) bool {
		now := time.Now()
		if why := c.whyGiveUp(h, now); why != nil {
			c.answer(h.request.Message, why)
			return true
		}
		if deadline.Due(h.again, now) {
			c.sendHint(ctx, h, now)
		}
		next = deadline.Earliest(next, h.again, h.ends)
		return false
	})
	return next
}

func (c *connection) whyGiveUp(h *pendingHint, now time.Time) *messages.Error {
	switch {
	case h.request.Code != c.table.code:
		return refuse.NotSeated()
	case h.restarts >= mostRestarts:
		return refuse.Crashed()
	case deadline.Due(h.ends, now):
		return refuse.CoachBusy()
	}
	return nil
}
