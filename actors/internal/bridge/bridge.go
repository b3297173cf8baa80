// Package bridge is the AIBridgeActor, the only way from a game to a worker. It answers each DecideMove
// with a legal move within AI_DECISION_TIMEOUT, whatever the workers do. Hints and reviews take the same
// way as lower classes of work, which it may refuse.
//
// It owns each worker's breaker and in-flight budget. A restart forgets all: it finds the workers
// again, and the games repeat their requests.
package bridge

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what the actor is given.
type Deps struct {
	System    *supervision.System
	Admission *actor.PID
	// Settings name the workers. Without any, this node's aiworker.Pool is asked.
	Settings     config.Bridge
	DefaultAgent string
	// LocalAgents are those of this node's pool.
	LocalAgents []string

	Board     *status.Board
	Log       zerolog.Logger
	Metrics   *metrics.Metrics
	Fallbacks *logging.Repeats
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	labels := agentLabels{} // the metrics outlive a restart
	return supervision.Spec{Kind: "bridge", Policy: supervision.Restart, New: func() actor.Actor {
		return &bridge{Deps: deps, labels: labels, byJob: map[uint64]*decision{}, byGame: map[string]*decision{}, analyses: map[uint64]*analysis{}}
	}}
}

type bridge struct {
	Deps

	workers []*worker
	turn    int  // rotates the choice among equally loaded workers
	met     bool // some worker has answered
	// best is the state of the breaker that is closest to serving.
	best  limit.State
	watch workerWatch

	labels        agentLabels
	warnedOfAgent bool          // since a worker last had DefaultAgent
	load          messages.Load // as admission last said

	// Both hold the decisions that are with a worker, which the in-flight budgets bound.
	byJob  map[uint64]*decision
	byGame map[string]*decision
	// analyses are the coach's questions that are with a worker, by id.
	analyses map[uint64]*analysis

	alarm ask.Alarm
	// expiry is no later than the first deadline in byJob. It is not moved when an answer comes, so
	// that a decision costs no work on a timer.
	expiry time.Time
}

// decision is one game's request.
type decision struct {
	request *messages.DecideMove
	game    *actor.PID // nil once the request is void
	view    rules.View
	asked   time.Time

	job    uint64
	worker *worker
}

// The reasons for a fallback, in logs and metrics. These are shedding, and never count against a worker.
const (
	noWorker      = "no_worker"
	noAgent       = "no_agent"
	breakerOpen   = "breaker_open"
	rampingUp     = "recovering"
	inflightFull  = "inflight_full"
	gameHasAsked  = "game_has_request"
	poolOverload  = "overloaded"
	expiredInLine = "expired"
)

// These are failures.
const (
	timedOut       = "timeout"
	connectionLost = "connection_lost"
	unreadable     = "unreadable"
	illegalMove    = "illegal"
	agentCrashed   = "crashed"
)

func (b *bridge) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.DecideMove:
		b.decide(ctx, msg)
	case *messages.Analyse:
		b.analyse(ctx, msg)
	case *messages.WorkerEnvelope:
		if result := msg.GetResult(); result != nil {
			b.takeResult(ctx, result)
		} else if beat := msg.GetHeartbeat(); beat != nil {
			b.takeHeartbeat(ctx, beat)
		} else if analysed := msg.GetAnalysed(); analysed != nil {
			b.takeAnalysed(ctx, analysed)
		}
	case *messages.WorkersFound:
		b.setWorkers(ctx, msg.Addresses)
	case *messages.WorkerLost:
		b.loseWorker(ctx, msg.Address)
	case *messages.NodeStatus:
		b.load = msg.Status.GetLoad()
	case *messages.Alarm:
		b.expire(ctx)
		b.review(ctx)
	case *messages.Probe:
		ctx.Respond(msg)
	case *actor.Started:
		b.start(ctx)
	case *actor.Restarting, *actor.Stopping:
		b.stop()
	}
}

func (b *bridge) decide(ctx actor.Context, request *messages.DecideMove) {
	earlier := b.byGame[request.Code]
	if earlier != nil && request.Agent == earlier.request.Agent && proto.Equal(request.View, earlier.request.View) {
		// A repeat, or the same position after a pause or a restart: the answer under way will do.
		earlier.request, earlier.game = request, ctx.Sender()
		return
	}
	d := &decision{request: request, game: ctx.Sender(), asked: time.Now()}
	var err error
	if d.view, err = convert.FromBotView(request.View); err != nil {
		b.Log.Error().Err(err).Msg("a game asked for a move where there is none")
		return
	}
	if earlier != nil {
		// The void request keeps the game's one place, or a game could fill a worker by changing its mind.
		earlier.game = nil
		b.fallBack(ctx, d, gameHasAsked)
		return
	}
	if w, whyNot := b.choose(request.Agent, d.asked); w == nil {
		b.fallBack(ctx, d, whyNot)
	} else {
		b.ask(ctx, w, d)
	}
}

// patience is how long a worker is waited for: a little under the time-out, since timers fire late.
func (b *bridge) patience() time.Duration {
	return b.Settings.AIDecisionTimeout - b.Settings.AIDecisionTimeout/50
}

