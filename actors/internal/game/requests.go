package game

import (
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/messages"
)

// pausesPerSeat keeps a player from holding the table up for ever.
const pausesPerSeat = 5

// serve begins a commit for a request, or answers it at once.
func (g *game) serve(ctx actor.Context, item inbox.Item, now time.Time) {
	r := item.Message.(*messages.Request)
	by := cause{connection: item.From, id: r.Id, receipt: request.Receipt(r)}
	why := g.dispatch(ctx, by, r, now)
	switch {
	case why != nil:
		g.send(ctx, by.connection, request.Refusal(g.Code, by.id, why))
	case g.phase == storing:
		// Only what changes the game counts, or a request that does nothing could hold its slot for ever.
		g.state.clock.NoteActivity(now)
	}
}

func (g *game) dispatch(ctx actor.Context, by cause, r *messages.Request, now time.Time) *messages.Error {
	m := r.Message
	move, seq := request.Move(m)
	seat := slices.IndexFunc(g.roster.Seats, func(s *messages.RosterSeat) bool { return s.Player != "" && s.Player == r.Player })
	switch {
	case request.Done(r, g.state.receipts[:]...):
		g.send(ctx, by.connection, &messages.Deliver{Answers: by.id, Code: g.Code})
		return nil
	case m == nil:
		// After two panics the connection only asks whether the request was done. It was not.
		return refuse.Crashed()
	case seat < 0:
		return refuse.With(refuse.NotAllowed, "not_seated", "You have no seat in this game.")
	case move != nil:
		return g.move(ctx, by, seat, seq, move, now)
	case g.state.rules.Finished():
		return refuse.With(refuse.NotAllowed, "game_over", "The game is over.")
	case m.GetPauseGame() != nil, m.GetResumeGame() != nil:
		return g.setPaused(ctx, by, seat, m.GetPauseGame() != nil, now)
	case m.GetGetHint() != nil:
		return g.askHint(ctx, by, seat, int(m.GetGetHint().GetSeq()), now)
	case m.GetCoverSeat() != nil:
		return g.cover(ctx, by, seat, m.GetCoverSeat(), now)
	case m.GetReclaimSeat() != nil:
		g.reclaim(ctx, by, seat, now)
		return nil
	}
	return refuse.With(refuse.NotAllowed, "", "A game cannot do that.")
}

func (g *game) move(ctx actor.Context, by cause, seat, seq int, m *messages.Move, now time.Time) *messages.Error {
	move, err := convert.FromMove(m)
	switch {
	case err != nil:
		return refuse.With(refuse.BadMessage, "", err.Error())
	case seq != g.state.rules.Seq():
		return refuse.With(refuse.Stale, "", "The game has moved on. A move carries the seq of the latest state.")
	case g.state.paused:
		return refuse.With(refuse.NotYourTurn, "paused", "The game is paused.")
	case !g.state.clock.Asked(now):
		return refuse.With(refuse.NotYourTurn, "", "The last trick is still on the table.")
	}
	refused, isRefused := errors.AsType[*rules.Refusal](g.commitMove(ctx, by, seat, move))
	switch {
	case !isRefused:
		return nil
	case refused.Reason == rules.NotYourTurn:
		return refuse.With(refuse.NotYourTurn, "", refused.Message)
	}
	return refuse.With(refuse.IllegalMove, "", refused.Message)
}

func (g *game) setPaused(ctx actor.Context, by cause, seat int, paused bool, now time.Time) *messages.Error {
	switch {
	case paused == g.state.paused:
		g.answerUnchanged(ctx, by, seat, now)
	case paused && g.state.pauses[seat] >= pausesPerSeat:
		return refuse.With(refuse.NotAllowed, "no_pauses_left", "You have used all your pauses in this game.")
	default:
		g.commit(ctx, by, pauseEvent(seat, paused))
	}
	return nil
}

func (g *game) cover(ctx actor.Context, by cause, asker int, cover *messages.CoverSeat, now time.Time) *messages.Error {
	seat, why := request.Seat(g.roster.Seats, (*messages.RosterSeat).GetSeatId, cover.SeatId, cover.GetSeat())
	left := turn.CoverAfter - g.state.clock.Elapsed(now)
	switch {
	case why != nil:
		return why
	case seat == asker || g.roster.Seats[seat].Player == "":
		return refuse.With(refuse.NotAllowed, "not_waiting_for_seat", "Only another player's seat can be covered.")
	case g.state.clock.HasStandIn(seat, now):
		g.answerUnchanged(ctx, by, asker, now)
	case seat != g.state.rules.Turn() || g.state.paused:
		return refuse.With(refuse.NotAllowed, "not_waiting_for_seat", "The table is not waiting for that seat.")
	case left > 0:
		// Somebody waits, so the minute must run even if the game was parked.
		g.state.clock.NoteActivity(now)
		why = refuse.With(refuse.NotAllowed, "cover_too_early", "A player has a minute for a turn before the stand-in may cover.")
		why.RetryAfterMs = int32(left.Milliseconds()) + 1
		return why
	default:
		g.commitStandIn(ctx, by, asker, &messages.StandInChanged{Seat: int32(seat), Covered: true, Socket: g.roster.Seats[seat].Visit})
	}
	return nil
}

func (g *game) reclaim(ctx actor.Context, by cause, seat int, now time.Time) {
	if g.state.clock.HasStandIn(seat, now) {
		g.commitStandIn(ctx, by, seat, &messages.StandInChanged{Seat: int32(seat)})
	} else {
		g.answerUnchanged(ctx, by, seat, now)
	}
}

// commitStandIn stores the change beside a pause event that changes nothing. In a rolling upgrade, a
// node of the first release would fail the game on an event of a new kind.
func (g *game) commitStandIn(ctx actor.Context, by cause, asker int, change *messages.StandInChanged) {
	event := pauseEvent(asker, g.state.paused)
	event.StandIn = change
	g.commit(ctx, by, event)
}

func pauseEvent(seat int, paused bool) *messages.Event {
	return &messages.Event{Kind: &messages.Event_Pause{Pause: &messages.PauseChanged{Seat: int32(seat), Paused: paused}}}
}

// answerUnchanged answers a request that asks for what is so already.
func (g *game) answerUnchanged(ctx actor.Context, by cause, seat int, now time.Time) {
	g.send(ctx, by.connection, &messages.Deliver{Answers: by.id, Code: g.Code, Messages: []*messages.ServerMessage{g.stateFor(seat, now)}})
}

func (g *game) send(ctx actor.Context, to *actor.PID, deliver *messages.Deliver) {
	if to != nil {
		ctx.Request(to, deliver)
	}
}
