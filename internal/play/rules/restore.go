package rules

import (
	"errors"
	"fmt"
)

// Restore completes the view of a seat that is to move, and fails if no game could have led to it.
//
// It reads Seat, Seats, Options, Phase, Round, Cards, Dealer, Turned, Trump, Hand, Bids and Played, which
// may come from anywhere, and works out Rounds, Turn, Asked, Tricks, Trick and this round's LastTrick.
// Its errors name no card, so they can be logged.
func (v *View) Restore() error {
	for _, check := range []func() error{v.checkTable, v.checkTrump, v.checkBids, v.checkCards, v.replayTricks} {
		if err := check(); err != nil {
			return err
		}
	}
	if v.Turn != v.Seat {
		return fmt.Errorf("it is seat %d's turn, not seat %d's", v.Turn, v.Seat)
	}
	v.Rounds, v.Asked = v.Options.RoundsFor(v.Seats), true
	return nil
}

func (v *View) checkTable() error {
	if err := errors.Join(checkSeats(v.Seats), v.Options.Validate()); err != nil {
		return err
	}
	switch {
	case v.Seat < 0 || v.Seat >= v.Seats || v.Dealer < 0 || v.Dealer >= v.Seats:
		return errors.New("the seat or the dealer is not at the table")
	case v.Cards < 1 || v.Cards > DeckSize/v.Seats || v.Round < 1 || v.Round > MaxCards:
		return errors.New("the round or the size of the deal is out of range")
	case v.Phase < ChoosingTrump || v.Phase > Playing:
		return errors.New("nobody moves in this phase")
	case v.Played.Len < 0 || v.Played.Len >= v.Seats*v.Cards || (v.Played.Len > 0 && v.Phase != Playing):
		return errors.New("too many cards have been played")
	}
	return nil
}

func (v *View) checkTrump() error {
	fits := v.Trump == v.Turned.Suit()
	switch {
	case v.Phase == ChoosingTrump:
		fits = fits && v.Turned == Wizard
	case v.Turned == Wizard:
		fits = v.Trump.Valid()
	}
	if !fits || (v.Turned == NoCard) != (v.Seats*v.Cards == DeckSize) {
		return errors.New("the turned card does not fit the trump or the deal")
	}
	return nil
}

// checkBids demands exactly the bids that the seat can see when it is to move.
func (v *View) checkBids() error {
	earlier := v.Phase == Bidding && !v.Options.HiddenBids
	for i := range v.Seats {
		seat := (v.Dealer + 1 + i) % v.Seats
		earlier = earlier && seat != v.Seat
		bid := v.Bids[seat]
		if bid < NoBid || bid > v.Cards || (bid != NoBid) != (earlier || v.Phase == Playing) {
			return fmt.Errorf("the bid of seat %d does not fit the phase or the deal", seat)
		}
	}
	return nil
}

func (v *View) checkCards() error {
	cards := append(v.Hand.Cards(), v.Played.Cards[:v.Played.Len]...)
	if v.Turned != NoCard {
		cards = append(cards, v.Turned)
	}
	if _, err := NewHand(cards...); err != nil {
		return errors.New("a card is unknown, or appears too often")
	}
	if v.Hand.Len() != v.Cards-v.Played.Len/v.Seats {
		return errors.New("the hand has the wrong size")
	}
	return nil
}

func (v *View) replayTricks() error {
	v.Trick, v.Tricks = Trick{Leader: (v.Dealer + 1) % v.Seats}, [MaxSeats]int{}
	v.LastTrick, v.LastWinner = Trick{}, Nobody
	var lacks [MaxSeats]Hand
	for _, c := range v.Played.Cards[:v.Played.Len] {
		seat := v.Trick.Seat(v.Trick.Len, v.Seats)
		lacks[seat] |= v.Trick.Denies(c)
		if lacks[seat].Has(c) || lacks[v.Seat]&v.Hand != 0 {
			return fmt.Errorf("seat %d did not follow suit", seat)
		}
		if v.Trick.Add(c); v.Trick.Len == v.Seats {
			v.LastTrick, v.LastWinner = v.Trick, v.Trick.Seat(v.Trick.Winning(v.Trump), v.Seats)
			v.Tricks[v.LastWinner]++
			v.Trick = Trick{Leader: v.LastWinner}
		}
	}
	switch v.Phase {
	case ChoosingTrump:
		v.Turn = v.Dealer
	case Bidding:
		v.Turn = v.Seat // checkBids has made sure of it, as far as the bids are visible
	default:
		v.Turn = v.Trick.Seat(v.Trick.Len, v.Seats)
	}
	return nil
}
