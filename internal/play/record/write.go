// Package record reads and writes the record of a game: JSON Lines, one round a line.
//
// Reading streams, so memory does not grow with the file, and every error names its line and cause.
package record

import (
	"encoding/json"
	"io"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

type line struct {
	Players   int        `json:"players"`
	Round     int        `json:"round"`
	Cards     int        `json:"cards,omitempty"` // only where it is not Round, as in a quick game
	Dealer    int        `json:"dealer"`
	Options   *options   `json:"options,omitempty"`
	Hands     [][]string `json:"hands"`
	Turned    *string    `json:"turned"`
	Trump     string     `json:"trump"`
	Bids      []int      `json:"bids"`
	Plays     []string   `json:"plays"`
	Passes    []string   `json:"passes,omitempty"`
	BidChange int        `json:"bid_change,omitempty"`
	Tricks    []int      `json:"tricks"`
	Scores    []int      `json:"scores"`
	Names     []string   `json:"names,omitempty"`
}

// Write writes the finished rounds of a journal. The round under way is left out, so no card is written
// that has not been played. If the journal is broken, the rounds before the fault are still written.
func Write(w io.Writer, events []*messages.Event) error { return WriteNamed(w, events, nil) }

// WriteNamed is Write with the name of each seat in every line.
func WriteNamed(w io.Writer, events []*messages.Event, seatNames []string) error {
	var game rules.Game
	var deal rules.Deal
	out := json.NewEncoder(w)
	for i, e := range events {
		finished := game.RoundsFinished()
		if err := convert.Apply(&game, e); err != nil {
			return convert.JournalError(i, err)
		}
		if e.GetDeal() != nil {
			deal, _ = convert.FromDeal(e.GetDeal()) // Apply has read it already
		}
		if game.RoundsFinished() > finished {
			round := describe(deal, &game)
			round.Names = seatNames
			if err := out.Encode(round); err != nil {
				return err
			}
		}
	}
	return nil
}

// describe takes a deal, and the game just after that round's last move.
func describe(deal rules.Deal, ended *rules.Game) line {
	v, score := ended.View(rules.Nobody), ended.Scoreboard()[ended.RoundsFinished()-1]
	l := line{
		Players: v.Seats, Round: v.Round, Dealer: v.Dealer, Trump: v.Trump.String(), Bids: score.Bids, BidChange: score.BidChange.By,
		Plays: names(v.Played.Cards[:v.Played.Len]), Tricks: score.Tricks, Scores: score.Scores,
	}
	l.Bids[score.BidChange.Seat] -= score.BidChange.By // as first made
	if v.Cards != v.Round {
		l.Cards = v.Cards
	}
	l.Options = writtenOptions(v.Options)
	if deal.Turned != rules.NoCard {
		l.Turned = new(deal.Turned.String())
	}
	for seat, hand := range deal.Hands[:v.Seats] {
		l.Hands = append(l.Hands, names(hand.Cards()))
		if v.PassedAt() > 0 {
			l.Passes = append(l.Passes, ended.View(seat).Passed.String())
		}
	}
	return l
}

func names(cards []rules.Card) []string {
	out := make([]string, len(cards))
	for i, c := range cards {
		out[i] = c.String()
	}
	return out
}
