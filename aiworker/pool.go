// Package aiworker is the pool in which bots think, inside a server or on a worker node.
//
// Every job gets exactly one result before its time runs out. As load grows the pool first lets the
// heuristic decide, and then refuses at once. An agent that panics or hangs costs one decision.
package aiworker

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Name is the pool's name among the top-level actors of its node.
const Name = "pool"

const (
	// mostStuck is how many abandoned calls may still be running. Each may be burning a core.
	mostStuck = 3
	// stuckFor tells calls that hang from calls that a starved or frozen process has only delayed.
	stuckFor = 2 * time.Second
	// longestJob bounds what a job may claim as its time left.
	longestJob = time.Hour
)

// Options are a pool's settings and surroundings.
type Options struct {
	System   *supervision.System
	Settings config.Pool
	Log      zerolog.Logger
	Metrics  *metrics.Metrics
	// SharedCPUs is the CPU of a process that also runs games, in cores. The pool thinks for at most
	// a quarter of it. Zero means that the pool has the process to itself.
	SharedCPUs float64
	// OnHung, if set, is called once when too many calls have hung. The pool stays on the heuristic.
	OnHung func()
	// Agents finds an agent by name, and defaults to the built-in ones.
	Agents func(name string) (agent.Agent, error)
}

// Pool returns the pool's actor, which speaks messages.WorkerEnvelope.
func Pool(options Options) supervision.Spec {
	if options.Agents == nil {
		options.Agents = agent.ByName
	}
	lasting := &lasting{Options: options, reports: newReports(options.Log)}
	return supervision.Spec{Kind: Name, Policy: supervision.Restart, New: func() actor.Actor {
		return &pool{lasting: lasting, budget: newBudget(options.SharedCPUs/4, time.Now())}
	}}
}

// lasting is what outlives a restart of the pool, as a hung call does.
type lasting struct {
	Options
	reports
	calls  atomic.Int32 // agents' calls that have not returned
	gaveUp bool
}

// pool owns the queue, and one thinker for each decision that may be computed at once.
//
// A restart sheds the jobs that it holds, and starts with an empty queue and new thinkers.
type pool struct {
	*lasting
	waiting []*job // oldest first
	slots   []slot
	pace    average
	budget  budget
	giveUp  time.Time // set while too many calls are stuck
	timer   *time.Timer
}

type job struct {
	*messages.WorkerJob
	from     *actor.PID
	deadline time.Time
}

// slot is one thinker, and the job that it has, if any.
type slot struct {
	thinker        *actor.PID
	job            *job
	since, overdue time.Time
}

func (p *pool) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.WorkerEnvelope:
		p.open(ctx, msg)
	case *messages.WorkerResult:
		p.finish(ctx, ctx.Sender(), msg)
	case *messages.Alarm:
		p.advance(ctx)
	case *messages.Probe:
		ctx.Respond(msg)
	case *actor.Terminated:
		p.replaceCrashed(ctx, msg.Who)
	case *actor.Started:
		for range p.Settings.AIWorkers {
			p.slots = append(p.slots, p.newSlot(ctx))
		}
	case *actor.Restarting, *actor.Stopping:
		p.shedAll(ctx)
	}
}

func (p *pool) open(ctx actor.Context, envelope *messages.WorkerEnvelope) {
	if ctx.Sender() == nil {
		return
	}
	switch kind := envelope.Kind.(type) {
	case *messages.WorkerEnvelope_Job:
		p.accept(ctx, &job{WorkerJob: kind.Job, from: ctx.Sender()})
	case *messages.WorkerEnvelope_Heartbeat:
		beat := &messages.WorkerHeartbeat{Address: kind.Heartbeat.GetAddress(), Instance: p.System.ID}
		ctx.Respond(&messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Heartbeat{Heartbeat: beat}})
	}
}

func (p *pool) accept(ctx actor.Context, j *job) {
	name := p.agentFor(j.WorkerJob)
	if j.TimeLeftUs <= 0 {
		p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED)
		return
	}
	if name == agent.HeuristicName || name == agent.RandomName {
		// These take less time than queueing would, and so need never be shed.
		p.answer(ctx, j, p.decideNow(name, j.WorkerJob))
		return
	}
	if _, err := p.Agents(name); err != nil {
		p.degrade(ctx, j, "unknown_agent")
		return
	}
	if len(p.waiting)+p.computing() >= p.Settings.AIMaxQueue {
		p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
		return
	}
	j.deadline = time.Now().Add(time.Duration(min(j.TimeLeftUs, longestJob.Microseconds())) * time.Microsecond)
	p.waiting = append(p.waiting, j)
	p.advance(ctx)
}

func (l *lasting) agentFor(j *messages.WorkerJob) string { return cmp.Or(j.Agent, l.Settings.AIAgent) }

// advance does all that is due, and sets the timer for what is due next.
func (p *pool) advance(ctx actor.Context) {
	now := time.Now()
	p.waiting = slices.DeleteFunc(p.waiting, func(j *job) bool {
		expired := !now.Before(j.deadline)
		if expired {
			p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED)
		}
		return expired
	})
	p.abandonOverdue(ctx, now)
	p.watchStuck(now)
	p.dispatch(ctx, now)
	p.setTimer(ctx, now)
}

