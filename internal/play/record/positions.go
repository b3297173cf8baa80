package record

import (
	"errors"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// ErrNoSuchRound says that a journal has not finished that round.
var ErrNoSuchRound = errors.New("the game has no such round")

// Positions returns one finished round of a journal, move by move, as a seat or rules.Nobody saw it.
// Rounds count from 1.
func Positions(events []*messages.Event, round, seat int) (*messages.RoundReplay, error) {
	var game rules.Game
	replay := &messages.RoundReplay{}
	for i, event := range events {
		if made := event.GetMove(); made != nil && game.RoundsFinished() == round-1 {
			before := position(&game, seat)
			before.Seat, before.Move, before.ByStandIn = &made.Seat, made.Move, made.ByStandIn
			replay.Positions = append(replay.Positions, before)
		}
		if err := convert.Apply(&game, event); err != nil {
			return nil, convert.JournalError(i, err)
		}
		if len(replay.Positions) > 0 && game.RoundsFinished() == round {
			replay.Positions, replay.Scoreboard = append(replay.Positions, position(&game, seat)), convert.Scoreboard(&game)
			return replay, nil
		}
	}
	return nil, ErrNoSuchRound
}

func position(game *rules.Game, seat int) *messages.Position {
	view := game.View(seat)
	if view.Phase == rules.Dealing {
		// A live table never sees this moment, since the next deal is stored with the round's last card.
		view.Phase = rules.Playing
	}
	p := &messages.Position{State: convert.GameState(view)}
	for holder := range game.Seats() {
		p.Hands = append(p.Hands, openHand(game, holder))
	}
	return p
}

func openHand(game *rules.Game, seat int) *messages.Hand {
	// A card on the forehead is seen by all but its holder.
	if card := game.View((seat + 1) % game.Seats()).Foreheads[seat]; card != rules.NoCard {
		return &messages.Hand{Cards: []messages.Card{convert.Card(card)}}
	}
	return &messages.Hand{Cards: convert.GameState(game.View(seat)).Hand}
}
