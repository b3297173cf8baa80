package table

import (
	"strconv"
	"time"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// arrival is an Enter, and who sent it.
type arrival struct {
	from   Asker
	socket Socket
	*messages.Enter
}

// Enter deals with somebody who comes to the table by its code.
func (t *Table) Enter(from Conn, enter *messages.Enter, now time.Time) Result {
	a := arrival{Asker{from, enter.Id}, socketOf(from, enter, now), enter}
	if why := t.enter(a, now); why != nil {
		t.refuse(a.from, why)
	}
	return t.done(now)
}

func (t *Table) enter(a arrival, now time.Time) *messages.Error {
	switch {
	case a.GetCreate() != nil && t.record == nil && !t.damaged:
		t.create(a, now)
	case a.GetPeek() == nil && seatOf(t.record, a.Player) >= 0:
		t.attach(a, now)
	case a.GetCreate() != nil:
		// The code is taken. The connection draws another.
		t.tellDismissed(a.from, messages.LeftReason_LEFT_REASON_CLOSED)
	case t.damaged:
		return refuse.GameFailed()
	case a.Purpose == nil:
		t.seatIsGone(a)
	case t.record == nil:
		return noSuchTable()
	case a.GetPeek() != nil:
		t.peek(a, now)
	case a.GetClaim() != nil:
		return t.claim(a, now)
	case a.GetJoin() != nil:
		return t.join(a, now)
	default:
		return t.watch(a, now)
	}
	return nil
}

func (t *Table) create(a arrival, now time.Time) {
	record := &messages.LobbyRecord{Code: t.code, Options: &messages.Options{}, Stage: messages.Stage_STAGE_GATHERING, Creator: a.Address}
	record.Maker = seatPlayer(record, a.Player, a.GetCreate().Name, t.toWall(now, now)).Id
	t.store(Change{Record: record, Needs: NewLobby, Address: a.Address, kind: newcomer, arrival: &a})
}

// seatIsGone answers the return of somebody who has no seat any more.
func (t *Table) seatIsGone(a arrival) {
	switch removal := removalOf(t.record, a.Player); {
	case removal == nil:
		t.tellDismissed(a.from, messages.LeftReason_LEFT_REASON_CLOSED)
	case removal.Untold:
		next := t.draft()
		removalOf(next, a.Player).Untold = false
		t.store(Change{Record: next, by: a.from, kind: removalTold})
	default:
		t.tellDismissed(a.from, messages.LeftReason_LEFT_REASON_REMOVED)
	}
}

func (t *Table) peek(a arrival, now time.Time) {
	seated := seatOf(t.record, a.Player) >= 0
	welcome := t.whyUnwelcome(a, now) == nil
	info := &messages.LobbyInfo{Code: t.code, Stage: t.record.Stage, Seats: t.seats(), Locked: t.record.Options.GetLocked(), Options: t.record.Options,
		CanJoin: seated || welcome && t.whyNoSeat() == nil, CanWatch: !seated && welcome && t.whyNoWatching(a.Player) == nil}
	t.answer(a.from, &messages.ServerMessage{Kind: &messages.ServerMessage_LobbyInfo{LobbyInfo: info}})
}

func (t *Table) join(a arrival, now time.Time) *messages.Error {
	if why := t.whyUnwelcome(a, now); why != nil {
		return why
	}
	if why := t.whyNoSeat(); why != nil {
		return why
	}
	if ok, wait := t.knocks.Take(now); !ok {
		return tableBusy(wait)
	}
	next := t.draft()
	if len(next.Seats) == rules.MaxSeats {
		gather(next)
	}
	seat := seatPlayer(next, a.Player, a.GetJoin().Name, t.toWall(now, now))
	t.store(Change{Record: next, kind: newcomer, arrival: &a, notices: []*messages.Notice{notice(messages.NoticeKind_NOTICE_KIND_JOINED, seat)}})
	return nil
}

func (t *Table) watch(a arrival, now time.Time) *messages.Error {
	if why := t.whyUnwelcome(a, now); why != nil {
		return why
	}
	if why := t.whyNoWatching(a.Player); why != nil {
		return why
	}
	if removalOf(t.record, a.Player) != nil {
		// Their time is over. With the entry left in the record, its next change would send them away again.
		next := t.draft()
		forgetRemoval(next, a.Player)
		t.store(Change{Record: next, kind: newcomer, arrival: &a})
		return nil
	}
	t.attach(a, now)
	return nil
}

// whyUnwelcome says why the host keeps somebody out, or is nil.
func (t *Table) whyUnwelcome(a arrival, now time.Time) *messages.Error {
	if why := t.whyRemoved(a, now); why != nil {
		return why
	}
	stays := a.GetWatch() != nil && (a.Returning || t.find(a.Player) != nil)
	if t.record.Options.GetLocked() && !stays {
		return notAllowed("locked", "The host has locked this table.")
	}
	return nil
}

// whyRemoved also goes by the address, since a new token is only a private window away.
func (t *Table) whyRemoved(a arrival, now time.Time) *messages.Error {
	for _, removal := range t.record.GetRemoved() {
		same := removal.Player == a.Player || removal.Address != "" && removal.Address == a.Address && !a.Returning
		if same && t.fromWall(removal.UntilMs, now).After(now) {
			return notAllowed("removed_before", "The host has removed you from this table.")
		}
	}
	return nil
}

func (t *Table) whyNoSeat() *messages.Error {
	switch {
	case t.running():
		return notAllowed("game_running", "A game is under way at this table. You can watch it.")
	case seatsTaken(t.record) == rules.MaxSeats:
		return tableFull()
	}
	return nil
}

func (t *Table) whyNoWatching(player string) *messages.Error {
	if _, watchers := t.connected(); watchers == maxWatchers && t.find(player) == nil {
		return refuse.With(refuse.LobbyFull, "watchers_full", "Eight people are watching this table already.")
	}
	return nil
}

// attach makes the asking connection its person's, and has it sent the whole state.
func (t *Table) attach(a arrival, now time.Time, notices ...*messages.Notice) {
	p := t.find(a.Player)
	if p == nil {
		p = &person{player: a.Player, watcherID: strconv.FormatUint(a.Id, 36)}
		t.people = append(t.people, p)
	}
	newSocket := p.socket.Conn != a.socket.Conn
	if newSocket && p.connected() {
		if !a.socket.Replaces(p.socket) {
			t.tell(a.from.Conn, &messages.Replaced{})
			return
		}
		t.tell(p.socket.Conn, &messages.Replaced{})
	}
	p.socket, p.address = a.socket, a.Address
	t.showGame(p, a.from.ID)
	if newSocket && !p.watching() {
		t.wake(now)
		t.reviewClaims(now)
	}

	shown := t.stateFor(p, t.seats(), notices)
	if newSocket {
		shown = append(shown, t.earlierChat()...)
	}
	t.tell(a.from.Conn, &messages.Attached{Answers: a.from.ID, Code: t.code, Seated: !p.watching(), Messages: shown, Unfinished: t.hasGame()})
	switch {
	case newSocket && p.watching():
		t.announceWatchers(p, now)
	case newSocket || len(notices) > 0:
		t.announce(p, notices...)
	}
}

func noSuchTable() *messages.Error {
	return refuse.With(refuse.NotFound, "no_such_table", "There is no lobby with that code. It may have expired.")
}

func tableFull() *messages.Error {
	return refuse.With(refuse.LobbyFull, "table_full", "All six seats are taken.")
}

func tableBusy(wait time.Duration) *messages.Error {
	return refuse.For(wait, refuse.RateLimited, "table_busy", "Many are knocking at this table. Try again in a moment.")
}
