package aiworker

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
)

// outcomeLabels name the outcomes in logs and metrics.
var outcomeLabels = map[messages.WorkerOutcome]string{
	messages.WorkerOutcome_WORKER_OUTCOME_DECIDED:    "ok",
	messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED:   "degraded",
	messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED: "overloaded",
	messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED:    "expired",
	messages.WorkerOutcome_WORKER_OUTCOME_CRASHED:    "crashed",
	messages.WorkerOutcome_WORKER_OUTCOME_UNREADABLE: "unreadable",
}

// The reasons for which the heuristic decides, in the log.
const (
	unknownAgent  = "unknown_agent"
	queueLong     = "queue"
	cpuSpent      = "cpu"
	agentSlow     = "slow"
	agentOverdue  = "overdue"
	agentHung     = "hung"
	programFailed = "program_failed"
	programDown   = "program_down"
)

// reports are the log lines that may repeat.
type reports struct {
	shedding, degrading, panicking *logging.Repeats
}

func newReports(log zerolog.Logger) reports {
	return reports{
		shedding:  logging.NewRepeats(log, zerolog.WarnLevel, "worker pool is shedding"),
		degrading: logging.NewRepeats(log, zerolog.WarnLevel, "worker pool is degrading to the heuristic"),
		panicking: logging.NewRepeats(log, zerolog.ErrorLevel, "agent panicked"),
	}
}

func (p *pool) answer(ctx actor.Context, j *job, result *messages.WorkerResult) {
	p.Metrics.PoolAnswer(outcomeLabels[result.Outcome])
	ctx.Send(j.from, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Result{Result: result}})
}

func (p *pool) shed(ctx actor.Context, j *job, outcome messages.WorkerOutcome) {
	why := outcomeLabels[outcome]
	p.shedding.Log(why, func(e *zerolog.Event) {
		e.Str("reason", why).Int("waiting", p.waiting()).Int("computing", p.computing()).Int("max_queue", p.Settings.AIMaxQueue)
	})
	p.answer(ctx, j, &messages.WorkerResult{Id: j.Id, Outcome: outcome})
}

func (p *pool) degrade(ctx actor.Context, j *job, why string) {
	p.degrading.Log(why, func(e *zerolog.Event) {
		e.Str("reason", why).Str("agent", j.agent).Int("waiting", p.waiting()).Stringer("decision_time", p.pace[j.agent].at(time.Now()))
	})
	result := &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_UNREADABLE}
	if view, err := convert.FromBotView(j.View); err == nil {
		move, name := agent.Fallback(j.agent, &view)
		result.Outcome, result.Move, result.Agent = messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED, convert.Move(move), name
	}
	p.answer(ctx, j, result)
}

// decideNow runs an agent that takes microseconds, inside the pool's own actor.
func (p *pool) decideNow(name string, j *messages.WorkerJob) *messages.WorkerResult {
	result, crash := p.decide(name, j, time.Time{})
	if crash != "" {
		p.panicking.Log(name, func(e *zerolog.Event) { e.Str("agent", name).Str("panic", crash) })
		return &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_CRASHED}
	}
	return result
}
