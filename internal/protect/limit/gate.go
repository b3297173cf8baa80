package limit

import "time"

// Gate is a bucket behind a breaker: no token while it sheds, and afterwards an empty bucket whose rate
// follows the ramp. It is not safe for concurrent use.
type Gate struct {
	breaker Breaker
	bucket  Bucket
	rate    float64
	filled  time.Time // how far the ramp has been applied to the bucket
}

// NewGate returns a gate that is Serving, with a full bucket that gains rate tokens a second.
func NewGate(rate float64, burst int, ramp time.Duration) *Gate {
	return &Gate{breaker: NewBreaker(ramp), bucket: NewBucket(rate, burst), rate: rate}
}

// Shed says whether the gate must shed. The first no after a yes begins the ramp.
func (g *Gate) Shed(shed bool, now time.Time) {
	if shed {
		g.breaker.Trip()
	} else if g.breaker.Recover(now) {
		g.bucket.Empty(now)
		g.filled = now
	}
}

// SetLimit changes the full rate and the burst. A ramp goes on towards the new rate.
func (g *Gate) SetLimit(now time.Time, rate float64, burst int) {
	g.State(now)
	g.rate = rate
	g.bucket.SetLimit(now, rate, burst)
}

// Take spends a token, or says how long it is at most until there is one. While it sheds, that is unknown and 0.
func (g *Gate) Take(now time.Time) (ok bool, wait time.Duration) {
	if g.State(now) == Shedding {
		return false, 0
	}
	return g.bucket.Take(now)
}

// Scarce reports whether the bucket is less than half full.
func (g *Gate) Scarce(now time.Time) bool {
	return g.State(now) == Shedding || g.bucket.Tokens(now) < float64(g.bucket.burst)/2
}

// State is where the breaker stands.
func (g *Gate) State(now time.Time) State {
	if end := g.breaker.RampEnd(); !end.IsZero() && !now.Before(g.filled) {
		g.followRamp(now, end)
	}
	return g.breaker.State(now)
}

// RampEnd is when the ramp ends, or the zero time if none runs.
func (g *Gate) RampEnd() time.Time { return g.breaker.RampEnd() }

// followRamp credits the time since the last call at the rate of its middle, which on a straight ramp is exact.
func (g *Gate) followRamp(now, end time.Time) {
	if now.After(end) {
		now = end
	}
	g.bucket.SetRate(g.filled, g.rate*g.breaker.Share(g.filled.Add(now.Sub(g.filled)/2)))
	g.bucket.SetRate(now, g.rate*g.breaker.Share(now))
	g.filled = now
}
