package loadtest

import "time"

// The phases of a run.
const (
	PhaseRamp      = "ramp"
	PhaseSteady    = "steady"
	PhaseQuiet     = "quiet"
	PhaseDisturbed = "disturbed"
	// PhaseLeaving follows the duration: open moves are answered, and the players leave.
	PhaseLeaving = "leaving"
)

// schedule is a run's phases, in order.
type schedule []span

type span struct {
	phase  string
	length time.Duration
}

func newSchedule(scenario string, ramp, duration time.Duration) schedule {
	if scenario == Steady {
		return schedule{{PhaseRamp, ramp}, {PhaseSteady, duration}}
	}
	return schedule{{PhaseRamp, ramp}, {PhaseQuiet, duration / 3}, {PhaseDisturbed, duration - duration/3}}
}

func (s schedule) ramp() time.Duration { return s[0].length }

// tick returns a tick's phase, and its end as the time since the start. Ticks last a second and are cut
// short where a phase ends, so that each belongs to one phase and all nodes agree on them.
func (s schedule) tick(index int) (phase string, end time.Duration) {
	var start time.Duration
	for _, span := range s {
		ticks := int((span.length + time.Second - 1) / time.Second)
		if index < ticks {
			return span.phase, start + min(time.Duration(index+1)*time.Second, span.length)
		}
		index -= ticks
		start += span.length
	}
	return PhaseLeaving, start + time.Duration(index+1)*time.Second
}

// alarm is an actor's one timer. It may ring early or twice, which saves moving it for every message:
// the actor keeps its deadlines as plain times, and on each ring does what is due.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

// set makes the alarm ring by the earliest deadline. A zero time is no deadline.
func (a *alarm) set(now time.Time, deadlines ...time.Time) {
	var first time.Time
	for _, at := range deadlines {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	if !first.IsZero() && (first.Before(a.at) || !a.at.After(now)) {
		a.at = first
		a.timer.Reset(time.Until(first))
	}
}

func newAlarm(ring func()) alarm { return alarm{timer: time.AfterFunc(longestRun, ring)} }

func due(deadline, now time.Time) bool { return !deadline.IsZero() && !now.Before(deadline) }
