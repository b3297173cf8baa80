package loadtest

import (
	"fmt"
	"slices"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// The kinds of error that players count, besides the codes of refusals that they did not earn.
const (
	kindBadState   = "bad_state"
	kindMoveLost   = "move_lost"
	kindSeatLost   = "seat_lost"
	kindNoAnswer   = "no_answer"
	kindConnection = "connection"
	kindGenerator  = "generator"
	kindNodeLost   = "node_lost"
)

// fault is a state that the server should not have sent. It names no card, since it is printed.
type fault struct{ kind, problem string }

func faultIn(v *rules.View, kind, problem string) *fault {
	return &fault{kind, fmt.Sprintf("seat %d at seq %d: %s", v.Seat, v.Seq, problem)}
}

// witness checks the states that one seat gets of one game, each by itself and against the one before.
type witness struct {
	view rules.View // the latest
	seen bool
	// mayHaveMissed allows the next state to skip moves, as after a return.
	mayHaveMissed bool
}

// see takes the next state. own is the move that this seat has sent in answer to the latest, if any.
func (w *witness) see(state *messages.GameState, own *rules.Move) *fault {
	next, err := convert.FromGameState(state)
	if err != nil {
		return faultIn(&next, kindBadState, err.Error())
	}
	if problem := checkState(&next, state); problem != "" {
		return faultIn(&next, kindBadState, problem)
	}
	if w.seen {
		if kind, problem := w.checkSequence(&next, own); problem != "" {
			return faultIn(&next, kind, problem)
		}
	}
	w.view, w.seen, w.mayHaveMissed = next, true, false
	return nil
}

func checkState(v *rules.View, state *messages.GameState) string {
	if v.Seat < 0 || v.Seat >= v.Seats || v.Trick.Len >= v.Seats {
		return "the seat or the trick is out of range"
	}
	if v.Asked && v.Turn != v.Seat {
		return "asked to move out of turn"
	}
	if v.Phase == rules.Finished {
		return ""
	}
	held := v.Cards
	for _, tricks := range v.Tricks[:v.Seats] {
		held -= tricks
	}
	if slices.ContainsFunc(state.Trick, func(p *messages.Play) bool { return int(p.GetSeat()) == v.Seat }) {
		held--
	}
	if v.Hand.Len() != held {
		return fmt.Sprintf("the hand has %d cards, and should have %d", v.Hand.Len(), held)
	}
	if v.Asked && !offersTheLegalMoves(v, state) {
		return "the moves on offer are not the legal ones"
	}
	return ""
}

func offersTheLegalMoves(v *rules.View, state *messages.GameState) bool {
	var cards rules.Hand
	for _, offered := range state.LegalCards {
		card, err := convert.FromCard(offered)
		if err != nil {
			return false
		}
		cards = cards.With(card)
	}
	v.Options.UnevenBids = false // these games have no house rules, whatever the offer suggests
	return cards.Distinct() == v.LegalCards().Distinct() &&
		slices.EqualFunc(state.LegalBids, v.LegalBids(), func(a int32, b int) bool { return int(a) == b }) &&
		slices.EqualFunc(state.LegalSuits, v.LegalSuits(), func(a messages.Suit, b rules.Suit) bool { return a == convert.Suit(b) })
}

func (w *witness) checkSequence(next *rules.View, own *rules.Move) (kind, problem string) {
	last := w.view
	switch {
	case next.Seq < last.Seq:
		return kindMoveLost, fmt.Sprintf("the game has gone back from seq %d", last.Seq)
	case next.Seq == last.Seq:
		// A pause between tricks changes who is asked, and nothing else.
		if last.Asked, last.Turn = next.Asked, next.Turn; last != *next {
			return kindMoveLost, "the game is not as it was at this seq"
		}
		return "", ""
	case next.Seat != last.Seat || next.Seats != last.Seats || next.Round < last.Round:
		return kindBadState, "the seat has changed, or the round has gone back"
	case next.Round == last.Round && !next.Hand.Minus(last.Hand).Empty():
		return kindMoveLost, "a card has come into the hand"
	case next.Seq == last.Seq+1:
		if w.mayHaveMissed {
			own = nil // a stand-in may have moved instead
		}
		return kindBadState, checkMove(&last, next, own)
	case !w.mayHaveMissed:
		return kindBadState, fmt.Sprintf("no state came for the moves after seq %d", last.Seq)
	}
	return "", ""
}

// checkMove compares two states that are one move apart.
func checkMove(last, next *rules.View, own *rules.Move) string {
	if last.Phase != rules.Playing {
		if next.Hand != last.Hand || next.Scores != last.Scores {
			return "the hand or the scores changed before play"
		}
		if own != nil && (own.Phase == rules.Bidding && next.Bids[next.Seat] != own.Bid || own.Phase == rules.ChoosingTrump && next.Trump != own.Suit) {
			return "the bid or trump is not the one that was sent"
		}
		return ""
	}
	endsTrick := last.Trick.Len == last.Seats-1
	trick := next.Trick
	if endsTrick {
		trick = next.LastTrick
	}
	if trick.Len != last.Trick.Len+1 || !slices.Equal(trick.Cards[:last.Trick.Len], last.Trick.Cards[:last.Trick.Len]) {
		return "the trick has not grown by one card"
	}
	if own != nil && trick.Cards[trick.Len-1] != own.Card {
		return "the card played is not the one that was sent"
	}
	tricks, scores := last.Tricks, last.Scores
	if endsTrick {
		winner := trick.Seat(trick.Winning(last.Trump), last.Seats)
		if winner < 0 || next.LastWinner != winner {
			return "the trick went to the wrong seat"
		}
		tricks[winner]++
	}
	if next.Round != last.Round || next.Phase == rules.Finished {
		for seat := range last.Seats {
			scores[seat] += rules.Score(last.Bids[seat], tricks[seat])
		}
		tricks = next.Tricks
	}
	if next.Tricks != tricks || next.Scores != scores {
		return "the tricks or scores do not add up"
	}
	return ""
}
