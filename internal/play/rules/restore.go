package rules

import (
	"errors"
	"fmt"
)

// Restore completes the view of a seat that is to move, and fails if no game could have led to it.
//
// It reads Seat, Seats, Options, Phase, Round, Cards, Dealer, Turned, Trump, Hand, Foreheads, Bids, Played and
// what the special cards have done. All that may come from anywhere. It works out Rounds, Turn, Asked, Tricks,
// Trick and this round's LastTrick. Its errors name no card, so they can be logged.
func (v *View) Restore() error {
	v.Turn = v.Seat
	for _, check := range []func() error{v.checkTable, v.checkTurned, v.checkBids, v.checkCards, v.replayTricks, v.checkEffects} {
		if err := check(); err != nil {
			return err
		}
	}
	if due := v.seatDue(); due != v.Seat {
		return fmt.Errorf("it is seat %d's turn, not seat %d's", due, v.Seat)
	}
	v.Rounds, v.Asked = v.Options.RoundsFor(v.Seats), true
	return nil
}

func (v *View) hasSeat(seat int) bool { return seat >= 0 && seat < v.Seats }

func (v *View) checkTable() error {
	if err := errors.Join(checkSeats(v.Seats), v.Options.Validate()); err != nil {
		return err
	}
	mostPlayed := v.Seats * v.Cards
	if v.Phase < Playing {
		mostPlayed = 0
	}
	switch {
	case !v.hasSeat(v.Seat) || !v.hasSeat(v.Dealer) || !v.hasSeat(v.Swap.Seat) || !v.hasSeat(v.BidChange.Seat):
		return errors.New("the seat, the dealer or another is not at the table")
	case v.Cards < 1 || v.Cards > DeckSize/v.Seats || v.Round < 1 || v.Round > MaxCards:
		return errors.New("the round or the size of the deal is out of range")
	case v.Phase < ChoosingTrump || v.Phase > ChangingBid:
		return errors.New("nobody moves in this phase")
	case v.Played.Len < 0 || v.Played.Len > mostPlayed:
		return errors.New("too many cards have been played")
	}
	return nil
}

func (v *View) checkTurned() error {
	named := whoNamesTrump(v.Turned, v.Dealer, v.Swap) != Nobody
	fits := v.Trump == v.Turned.Suit()
	switch {
	case v.Phase == ChoosingTrump:
		fits = fits && named
	case named:
		fits = checkTrump(ChooseTrump(v.Trump), v.Swap) == nil
	}
	if v.Swap.Made() {
		fits = fits && v.Turned == Werewolf && v.Deck().Without(Werewolf).Has(v.Swap.Took)
	}
	if !fits || (v.Turned == NoCard) != (v.Seats*v.Cards == v.Deck().Len()) {
		return errors.New("the turned card does not fit the trump or the deal")
	}
	return nil
}

// checkBids demands exactly the bids that the seat can see when it is to move.
func (v *View) checkBids() error {
	for seat, bid := range v.Bids[:v.Seats] {
		visible := v.HasBid(seat) && (seat == v.Seat || !v.bidsAreHidden())
		if bid < NoBid || bid > v.Cards || (bid != NoBid) != visible {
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
	held := v.Cards - v.Played.Len/v.Seats
	for seat, c := range v.Foreheads {
		if (c != NoCard) != (v.OnForehead() && v.hasSeat(seat) && seat != v.Seat) {
			return errors.New("the cards on the foreheads do not fit the round")
		}
		if c != NoCard {
			cards, held = append(cards, c), 0
		}
	}
	if all, err := NewHand(cards...); err != nil || !all.Minus(v.Deck()).Empty() {
		return errors.New("a card is unknown, or appears too often")
	}
	if v.Hand.Len() != held || v.Hand.Has(Werewolf) {
		return errors.New("the hand has the wrong size, or the Werewolf")
	}
	return nil
}

func (v *View) replayTricks() error {
	v.Trick, v.Tricks = Trick{Leader: (v.Dealer + 1) % v.Seats}, [MaxSeats]int{}
	v.LastTrick, v.LastWinner = Trick{}, Nobody
	var lacks [MaxSeats]Classic
	for _, c := range v.Played.Cards[:v.Played.Len] {
		seat := v.Trick.Seat(v.Trick.Len, v.Seats)
		lacks[seat] |= v.Trick.Denies(c)
		if lacks[seat].Has(c) || c.Choices() != nil || c == Werewolf {
			return fmt.Errorf("seat %d did not follow suit, or made no choice", seat)
		}
		if v.Trick.Add(c); v.Trick.Len < v.Seats {
			continue
		}
		v.LastTrick, v.LastWinner = v.Trick, v.Trick.Seat(v.Trick.Winning(v.Trump), v.Seats)
		if !v.Trick.Void() {
			v.Tricks[v.LastWinner]++
		}
		if v.Trick.Has(Juggler) {
			lacks = [MaxSeats]Classic{} // any seat may be passed the suit that it lacked
		}
		v.Trick = Trick{Leader: v.LastWinner}
	}
	if lacks[v.Seat]&v.Hand.Classic != 0 {
		return fmt.Errorf("seat %d did not follow suit", v.Seat)
	}
	return nil
}

// checkEffects demands that the last trick leads to the phase, and that cards were passed if the Juggler said so.
func (v *View) checkEffects() error {
	if v.Phase >= Playing {
		// Each phase after a trick follows the one before it, and the next trick follows them all.
		before, lastOfRound := v.Phase-1, v.Hand.Empty()
		if v.Phase == Playing {
			before = ChangingBid
		}
		if v.LastTrick.specials().phaseAfter(before, lastOfRound) != v.Phase || v.Phase > Playing && v.Trick.Len > 0 {
			return errors.New("the plays do not lead to this phase")
		}
	}
	passed := v.PassedAt() > 0
	if v.Deck().Has(v.Passed) != passed || v.Deck().Has(v.Received) != passed || max(v.BidChange.By, -v.BidChange.By) > 1 {
		return errors.New("the passed cards or the changed bid do not fit the plays")
	}
	return nil
}

// seatDue returns who is to move. Where any seat could be, it is the view's own.
func (v *View) seatDue() int {
	switch v.Phase {
	case ChoosingTrump:
		return whoNamesTrump(v.Turned, v.Dealer, v.Swap)
	case Bidding, Passing:
		return v.Seat
	default:
		return v.Trick.Seat(v.Trick.Len, v.Seats)
	}
}
