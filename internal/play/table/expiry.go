package table

import (
	"time"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

// In memory, every deadline is on the monotonic clock, so that nothing in use expires when the wall
// clock steps. Only a record holds wall time, and these two functions convert.

func (t *Table) toWall(at, now time.Time) int64 { return t.wall(now).Add(at.Sub(now)).UnixMilli() }

func (t *Table) fromWall(ms int64, now time.Time) time.Time {
	return now.Add(time.UnixMilli(ms).Sub(t.wall(now)))
}

func (t *Table) wall(now time.Time) time.Time {
	if t.settings.WallClock == nil {
		return now
	}
	return t.settings.WallClock(now)
}

// keepsSeatsFor is how long an absent player's seat is kept.
func (t *Table) keepsSeatsFor(record *messages.LobbyRecord) time.Duration {
	if isRunning(record) {
		return t.settings.GameTTL
	}
	return t.settings.SessionTTL
}

// stamp writes into a record when its seats, its game and itself expire.
//
// A crash leaves no chance to note when a player went. So a present player's seat is stamped half as
// long again as it is kept, and stamped anew when that half is used up.
func (t *Table) stamp(next *messages.LobbyRecord, now time.Time) {
	keep := t.keepsSeatsFor(next)
	next.ExpiresMs = 0
	for _, seat := range next.Seats {
		if seat.Player == "" {
			continue
		}
		switch p := t.find(seat.Player); {
		case p == nil || p.connected() || p.watching():
			seat.ExpiresMs = t.toWall(now.Add(keep+max(keep/2, time.Second)), now)
		case isRunning(next) != t.running():
			seat.ExpiresMs = t.toWall(now.Add(keep), now)
		default:
			seat.ExpiresMs = t.toWall(p.expires, now)
		}
		next.ExpiresMs = max(next.ExpiresMs, seat.ExpiresMs)
	}
	switch {
	case isRunning(next):
		next.GameExpiresMs = next.ExpiresMs
		for _, seat := range next.Seats {
			seat.ExpiresMs = next.ExpiresMs
		}
	case t.running():
		next.GameExpiresMs = t.toWall(now.Add(t.settings.GameTTL), now)
	case next.Game != 0:
		next.GameExpiresMs = t.toWall(t.game.expires, now)
	}
}

// readExpiry gives each seat of the record its person, and takes over the deadlines that are new.
func (t *Table) readExpiry(before *messages.LobbyRecord, now time.Time) {
	startedOrEnded := before != nil && isRunning(before) != t.running()
	if before == nil || startedOrEnded {
		t.game.expires = t.fromWall(t.record.GetGameExpiresMs(), now)
	}
	for _, seat := range t.record.GetSeats() {
		if seat.Player == "" {
			continue
		}
		stored := t.fromWall(seat.ExpiresMs, now)
		p := t.find(seat.Player)
		if p == nil {
			p = &person{player: seat.Player, awaySince: now, expires: stored}
			t.people = append(t.people, p)
		} else if startedOrEnded {
			p.expires = now.Add(t.keepsSeatsFor(t.record))
		}
		p.watcherID, p.storedUntil = "", stored
	}
}

// nextExpiry says which seat is lost next, and when. In a running game all are lost together, with the last.
func (t *Table) nextExpiry() (seat int, at time.Time) {
	var first, last *person
	for _, p := range t.people {
		if p.connected() {
			continue
		}
		if first == nil || p.expires.Before(first.expires) {
			first = p
		}
		if last == nil || p.expires.After(last.expires) {
			last = p
		}
	}
	switch players, _ := t.connected(); {
	case first == nil, t.running() && players > 0:
		return 0, time.Time{}
	case t.running():
		return 0, last.expires
	}
	return seatOf(t.record, first.player), first.expires
}

// restampAt is when a present player's stored seat would no longer outlast a crash for long enough.
func (t *Table) restampAt() (at time.Time) {
	for _, p := range t.people {
		if p.connected() && !p.watching() {
			at = deadline.Earliest(at, p.storedUntil.Add(-t.keepsSeatsFor(t.record)))
		}
	}
	return at
}

// StoreAgain has the record stamped anew, after the wall clock has stepped.
func (t *Table) StoreAgain(now time.Time) Result {
	if t.record != nil {
		t.store(Change{Record: t.draft(), kind: restamp})
	}
	return t.done(now)
}
