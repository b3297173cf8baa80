// Package aiworker is the pool in which bots think, inside a server or on a worker node.
//
// Every job gets exactly one result before its time runs out. As load grows the pool first lets the
// heuristic decide, and then refuses at once. An agent that panics or hangs costs one decision, and a
// program that fails costs those until its restart. Hints and reviews get what the bots leave over.
package aiworker

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/play/deadline"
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
	// Programs default to those of AI_PROGRAMS.
	Programs []program.Options
	// ThinkingTime, if set, is the most time that an agent is given, however much its job has left.
	ThinkingTime time.Duration
}

// Pool returns the pool's actor, which speaks messages.WorkerEnvelope. It runs the programs of
// AI_PROGRAMS from its start to its stop.
func Pool(options Options) supervision.Spec {
	if options.Agents == nil {
		options.Agents = agent.ByName
	}
	if options.Programs == nil {
		options.Programs = configuredPrograms(options)
	}
	options.ThinkingTime = cmp.Or(options.ThinkingTime, longestJob)
	s := &shared{Options: options, reports: newReports(options.Log)}
	for _, p := range options.Programs {
		s.programs = append(s.programs, p.Name)
	}
	return supervision.Spec{Kind: Name, Policy: supervision.Restart, Cleanup: s.closePrograms, New: func() actor.Actor {
		if s.runners == nil {
			s.runners = startPrograms(options)
		}
		return &pool{shared: s, pace: map[string]average{}, budget: newBudget(options.SharedCPUs/4, time.Now())}
	}}
}

// shared is what outlives a restart of the pool, as a hung call does.
type shared struct {
	Options
	reports
	programs []string
	runners  map[string][]*program.Runner
	calls    atomic.Int32 // built-in agents' calls that have not returned
	gaveUp   bool
}

// pool owns the queues, and one thinker for each decision that may be computed at once.
//
// A restart sheds the jobs that it holds, and starts with empty queues and new thinkers.
type pool struct {
	*shared
	lanes  []*lane            // the built-in agents' first
	pace   map[string]average // by agent
	budget budget
	coach  coachQueue
	giveUp time.Time // set while too many calls are stuck
	alarm  ask.Alarm
}

func (p *pool) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.WorkerEnvelope:
		p.open(ctx, msg)
	case *messages.WorkerResult:
		p.finish(ctx, ctx.Sender(), msg)
	case *messages.SliceEnded:
		p.endSlice(ctx, msg)
	case *messages.Alarm:
		p.advance(ctx)
	case *messages.Probe:
		ctx.Respond(msg)
	case *actor.Terminated:
		p.replaceCrashed(ctx, msg.Who)
	case *actor.Started:
		p.addLane(ctx, "", make([]*program.Runner, p.Settings.AIWorkers))
		for _, name := range p.programs {
			p.addLane(ctx, name, p.runners[name])
		}
	case *actor.Restarting, *actor.Stopping:
		p.shedAll(ctx)
	}
}

func (p *pool) addLane(ctx actor.Context, name string, runners []*program.Runner) {
	l := &lane{program: name}
	for _, runner := range runners {
		s := &slot{runner: runner}
		p.spawnThinker(ctx, s)
		l.slots = append(l.slots, s)
	}
	p.lanes = append(p.lanes, l)
}

func (p *pool) open(ctx actor.Context, envelope *messages.WorkerEnvelope) {
	if ctx.Sender() == nil {
		return
	}
	switch kind := envelope.Kind.(type) {
	case *messages.WorkerEnvelope_Job:
		p.accept(ctx, &job{WorkerJob: kind.Job, agent: cmp.Or(kind.Job.GetAgent(), p.Settings.AIAgent), from: ctx.Sender()})
	case *messages.WorkerEnvelope_Analyse:
		p.acceptTask(ctx, kind.Analyse)
	case *messages.WorkerEnvelope_Heartbeat:
		beat := &messages.WorkerHeartbeat{Address: kind.Heartbeat.GetAddress(), Instance: p.System.ID, Agents: append(agent.Names(), p.programs...), Coach: true}
		ctx.Respond(&messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Heartbeat{Heartbeat: beat}})
	}
}

func (p *pool) accept(ctx actor.Context, j *job) {
	switch {
	case j.TimeLeftUs <= 0:
		p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED)
	case agent.IsInstant(j.agent):
		// These take less time than queueing would, and so need never be shed.
		p.answer(ctx, j, p.decideNow(j.agent, j.WorkerJob))
	default:
		p.enqueue(ctx, j)
	}
}

func (p *pool) enqueue(ctx actor.Context, j *job) {
	switch l := p.laneFor(j.agent); {
	case l == nil:
		p.degrade(ctx, j, unknownAgent)
	case p.waiting()+p.computing() >= p.Settings.AIMaxQueue:
		p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
	default:
		j.deadline = time.Now().Add(time.Duration(min(j.TimeLeftUs, longestJob.Microseconds())) * time.Microsecond)
		l.waiting = append(l.waiting, j)
		p.advance(ctx)
	}
}

// laneFor returns nil for an agent that this pool lacks.
func (p *pool) laneFor(name string) *lane {
	if i := slices.Index(p.programs, name); i >= 0 {
		return p.lanes[1+i]
	}
	if _, err := p.Agents(name); err != nil {
		return nil
	}
	return p.lanes[0]
}

