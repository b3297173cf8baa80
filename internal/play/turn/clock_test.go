package turn

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
)

var start = time.Date(2030, 1, 1, 20, 0, 0, 0, time.UTC)

func at(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }

const ann, ben, bot = 0, 1, 2

// table returns a running clock at which Ann, Ben and a bot sit, and Ann's turn has just begun.
func table(limit time.Duration) *Clock {
	c := &Clock{Times: Times{BotDelay: time.Second, TrickPause: 2 * time.Second, StandInAfter: 30 * time.Second, Limit: limit}}
	c.SetPresent(ann, 1)
	c.SetPresent(ben, 2)
	c.Run(true, start)
	c.NoteActivity(start)
	c.Begin(ann, false, start)
	return c
}

func TestWhoMoves(t *testing.T) {
	for _, test := range []struct {
		name    string
		limit   time.Duration
		happens func(c *Clock)
		second  float64
		mover   Mover
	}{
		{"a player has all the time in the world", 0, func(*Clock) {}, 9999, Player},
		{"just before the limit", 15 * time.Second, func(*Clock) {}, 14.9, Player},
		{"at the limit", 15 * time.Second, func(*Clock) {}, 15, Timeout},
		{"a pause stops the limit", 15 * time.Second, func(c *Clock) { c.Run(false, at(10)); c.Run(true, at(100)) }, 104, Player},
		{"the pause after a trick is not part of the turn", 15 * time.Second, func(c *Clock) { c.Begin(ann, true, start) }, 16, Player},
		{"a player who has just dropped out", 0, func(c *Clock) { c.SetAway(ann, 0, at(5)) }, 34, Player},
		{"a player who stays away", 0, func(c *Clock) { c.SetAway(ann, 0, at(5)); c.SetAway(ann, 0, at(20)) }, 35, StandIn},
		{"a player who is back", 0, func(c *Clock) { c.SetAway(ann, 0, start); c.SetPresent(ann, 3) }, 40, Player},
		{"a covered seat that is taken back in the same turn", 0, func(c *Clock) { c.Cover(1); c.TakeBack(ann) }, 1, StandIn},
		{"and in its next turn", 0, func(c *Clock) { c.Cover(1); c.TakeBack(ann); c.Begin(ann, false, start) }, 1, Player},
		{"a covered player on the same socket", 0, func(c *Clock) { c.Cover(1); c.SetPresent(ann, 1); c.Begin(ann, false, start) }, 1, StandIn},
		{"a covered player on a new socket", 0, func(c *Clock) { c.Cover(1); c.SetPresent(ann, 3); c.Begin(ann, false, start) }, 1, Player},
		{"a seat whose player has left", 0, func(c *Clock) { c.SetBot(ann) }, 0, Bot},
	} {
		c := table(test.limit)
		if test.happens(c); c.Mover(at(test.second)) != test.mover {
			t.Errorf("%s: %v, want %v", test.name, c.Mover(at(test.second)), test.mover)
		}
	}
}

func TestABotThinksDuringTheTricksPauseAndMovesAfterItsOwnDelay(t *testing.T) {
	c := table(0)
	c.Begin(bot, true, start)
	if !c.BotThinks(start) || c.Asked(at(1.9)) || !c.Asked(at(2)) || c.BotMoves(at(2.9)) || !c.BotMoves(at(3)) {
		t.Error("the bot should think at once, be asked after 2 s and move after 3")
	}
	if first, second, last := c.Next(start), c.Next(at(2)), c.Next(at(3)); !first.Equal(at(2)) || !second.Equal(at(3)) || !last.IsZero() {
		t.Errorf("the clock wants to be looked at at %v, %v and %v", first, second, last)
	}
	if c.Run(false, at(3)); c.BotThinks(at(4)) {
		t.Error("a bot thinks during a pause")
	}
}

func TestWhenAGameIsIdle(t *testing.T) {
	for _, test := range []struct {
		name    string
		limit   time.Duration
		happens func(c *Clock)
		idle    bool
	}{
		{"it waits for a player who is there", 0, func(*Clock) {}, true},
		{"a bot is about to move", 0, func(c *Clock) { c.Begin(bot, false, start) }, false},
		{"a stand-in will take over", 0, func(c *Clock) { c.SetAway(ann, 0, at(590)) }, false},
		{"a turn limit has yet to run out", time.Hour, func(*Clock) {}, false},
		{"it has run out for this seat before", time.Hour, func(c *Clock) { c.NoteTimeout(ann) }, true},
		{"only covered players are there", 0, func(c *Clock) { c.Cover(1); c.SetAway(ben, 0, start) }, true},
	} {
		c := table(test.limit)
		test.happens(c)
		if idleAt := c.IdleAt(false, at(600)); idleAt.Equal(at(600)) != test.idle || !test.idle && !idleAt.IsZero() {
			t.Errorf("%s: idle at %v", test.name, idleAt)
		}
		if !c.IdleAt(true, at(600)).Equal(at(600)) {
			t.Errorf("%s: not idle when paused", test.name)
		}
	}
}

func TestThePaceLeavesAPlayersTimeAlone(t *testing.T) {
	normal := table(15 * time.Second).Times
	fast, relaxed := normal.At(messages.Pace_PACE_FAST), normal.At(messages.Pace_PACE_RELAXED)
	if fast.TrickPause >= normal.TrickPause || relaxed.BotDelay <= normal.BotDelay || fast.Limit != normal.Limit || fast.StandInAfter != normal.StandInAfter {
		t.Errorf("fast is %+v, and relaxed %+v", fast, relaxed)
	}
}
