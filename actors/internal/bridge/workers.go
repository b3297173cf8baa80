package bridge

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/aiworker"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

const (
	embeddedWorker = "embedded"
	// A worker that leaves this many heartbeats unanswered is frozen or cut off. Counting them, and not
	// seconds, keeps a stall of the server itself from being blamed on its workers.
	heartbeatsMissed  = 4
	heartbeatInterval = 500 * time.Millisecond
)

// worker is what the bridge knows about one pool.
type worker struct {
	address string // as dialled
	pid     *actor.PID

	instance   string // empty until it first answers
	agents     []string
	hasCoach   bool
	reachable  bool
	unanswered int // heartbeats

	inflight int
	failures int // in a row
	breaker  limit.Breaker
	openedAt uint64      // among the ids of jobs
	cooldown time.Time   // until when it is left alone
	credit   float64     // towards its next request, while it recovers
	shown    limit.State // as last logged
}

func (b *bridge) start(ctx actor.Context) {
	b.Board.AIPending.Store(0)
	if len(b.Settings.AIWorkerAddrs) == 0 {
		w := b.addWorker(embeddedWorker, b.System.PID(aiworker.Name))
		w.instance, w.agents, w.hasCoach, w.reachable = embeddedWorker, b.LocalAgents, true, true
	} else {
		b.watch.start(b.Deps, ctx.Self())
	}
	b.review(ctx)
}

func (b *bridge) stop() {
	b.alarm.Stop()
	b.watch.stop()
	for _, w := range b.workers {
		b.Metrics.ForgetWorker(w.address)
	}
}

func (b *bridge) addWorker(address string, pid *actor.PID) *worker {
	w := &worker{address: address, pid: pid, breaker: limit.NewBreaker(max(time.Second, b.Settings.AIBreakerCooldown/6))}
	b.workers = append(b.workers, w)
	b.Metrics.SetBreaker(address, w.shown.String())
	return w
}

func (b *bridge) workerAt(address string) *worker {
	if i := slices.IndexFunc(b.workers, func(w *worker) bool { return w.address == address }); i >= 0 {
		return b.workers[i]
	}
	return nil
}

// setWorkers follows a lookup. A worker that it no longer lists still answers what it was asked.
func (b *bridge) setWorkers(ctx actor.Context, addresses []string) {
	b.workers = slices.DeleteFunc(b.workers, func(w *worker) bool {
		gone := !slices.Contains(addresses, w.address)
		if gone {
			b.Log.Info().Str("worker", w.address).Msg("AI worker is no longer listed")
			b.Metrics.ForgetWorker(w.address)
		}
		return gone
	})
	for _, address := range addresses {
		if b.workerAt(address) == nil {
			b.sendHeartbeat(ctx, b.addWorker(address, actor.NewPID(address, aiworker.Name)))
		}
	}
	b.review(ctx)
}

// choose returns the least loaded worker that has the agent and may be asked, or else why there is none.
func (b *bridge) choose(agent string, now time.Time) (best *worker, whyNot string) {
	whyNot = noWorker
	b.turn++
	for i := range b.workers {
		w := b.workers[(b.turn+i)%len(b.workers)]
		if !w.reachable {
			continue
		}
		// A request that names no agent gets the worker's own AI_AGENT.
		if agent != "" && !slices.Contains(w.agents, agent) {
			if whyNot == noWorker {
				whyNot = noAgent
			}
			continue
		}
		share := w.breaker.Share(now)
		w.credit = min(w.credit+share, 1)
		switch {
		case share == 0:
			if whyNot == noWorker || whyNot == noAgent {
				whyNot = breakerOpen
			}
		case w.credit < 1:
			whyNot = rampingUp
		case float64(w.inflight) >= share*float64(b.Settings.AIMaxInflight):
			whyNot = inflightFull
		case best == nil || w.inflight < best.inflight:
			best = w
		}
	}
	if best != nil {
		best.credit = 0
	}
	return best, whyNot
}

func (b *bridge) countFailure(ctx actor.Context, w *worker, why string) {
	now := time.Now()
	w.failures++
	if w.failures < b.Settings.AIBreakerFailures && w.breaker.State(now) != limit.Recovering {
		return
	}
	b.Log.Warn().Str("worker", w.address).Int("failures", w.failures).Str("last", why).
		Stringer("cooldown", b.Settings.AIBreakerCooldown).Msg("AI breaker opened")
	w.breaker.Trip()
	w.failures, w.openedAt, w.cooldown = 0, ask.NewID(), now.Add(b.Settings.AIBreakerCooldown)
	b.review(ctx)
}