func (p *pool) waiting() (n int) {
	for _, l := range p.lanes {
		n += len(l.waiting)
	}
	return n
}

func (p *pool) computing() (n int) {
	for _, l := range p.lanes {
		n += l.computing()
	}
	return n
}

// advance does all that is due, and sets the timer for what is due next.
func (p *pool) advance(ctx actor.Context) {
	now := time.Now()
	for _, l := range p.lanes {
		for _, j := range l.removeExpired(now) {
			p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_EXPIRED)
		}
		p.abandonOverdue(ctx, l, now)
	}
	p.watchStuck(now)
	next := p.giveUp
	for _, l := range p.lanes {
		p.dispatch(ctx, l, now)
		next = deadline.Earliest(next, l.nextDeadline())
	}
	p.alarm.Set(ctx, next, p.startSlices(ctx, now))
}

// dispatch starts or degrades the lane's oldest jobs, until one has to wait.
func (p *pool) dispatch(ctx actor.Context, l *lane, now time.Time) {
	for len(l.waiting) > 0 {
		j, free := l.waiting[0], l.freeSlot()
		why := ""
		switch {
		case l.program == "" && (p.gaveUp || !p.giveUp.IsZero()):
			why = agentHung
		case l.onBudget(j) && p.budget.spent(now):
			why = cpuSpent
		case free == nil && l.computing() == 0:
			why = programDown
		case len(l.waiting)-1 >= p.Settings.AIDegradeQueue && (free != nil || l.program != ""):
			// A program's queue is cut even while it has no free slot, or the tables of one that hangs
			// would take every place in the pool and in the bridge.
			why = queueLong
		case free == nil:
			return
		case p.pace[j.agent].at(now) > j.deadline.Sub(now)/2:
			why = agentSlow
		}
		l.waiting = slices.Delete(l.waiting, 0, 1)
		if why != "" {
			p.degrade(ctx, j, why)
			continue
		}
		// The agent is to stop at two thirds of the time and is abandoned at five sixths, which leaves
		// time for this job's fallback and for the jobs that came with it.
		left := j.deadline.Sub(now)
		free.job, free.since, free.overdue = j, now, now.Add(left*5/6)
		thinking := min(left*2/3, p.ThinkingTime)
		ctx.Send(free.thinker, &messages.WorkerJob{Id: j.Id, Agent: j.agent, View: j.View, Seed: j.Seed, TimeLeftUs: thinking.Microseconds()})
	}
}

// finish takes a thinker's result. One from an abandoned thinker only shows that its call has returned.
func (p *pool) finish(ctx actor.Context, thinker *actor.PID, result *messages.WorkerResult) {
	if l, s := p.slotOf(thinker); s != nil && s.job != nil {
		now := time.Now()
		j := p.release(l, s, now)
		p.pace[j.agent] = p.pace[j.agent].with(now.Sub(s.since), now)
		if result.Outcome == messages.WorkerOutcome_WORKER_OUTCOME_DEGRADED {
			p.degrade(ctx, j, programFailed)
		} else {
			p.answer(ctx, j, result)
		}
	}
	p.advance(ctx)
}

func (p *pool) replaceCrashed(ctx actor.Context, thinker *actor.PID) {
	l, s := p.slotOf(thinker)
	if s == nil {
		return
	}
	if s.job != nil {
		j := p.release(l, s, time.Now())
		p.answer(ctx, j, &messages.WorkerResult{Id: j.Id, Outcome: messages.WorkerOutcome_WORKER_OUTCOME_CRASHED})
	}
	p.spawnThinker(ctx, s)
	p.advance(ctx)
}

func (p *pool) abandonOverdue(ctx actor.Context, l *lane, now time.Time) {
	for _, s := range l.slots {
		if s.job != nil && !now.Before(s.overdue) {
			p.degrade(ctx, p.release(l, s, now), agentOverdue)
			ctx.Stop(s.thinker)
			p.spawnThinker(ctx, s)
		}
	}
}

// watchStuck gives up on the built-in agents when too many of their calls hang. Unlike a program, a call cannot be killed.
func (p *pool) watchStuck(now time.Time) {
	stuck := int(p.calls.Load()) - p.lanes[0].computing()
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
	p.alarm.Stop()
	for _, l := range p.lanes {
		for _, s := range l.slots {
			if s.job != nil {
				p.shed(ctx, s.job, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
			}
		}
		for _, j := range l.waiting {
			p.shed(ctx, j, messages.WorkerOutcome_WORKER_OUTCOME_OVERLOADED)
		}
	}
	p.lanes = nil
	p.refuseAllTasks(ctx)
}

func (p *pool) spawnThinker(ctx actor.Context, s *slot) {
	s.thinker = p.System.SpawnChild(ctx, p.thinker(s.runner))
}

// release takes a slot's job from it, and charges the time.
func (p *pool) release(l *lane, s *slot, now time.Time) *job {
	j := s.job
	s.job = nil
	if l.onBudget(j) {
		// A job cannot run past its overdue time, unless the whole process was frozen.
		p.budget.charge(min(now.Sub(s.since), s.overdue.Sub(s.since)), now)
	}
	return j
}

func (p *pool) slotOf(thinker *actor.PID) (*lane, *slot) {
	for _, l := range p.lanes {
		for _, s := range l.slots {
			if s.thinker.Equal(thinker) {
				return l, s
			}
		}
	}
	return nil, nil
}
