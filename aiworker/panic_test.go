package aiworker_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// everyOther panics in every other call.
type everyOther struct{ calls atomic.Int32 }

func (e *everyOther) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	if e.calls.Add(1)%2 == 1 {
		panic("a bug in the agent")
	}
	return v.Moves()[0]
}

// The test kit fails on any panic that it did not cause itself, so this test has a system of its own.
func TestAgentThatPanicsCostsOneDecisionEachTime(t *testing.T) {
	for _, name := range agent.Names() {
		system, buggy := supervision.NewSystem(supervision.Options{}), &everyOther{}
		pool := system.Spawn(aiworker.Pool(aiworker.Options{
			System: system, Settings: config.Pool{AIWorkers: 1, AIMaxQueue: 64, AIDegradeQueue: 64},
			Agents: func(string) (agent.Agent, error) { return buggy, nil },
		}))
		outcomes := make(chan messages.WorkerOutcome, 40)
		asker := system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
			if e, ok := ctx.Message().(*messages.WorkerEnvelope); ok {
				outcomes <- e.GetResult().Outcome
			}
		}))
		for range 40 {
			system.Root.RequestWithCustomSender(pool, envelope(name, firstTurn(), time.Minute), asker)
		}
		for i, want := range slices.Repeat([]messages.WorkerOutcome{
			messages.WorkerOutcome_WORKER_OUTCOME_CRASHED, messages.WorkerOutcome_WORKER_OUTCOME_DECIDED,
		}, 20) {
			if got := <-outcomes; got != want {
				t.Fatalf("%s, job %d: got %v, want %v", name, i, got, want)
			}
		}
		if err := system.Stop(t.Context()); err != nil {
			t.Error(err)
		}
	}
}
