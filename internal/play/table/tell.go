package table

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

func (t *Table) tell(to Conn, body proto.Message) {
	if to != (Conn{}) {
		t.result.Tell = append(t.result.Tell, Message{to, body})
	}
}

func (t *Table) tellDismissed(to Asker, reason messages.LeftReason) {
	t.tell(to.Conn, &messages.Dismissed{Answers: to.ID, Code: t.code, Reason: reason})
}

// announce sends everybody but one the table's state, and the notices that go with it.
func (t *Table) announce(except *person, notices ...*messages.Notice) {
	if t.record == nil {
		return
	}
	t.game.roster++
	t.watcherNewsAt = time.Time{}
	seats := t.seats()
	for _, p := range t.people {
		if p.connected() && p != except {
			t.tell(p.socket.Conn, &messages.Deliver{Code: t.code, Messages: t.stateFor(p, seats, notices)})
		}
	}
}

// announceWatchers tells of a watcher's coming or going. If that happens often, it is told later, once for all.
func (t *Table) announceWatchers(except *person, now time.Time) {
	if ok, wait := t.watcherNews.Take(now); ok {
		t.announce(except)
	} else {
		t.watcherNewsAt = now.Add(wait)
	}
}

// askToRepeat tells every connection that the answer which it may be waiting for will not come.
func (t *Table) askToRepeat() {
	for _, conn := range t.Conns() {
		t.tell(conn, &messages.Deliver{Code: t.code, Afresh: true})
	}
}

func (t *Table) seats() []*messages.LobbySeat { return t.seatsOf(t.record) }

func (t *Table) seatsOf(record *messages.LobbyRecord) []*messages.LobbySeat {
	seats := make([]*messages.LobbySeat, len(record.Seats))
	for i, seat := range record.Seats {
		bot := seat.Player == ""
		seats[i] = &messages.LobbySeat{Id: seat.Id, Name: seat.Name, Bot: bot, Connected: bot || t.isConnected(seat.Player),
			Vacant: seat.Vacated, Abandoned: seat.Abandoned}
		if bot {
			seats[i].Agent = new(t.agentOf(seat))
		}
	}
	return seats
}

func (t *Table) agentOf(seat *messages.SeatRecord) string {
	return cmp.Or(seat.Agent, t.settings.Agent)
}

func (t *Table) stateFor(p *person, seats []*messages.LobbySeat, notices []*messages.Notice) (shown []*messages.ServerMessage) {
	state := &messages.LobbyState{Code: t.code, Host: t.record.Host, Seats: seats, Options: t.record.Options,
		Stage: t.record.Stage, Claims: t.openClaims(), Games: t.record.Games, Standings: t.record.Standings}
	for _, other := range t.people {
		if other.watching() {
			state.Watchers, state.WatcherIds = state.Watchers+1, append(state.WatcherIds, other.watcherID)
		}
	}
	if seat := seatOf(t.record, p.player); seat >= 0 {
		state.You, state.UpcomingResult = new(int32(seat)), t.upcomingResult()
		if t.record.Seats[seat].GameFailed && !p.knowsOfFailure {
			p.knowsOfFailure = true
			shown = append(shown, refuse.Message(refuse.GameFailed()))
		}
	}
	shown = append(shown, &messages.ServerMessage{Kind: &messages.ServerMessage_LobbyState{LobbyState: state}})
	for _, n := range notices {
		shown = append(shown, &messages.ServerMessage{Kind: &messages.ServerMessage_Notice{Notice: n}})
	}
	return shown
}

func notice(kind messages.NoticeKind, seat *messages.SeatRecord) *messages.Notice {
	return &messages.Notice{Kind: kind, SeatId: new(seat.Id), Name: new(seat.Name)}
}

// Report says what the table holds of the server's room, counting a change that is being stored.
// It is nil if there is no such table.
func (t *Table) Report(storing *Change) *messages.TableReport {
	record := t.record
	if storing != nil && storing.Record != nil {
		record = storing.Record
	}
	if record == nil {
		return nil
	}
	return &messages.TableReport{Exists: true, Creator: t.holder(record.Creator), Starter: t.holder(record.Starter),
		Sessions: int32(humans(record)), Playing: t.game.activity == playing && isRunning(record)}
}

// ListEvery is how often an open table must be listed again to stay on the list.
const ListEvery = 30 * time.Second

// Listing is how strangers see the table among the open ones, and nil unless one of them could sit down.
func (t *Table) Listing() *messages.OpenTable {
	if !t.settings.OpenTables || !t.record.GetOptions().GetOpen() || t.record.Options.Locked || t.whyNoSeat() != nil ||
		!t.isConnected(t.record.Seats[t.record.Host].Player) {
		return nil
	}
	next := t.draft()
	gather(next)
	return &messages.OpenTable{Code: t.code, Seats: t.seatsOf(next), Options: next.Options}
}
