package ask

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Alarm is an actor's one timer. The actor keeps its deadlines as plain times, sets the alarm to the
// earliest after each message, and on messages.Alarm does whatever is due. So an alarm that comes
// late, twice, or from before a restart is harmless.
type Alarm struct {
	timer *time.Timer
	at    time.Time
}

var ring = &messages.Alarm{}

// Set replaces the alarm's time with the earliest of deadlines. A zero time is no deadline.
func (a *Alarm) Set(ctx actor.Context, deadlines ...time.Time) {
	at := deadline.Earliest(deadlines...)
	if at.IsZero() {
		a.Stop()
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

// Stop must be called on Restarting and Stopping: a running timer keeps its actor in memory.
func (a *Alarm) Stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
	a.at = time.Time{}
}
