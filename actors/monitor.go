package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Monitor is the LoadMonitorActor. oldestUncommitted is the age of the oldest event that a healthy
// journal has not committed, and must not wait.
func Monitor(env *Env, oldestUncommitted func() time.Duration) supervision.Spec {
	return monitorOf(env, oldestUncommitted, func(now time.Time) sampler {
		return load.NewSampler(now, env.Config.LoadMemoryOverload)
	})
}

type sampler interface {
	Sample(now time.Time) load.Sample
}

func monitorOf(env *Env, oldestUncommitted func() time.Duration, newSampler func(time.Time) sampler) supervision.Spec {
	hysteresis := load.NewHysteresis(env.Config.Load, load.Normal)
	return supervision.Spec{Kind: "monitor", Policy: supervision.Restart, New: func() actor.Actor {
		return &monitor{env: env, oldestUncommitted: oldestUncommitted, sampler: newSampler(time.Now()), hysteresis: &hysteresis}
	}}
}

// monitor samples the load, writes the figures on the board, and tells admission the level.
//
// It tells the level after every sample, so a lost message costs one interval. The hysteresis outlives
// a restart, which therefore neither ends an overload nor prolongs it.
type monitor struct {
	env               *Env
	oldestUncommitted func() time.Duration
	sampler           sampler
	hysteresis        *load.Hysteresis

	alarm      alarm
	nextSample time.Time
	probeAgain time.Time
	mailboxes  []*probedMailbox
	admission  *probedMailbox // one of them
	slowest    lagSource      // of the probes that were answered since the last sample
}

// lagSource is a lag, and what it was measured on.
type lagSource struct {
	name string
	lag  time.Duration
}

func (l *lagSource) raise(name string, lag time.Duration) {
	if lag > l.lag {
		*l = lagSource{name, lag}
	}
}

// A panic may have dropped a probe. Without a second one soon, that would read as a whole interval of lag.
const probeAgainAfter = 100 * time.Millisecond

var wireLevels = [...]messages.Load{
	load.Normal: messages.Load_LOAD_NORMAL, load.Busy: messages.Load_LOAD_BUSY, load.Overloaded: messages.Load_LOAD_OVERLOADED,
}

func (m *monitor) Receive(ctx actor.Context) {
	now := time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		m.start(now)
	case *messages.Alarm:
		m.wake(ctx, now)
	case *messages.Probe:
		m.answered(msg.Id, now)
	case *actor.Restarting, *actor.Stopping, *actor.Stopped:
		m.alarm.stop()
		return
	}
	m.alarm.set(ctx, m.nextSample, m.probeAgain)
}

func (m *monitor) start(now time.Time) {
	m.nextSample = now.Add(m.env.Config.LoadSampleInterval)
	m.admission = &probedMailbox{name: "admission", pid: m.env.Admission}
	m.mailboxes = []*probedMailbox{
		m.admission, {name: "journal", pid: m.env.Journal}, {name: "bridge", pid: m.env.Bridge},
		{name: "lobbies", pid: m.env.Lobbies}, {name: "connections", pid: m.env.Connections},
	}
}

func (m *monitor) wake(ctx actor.Context, now time.Time) {
	switch {
	case due(m.nextSample, now):
		m.sample(ctx, now)
		m.nextSample, m.probeAgain = now.Add(m.env.Config.LoadSampleInterval), now.Add(probeAgainAfter)
		for _, box := range m.mailboxes {
			box.probe(ctx, now)
		}
	case due(m.probeAgain, now):
		m.probeAgain = time.Time{}
		for _, box := range m.mailboxes {
			if box.silent() {
				box.probe(ctx, now)
			}
		}
	}
}

func (m *monitor) answered(id uint64, now time.Time) {
	for _, box := range m.mailboxes {
		m.slowest.raise(box.name, box.answer(id, now))
	}
	if !slices.ContainsFunc(m.mailboxes, (*probedMailbox).silent) {
		m.probeAgain = time.Time{}
	}
}

func (m *monitor) sample(ctx actor.Context, now time.Time) {
	worst := m.worstLag(now)
	sample := m.sampler.Sample(now)
	sample.Lag = worst.lag

	board := m.env.Board
	board.Lag.Store(sample.Lag.Seconds())
	board.CPU.Store(sample.CPU)
	board.Throttled.Store(sample.Throttled)
	board.Memory.Store(sample.Memory)

	before := m.hysteresis.Level()
	level := m.hysteresis.Observe(sample)
	if level == load.Overloaded && m.admission.silent() {
		// /health must not say that all is well because the actor that would say otherwise is stuck.
		board.Load.Store(int32(messages.Load_LOAD_OVERLOADED))
		board.AcceptingGames.Store(false)
	}
	ctx.Send(m.env.Admission, &messages.LoadMeasured{Level: wireLevels[level]})
	if level != before {
		m.logChange(before, level, sample, worst.name)
	}
}

func (m *monitor) logChange(before, level load.Level, sample load.Sample, lagOf string) {
	board, line := m.env.Board, m.env.Log.Info
	if level == load.Overloaded {
		line = m.env.Log.Warn
	}
	line().Stringer("from", before).Stringer("to", level).
		Float64("lag_seconds", sample.Lag.Round(time.Millisecond).Seconds()).Str("lag_of", lagOf).
		Float64("cpu", hundredths(sample.CPU)).Float64("throttled", hundredths(sample.Throttled)).
		Float64("memory", hundredths(sample.Memory)).
		Int64("active_games", board.ActiveGames.Load()).Int64("connections", board.Connections.Load()).
		Msg("load level is " + level.String())
}

func (m *monitor) worstLag(now time.Time) lagSource {
	worst := lagSource{"timer", now.Sub(m.nextSample)}
	worst.raise(m.slowest.name, m.slowest.lag)
	m.slowest = lagSource{}
	for _, box := range m.mailboxes {
		worst.raise(box.name, box.silence(now))
	}
	worst.raise("commits", m.oldestUncommitted())
	return worst
}

func hundredths(share float64) float64 { return float64(int(share*100+0.5)) / 100 }
