// Package journal is the actor through which all others read and write the store. It hands their
// requests to the journal, whose answers go straight to whoever asked.
//
// It owns nothing. The backlog lives in the journal, so a restart loses only the message that caused
// it, which its sender repeats.
package journal

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/storage/journal"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what the actor is given.
type Deps struct {
	Journal            *journal.Journal
	Root               *actor.RootContext
	Admission, Lobbies *actor.PID
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	deps.Journal.OnDegraded(deps.tellAdmission)
	deps.Journal.OnClockStep(func() { deps.Root.Send(deps.Lobbies, &messages.StoreAgain{}) })
	return supervision.Spec{Kind: "journal", Policy: supervision.Restart, New: func() actor.Actor { return &journalActor{Deps: deps} }}
}

// tellAdmission may be called from any goroutine.
func (d Deps) tellAdmission() {
	d.Root.Send(d.Admission, &messages.StorageStatus{Degraded: d.Journal.Degraded()})
}

type journalActor struct {
	Deps
	alarm ask.Alarm
}

func (a *journalActor) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.Commit:
		a.Journal.Commit(msg, a.answerTo(ctx.Sender()))
	case *messages.SaveQuotas:
		a.Journal.SaveQuotas(msg.Quotas)
	case *messages.LoadLobby, *messages.LoadGame, *messages.ExportGame, *messages.FindSeat, *messages.ListTables, *messages.LoadQuotas:
		a.Journal.Read(msg.(proto.Message), a.answerTo(ctx.Sender()))
	case *messages.Probe:
		ctx.Respond(msg)
	case *actor.Started, *messages.Alarm:
		supervision.Hurry(ctx, true) // every move passes here
		// It is said again and again, since a panic in admission may have dropped the news of a change.
		a.tellAdmission()
		a.alarm.Set(ctx, time.Now().Add(ask.AgainAfter))
	case *actor.Restarting, *actor.Stopping:
		a.alarm.Stop()
	}
}

// answerTo returns a function that may be called from any goroutine, also after the actor has gone.
func (a *journalActor) answerTo(sender *actor.PID) journal.Answer {
	return func(answer proto.Message) {
		if sender != nil {
			a.Root.Send(sender, answer)
		}
	}
}
