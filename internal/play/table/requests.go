package table

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

// IsImmediate reports whether an Enter or a Request stores nothing, so that it need not wait for
// other people's changes: somebody's return to the table, a request for the game, and chat.
func (t *Table) IsImmediate(command proto.Message) bool {
	switch m := command.(type) {
	case *messages.Enter:
		return seatOf(t.record, m.Player) >= 0 || m.GetWatch() != nil && t.find(m.Player) != nil
	case *messages.Request:
		return t.hasGame() && request.ForGame(m.Message) || t.record != nil && m.Message.GetChat() != nil
	}
	return false
}

// PinSeat makes a request that has to wait name its seat by id, since the numbers may change meanwhile.
func (t *Table) PinSeat(r *messages.Request) *messages.Request {
	remove := r.Message.GetRemoveSeat()
	if remove == nil || remove.SeatId != nil || remove.GetSeat() < 0 || int(remove.GetSeat()) >= len(t.record.GetSeats()) {
		return r
	}
	pinned := proto.CloneOf(r)
	pinned.Message.GetRemoveSeat().SeatId = new(t.record.Seats[remove.GetSeat()].Id)
	return pinned
}

// Request deals with what a client at the table has asked for.
func (t *Table) Request(from Conn, r *messages.Request, now time.Time) Result {
	by := Asker{from, r.Id}
	if why := t.request(by, r, now); why != nil {
		t.refuse(by, why)
	}
	if change := t.result.Change; change != nil && change.Record != nil {
		noteReceipt(change.Record, r.Player, request.Receipt(r))
	}
	return t.done(now)
}

func (t *Table) request(by Asker, r *messages.Request, now time.Time) *messages.Error {
	m, seat := r.Message, seatOf(t.record, r.Player)
	switch {
	case m.GetLeaveLobby() != nil:
		t.leave(by, r.Player, now)
	case request.Done(r, receiptsOf(t.record)...):
		t.answer(by)
	case t.hasGame() && request.IsRepeat(r) && (m == nil || request.ForGame(m)):
		// Only the game knows whether an earlier copy was done, even if its sender has lost the seat since.
		t.passToGame()
	case m == nil:
		return refuse.Crashed()
	case m.GetGetRecord() != nil && t.find(r.Player) != nil:
		return t.sendRecord(by, now)
	case m.GetChat() != nil:
		return t.say(by, r, seat)
	case seat < 0:
		return refuse.NotSeated()
	case request.ForGame(m) && !t.hasGame():
		return notAllowed("no_game", "No game is under way.")
	case request.ForGame(m):
		t.passToGame()
	case m.GetReturnToLobby() != nil:
		return t.returnToLobby(by, r.Player)
	case m.GetAnswerClaim() != nil:
		return t.answerClaim(by, seat, m.GetAnswerClaim(), now)
	case seat != int(t.record.Host):
		return notHost()
	default:
		return t.obeyHost(by, r, now)
	}
	return nil
}

func (t *Table) returnToLobby(by Asker, player string) *messages.Error {
	switch t.record.Stage {
	case messages.Stage_STAGE_RUNNING:
		return gameUnderWay()
	case messages.Stage_STAGE_FINISHED:
		next := t.draft()
		gather(next)
		t.store(Change{Record: next, by: by})
	default:
		t.answer(by, t.stateFor(t.find(player), t.seats(), nil)...)
	}
	return nil
}

// leave is never refused: whoever is not at the table has what they asked for.
func (t *Table) leave(by Asker, player string, now time.Time) {
	switch p := t.find(player); {
	case p == nil:
		t.tellDismissed(by, messages.LeftReason_LEFT_REASON_ASKED)
	case p.watching():
		t.dismiss(p, by, messages.LeftReason_LEFT_REASON_ASKED, now)
		t.announceWatchers(nil, now)
	default:
		change := t.withoutSeat(seatOf(t.record, player), messages.NoticeKind_NOTICE_KIND_LEFT)
		change.by, change.kind, change.leaver = by, departure, player
		t.store(change)
	}
}

// withoutSeat is the change that frees a seat. With its last human, the table ends.
func (t *Table) withoutSeat(seat int, why messages.NoticeKind) Change {
	next := t.draft()
	vacate(next, seat, t.isConnected)
	if humans(next) == 0 {
		return Change{}
	}
	return Change{Record: next, notices: []*messages.Notice{notice(why, t.record.Seats[seat])}}
}

// sendRecord has the last game read once, however often it is asked for.
func (t *Table) sendRecord(by Asker, now time.Time) *messages.Error {
	switch {
	case t.running(), t.record.Game == 0:
		return notAllowed("no_record", "There is a record once a game has finished.")
	case !now.Before(t.game.expires):
		return noRecord()
	case t.game.record == nil:
		t.result.Next = ReadRecord
	case t.game.record.Text == "":
		return noRecord()
	default:
		t.answer(by, &messages.ServerMessage{Kind: &messages.ServerMessage_GameRecord{GameRecord: t.game.record}})
	}
	return nil
}

// RecordRead takes the last game's events. The request that needed them can then be made again.
func (t *Table) RecordRead(events []*messages.Event) {
	var text strings.Builder
	result, name := record.ResultOf(events), fmt.Sprintf("wizard-%s-%d.jsonl", t.code, t.record.Game)
	if result != nil {
		name = record.FileName(result)
	}
	// The rounds before a fault are still worth having.
	_ = record.WriteNamed(&text, events, result.GetNames())
	t.game.record = &messages.GameRecord{Text: text.String(), FileName: name}
}

func noRecord() *messages.Error {
	return refuse.With(refuse.NotFound, "no_record", "No round of that game is on record.")
}

func notHost() *messages.Error      { return notAllowed("not_host", "Only the host can do that.") }
func gameUnderWay() *messages.Error { return notAllowed("game_running", "A game is under way.") }
