package journal

import "time"

// A write costs about as much for one move as for a hundred. So the next one begins no sooner than a
// window after the last, which grows with the number of tables that could share it, and shrinks again
// once a hundred moves come sooner. A move that finds the journal idle never waits.
const (
	windowPerTable = 200 * time.Microsecond
	longestWindow  = 25 * time.Millisecond
	enoughCommits  = 100
)

// crowd counts the tables that have committed in this second and the last, and their commits.
type crowd struct {
	codes                       map[string]struct{}
	commits                     int
	tablesBefore, commitsBefore int
	since                       time.Time
}

func (c *crowd) see(code string, now time.Time) {
	c.turn(now)
	c.commits++
	if len(c.codes) <= int(longestWindow/windowPerTable) {
		c.codes[code] = struct{}{}
	}
}

func (c *crowd) turn(now time.Time) {
	if now.Sub(c.since) >= time.Second {
		*c = crowd{codes: map[string]struct{}{}, tablesBefore: len(c.codes), commitsBefore: c.commits, since: now}
	}
}

func (c *crowd) window(now time.Time) time.Duration {
	c.turn(now)
	shared := time.Duration(max(len(c.codes), c.tablesBefore, 1)-1) * windowPerTable
	return min(shared, enoughCommits*time.Second/time.Duration(max(c.commitsBefore, 1)))
}