func (b *bridge) sendHeartbeat(ctx actor.Context, w *worker) {
	w.unanswered++
	beat := &messages.WorkerHeartbeat{Address: w.address}
	ctx.Request(w.pid, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Heartbeat{Heartbeat: beat}})
}

func (b *bridge) takeHeartbeat(ctx actor.Context, beat *messages.WorkerHeartbeat) {
	w := b.workerAt(beat.Address)
	if w == nil || beat.Instance == "" {
		return
	}
	w.unanswered, w.agents, w.hasCoach = 0, checkedAgents(beat.Agents), beat.Coach
	if w.reachable {
		w.instance = beat.Instance
		return
	}
	// A name often has an IPv4 and an IPv6 address for one process, which must not get two budgets.
	if slices.ContainsFunc(b.workers, func(other *worker) bool { return other.reachable && other.instance == beat.Instance }) {
		return
	}
	if b.best == limit.Shedding {
		// Even a new worker starts with a ramp if all the traffic is about to fall on it.
		w.breaker.Trip()
		w.shown = limit.Shedding
		b.Metrics.SetBreaker(w.address, w.shown.String())
	}
	w.instance, w.reachable = beat.Instance, true
	b.Log.Info().Str("worker", w.address).Strs("agents", w.agents).Msg("AI worker connected")
	b.offerAgents(ctx)
	b.review(ctx)
}

// loseWorker does not wait for answers that cannot come.
func (b *bridge) loseWorker(ctx actor.Context, address string) {
	if w := b.workerAt(address); w != nil {
		b.markUnreachable(w, connectionLost)
	}
	for _, d := range b.byJob {
		if d.worker.address == address {
			b.fail(ctx, d, connectionLost)
		}
	}
	b.review(ctx)
}

// markUnreachable opens the breaker without a cooldown, so that the worker comes back in steps as soon as it answers.
func (b *bridge) markUnreachable(w *worker, why string) {
	if w.reachable {
		w.reachable = false
		w.breaker.Trip()
		b.Log.Warn().Str("worker", w.address).Str("reason", why).Int("inflight", w.inflight).Msg("AI worker lost")
	}
}

func (b *bridge) checkSilence(w *worker) {
	switch {
	case w.unanswered < heartbeatsMissed:
	case w.reachable:
		b.markUnreachable(w, "silent")
	case w.unanswered == 3*heartbeatsMissed && w.instance == "":
		// Nothing else shows here that the way back is broken.
		b.Log.Warn().Str("worker", w.address).Str("advertised", b.System.Address()).
			Msg("AI worker has not answered yet: it must be running, and able to reach this node at REMOTE_ADVERTISE")
	}
}

// review does what is due for each worker, and shows the result.
func (b *bridge) review(ctx actor.Context) {
	now := time.Now()
	beat := b.watch.tick(now)
	for _, w := range b.workers {
		if beat {
			b.checkSilence(w)
			b.sendHeartbeat(ctx, w)
		}
		if deadline.Due(w.cooldown, now) {
			w.cooldown = time.Time{}
		}
		if w.reachable && w.cooldown.IsZero() && w.breaker.Recover(now) {
			w.credit = 1 // the first request is the trial
		}
		if state := w.breaker.State(now); state != w.shown {
			b.Log.Info().Str("worker", w.address).Stringer("from", w.shown).Stringer("to", state).Msg("AI breaker changed")
			b.Metrics.SetBreaker(w.address, state.String())
			w.shown = state
		}
	}
	if beat {
		b.offerAgents(ctx)
		b.checkDefaultAgent()
	}
	b.abandonAnalyses(ctx, now)
	b.publish()
	b.setAlarm(ctx)
}

func (b *bridge) publish() {
	var connections int64
	var serving, recovering bool
	for _, w := range b.workers {
		if w.reachable {
			b.met = true
			connections++
			serving = serving || w.shown == limit.Serving
			recovering = recovering || w.shown == limit.Recovering
		}
	}
	best := limit.Shedding
	if serving || !b.met {
		best = limit.Serving // before any worker has answered, none has failed either
	} else if recovering {
		best = limit.Recovering
	}
	b.best = best
	board := b.Board
	board.AIConnections.Store(connections)
	board.AIBreaker.Store(best.String())
	board.AIPaused.Store(best == limit.Shedding)
	board.AIAvailable.Store(serving || recovering)
}

func (b *bridge) setAlarm(ctx actor.Context) {
	next := deadline.Earliest(b.expiry, b.watch.nextBeat, b.nextAnalysisEnds())
	for _, w := range b.workers {
		next = deadline.Earliest(next, w.cooldown, w.breaker.RampEnd())
	}
	b.alarm.Set(ctx, next)
}
