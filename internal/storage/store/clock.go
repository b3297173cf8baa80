package store

import (
	"sync"
	"time"
)

// A smaller difference between the wall clock and monotonic time is no step.
const smallestStep = time.Second

// Clock is the wall clock as expiry needs it. Stored times are wall times, so a clock that steps
// ahead would expire at once what was stamped a moment ago. A Clock notices each step by comparing
// with monotonic time, and leaves it out of its Cutoff.
//
// It is safe for concurrent use. Its zero value reads the system's clock, and does not remember steps.
type Clock struct {
	// Wall replaces the system's wall clock in tests. It turns a reading of time.Now into wall time.
	Wall func(now time.Time) time.Time
	// LongestLife is how far ahead a stamp can lie. So long after a step, all older stamps have run out.
	LongestLife time.Duration

	mu       sync.Mutex
	read     time.Time // monotonic, as is stepped
	readWall time.Time
	stepped  time.Time
	landed   time.Time     // the wall time just after the last step
	ahead    time.Duration // the sum of the steps that still count, and never negative
	untaken  time.Duration
}

// Now is the wall time, to stamp a record with.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.look()
}

// Cutoff is the time up to which stamps have expired for certain.
func (c *Clock) Cutoff() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.look().Add(-c.ahead)
}

// Adjust gives a stamp, in Unix milliseconds, the time back that a step has taken from it.
func (c *Clock) Adjust(ms int64) int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A later stamp may have been made after the step.
	if c.look(); 0 < ms && ms < c.landed.UnixMilli() {
		return ms + c.ahead.Milliseconds()
	}
	return ms
}

// TakeStep returns how far the wall clock has stepped since the last call.
func (c *Clock) TakeStep() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.look()
	step := c.untaken
	c.untaken = 0
	return step
}

func (c *Clock) look() time.Time {
	now := time.Now()
	wall := now.Round(0)
	if c.Wall != nil {
		wall = c.Wall(now).Round(0)
	}
	if step := wall.Sub(c.readWall) - now.Sub(c.read); !c.read.IsZero() && step.Abs() >= smallestStep {
		c.ahead, c.untaken = max(c.ahead+step, 0), c.untaken+step
		c.stepped, c.landed = now, wall
	}
	if now.Sub(c.stepped) >= c.LongestLife {
		c.ahead = 0
	}
	c.read, c.readWall = now, wall
	return wall
}
