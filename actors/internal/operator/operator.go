// Package operator is the actor that answers `wizard admin` for its node, on whichever node that runs.
// It takes announcements to the node's clients, and describes the node.
//
// It owns the announcements that are on their way, and resumes after a panic so as to keep them.
package operator

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/clients"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/ops/version"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	// Name is the actor's on every node.
	Name = "operator"
	// Beyond this many waiting announcements the next is dropped, and its sender repeats it.
	maxWaiting = 8
	// remembered is how many announcements are known again when they are repeated.
	remembered = 256
)

// Deps is what the actor is given.
type Deps struct {
	Clients *clients.List
	Board   *status.Board
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	o := &operator{Deps: deps}
	return supervision.Spec{Kind: Name, Policy: supervision.Resume, New: func() actor.Actor { return o }}
}

type operator struct {
	Deps
	alarm   ask.Alarm
	waiting []announcement
	taken   []uint64 // the latest ids
}

type announcement struct {
	notice *messages.Notice
	round  clients.Round
}

func (o *operator) Receive(ctx actor.Context) {
	now := time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Stopping, *actor.Stopped:
		o.alarm.Stop()
		return
	case *messages.Deliver:
		if o.take(msg.Answers, msg.Messages[0].GetNotice(), now) {
			ctx.Respond(&messages.Announced{Clients: int32(o.Clients.Len())})
		}
	case *messages.Probe:
		ctx.Respond(&messages.NodeDescribed{Version: version.String(), Load: o.Board.Level(),
			Games: o.Board.ActiveGames.Load(), Connections: o.Board.Connections.Load()})
	}
	o.proceed(ctx, now)
}

// take reports whether the announcement is on its way, now or from an earlier copy.
func (o *operator) take(id uint64, notice *messages.Notice, now time.Time) bool {
	if slices.Contains(o.taken, id) {
		return true
	}
	if len(o.waiting) == maxWaiting {
		return false
	}
	o.taken = append(o.taken[max(0, len(o.taken)+1-remembered):], id)
	o.waiting = append(o.waiting, announcement{notice, o.Clients.NewRound(now)})
	return true
}

// proceed sends one announcement after the other, so that every client gets them in order.
func (o *operator) proceed(ctx actor.Context, now time.Time) {
	for len(o.waiting) > 0 {
		first := &o.waiting[0]
		if first.round.Proceed(ctx, first.notice, now); first.round.Left() > 0 {
			o.alarm.Set(ctx, first.round.Next())
			return
		}
		o.waiting = slices.Delete(o.waiting, 0, 1)
	}
}
