package rules

import "slices"

// LegalSuits is empty unless the seat is asked to name trump. For the Werewolf's holder it ends in NoSuit.
func (v *View) LegalSuits() []Suit {
	switch {
	case !v.Asked || v.Phase != ChoosingTrump:
		return nil
	case v.Swap.Made():
		return slices.Concat(Suits[:], []Suit{NoSuit})
	}
	return slices.Clone(Suits[:])
}

// LegalBids is empty unless the seat is asked to bid, or to change its bid.
func (v *View) LegalBids() []int {
	if !v.Asked || v.Phase != Bidding && v.Phase != ChangingBid {
		return nil
	}
	bids, barred := make([]int, 0, v.Cards+1), v.BarredBid()
	for bid := range v.Cards + 1 {
		if bid != barred && (v.Phase == Bidding || v.differsByOne(bid)) {
			bids = append(bids, bid)
		}
	}
	return bids
}

// LegalCards is empty unless the seat is asked to play or to pass. It keeps every Wizard and Jester of the hand.
func (v *View) LegalCards() Hand {
	if !v.Asked || v.Phase != Playing && v.Phase != Passing {
		return Hand{}
	}
	// While cards are passed the trick is empty, so any card will do.
	return v.Hand.Playable(v.Trick.Suit())
}

// Moves lists each legal move once.
func (v *View) Moves() []Move {
	var moves []Move
	for _, s := range v.LegalSuits() {
		moves = append(moves, ChooseTrump(s))
	}
	for _, bid := range v.LegalBids() {
		moves = append(moves, PlaceBid(bid))
	}
	for c := range v.LegalCards().Distinct().All() {
		switch {
		case v.Phase == Passing:
			moves = append(moves, PassCard(c))
		case c.Choices() == nil:
			moves = append(moves, PlayCard(c))
		default:
			for _, choice := range c.Choices() {
				moves = append(moves, PlayCard(c.As(choice)))
			}
		}
	}
	return moves
}

// Check returns the *Refusal that the game would give this seat for m, or nil. The game judges by the same
// code, so what a view lists is what the game accepts.
func (v *View) Check(m Move) error {
	if !v.Asked {
		return notYourTurn(v.Phase)
	}
	switch v.Phase {
	case ChoosingTrump:
		return checkTrump(m, v.Swap)
	case Bidding:
		return checkBid(m, v.Cards, v.BarredBid())
	case Playing:
		return checkPlay(&m, v.Hand, v.Trick.Suit())
	case Passing:
		return checkPass(m, v.Hand)
	case ChangingBid:
		return v.checkBidChange(m)
	default:
		return notYourTurn(v.Phase)
	}
}

func checkTrump(m Move, swap Swap) error {
	switch {
	case m.Phase != ChoosingTrump:
		return refuse(WrongPhase, "It is your turn to name the trump suit.")
	case swap.Made() && m.Suit > Yellow:
		return refuse(NoSuchSuit, "With the Werewolf you name red, blue, green, yellow or none.")
	case !swap.Made() && !m.Suit.Valid():
		return refuse(NoSuchSuit, "The dealer names a suit: red, blue, green or yellow.")
	}
	return nil
}

func checkBid(m Move, cards, barred int) error {
	switch {
	case m.Phase != Bidding:
		return refuse(WrongPhase, "It is your turn to bid.")
	case m.Bid < 0 || m.Bid > cards:
		return refuse(BidOutOfRange, "A bid runs from 0 to the number of cards that you were dealt, which is %d.", cards)
	case m.Bid == barred:
		return refuse(BidsAddUp, "The dealer may not make the bids add up to the number of tricks, so you cannot bid %d.", m.Bid)
	}
	return nil
}

func checkPlay(m *Move, hand Hand, follow Suit) error {
	switch playable := hand.Playable(follow).Has(m.Card); {
	case m.Phase != Playing:
		return refuse(WrongPhase, "It is your turn to play a card.")
	case !playable && hand.Has(m.Card):
		return mustFollow(hand, follow)
	case !playable:
		return refuse(CardNotHeld, "You can only play a card that is in your hand.")
	case m.Card.As(m.As) == NoCard:
		return badChoice(m.Card)
	}
	return nil
}

func mustFollow(hand Hand, follow Suit) error {
	if hand.Specials != 0 {
		return refuse(MustFollow, "You must follow suit: play a %s card, a Wizard, a Jester or a special card.", follow)
	}
	return refuse(MustFollow, "You must follow suit: play a %s card, a Wizard or a Jester.", follow)
}

func badChoice(c Card) error {
	if c.Choices() == nil {
		return refuse(BadChoice, "%s cannot be played as anything else.", c)
	}
	return refuse(BadChoice, "%s must be played as one of %v.", c, c.Choices())
}

func checkPass(m Move, hand Hand) error {
	switch {
	case m.Phase != Passing:
		return refuse(WrongPhase, "It is your turn to pass a card.")
	case !hand.Has(m.Card):
		return refuse(CardNotHeld, "You can only pass a card that is in your hand.")
	}
	return nil
}

func (v *View) checkBidChange(m Move) error {
	switch {
	case m.Phase != Bidding:
		return refuse(WrongPhase, "It is your turn to change your bid.")
	case !v.differsByOne(m.Bid):
		return refuse(NotByOne, "You took the Cloud, so your bid of %d goes up or down by one.", v.Bids[v.Seat])
	}
	return checkBid(m, v.Cards, NoBid)
}
