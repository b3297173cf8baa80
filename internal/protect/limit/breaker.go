package limit

import "time"

// State is where a Breaker stands.
type State int

// The only edges are Serving → Shedding → Recovering → Serving, and Recovering → Shedding.
const (
	Serving State = iota
	Shedding
	Recovering
)

func (s State) String() string { return [...]string{"serving", "shedding", "recovering"}[s] }

// firstShare is the share of full service with which a ramp begins.
const firstShare = 0.1

// Breaker stops work, and lets it back over a ramp, since the crowd that was refused would otherwise
// cause the next overload. It is not safe for concurrent use.
//
// No method leads to Serving. Only the end of a ramp does, so the edge from Shedding cannot be written.
type Breaker struct {
	ramp  time.Duration
	state State
	since time.Time // when the ramp began
}

// NewBreaker returns a breaker that is Serving.
func NewBreaker(ramp time.Duration) Breaker { return Breaker{ramp: ramp} }

// Trip makes it shed, until Recover.
func (b *Breaker) Trip() { b.state = Shedding }

// Recover begins the ramp if the breaker sheds, and reports whether it did.
func (b *Breaker) Recover(now time.Time) bool {
	if b.state != Shedding {
		return false
	}
	b.state, b.since = Recovering, now
	return true
}

// State is where it stands now.
func (b *Breaker) State(now time.Time) State {
	if b.state == Recovering && !now.Before(b.RampEnd()) {
		b.state = Serving
	}
	return b.state
}

// Share is how much of full service is due: none while shedding, from a tenth to all of it over the ramp.
func (b *Breaker) Share(now time.Time) float64 {
	switch b.State(now) {
	case Shedding:
		return 0
	case Recovering:
		progress := max(float64(now.Sub(b.since))/float64(b.ramp), 0)
		return firstShare + (1-firstShare)*progress
	default:
		return 1
	}
}

// RampEnd is when the ramp ends, or the zero time if none runs.
func (b *Breaker) RampEnd() time.Time {
	if b.state != Recovering {
		return time.Time{}
	}
	return b.since.Add(b.ramp)
}
