package table

import (
	"time"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

// activity says what the table's game costs the server.
type activity uint8

const (
	// asleep: it has no actor. A running game that is asleep or showing is parked.
	asleep activity = iota
	// showing: it has an actor, to be looked at or asked something, and holds no slot.
	showing
	// playing: it has an actor, and holds one of the server's game slots while it runs.
	playing
)

// game is what a table knows of its latest game.
type game struct {
	activity activity
	// roster changes whenever the game's actor may need a new one.
	roster uint64
	// idle is what the game said when it was last parked for being idle.
	idle *messages.GameIdle
	// A game that has ended waits for the record to say so. At most one of these two is set.
	finished *messages.GameFinished
	failure  string
	// expires is when the record of a game that has ended is gone.
	expires time.Time
	record  *messages.GameRecord
}

// adoptGame drops what a new record has outdated.
func (t *Table) adoptGame(before *messages.LobbyRecord) {
	if before.GetGame() != t.record.GetGame() {
		t.game.idle, t.game.record = nil, nil
	}
	if !t.running() {
		t.game.finished = nil
	}
	if !t.hasGame() {
		t.game.failure = ""
		// The game can no longer give the answers that were left to it.
		for _, p := range t.people {
			if p.owed != 0 {
				t.tell(p.socket.Conn, &messages.Deliver{Answers: p.owed, Code: t.code})
				p.owed = 0
			}
		}
	}
}

// GameSetup is what a game's actor is started with.
type GameSetup struct {
	Number  uint64
	Seats   int
	Options *messages.Options
	// Starter is the limit key of the address that started it.
	Starter string
	// Idle is set if the game was last parked for being idle.
	Idle *messages.GameIdle
}

// Game says which game is the table's latest, and whether it should have an actor now.
func (t *Table) Game() (setup GameSetup, wanted bool) {
	setup = GameSetup{Number: t.record.GetGame(), Seats: int(t.record.GetGameSeats()), Options: t.record.GetOptions(),
		Starter: t.record.GetStarter(), Idle: t.game.idle}
	return setup, t.hasGame() && t.game.activity != asleep && t.game.failure == ""
}

// RosterVersion changes whenever Roster may have.
func (t *Table) RosterVersion() uint64 { return t.game.roster }

// Roster tells the game who is at the table.
func (t *Table) Roster(now time.Time) *messages.Roster {
	roster := &messages.Roster{Parked: t.parked(), Pace: t.record.Options.GetPace(), Hints: t.record.Options.GetHints()}
	for _, seat := range t.record.Seats[:t.record.GameSeats] {
		entry := &messages.RosterSeat{}
		if p := t.find(seat.Player); p != nil {
			entry = p.rosterSeat(now)
		}
		entry.Agent, entry.SeatId, entry.Name = t.agentOf(seat), seat.Id, seat.Name
		roster.Seats = append(roster.Seats, entry)
	}
	for _, p := range t.people {
		// Whoever has joined a finished game looks on like a watcher.
		if p.watching() || p.connected() && seatOf(t.record, p.player) >= int(t.record.GameSeats) {
			roster.Watchers = append(roster.Watchers, p.rosterSeat(now))
		}
	}
	return roster
}

func (p *person) rosterSeat(now time.Time) *messages.RosterSeat {
	if !p.connected() {
		return &messages.RosterSeat{Player: p.player, AwayMs: now.Sub(p.awaySince).Milliseconds()}
	}
	return &messages.RosterSeat{Player: p.player, Connection: &messages.ActorRef{Address: p.socket.Conn.Node, Id: p.socket.Conn.ID},
		Visit: uint64(p.socket.HelloNs), Subscription: p.subscription, Answers: p.owed}
}

func (t *Table) parked() bool { return t.running() && t.game.activity != playing }

// showGame has the game send a person its whole state, as the answer to their request with that id.
func (t *Table) showGame(p *person, id uint64) {
	t.game.roster++
	p.subscription, p.owed = t.game.roster, 0
	if t.hasGame() {
		t.game.activity, p.owed = max(t.game.activity, showing), id
	}
}

// passToGame takes no slot yet. A parked game asks for one only if the request gives it something to do.
func (t *Table) passToGame() {
	t.game.activity = max(t.game.activity, showing)
	t.result.Next = PassToGame
}

// wake lets a parked game go on. That is never refused, even on a full server.
func (t *Table) wake(now time.Time) {
	if t.parked() {
		t.game.activity = playing
		t.game.roster++
		t.restartAbsence(now)
		t.result.Events = append(t.result.Events, Woken)
	}
}

// wakeForThoseWhoStay follows a player's going. It may be the one whose move would have woken the game.
func (t *Table) wakeForThoseWhoStay(now time.Time) {
	if players, _ := t.connected(); players > 0 {
		t.wake(now)
	}
}

// restartAbsence gives everybody who is away the whole time to come back.
func (t *Table) restartAbsence(now time.Time) {
	for _, p := range t.people {
		p.awaySince = now
	}
}

// sleep takes the game's actor and its slot away.
func (t *Table) sleep() {
	if t.running() && t.game.activity == playing {
		t.result.Events = append(t.result.Events, Parked)
	}
	t.game.activity = asleep
}

// GameIdle parks a game in which nobody has done anything for long.
func (t *Table) GameIdle(idle *messages.GameIdle, now time.Time) Result {
	t.game.idle = idle
	t.sleep()
	if players, _ := t.connected(); players != int(idle.Players) {
		// Somebody came or went while the game was asking.
		t.wakeForThoseWhoStay(now)
	}
	return t.done(now)
}

// GameActive gives a parked game its slot back.
func (t *Table) GameActive(now time.Time) Result {
	t.wakeForThoseWhoStay(now)
	return t.done(now)
}

// GameFinished notes that the last card is stored. Due then changes the record.
func (t *Table) GameFinished(finished *messages.GameFinished) {
	if t.running() {
		t.game.finished = finished
	}
}

// GameFailed notes why the game cannot go on. Due then changes the record.
func (t *Table) GameFailed(why string) { t.game.finished, t.game.failure = nil, why }

// Failure is what GameFailed was last told, until that is stored.
func (t *Table) Failure() string { return t.game.failure }

func (t *Table) finishGame() {
	next := t.draft()
	next.Stage, next.GameReceipts = messages.Stage_STAGE_FINISHED, t.game.finished.Receipts
	if result := t.game.finished.Result; result != nil {
		noteResult(next, result)
	}
	t.store(Change{Record: next, kind: gameFinish})
}

// failGame puts the players back in the lobby. The journal keeps the game for the bug report.
func (t *Table) failGame() {
	next := t.draft()
	gather(next)
	markFailure(next, true)
	for _, p := range t.people {
		p.knowsOfFailure = false
	}
	t.store(Change{Record: next, kind: gameFailure})
}

// noteGameChange does what a stored change means for the game.
func (t *Table) noteGameChange(kind changeKind, now time.Time) {
	switch kind {
	case gameStart:
		t.restartAbsence(now)
		t.result.Events = append(t.result.Events, Started)
		// While the store was slow, everybody may have gone, so that the slot went back, and somebody returned.
		t.wakeForThoseWhoStay(now)
	case gameFinish:
		t.result.Events = append(t.result.Events, Finished)
	case gameFailure:
		t.result.Events = append(t.result.Events, Failed)
		// A player hears with the table's state, now or on return.
		for _, p := range t.people {
			if p.watching() {
				t.refuse(Asker{Conn: p.socket.Conn}, refuse.GameFailed())
			}
		}
	}
}

// noteWhoKnowsOfFailure keeps those who have heard of a failed game from hearing again when the table next wakes.
func (t *Table) noteWhoKnowsOfFailure(record *messages.LobbyRecord) {
	for _, p := range t.people {
		if seat := seatOf(record, p.player); seat >= 0 && p.knowsOfFailure {
			record.Seats[seat].GameFailed = false
		}
	}
}
