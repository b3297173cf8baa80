package review

import (
	"errors"
	"fmt"
	"io"

	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
)

// FromRecord takes a seat's decisions from the record of one game, or of some of its rounds.
func FromRecord(r io.Reader, seat int) (*Game, error) {
	game := &Game{Seat: seat}
	var past history
	for round, err := range record.Replay(r) {
		if err == nil {
			err = errors.Join(past.checkNext(&round), checkSeat(seat, round.Start.Seats()))
		}
		if err != nil {
			return nil, err
		}
		table := round.Start
		for position, move := range round.Moves {
			if table.Turn() == seat {
				game.Decisions = append(game.Decisions, Decision{View: past.complete(table.View(seat), round.Round), Made: move, Position: position})
			}
			_ = table.Apply(table.Turn(), move) // Replay has made the same move
		}
		past.add(&round)
	}
	if past.rounds == 0 {
		return nil, errors.New("the record holds no rounds")
	}
	return game, nil
}

// history is what the earlier lines of a record add up to. Each line is played as a game of its own.
type history struct {
	rounds, lastRound, seats, moves int
	totals                          [rules.MaxSeats]int
}

func (h *history) checkNext(next *record.Result) error {
	if h.rounds > 0 && (next.Round <= h.lastRound || next.Start.Seats() != h.seats) {
		return fmt.Errorf("a review is of one game, but round %d of %d players is followed by round %d of %d: give each game a file of its own",
			h.lastRound, h.seats, next.Round, next.Start.Seats())
	}
	return nil
}

func (h *history) add(round *record.Result) {
	h.rounds, h.lastRound, h.seats, h.moves = h.rounds+1, round.Round, round.Start.Seats(), h.moves+len(round.Moves)
	for seat, score := range round.Scores {
		h.totals[seat] += score
	}
}

// complete makes the view of a single round that of the whole game, so that a record and its result get the same review.
func (h *history) complete(v rules.View, round int) rules.View {
	v.Round, v.Rounds, v.Seq = round, v.Options.RoundsFor(v.Seats), h.moves+v.Seq
	if h.rounds == round-1 {
		// With rounds missing the totals would be wrong, and could bar a bid that was legal.
		v.Scores = h.totals
	}
	return v
}