func (b *bridge) ask(ctx actor.Context, w *worker, d *decision) {
	d.job, d.worker = ask.NewID(), w
	b.byJob[d.job], b.byGame[d.request.Code] = d, d
	w.inflight++
	b.Board.AIPending.Store(int64(len(b.byJob)))

	// The margin is for the way there and back, so that a worker's "expired" is not taken for silence.
	patience := b.patience()
	left := patience - min(patience/4, 500*time.Millisecond)
	job := &messages.WorkerJob{Id: d.job, Agent: d.request.Agent, View: d.request.View, TimeLeftUs: left.Microseconds(),
		ServerBusy: b.load > messages.Load_LOAD_NORMAL}
	if job.Agent == agent.SearchName && b.DefaultAgent == agent.SearchName {
		job.Agent = "" // a server that names no other agent leaves it to each worker's own AI_AGENT
	}
	ctx.Request(w.pid, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Job{Job: job}})
	if b.expiry.IsZero() {
		b.expiry = d.asked.Add(patience)
		b.setAlarm(ctx)
	}
}

func (b *bridge) takeResult(ctx actor.Context, result *messages.WorkerResult) {
	d := b.byJob[result.Id]
	if d == nil {
		return // too late: the fallback has moved
	}
	switch result.Outcome {
	case messages.WorkerOutcome_WORKER_OUTCOME_DECIDED:
		b.takeMove(ctx, d, result, "ok")
	case messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED:
		b.takeMove(ctx, d, result, "degraded")
	case messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED:
		// A quick refusal proves that the worker is alive, so it does not count towards the breaker.
		b.release(d)
		b.fallBack(ctx, d, poolOverload)
	case messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED:
		b.release(d)
		b.fallBack(ctx, d, expiredInLine)
	case messages.WorkerOutcome_WORKER_OUTCOME_CRASHED:
		b.fail(ctx, d, agentCrashed)
	default:
		b.fail(ctx, d, unreadable)
	}
}

func (b *bridge) takeMove(ctx actor.Context, d *decision, result *messages.WorkerResult, outcome string) {
	move, err := convert.FromMove(result.Move)
	if err != nil {
		b.fail(ctx, d, unreadable)
		return
	}
	if d.view.Check(move) != nil {
		b.fail(ctx, d, illegalMove)
		return
	}
	b.release(d)
	d.worker.failures = 0
	b.answer(ctx, d, move, b.labels.of(result.Agent, d.worker), outcome)
}

func (b *bridge) expire(ctx actor.Context) {
	now := time.Now()
	if !deadline.Due(b.expiry, now) {
		return
	}
	b.expiry = time.Time{}
	for _, d := range b.byJob {
		if ends := d.asked.Add(b.patience()); deadline.Due(ends, now) {
			b.fail(ctx, d, timedOut)
		} else {
			b.expiry = deadline.Earliest(b.expiry, ends)
		}
	}
}

func (b *bridge) fail(ctx actor.Context, d *decision, why string) {
	b.release(d)
	b.fallBack(ctx, d, why)
	// What was asked before the breaker last opened says nothing about the worker since.
	if d.job > d.worker.openedAt {
		b.countFailure(ctx, d.worker, why)
	}
}

func (b *bridge) release(d *decision) {
	delete(b.byJob, d.job)
	delete(b.byGame, d.request.Code)
	d.worker.inflight--
	b.Board.AIPending.Store(int64(len(b.byJob)))
}

// fallBack decides here, since no worker has.
func (b *bridge) fallBack(ctx actor.Context, d *decision, why string) {
	if d.game == nil {
		return
	}
	move, name := agent.Fallback(d.request.Agent, &d.view)
	if (why == inflightFull || why == noAgent) && name == d.request.Agent {
		// No worker has failed, and a simple bot has got just what it asked for.
		b.answer(ctx, d, move, name, "ok")
		return
	}
	b.Fallbacks.Log(why, func(e *zerolog.Event) {
		e.Str("reason", why).Str("agent", name).Str("wanted", d.request.Agent).Stringer("waited", time.Since(d.asked)).Int("pending", len(b.byJob))
		if d.worker != nil {
			e.Str("worker", d.worker.address)
		}
	})
	b.answer(ctx, d, move, name, why)
}

func (b *bridge) answer(ctx actor.Context, d *decision, move rules.Move, name, outcome string) {
	if d.game == nil {
		return
	}
	ctx.Send(d.game, &messages.MoveDecided{Id: d.request.Id, Move: convert.Move(move), Agent: name})
	took := time.Since(d.asked)
	b.Metrics.Decision(name, outcome)
	b.Metrics.DecisionLatency(took)
	if line := b.Log.Debug(); line.Enabled() {
		if d.worker != nil {
			line.Str("worker", d.worker.address)
		}
		line.Str("lobby", d.request.Code).Int("seat", d.view.Seat).Str("agent", name).Str("outcome", outcome).
			Stringer("took", took).Msg("bot move decided")
	}
}
