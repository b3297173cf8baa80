package turn

import (
	"slices"
	"time"
)

// NoteActivity says that a person has done something that changed the game, or is waiting for another.
func (c *Clock) NoteActivity(now time.Time) {
	c.lastActivity = now
	for i := range c.seats {
		c.seats[i].timedOut = false
	}
}

// NoteTimeout says that a bot has moved for that seat because its turn limit ran out.
func (c *Clock) NoteTimeout(seat int) { c.seats[seat].timedOut = true }

// NoteParked says that the game was idle before this clock was made.
func (c *Clock) NoteParked() {
	c.lastActivity = time.Time{}
	for i := range c.seats {
		c.seats[i].timedOut = true
	}
}

// IdleAt is when the game should be parked, and zero while it has something to do by itself.
//
// A game is parked only where a player who is there can wake it: by a move, by resuming it, or by
// taking the seat back. A turn limit gets to run out once for each seat first, however long it is.
func (c *Clock) IdleAt(paused bool, now time.Time) time.Time {
	anyPlaying := slices.ContainsFunc(c.seats[:], func(s seat) bool { return s.presence == present && !s.covered })
	if paused || !anyPlaying || c.AwaitsPlayer(now) && (c.Limit == 0 || c.seats[c.turn].timedOut) {
		return c.lastActivity.Add(IdleAfter)
	}
	return time.Time{}
}
