package table

import (
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

// Change is the next record, and what to tell once it is stored.
type Change struct {
	// Record is nil if the table ends.
	Record *messages.LobbyRecord
	// Needs says what admission must allow first, for the client at Address.
	Needs   Permit
	Address string

	// by has sent the Request that asks for the change.
	by      Asker
	kind    changeKind
	notices []*messages.Notice
	// arrival is set for a newcomer, and leaver for a departure.
	arrival *arrival
	leaver  string
	// denied is the claim to which the change says no.
	denied *claim
}

// Permit is what admission can be asked for.
type Permit uint8

// The permits.
const (
	NoPermit Permit = iota
	NewLobby
	NewGame
)

// changeKind says what Stored has to do besides adopting the record.
type changeKind uint8

const (
	// edit is announced to all.
	edit changeKind = iota
	// newcomer attaches a new player.
	newcomer
	// departure is a player's own leaving.
	departure
	// removalTold sends away somebody who was removed while away.
	removalTold
	// restamp changes only when things expire, which nobody sees.
	restamp
	// lastStamp is a restamp after which the table leaves the memory.
	lastStamp
	gameStart
	gameFinish
	gameFailure
)

// draft is a copy of the record, to be changed and stored.
func (t *Table) draft() *messages.LobbyRecord { return proto.CloneOf(t.record) }

func (t *Table) store(change Change) { t.result.Next, t.result.Change = Store, &change }

// Storing completes a change that admission has allowed, just before it is stored.
func (t *Table) Storing(change *Change, now time.Time) Result {
	if change.kind == gameStart {
		// The slot counts from now on, so that it comes back if everybody goes while the store is slow.
		t.game.activity = playing
	}
	if change.Record != nil {
		t.stamp(change.Record, now)
		t.noteWhoKnowsOfFailure(change.Record)
	}
	return t.done(now)
}

// Stored makes a change the table's record, and tells everybody.
func (t *Table) Stored(change *Change, now time.Time) Result {
	if p := t.find(change.leaver); p != nil {
		t.dismiss(p, change.by, messages.LeftReason_LEFT_REASON_ASKED, now)
	}
	if c := change.denied; c != nil && c.open() {
		t.refuseClaim(c, notAllowed("claim_denied", "The table has said no."))
	}
	oldHost := hostID(t.record)
	t.damaged = false
	t.adopt(change.Record, now)
	notices := change.notices
	if host := hostID(t.record); host != oldHost && host != "" && oldHost != "" {
		notices = append(notices, notice(messages.NoticeKind_NOTICE_KIND_HOST, t.record.Seats[t.record.Host]))
	}

	switch change.kind {
	case restamp:
	case lastStamp:
		if deadline.Due(t.unloadAt(), now) {
			t.result.Next = Unload
		}
	case newcomer:
		t.attach(*change.arrival, now, notices...)
		t.answer(change.by)
	case departure:
		t.announce(nil, notices...)
	case removalTold:
		t.tellDismissed(change.by, messages.LeftReason_LEFT_REASON_REMOVED)
	case edit, gameStart, gameFinish, gameFailure:
		t.noteGameChange(change.kind, now)
		t.announce(nil, notices...)
		t.answer(change.by)
	}
	return t.done(now)
}

// adopt makes the people fit a stored record: a new seat gets its person, and whoever has lost a place is sent away.
func (t *Table) adopt(record *messages.LobbyRecord, now time.Time) {
	before := t.record
	t.record = record
	t.readExpiry(before, now)
	t.adoptGame(before)
	for _, p := range t.displaced() {
		reason := messages.LeftReason_LEFT_REASON_CLOSED
		if removalOf(record, p.player) != nil {
			reason = messages.LeftReason_LEFT_REASON_REMOVED
		}
		t.dismiss(p, Asker{}, reason, now)
	}
	t.reviewClaims(now)
}

// Close ends the table for an operator.
func (t *Table) Close(now time.Time) Result {
	if t.record != nil || t.damaged {
		t.store(Change{})
	}
	return t.done(now)
}
