package aiworker

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// thinker answers its parent's WorkerJob with a WorkerResult. It has no state, and dies with an agent
// that panics; the pool then starts another.
func (l *lasting) thinker() supervision.Spec {
	receive := actor.ReceiveFunc(func(ctx actor.Context) {
		switch msg := ctx.Message().(type) {
		case *messages.WorkerJob:
			// The call runs beside the actor, since an actor that hangs can never be stopped, nor can its parent.
			l.calls.Add(1)
			go l.think(msg, ctx.Self(), ctx.Parent())
		case *messages.AgentPanicked:
			panic(msg.Reason)
		}
	})
	return supervision.Spec{Kind: "thinker", Policy: supervision.Stop, New: func() actor.Actor { return receive }}
}

func (l *lasting) think(j *messages.WorkerJob, self, pool *actor.PID) {
	result, crash := l.decide(l.agentFor(j), j, time.Now().Add(time.Duration(j.TimeLeftUs)*time.Microsecond))
	l.calls.Add(-1)
	if crash != "" {
		l.System.Root.Send(self, &messages.AgentPanicked{Reason: crash})
		return
	}
	l.System.Root.RequestWithCustomSender(pool, result, self)
}

// decide returns a result, or else the agent's panic with its stack.
func (l *lasting) decide(name string, j *messages.WorkerJob, deadline time.Time) (result *messages.WorkerResult, crash string) {
	defer func() {
		if reason := recover(); reason != nil {
			crash = fmt.Sprintf("agent %s: %v\n%s", name, reason, debug.Stack())
		}
	}()
	view, viewErr := convert.FromBotView(j.View)
	bot, agentErr := l.Agents(name)
	if viewErr != nil || agentErr != nil {
		return &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_UNREADABLE}, ""
	}
	move := convert.Move(bot.Decide(&view, rand.Uint64(), deadline))
	return &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_DECIDED, Move: move, Agent: name}, ""
}
