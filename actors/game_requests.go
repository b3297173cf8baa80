package actors

import (
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// With these two, nobody can hold a table hostage.
const (
	pausesPerSeat = 5
	coverAfter    = time.Minute
)

func (g *game) serve(ctx actor.Context, r request, now time.Time) {
	seat := slices.IndexFunc(g.seats, func(s seat) bool { return s.player != "" && s.player == r.Player })
	if seat < 0 {
		r.from.refuse(ctx, g.Code, notAllowed("You have no seat in this game."))
		return
	}
	var why *messages.Error
	switch kind := r.Message.GetKind().(type) {
	case *messages.ClientMessage_ChooseTrump:
		why = g.move(ctx, r.from, seat, kind.ChooseTrump.GetSeq(), &messages.Move{Kind: &messages.Move_Trump{Trump: kind.ChooseTrump.Suit}})
	case *messages.ClientMessage_PlaceBid:
		why = g.move(ctx, r.from, seat, kind.PlaceBid.GetSeq(), &messages.Move{Kind: &messages.Move_Bid{Bid: kind.PlaceBid.GetBid()}})
	case *messages.ClientMessage_PlayCard:
		why = g.move(ctx, r.from, seat, kind.PlayCard.GetSeq(), &messages.Move{Kind: &messages.Move_Card{Card: kind.PlayCard.Card}})
	default:
		why = g.steer(ctx, r, seat, now)
	}
	if why != nil {
		r.from.refuse(ctx, g.Code, why)
		return
	}
	g.lastHuman = now
}

func (g *game) move(ctx actor.Context, from asker, seat int, seq int32, m *messages.Move) *messages.Error {
	const notYourTurn = messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN
	move, err := convert.FromMove(m)
	switch {
	case err != nil:
		return refusal(messages.ErrorCode_ERROR_CODE_BAD_MESSAGE, err.Error())
	case int(seq) != g.rules.Seq():
		return refusal(messages.ErrorCode_ERROR_CODE_STALE, "The game has moved on. A move carries the seq of the latest state.")
	case g.paused:
		return refusal(notYourTurn, "The game is paused.")
	case !g.turn.asked:
		return refusal(notYourTurn, "The last trick is still on the table.")
	}
	if refused, ok := errors.AsType[*rules.Refusal](g.commitMove(ctx, from, seat, move)); ok {
		if refused.Reason == rules.NotYourTurn {
			return refusal(notYourTurn, refused.Message)
		}
		return refusal(messages.ErrorCode_ERROR_CODE_ILLEGAL_MOVE, refused.Message)
	}
	g.covered[seat] = false
	return nil
}

// steer deals with all that a player can ask of a game besides moves.
func (g *game) steer(ctx actor.Context, r request, seat int, now time.Time) *messages.Error {
	switch m := r.Message; {
	case g.rules.Finished():
		return notAllowed("The game is over.")
	case m.GetPauseGame() != nil, m.GetResumeGame() != nil:
		return g.setPaused(ctx, r.from, seat, m.GetPauseGame() != nil)
	case m.GetCoverSeat() != nil:
		if why := g.cover(seat, int(m.GetCoverSeat().GetSeat()), now); why != nil {
			return why
		}
	case m.GetReclaimSeat() == nil:
		return notAllowed("A game cannot do that.")
	}
	g.covered[seat] = false
	if g.tick(now) {
		g.showAll(ctx, r.from, false)
	} else {
		g.showSeat(ctx, r.from, seat)
	}
	return nil
}

func (g *game) setPaused(ctx actor.Context, from asker, seat int, paused bool) *messages.Error {
	switch {
	case paused == g.paused:
		g.showSeat(ctx, from, seat)
	case paused && g.pauses[seat] >= pausesPerSeat:
		return notAllowed("You have used all your pauses in this game.")
	default:
		g.commit(ctx, from, &messages.Event{Kind: &messages.Event_Pause{Pause: &messages.PauseChanged{Seat: int32(seat), Paused: paused}}})
	}
	return nil
}

func (g *game) cover(by, seat int, now time.Time) *messages.Error {
	if seat < 0 || seat >= len(g.seats) {
		return noSuchSeat()
	}
	left := coverAfter - g.turnTime(now)
	switch {
	case seat == by || g.seats[seat].player == "":
		return notAllowed("Only another player's seat can be covered.")
	case g.seats[seat].standIn:
	case seat != g.rules.Turn() || g.paused:
		return notAllowed("The table is not waiting for that seat.")
	case left > 0:
		return &messages.Error{Code: messages.ErrorCode_ERROR_CODE_NOT_ALLOWED,
			Message: "A player has a minute for a turn before the stand-in may cover.", RetryAfterMs: int32(left.Milliseconds()) + 1}
	default:
		g.covered[seat], g.turn.covered = true, true
	}
	return nil
}
