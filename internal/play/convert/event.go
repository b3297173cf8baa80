package convert

import (
	"errors"
	"fmt"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// BeganEvent is the first entry of g's journal.
func BeganEvent(g *rules.Game) *messages.Event {
	return &messages.Event{Kind: &messages.Event_Began{Began: &messages.GameBegan{Seats: int32(g.Seats()), Options: Options(g.Options())}}}
}

// DealEvent is the journal's entry for a deal.
func DealEvent(d rules.Deal) *messages.Event {
	return &messages.Event{Kind: &messages.Event_Deal{Deal: Deal(d)}}
}

// MoveEvent is the journal's entry for a move.
func MoveEvent(seat int, m rules.Move) *messages.Event {
	return &messages.Event{Kind: &messages.Event_Move{Move: &messages.MoveMade{Seat: int32(seat), Move: Move(m)}}}
}

// Apply plays one entry of a journal, or fails and changes nothing. The first entry takes the zero Game.
// A pause means nothing to the rules. An entry of unknown kind is an error: it may have changed the game.
func Apply(g *rules.Game, e *messages.Event) error {
	if begins := e.GetBegan() != nil; begins != (g.Seats() == 0) {
		return errors.New("a journal begins once, with its first event")
	}
	switch kind := e.GetKind().(type) {
	case *messages.Event_Began:
		options, err := FromOptions(kind.Began.GetOptions())
		if err != nil {
			return err
		}
		*g, err = rules.NewGame(int(kind.Began.GetSeats()), options)
		return err
	case *messages.Event_Deal:
		d, err := FromDeal(kind.Deal)
		if err != nil {
			return err
		}
		return g.Deal(d)
	case *messages.Event_Move:
		m, err := FromMove(kind.Move.GetMove())
		if err != nil {
			return err
		}
		return g.Apply(int(kind.Move.GetSeat()), m)
	case *messages.Event_Pause:
		return nil
	}
	return errors.New("event of unknown kind")
}

// Replay builds a game from its whole journal. Its errors give nothing of a hand away.
func Replay(events []*messages.Event) (rules.Game, error) {
	var g rules.Game
	if len(events) == 0 {
		return g, errors.New("the journal is empty")
	}
	for i, e := range events {
		if err := Apply(&g, e); err != nil {
			return rules.Game{}, JournalError(i, err)
		}
	}
	return g, nil
}

// JournalError describes Apply's failure on the entry of that number, in words that may be logged.
func JournalError(number int, err error) error {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok {
		return fmt.Errorf("event %d: refused as %s", number, refusal.Reason)
	}
	return fmt.Errorf("event %d: %w", number, err)
}
