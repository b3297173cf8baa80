package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

const maxWatchers = 8

// audience is a table's people: one visitor for each human seat, connected or not, and the watchers.
type audience []*visitor

type visitor struct {
	player   string
	watching bool
	// connection is nil while the player is away.
	connection  *actor.PID
	address     string
	connectedNs int64
	// visit changes whenever the connection needs the game's whole state again.
	visit uint64
	// gone and expires say since when an absent player has been away, and until when the seat is kept.
	gone, expires  time.Time
	knowsOfFailure bool
}

func (a audience) find(player string) *visitor {
	if i := slices.IndexFunc(a, func(v *visitor) bool { return v.player == player }); i >= 0 {
		return a[i]
	}
	return nil
}

func (a audience) connected(player string) bool {
	v := a.find(player)
	return v != nil && v.connection != nil
}

// count returns how many players and watchers are connected.
func (a audience) count() (players, watchers int) {
	for _, v := range a {
		if v.watching {
			watchers++
		} else if v.connection != nil {
			players++
		}
	}
	return players, watchers
}

// addSeats adds those who have a seat in the record as absent, unless they are known.
func (a *audience) addSeats(record *messages.LobbyRecord, now time.Time) {
	for _, seat := range record.GetSeats() {
		if seat.Player == "" {
			continue
		}
		if v := a.find(seat.Player); v != nil {
			v.watching = false
			continue
		}
		*a = append(*a, &visitor{player: seat.Player, gone: now, expires: time.UnixMilli(seat.ExpiresMs)})
	}
}

// without returns those for whom the record has no place.
func (a audience) without(record *messages.LobbyRecord) audience {
	return slices.DeleteFunc(slices.Clone(a), func(v *visitor) bool {
		return record != nil && (v.watching || seatOf(record, v.player) >= 0)
	})
}

func (a *audience) remove(v *visitor) {
	*a = slices.DeleteFunc(*a, func(other *visitor) bool { return other == v })
}

// disconnect notes that a connection has ended, and reports whether it was one of this table's.
func (a *audience) disconnect(connection *actor.PID, now time.Time, keepFor time.Duration) bool {
	i := slices.IndexFunc(*a, func(v *visitor) bool { return samePID(v.connection, connection) })
	if i < 0 {
		return false
	}
	v := (*a)[i]
	v.connection, v.gone, v.expires = nil, now, now.Add(keepFor)
	if v.watching {
		a.remove(v)
	}
	return true
}

// noteWhoKnows keeps those who have heard of a failed game from hearing again when the lobby next wakes.
func (a audience) noteWhoKnows(record *messages.LobbyRecord) {
	for _, v := range a {
		if seat := seatOf(record, v.player); seat >= 0 && v.knowsOfFailure {
			record.Seats[seat].GameFailed = false
		}
	}
}

func (a audience) keepAbsentUntil(expires time.Time) {
	for _, v := range a {
		v.expires = expires
	}
}

// restartAbsence counts everybody's absence from now, so that all get their time to come back.
func (a audience) restartAbsence(now time.Time) {
	for _, v := range a {
		v.gone = now
	}
}

func (a audience) watch(ctx actor.Context) {
	for _, v := range a {
		if v.connection != nil {
			ctx.Watch(v.connection)
		}
	}
}

func (a audience) unwatch(ctx actor.Context) {
	for _, v := range a {
		unwatch(ctx, v.connection)
	}
}
