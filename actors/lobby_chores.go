package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

// doChore begins one change that time or the game has made due, and reports whether there was one.
func (l *lobby) doChore(ctx actor.Context) bool {
	now := time.Now()
	if l.record == nil {
		if due(l.parkAt, now) {
			l.retire(ctx)
		}
		return false
	}
	seat, expires := l.nextExpiry()
	switch {
	case l.failure != "":
		l.failGame(ctx)
	case l.game.finished:
		l.finishGame(ctx)
	case due(expires, now) && l.running():
		l.erase(ctx, func() {})
	case due(expires, now):
		l.unseat(ctx, asker{}, seat, messages.LeftReason_LEFT_REASON_CLOSED)
	case due(l.recordExpiresAt(), now):
		next := l.draft()
		gather(next)
		l.change(ctx, asker{}, next)
	case due(l.hostMovesAt(), now):
		next := l.draft()
		next.Host = int32(nextHost(next, l.audience.connected))
		l.change(ctx, asker{}, next)
	case due(l.restampAt(), now):
		l.commit(ctx, l.draft(), func() {})
	case due(l.parkAt, now) && len(l.inbox) == 0:
		l.unload(ctx)
	default:
		return false
	}
	return true
}

func (l *lobby) choreDeadline() time.Time {
	if l.record == nil {
		return time.Time{}
	}
	_, expires := l.nextExpiry()
	return earliest(expires, l.recordExpiresAt(), l.hostMovesAt(), l.restampAt())
}

// recordExpiresAt is when a finished game must leave the table. Woken without its events, it would be dealt anew.
func (l *lobby) recordExpiresAt() time.Time {
	if l.record.Stage != messages.Stage_STAGE_FINISHED {
		return time.Time{}
	}
	return time.UnixMilli(l.record.GameExpiresMs)
}

// keepsSeatsFor is how long an absent player's seat is kept.
func (l *lobby) keepsSeatsFor(record *messages.LobbyRecord) time.Duration {
	if record == nil && l.playing || record.GetStage() == messages.Stage_STAGE_RUNNING {
		return l.env.Config.GameTTL
	}
	return l.env.Config.SessionTTL
}

// nextExpiry says which seat is lost next, and when. In a running game all are lost together, with the last.
func (l *lobby) nextExpiry() (seat int, at time.Time) {
	running := l.running()
	for _, v := range l.audience {
		switch {
		case v.watching:
		case v.connection != nil && running:
			return 0, time.Time{}
		case v.connection == nil && (at.IsZero() || v.expires.After(at) == running):
			seat, at = seatOf(l.record, v.player), v.expires
		}
	}
	return seat, at
}

func (l *lobby) hostMovesAt() time.Time {
	host := l.audience.find(l.record.Seats[l.record.Host].Player)
	if players, _ := l.audience.count(); players == 0 || host.connection != nil {
		return time.Time{}
	}
	return host.gone.Add(l.env.Config.StandInAfter)
}

// stamp writes into a record when its seats, its game and itself expire. A crash leaves no chance to
// note when a player went, so a present player's seat gets half as long again, and is stamped anew
// when that is used up.
func (l *lobby) stamp(next *messages.LobbyRecord, now time.Time) {
	keep, running := l.keepsSeatsFor(next), next.Stage == messages.Stage_STAGE_RUNNING
	next.ExpiresMs = 0
	for _, seat := range next.Seats {
		if seat.Player == "" {
			continue
		}
		switch v := l.audience.find(seat.Player); {
		case v == nil || v.connection != nil:
			seat.ExpiresMs = now.Add(keep + max(keep/2, time.Second)).UnixMilli()
		case running != l.running():
			seat.ExpiresMs = now.Add(keep).UnixMilli()
		default:
			seat.ExpiresMs = v.expires.UnixMilli()
		}
		next.ExpiresMs = max(next.ExpiresMs, seat.ExpiresMs)
	}
	if running {
		next.GameExpiresMs = next.ExpiresMs
		for _, seat := range next.Seats {
			seat.ExpiresMs = next.ExpiresMs
		}
	} else if l.running() {
		next.GameExpiresMs = now.Add(l.env.Config.GameTTL).UnixMilli()
	}
}

func (l *lobby) restampAt() (at time.Time) {
	for _, seat := range l.record.Seats {
		if l.audience.connected(seat.Player) {
			at = earliest(at, time.UnixMilli(seat.ExpiresMs).Add(-l.keepsSeatsFor(l.record)))
		}
	}
	return at
}

// unload parks the game and, if not even a watcher is left, stores when each seat expires and retires.
func (l *lobby) unload(ctx actor.Context) {
	l.park()
	if l.deserted() {
		l.commit(ctx, l.draft(), func() {
			if l.deserted() && len(l.inbox) == 0 {
				l.retire(ctx)
			}
		})
	}
}

func (l *lobby) deserted() bool {
	players, watchers := l.audience.count()
	return players+watchers == 0
}
