package monitor

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/messages"
)

// mostProbesOut bounds what a stuck actor finds in its mailbox.
const mostProbesOut = 64

// probedMailbox measures how long a shared actor takes to answer.
type probedMailbox struct {
	name string
	pid  *actor.PID
	out  []sentProbe // unanswered, oldest first
}

type sentProbe struct {
	id uint64
	at time.Time
}

func (b *probedMailbox) probe(ctx actor.Context, now time.Time) {
	if len(b.out) == mostProbesOut {
		// A crash loop may have dropped them all, so probing slows down but never ends.
		if now.Sub(b.out[len(b.out)-1].at) < time.Minute {
			return
		}
		b.out = b.out[:len(b.out)-1]
	}
	sent := sentProbe{ask.NewID(), now}
	b.out = append(b.out, sent)
	ctx.Request(b.pid, &messages.Probe{Id: sent.id})
}

// answer returns how long that probe took, or 0 if it is not one of this mailbox's. A mailbox keeps
// its order, so the probes before it are lost.
func (b *probedMailbox) answer(id uint64, now time.Time) time.Duration {
	i := slices.IndexFunc(b.out, func(p sentProbe) bool { return p.id == id })
	if i < 0 {
		return 0
	}
	took := now.Sub(b.out[i].at)
	b.out = slices.Delete(b.out, 0, i+1)
	return took
}

func (b *probedMailbox) silent() bool { return len(b.out) > 0 }

// silence is the age of the oldest unanswered probe.
func (b *probedMailbox) silence(now time.Time) time.Duration {
	if !b.silent() {
		return 0
	}
	return now.Sub(b.out[0].at)
}
