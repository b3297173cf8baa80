package actors

import (
	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/journal"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Journal is the actor through which all others read and write the store.
func Journal(env *Env, j *journal.Journal) supervision.Spec {
	// Admission looks at the board after each message.
	j.OnDegraded(func() { env.System.Root.Send(env.Admission, ring) })
	return supervision.Spec{Kind: "journal", Policy: supervision.Restart, New: func() actor.Actor { return journalActor{j} }}
}

// journalActor hands requests to the journal, whose answers go straight to whoever asked.
//
// It owns nothing. The backlog lives in the journal, so a restart loses only the message that caused
// it, which its sender repeats.
type journalActor struct{ journal *journal.Journal }

func (a journalActor) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.Commit:
		a.journal.Commit(msg, answerSender(ctx))
	case *messages.SaveQuotas:
		a.journal.SaveQuotas(msg.Quotas)
	case *messages.LoadLobby, *messages.LoadGame, *messages.ExportGame, *messages.FindSeat, *messages.ListTables, *messages.LoadQuotas:
		a.journal.Read(msg.(proto.Message), answerSender(ctx))
	case *actor.Started:
		supervision.Hurry(ctx, true) // every move passes here
	case *messages.Probe:
		ctx.Respond(msg)
	}
}

// answerSender may be called from any goroutine, also after the actor has gone.
func answerSender(ctx actor.Context) journal.Answer {
	root, sender := ctx.ActorSystem().Root, ctx.Sender()
	return func(answer proto.Message) {
		if sender != nil {
			root.Send(sender, answer)
		}
	}
}
