package rules

import "fmt"

// Phase says what the game waits for.
type Phase uint8

// The phases. Dealing lasts from the end of one round to the next call of Game.Deal.
const (
	Dealing Phase = iota
	ChoosingTrump
	Bidding
	Playing
	Finished
)

var phaseNames = [...]string{"dealing", "choosing_trump", "bidding", "playing", "finished"}

func (p Phase) String() string {
	if p > Finished {
		return fmt.Sprintf("phase(%d)", uint8(p))
	}
	return phaseNames[p]
}

// Move is a trump, a bid or a card. The zero Move is never legal.
type Move struct {
	Phase Phase // the phase that it answers, which says which other field counts
	Suit  Suit
	Card  Card
	Bid   int
}

// ChooseTrump is the dealer's answer to a turned Wizard.
func ChooseTrump(s Suit) Move { return Move{Phase: ChoosingTrump, Suit: s} }

// PlaceBid promises that many tricks.
func PlaceBid(tricks int) Move { return Move{Phase: Bidding, Bid: tricks} }

// PlayCard puts a card on the trick.
func PlayCard(c Card) Move { return Move{Phase: Playing, Card: c} }

func (m Move) String() string {
	switch m.Phase {
	case ChoosingTrump:
		return "trump " + m.Suit.String()
	case Bidding:
		return fmt.Sprintf("bid %d", m.Bid)
	case Playing:
		return m.Card.String()
	default:
		return "no move"
	}
}

// choice is all that decides which moves the seat in turn has. Game and View both judge by it, so
// what a view lists is what the game accepts.
type choice struct {
	phase     Phase
	cards     int
	barredBid int // or NoBid
	hand      Hand
	follow    Suit
}

var dueInPhase = [...]string{ChoosingTrump: "name the trump suit", Bidding: "bid", Playing: "play a card"}

func (c choice) check(m Move) error {
	if m.Phase != c.phase {
		return refuse(WrongPhase, "It is your turn to %s.", dueInPhase[c.phase])
	}
	switch {
	case c.phase == ChoosingTrump && !m.Suit.Valid():
		return refuse(NoSuchSuit, "On a Wizard the dealer names a suit: red, blue, green or yellow.")
	case c.phase == Bidding && (m.Bid < 0 || m.Bid > c.cards):
		return refuse(BidOutOfRange, "A bid runs from 0 to the size of your hand, which is %d.", c.cards)
	case c.phase == Bidding && m.Bid == c.barredBid:
		return refuse(BidsAddUp, "The dealer may not make the bids add up to the number of tricks, so you cannot bid %d.", m.Bid)
	case c.phase == Playing && !c.hand.Has(m.Card):
		return refuse(CardNotHeld, "You can only play a card that is in your hand.")
	case c.phase == Playing && !c.hand.Playable(c.follow).Has(m.Card):
		return refuse(MustFollow, "You must follow suit: play a %s card, a Wizard or a Jester.", c.follow)
	}
	return nil
}
