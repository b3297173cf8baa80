// Package turn keeps a game's clocks: when a seat is asked, when a bot plays for it, and when the
// game has been idle for so long that it should be parked.
//
// A Clock knows no cards, reads no time and sets no timer. The caller passes the time, and asks Next
// when to look again.
package turn

import (
	"time"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

const (
	// CoverAfter is how long a player has for a turn before another may call the stand-in.
	CoverAfter = time.Minute
	// IdleAfter is how long a game may go without a person doing anything before it is parked.
	IdleAfter = 10 * time.Minute
)

// Times are the lengths of a game's waits.
type Times struct {
	BotDelay, TrickPause, StandInAfter time.Duration
	// Limit is the table's turn limit, or 0.
	Limit time.Duration
}

// At returns the times for a table with that pace.
func (t Times) At(pace messages.Pace) Times {
	switch pace {
	case messages.Pace_PACE_RELAXED:
		t.BotDelay, t.TrickPause = t.BotDelay*7/4, t.TrickPause*7/4
	case messages.Pace_PACE_FAST:
		t.BotDelay, t.TrickPause = t.BotDelay*2/5, t.TrickPause*2/5
	}
	return t
}

// Mover says who makes the move of the seat in turn.
type Mover uint8

const (
	// Player is the seat's own.
	Player Mover = iota
	// Bot plays a seat that no person holds.
	Bot
	// StandIn plays for a player who is away, or has been covered.
	StandIn
	// Timeout is the bot that makes one move when the turn limit has run out.
	Timeout
)

// Clock is one game's. Its zero value stands still, and has only bots.
type Clock struct {
	Times
	watch stopwatch
	seats [rules.MaxSeats]seat

	turn    int
	askedAt time.Duration // on the stopwatch; in the future during the pause after a trick
	// Once a bot is called in, it finishes this turn. Otherwise a player could stall the table by
	// reclaiming the seat again and again.
	botCalled bool
	// botsTurn says that no person held the seat when its turn began.
	botsTurn bool
	// lastActivity is when a person last did something that counts. Zero is long ago.
	lastActivity time.Time
}

// Run starts or stops all clocks.
func (c *Clock) Run(on bool, now time.Time) { c.watch.run(now, on) }

// Begin starts a seat's turn. After a trick, the seat is asked only when the trick's pause is over.
func (c *Clock) Begin(seat int, afterTrick bool, now time.Time) {
	c.turn, c.askedAt, c.botCalled = seat, c.watch.read(now), false
	c.botsTurn = c.seats[seat].presence == noPlayer
	if afterTrick {
		c.askedAt += c.TrickPause
	}
}

// Restore says for how long the seat in turn had been asked before this clock was made.
func (c *Clock) Restore(elapsed time.Duration, now time.Time) {
	c.askedAt = c.watch.read(now) - elapsed
}

// Elapsed is for how long the seat in turn has been asked. It is negative during the pause after a trick.
func (c *Clock) Elapsed(now time.Time) time.Duration { return c.watch.read(now) - c.askedAt }

// Asked reports whether the seat in turn may move.
func (c *Clock) Asked(now time.Time) bool { return c.Elapsed(now) >= 0 }

// Mover says who is to make this turn's move, as things stand.
func (c *Clock) Mover(now time.Time) Mover {
	switch {
	case c.seats[c.turn].presence == noPlayer:
		return Bot
	case c.botCalled || c.HasStandIn(c.turn, now):
		return StandIn
	case c.Limit > 0 && c.Elapsed(now) >= c.Limit:
		return Timeout
	}
	return Player
}

// BotThinks reports whether a bot should be deciding this turn's move. It may start during the pause after a trick.
func (c *Clock) BotThinks(now time.Time) bool { return c.watch.running() && c.Mover(now) != Player }

// BotMoves reports whether a bot that has decided may make its move.
func (c *Clock) BotMoves(now time.Time) bool {
	return c.BotThinks(now) && (c.Elapsed(now) >= c.BotDelay || c.Mover(now) == Timeout)
}

// BotLateness is how long ago a bot should have moved. A turn that began as a person's has no such time.
func (c *Clock) BotLateness(now time.Time) (late time.Duration, timed bool) {
	return c.Elapsed(now) - c.BotDelay, c.botsTurn && c.Mover(now) == Bot
}

// AwaitsPlayer reports whether the table waits for the move of a player who is there.
func (c *Clock) AwaitsPlayer(now time.Time) bool {
	return c.Asked(now) && c.seats[c.turn].presence == present && c.Mover(now) == Player
}

// Next is when one of the answers above next changes by itself.
func (c *Clock) Next(now time.Time) time.Time {
	next := c.watch.when(c.askedAt, now)
	if c.Mover(now) != Player {
		next = deadline.Earliest(next, c.watch.when(c.askedAt+c.BotDelay, now))
	} else if c.Limit > 0 {
		next = deadline.Earliest(next, c.watch.when(c.askedAt+c.Limit, now))
	}
	for i := range c.seats {
		if s := &c.seats[i]; s.presence == away {
			next = deadline.Earliest(next, c.watch.when(s.awayAt+c.StandInAfter, now))
		}
	}
	return next
}
