package turn

import "time"

type presence uint8

const (
	noPlayer presence = iota
	present
	away
)

type seat struct {
	presence presence
	// covered says that another player has handed the seat to the stand-in.
	covered bool
	// timedOut says that the turn limit has run out for this seat since the last activity.
	timedOut bool
	// socket is the one that the player had when last seen, or when the seat was covered.
	socket uint64
	awayAt time.Duration // on the stopwatch
}

// SetBot notes that no person holds a seat.
func (c *Clock) SetBot(i int) { c.seats[i] = seat{} }

// SetPresent notes that a seat's player is connected. On a new socket, that takes the seat back.
func (c *Clock) SetPresent(i int, socket uint64) {
	s := &c.seats[i]
	s.covered = s.covered && socket == s.socket
	s.presence, s.socket = present, socket
}

// SetAway notes that a seat's player has been gone for that long, unless the clock knows already.
func (c *Clock) SetAway(i int, since time.Duration, now time.Time) {
	if s := &c.seats[i]; s.presence != away {
		s.presence, s.awayAt = away, c.watch.read(now)-since
	}
}

// RestartAbsence gives everybody who is away the whole time to come back.
func (c *Clock) RestartAbsence(now time.Time) {
	for i := range c.seats {
		c.seats[i].awayAt = c.watch.read(now)
	}
}

// Cover hands the seat in turn to the stand-in, until its player takes it back or has another socket than this.
func (c *Clock) Cover(socket uint64) {
	c.seats[c.turn].covered, c.seats[c.turn].socket, c.botCalled = true, socket, true
}

// TakeBack ends the cover of a seat.
func (c *Clock) TakeBack(i int) { c.seats[i].covered = false }

// HasStandIn reports whether a bot plays for that seat's player.
func (c *Clock) HasStandIn(i int, now time.Time) bool {
	s := &c.seats[i]
	return s.covered || s.presence == away && c.watch.read(now) >= s.awayAt+c.StandInAfter
}

// Present counts the players who are connected.
func (c *Clock) Present() (players int) {
	for i := range c.seats {
		if c.seats[i].presence == present {
			players++
		}
	}
	return players
}
