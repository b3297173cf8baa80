// Package steady is a clock that leaves out the time in which the process stood still, as under
// SIGSTOP, a paused container or a virtual machine's migration. No player could move then, so a turn
// must not be charged for it.
package steady

import (
	"sync"
	"time"
)

const (
	// The clock is read at least this often, so that a longer silence shows a standstill.
	pulse = 500 * time.Millisecond
	// longestGap between two readings counts in full.
	longestGap = 2 * pulse
)

// Clock is safe for concurrent use. A nil Clock shows the ordinary time.
type Clock struct {
	mu      sync.Mutex
	last    time.Time
	skipped time.Duration
}

// Start returns a running clock, and the function that ends it.
func Start() (c *Clock, stop func()) {
	c = &Clock{last: time.Now()}
	ticker, stopped := time.NewTicker(pulse), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				c.Now()
			case <-stopped:
				return
			}
		}
	}()
	return c, func() { close(stopped) }
}

// Now is the ordinary time less all standstills so far. It is only good for comparing with itself.
func (c *Clock) Now() time.Time {
	if c == nil {
		return time.Now()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.skipped += max(now.Sub(c.last)-longestGap, 0)
	c.last = now
	return now.Add(-c.skipped)
}

// Ordinary turns a deadline on this clock into one that a timer can be set to. Zero stays zero.
func (c *Clock) Ordinary(deadline time.Time) time.Time {
	if c == nil || deadline.IsZero() {
		return deadline
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return deadline.Add(c.skipped)
}