func (p *pool) dispatch(ctx actor.Context, now time.Time) {
	for len(p.waiting) > 0 {
		j, free := p.waiting[0], p.slotOf(func(s slot) bool { return s.job == nil })
		why := ""
		switch {
		case p.gaveUp || !p.giveUp.IsZero():
			why = "hung"
		case p.budget.spent(now):
			why = "cpu"
		case free == nil:
			return
		case len(p.waiting)-1 >= p.Settings.AIDegradeQueue:
			why = "queue"
		case p.pace.at(now) > j.deadline.Sub(now)/2:
			why = "slow"
		}
		p.waiting = slices.Delete(p.waiting, 0, 1)
		if why != "" {
			p.degrade(ctx, j, why)
			continue
		}
		// The agent is to stop at two thirds of the time and is abandoned at five sixths, which leaves
		// time for this job's fallback and for the jobs that came with it.
		left := j.deadline.Sub(now)
		free.job, free.since, free.overdue = j, now, now.Add(left*5/6)
		ctx.Send(free.thinker, &messages.WorkerJob{Id: j.Id, Agent: j.Agent, View: j.View, TimeLeftUs: (left * 2 / 3).Microseconds()})
	}
}

// finish takes a thinker's result. One from an abandoned thinker only shows that its call has returned.
func (p *pool) finish(ctx actor.Context, thinker *actor.PID, result *messages.WorkerResult) {
	if s := p.slotOf(func(s slot) bool { return s.job != nil && s.thinker.Equal(thinker) }); s != nil {
		now := time.Now()
		p.pace.add(now.Sub(s.since), now)
		p.answer(ctx, p.release(s, now), result)
	}
	p.advance(ctx)
}

func (p *pool) replaceCrashed(ctx actor.Context, thinker *actor.PID) {
	s := p.slotOf(func(s slot) bool { return s.thinker.Equal(thinker) })
	if s == nil {
		return
	}
	if s.job != nil {
		j := p.release(s, time.Now())
		p.answer(ctx, j, &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_CRASHED})
	}
	*s = p.newSlot(ctx)
	p.advance(ctx)
}

func (p *pool) abandonOverdue(ctx actor.Context, now time.Time) {
	for i := range p.slots {
		if s := &p.slots[i]; s.job != nil && !now.Before(s.overdue) {
			p.degrade(ctx, p.release(s, now), "overdue")
			ctx.Stop(s.thinker)
			*s = p.newSlot(ctx)
		}
	}
}

func (p *pool) watchStuck(now time.Time) {
	stuck := int(p.calls.Load()) - p.computing()
	switch {
	case p.gaveUp || stuck < mostStuck:
		p.giveUp = time.Time{}
	case p.giveUp.IsZero():
		p.giveUp = now.Add(stuckFor)
	case !now.Before(p.giveUp):
		p.gaveUp, p.giveUp = true, time.Time{}
		p.Log.Error().Int("hung", stuck).Msg("an agent keeps hanging: only the heuristic decides until this process is restarted")
		if p.OnHung != nil {
			p.OnHung()
		}
	}
}

func (p *pool) shedAll(ctx actor.Context) {
	if p.timer != nil {
		p.timer.Stop()
	}
	for _, s := range p.slots {
		if s.job != nil {
			p.shed(ctx, s.job, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
		}
	}
	for _, j := range p.waiting {
		p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
	}
	p.slots, p.waiting = nil, nil
}

func (p *pool) newSlot(ctx actor.Context) slot {
	return slot{thinker: p.System.SpawnChild(ctx, p.thinker())}
}

// release takes a slot's job from it, and charges the time.
func (p *pool) release(s *slot, now time.Time) *job {
	j := s.job
	s.job = nil
	// Time beyond that was not thinking: the process was frozen.
	p.budget.charge(min(now.Sub(s.since), s.overdue.Sub(s.since)), now)
	return j
}

func (p *pool) slotOf(match func(slot) bool) *slot {
	if i := slices.IndexFunc(p.slots, match); i >= 0 {
		return &p.slots[i]
	}
	return nil
}

func (p *pool) computing() (n int) {
	for _, s := range p.slots {
		if s.job != nil {
			n++
		}
	}
	return n
}

func (p *pool) setTimer(ctx actor.Context, now time.Time) {
	next := p.giveUp
	consider := func(t time.Time) {
		if next.IsZero() || t.Before(next) {
			next = t
		}
	}
	for _, j := range p.waiting {
		consider(j.deadline)
	}
	for _, s := range p.slots {
		if s.job != nil {
			consider(s.overdue)
		}
	}
	switch {
	case next.IsZero():
	case p.timer != nil:
		p.timer.Reset(next.Sub(now))
	default:
		p.timer = supervision.SendAfter(ctx, next.Sub(now), &messages.Alarm{})
	}
}
