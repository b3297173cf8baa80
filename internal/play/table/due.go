package table

import (
	"time"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

// parkAfter is how long a table waits for a player before it gives up its slot, and then its memory.
const parkAfter = 5 * time.Second

// Tick does what time has made due and needs no storing. It may be called while a change is being
// stored, so that a slot comes back even if the store keeps the table waiting.
func (t *Table) Tick(now time.Time) Result {
	if deadline.Due(t.sleepAt(), now) {
		t.sleep()
	}
	if t.reviewClaims(now) {
		t.announce(nil)
	}
	if deadline.Due(t.watcherNewsAt, now) {
		t.announceWatchers(nil, now)
	}
	return t.done(now)
}

// NextTick is when Tick next has something to do.
func (t *Table) NextTick() time.Time {
	return deadline.Earliest(t.sleepAt(), t.claimDeadline(), t.watcherNewsAt)
}

func (t *Table) sleepAt() time.Time { return deadline.After(t.unusedSince, parkAfter) }

// Due returns one change that time or the game has made due, if there is any.
func (t *Table) Due(now time.Time) Result {
	if t.record == nil {
		return t.done(now)
	}
	expiring, expiresAt := t.nextExpiry()
	newHost, hostAt := t.hostChange(now)
	switch {
	case t.game.failure != "":
		t.failGame()
	case t.game.finished != nil:
		t.finishGame()
	case deadline.Due(expiresAt, now) && t.running():
		t.store(Change{})
	case deadline.Due(expiresAt, now):
		t.store(t.withoutSeat(expiring, messages.NoticeKind_NOTICE_KIND_LEFT))
	case deadline.Due(t.finishedGameExpires(), now):
		// Woken without its events, the game would be dealt anew.
		next := t.draft()
		gather(next)
		t.store(Change{Record: next})
	case deadline.Due(hostAt, now):
		next := t.draft()
		next.Host = int32(newHost)
		t.store(Change{Record: next})
	case deadline.Due(t.restampAt(), now):
		t.store(Change{Record: t.draft(), kind: restamp})
	}
	return t.done(now)
}

// UnloadIfDeserted is called when nothing else waits. If the table has been deserted for long enough, it has the
// seats' expiry stored, and then the table unloaded.
func (t *Table) UnloadIfDeserted(now time.Time) Result {
	switch {
	case !deadline.Due(t.unloadAt(), now):
	case t.record == nil:
		t.result.Next = Unload
	default:
		t.store(Change{Record: t.draft(), kind: lastStamp})
	}
	return t.done(now)
}

func (t *Table) unloadAt() time.Time { return deadline.After(t.desertedSince, parkAfter) }

// NextDue is when Due or UnloadIfDeserted next has something to do.
func (t *Table) NextDue(now time.Time) time.Time {
	if t.record == nil {
		return t.unloadAt()
	}
	_, expiresAt := t.nextExpiry()
	_, hostAt := t.hostChange(now)
	return deadline.Earliest(expiresAt, t.finishedGameExpires(), hostAt, t.restampAt(), t.unloadAt())
}

func (t *Table) finishedGameExpires() time.Time {
	if t.record.Stage != messages.Stage_STAGE_FINISHED {
		return time.Time{}
	}
	return t.game.expires
}
