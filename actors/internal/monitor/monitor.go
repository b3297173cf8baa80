// Package monitor is the LoadMonitorActor. It samples the load, reports the figures, and tells admission the level.
//
// It tells the level after every sample, so a lost message costs one interval. The hysteresis outlives
// a restart, which therefore neither ends an overload nor prolongs it.
package monitor

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what the actor is given.
type Deps struct {
	// These are probed for their lag.
	Admission, Journal, Bridge, Lobbies, Connections *actor.PID

	Settings   config.Load
	NewSampler func(now time.Time) Sampler
	// OldestUncommitted is the age of the oldest event that a healthy journal has not committed. It must not wait.
	OldestUncommitted func() time.Duration

	Board *status.Board
	Log   zerolog.Logger
}

// Sampler measures the process.
type Sampler interface {
	Sample(now time.Time) load.Sample
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	hysteresis := load.NewHysteresis(deps.Settings, load.Normal)
	return supervision.Spec{Kind: "monitor", Policy: supervision.Restart, New: func() actor.Actor {
		return &monitor{Deps: deps, sampler: deps.NewSampler(time.Now()), hysteresis: &hysteresis}
	}}
}

type monitor struct {
	Deps
	sampler    Sampler
	hysteresis *load.Hysteresis

	alarm      ask.Alarm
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
		m.alarm.Stop()
		return
	}
	m.alarm.Set(ctx, m.nextSample, m.probeAgain)
}

func (m *monitor) start(now time.Time) {
	m.nextSample = now.Add(m.Settings.LoadSampleInterval)
	m.admission = &probedMailbox{name: "admission", pid: m.Admission}
	m.mailboxes = []*probedMailbox{
		m.admission, {name: "journal", pid: m.Journal}, {name: "bridge", pid: m.Bridge},
		{name: "lobbies", pid: m.Lobbies}, {name: "connections", pid: m.Connections},
	}
}

func (m *monitor) wake(ctx actor.Context, now time.Time) {
	switch {
	case deadline.Due(m.nextSample, now):
		m.sample(ctx, now)
		m.nextSample, m.probeAgain = now.Add(m.Settings.LoadSampleInterval), now.Add(probeAgainAfter)
		for _, box := range m.mailboxes {
			box.probe(ctx, now)
		}
	case deadline.Due(m.probeAgain, now):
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

	board := m.Board
	board.Lag.Store(sample.Lag.Seconds())
	board.CPU.Store(sample.CPU)
	board.Throttled.Store(sample.Throttled)
	board.Memory.Store(sample.Memory)

	before := m.hysteresis.Level()
	level := m.hysteresis.Observe(sample)
	board.AdmissionStuck.Store(level == load.Overloaded && m.admission.silent())
	ctx.Send(m.Admission, &messages.LoadMeasured{Level: level.Message()})
	if level != before {
		m.logChange(before, level, sample, worst.name)
	}
}

func (m *monitor) logChange(before, level load.Level, sample load.Sample, lagOf string) {
	board, line := m.Board, m.Log.Info
	if level == load.Overloaded {
		line = m.Log.Warn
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
	worst.raise("commits", m.OldestUncommitted())
	return worst
}

func hundredths(share float64) float64 { return float64(int(share*100+0.5)) / 100 }
