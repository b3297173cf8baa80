package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// alarm is an actor's one timer. The actor keeps its deadlines as plain times, sets the alarm to the
// earliest after each message, and on messages.Alarm does whatever is due. So an alarm that comes
// late, twice, or from before a restart is harmless.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

var ring = &messages.Alarm{}

// set replaces the alarm's time with the earliest of deadlines. A zero time is no deadline.
func (a *alarm) set(ctx actor.Context, deadlines ...time.Time) {
	at := earliest(deadlines...)
	if at.IsZero() {
		a.stop()
		return
	}
	wait := time.Until(at)
	if wait > 0 && at.Equal(a.at) {
		return
	}
	a.at = at
	if a.timer != nil {
		a.timer.Reset(wait)
		return
	}
	a.timer = supervision.SendAfter(ctx, wait, ring)
}

// stop must be called on Restarting and Stopping: a running timer keeps its actor in memory.
func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
	a.at = time.Time{}
}

func earliest(times ...time.Time) time.Time {
	var first time.Time
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// due reports whether a deadline is set and has been reached.
func due(deadline, now time.Time) bool {
	return !deadline.IsZero() && !now.Before(deadline)
}
