package aiworker

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// thinker answers its parent's WorkerJob with a WorkerResult: from the runner's program, or without a
// runner from a built-in agent. It has no state, and dies with an agent that panics; the pool then starts another.
func (s *shared) thinker(runner *program.Runner) supervision.Spec {
	receive := actor.ReceiveFunc(func(ctx actor.Context) {
		switch msg := ctx.Message().(type) {
		case *messages.WorkerJob:
			// The call runs beside the actor, since an actor that hangs can never be stopped, nor can its parent.
			if runner != nil {
				go s.askProgram(runner, msg, ctx.Self(), ctx.Parent())
				return
			}
			s.calls.Add(1)
			go s.think(msg, ctx.Self(), ctx.Parent())
		case *messages.AgentPanicked:
			panic(msg.Reason)
		}
	})
	return supervision.Spec{Kind: "thinker", Policy: supervision.Stop, New: func() actor.Actor { return receive }}
}

func timeLeft(j *messages.WorkerJob) time.Duration {
	return time.Duration(j.TimeLeftUs) * time.Microsecond
}

func seed(j *messages.WorkerJob) uint64 {
	if j.Seed != nil {
		return *j.Seed
	}
	return rand.Uint64()
}

func (s *shared) think(j *messages.WorkerJob, self, pool *actor.PID) {
	result, crash := s.decide(j.Agent, j, time.Now().Add(timeLeft(j)))
	s.calls.Add(-1)
	if crash != "" {
		s.System.Root.Send(self, &messages.AgentPanicked{Reason: crash})
		return
	}
	s.System.Root.RequestWithCustomSender(pool, result, self)
}

// askProgram reports a program's failure as DEGRADED, and leaves the move to the pool. CRASHED would
// open the breaker, and so take this worker's other agents from their tables too.
func (s *shared) askProgram(runner *program.Runner, j *messages.WorkerJob, self, pool *actor.PID) {
	result := &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED}
	if view, err := convert.FromBotView(j.View); err != nil {
		result.Outcome = messages.WorkerOutcome_WORKER_OUTCOME_UNREADABLE
	} else if move, err := runner.Decide(&view, seed(j), timeLeft(j)); err == nil {
		result = decided(j, j.Agent, move)
	}
	s.System.Root.RequestWithCustomSender(pool, result, self)
}

// decide returns a built-in agent's result, or else its panic with the stack.
func (s *shared) decide(name string, j *messages.WorkerJob, deadline time.Time) (result *messages.WorkerResult, crash string) {
	defer func() {
		if reason := recover(); reason != nil {
			crash = fmt.Sprintf("agent %s: %v\n%s", name, reason, debug.Stack())
		}
	}()
	view, viewErr := convert.FromBotView(j.View)
	bot, agentErr := s.Agents(name)
	if viewErr != nil || agentErr != nil {
		return &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_UNREADABLE}, ""
	}
	return decided(j, name, bot.Decide(&view, seed(j), deadline)), ""
}

func decided(j *messages.WorkerJob, name string, move rules.Move) *messages.WorkerResult {
	return &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_DECIDED, Move: convert.Move(move), Agent: name}
}
