package supervision

import (
	"math/rand/v2"
	"time"
)

// Policy says what follows when an actor panics. The message that it panicked on is always dropped.
type Policy int

const (
	// Restart rebuilds the actor after a back-off, however often it panics. It is for the actors
	// that a server cannot do without.
	Restart Policy = iota
	// RestartWithinBudget rebuilds the actor after a back-off, and stops it once it has used up a
	// budget of its own. Its parent then gets a Terminated that it did not ask for.
	RestartWithinBudget
	// Resume goes on with the same instance. It is for parents whose children a restart would stop.
	Resume
	// Stop ends the actor.
	Stop
)

const (
	restartBudget = 8
	// An actor that has run this long without a panic gets its full budget and the shortest back-off again.
	calmPeriod = time.Minute

	firstDelay = 10 * time.Millisecond
	// Short enough that players do not give up on their table, and long enough that a crash loop costs no CPU.
	longestDelay = time.Second
)

// history is one actor's recent panics. Proto.Actor's own back-off is linear and never gives up, and
// its budget has no delay, so that a panic in Started uses it up in a millisecond.
type history struct {
	panics int
	last   time.Time
}

// decide records a panic, and says whether the actor is rebuilt, and after how long.
func (h *history) decide(policy Policy, now time.Time) (delay time.Duration, restart bool) {
	if now.Sub(h.last) >= calmPeriod {
		h.panics = 0
	}
	h.panics++
	h.last = now

	if policy == Stop || policy == RestartWithinBudget && h.panics > restartBudget {
		return 0, false
	}
	ceiling := min(firstDelay<<min(h.panics-1, 16), longestDelay)
	// Jitter keeps actors that crashed together from coming back together.
	return ceiling/2 + rand.N(ceiling/2), true
}
