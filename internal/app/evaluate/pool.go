package evaluate

import (
	"context"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// patience is the deadline of a job. Nobody waits at this table, so a program that is loading or a little
// late keeps its move, and the machine's load cannot change a game. One that hangs is killed long before.
const patience = time.Hour

// pool is one table's worker pool, with one process of each program. The table asks for one move at a
// time, so no job waits in the queue, and the heuristic decides only for a program that has failed.
type pool struct {
	system        *supervision.System
	worker, asker *actor.PID
	results       chan *messages.WorkerResult
}

func startPool(plan *Plan) *pool {
	p := &pool{system: supervision.NewSystem(supervision.Options{Log: plan.Log}), results: make(chan *messages.WorkerResult, 1)}
	p.asker = p.system.Spawn(supervision.Spec{Kind: "table", Policy: supervision.Restart, New: func() actor.Actor { return p }})
	p.worker = p.system.Spawn(aiworker.Pool(aiworker.Options{
		System: p.system, Log: plan.Log, Programs: plan.Programs, ThinkingTime: plan.TimeLeft,
		Settings: config.Pool{AIWorkers: 1, AIMaxQueue: 1, AIDegradeQueue: 1},
	}))
	return p
}

// Receive hands the pool's result to decide.
func (p *pool) Receive(ctx actor.Context) {
	if envelope, ok := ctx.Message().(*messages.WorkerEnvelope); ok {
		p.results <- envelope.GetResult()
	}
}

// decide returns a program's move, or the heuristic's in its place. After an error the pool must be stopped.
func (p *pool) decide(ctx context.Context, name string, v *rules.View, seed uint64) (move rules.Move, fellBack bool, err error) {
	job := &messages.WorkerJob{Agent: name, View: convert.BotView(*v), Seed: &seed, TimeLeftUs: patience.Microseconds()}
	p.system.Root.RequestWithCustomSender(p.worker, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Job{Job: job}}, p.asker)
	select {
	case result := <-p.results:
		if move, err = convert.FromMove(result.Move); err != nil {
			return move, false, fmt.Errorf("the pool has no move for %s: %s", name, result.Outcome)
		}
		return move, result.Outcome == messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED, nil
	case <-ctx.Done():
		return move, false, context.Cause(ctx)
	}
}

// stop returns when the programs have ended, which their ExitTimeout bounds.
func (p *pool) stop() {
	_ = p.system.Stop(context.Background()) // fails only when its context ends
	p.system.Shutdown()
}
