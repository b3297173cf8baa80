package game

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// audience is everybody to whom the game is shown.
type audience struct {
	viewers []viewer
	// shown is what they have all been told.
	shown status
}

// viewer is a connected player or watcher.
type viewer struct {
	*messages.RosterSeat
	seat       int // rules.Nobody for a watcher
	connection *actor.PID
	// seen is this viewer's entry in the roster when they were last sent anything, and nil before that.
	seen *messages.RosterSeat
}

// needsAll is true while the viewer lacks the scoreboard and the state.
func (v *viewer) needsAll() bool {
	return v.seen == nil || v.seen.Visit != v.Visit || v.seen.Subscription != v.Subscription
}

// owed is the id of the request that the lobby has left to the game to answer, or 0.
func (v *viewer) owed() uint64 {
	if v.Answers == v.seen.GetAnswers() {
		return 0
	}
	return v.Answers
}

func (g *game) takeRoster(roster *messages.Roster, now time.Time) {
	old := g.roster
	g.roster = roster
	if g.phase != parking {
		g.lobbyCall.End()
	}
	if g.phase == loading || g.phase == halted {
		return
	}
	g.seatPeople(now)
	woken := old.Parked && !roster.Parked
	if woken {
		g.state.clock.RestartAbsence(now)
	}
	if woken || anybodyCameBack(old, roster) {
		g.state.clock.NoteActivity(now)
	}
}

func anybodyCameBack(before, now *messages.Roster) bool {
	for i, entry := range now.Seats {
		if entry.Connection != nil && entry.Visit != before.Seats[i].Visit {
			return true
		}
	}
	return false
}

// seatPeople brings the clock and the audience in line with the roster.
func (g *game) seatPeople(now time.Time) {
	clock := &g.state.clock
	clock.Times = g.Times.At(g.roster.Pace)
	before := g.audience.viewers
	g.audience.viewers = nil
	for seat, entry := range g.roster.Seats {
		switch {
		case entry.Player == "":
			clock.SetBot(seat)
		case entry.Connection == nil:
			clock.SetAway(seat, time.Duration(entry.AwayMs)*time.Millisecond, now)
		default:
			// Visit names the player's socket.
			clock.SetPresent(seat, entry.Visit)
			g.audience.add(seat, entry, before)
		}
	}
	for _, entry := range g.roster.Watchers {
		g.audience.add(rules.Nobody, entry, before)
	}
}

func (a *audience) add(seat int, entry *messages.RosterSeat, before []viewer) {
	v := viewer{RosterSeat: entry, seat: seat, connection: actor.NewPID(entry.Connection.Address, entry.Connection.Id)}
	if i := slices.IndexFunc(before, func(old viewer) bool { return old.Player == entry.Player }); i >= 0 {
		v.seen = before[i].seen
	}
	a.viewers = append(a.viewers, v)
}
