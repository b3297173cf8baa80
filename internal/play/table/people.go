package table

import (
	"slices"
	"time"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

const maxWatchers = 8

// person is a player, connected or not, or a watcher.
type person struct {
	player string
	// watcherID is empty for a player.
	watcherID string

	// socket is the zero value while the player is away.
	socket  Socket
	address string
	// subscription changes whenever the connection needs the game's whole state again.
	subscription uint64
	// owed is the id of the person's last request that was left to the game to answer.
	owed uint64

	awaySince time.Time
	// expires is when an absent player loses the seat, and storedUntil what the record says of that.
	expires, storedUntil time.Time
	knowsOfFailure       bool
}

func (p *person) watching() bool  { return p.watcherID != "" }
func (p *person) connected() bool { return p.socket.Conn != Conn{} }

func (t *Table) find(player string) *person {
	return t.findFunc(func(p *person) bool { return p.player == player })
}

func (t *Table) findFunc(matches func(*person) bool) *person {
	if i := slices.IndexFunc(t.people, matches); i >= 0 {
		return t.people[i]
	}
	return nil
}

func (t *Table) isConnected(player string) bool {
	p := t.find(player)
	return p != nil && p.connected()
}

func (t *Table) connected() (players, watchers int) {
	for _, p := range t.people {
		if p.watching() {
			watchers++
		} else if p.connected() {
			players++
		}
	}
	return players, watchers
}

// Conns lists the connections that are at the table.
func (t *Table) Conns() (conns []Conn) {
	for _, p := range t.people {
		if p.connected() {
			conns = append(conns, p.socket.Conn)
		}
	}
	return conns
}

// displaced returns those for whom the record has no place.
func (t *Table) displaced() []*person {
	return slices.DeleteFunc(slices.Clone(t.people), func(p *person) bool {
		if p.watching() {
			return t.record != nil && removalOf(t.record, p.player) == nil
		}
		return seatOf(t.record, p.player) >= 0
	})
}

// Disconnected notes that a connection has ended. It ignores one that is not at the table.
func (t *Table) Disconnected(conn Conn, now time.Time) Result {
	switch p := t.findFunc(func(p *person) bool { return p.socket.Conn == conn }); {
	case p == nil:
	case p.watching():
		t.forget(p)
		t.announceWatchers(nil, now)
	default:
		p.socket, p.owed, p.awaySince, p.expires = Socket{}, 0, now, now.Add(t.keepsSeatsFor(t.record))
		t.wakeForThoseWhoStay(now)
		t.announce(nil)
	}
	return t.done(now)
}

// dismiss sends a person away. If they are the asker, that is their answer.
func (t *Table) dismiss(p *person, by Asker, reason messages.LeftReason, now time.Time) {
	t.forget(p)
	if !p.watching() {
		t.wakeForThoseWhoStay(now)
	}
	if p.socket.Conn != by.Conn {
		by = Asker{Conn: p.socket.Conn}
	}
	t.tellDismissed(by, reason)
}

func (t *Table) forget(p *person) {
	t.people = slices.DeleteFunc(t.people, func(other *person) bool { return other == p })
	t.game.roster++
}

// answer says that a request is done. While a game runs, the game says so, after the state that the
// request may have changed there.
func (t *Table) answer(to Asker, shown ...*messages.ServerMessage) {
	p := t.findFunc(func(p *person) bool { return p.connected() && p.socket.Conn == to.Conn })
	if p != nil && len(shown) == 0 && t.running() && t.game.activity != asleep {
		p.owed = to.ID
		t.game.roster++
		return
	}
	t.tell(to.Conn, &messages.Deliver{Answers: to.ID, Code: t.code, Messages: shown})
}

func (t *Table) refuse(to Asker, why *messages.Error) {
	t.tell(to.Conn, request.Refusal(t.code, to.ID, why))
}

// Refuse answers the asker of a change that admission has not allowed.
func (t *Table) Refuse(change *Change, why *messages.Error, now time.Time) Result {
	if change.arrival != nil {
		t.refuse(change.arrival.from, why)
	}
	t.refuse(change.by, why)
	return t.done(now)
}

func notAllowed(cause, text string) *messages.Error {
	return refuse.With(refuse.NotAllowed, cause, text)
}
