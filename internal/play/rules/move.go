package rules

import "fmt"

// Phase says what the game waits for.
type Phase uint8

// The phases, in the order in which they come. Dealing lasts from the end of one round to the next call of
// Game.Deal. Passing follows a trick with the Juggler, and ChangingBid one with the Cloud.
const (
	Dealing Phase = iota
	ChoosingTrump
	Bidding
	Playing
	Passing
	ChangingBid
	Finished
)

var phaseNames = [...]string{"dealing", "choosing_trump", "bidding", "playing", "passing", "changing_bid", "finished"}

func (p Phase) String() string {
	if p > Finished {
		return fmt.Sprintf("phase(%d)", uint8(p))
	}
	return phaseNames[p]
}

// Move is what a seat does on its turn. The zero Move is never legal.
type Move struct {
	// Phase says which other fields count: Suit in ChoosingTrump, Bid in Bidding, Card and As in Playing,
	// and Card in Passing. ChangingBid takes a move of Bidding.
	Phase Phase
	Suit  Suit
	Card  Card // as it is in the hand
	As    As
	Bid   int
}

// ChooseTrump names trump. NoSuit names none, which only the Werewolf's holder may.
func ChooseTrump(s Suit) Move { return Move{Phase: ChoosingTrump, Suit: s} }

// PlaceBid promises that many tricks. After the Cloud, it gives the bid as it is to be.
func PlaceBid(tricks int) Move { return Move{Phase: Bidding, Bid: tricks} }

// PlayCard puts a card on the trick. One that needs a choice is given as its face.
func PlayCard(c Card) Move { return Move{Phase: Playing, Card: c.Held(), As: c.Choice()} }

// PassCard picks the card that goes to the next seat.
func PassCard(c Card) Move { return Move{Phase: Passing, Card: c.Held()} }

// Face returns the card as it will lie on the table, or NoCard if the choice does not fit it.
func (m Move) Face() Card { return m.Card.As(m.As) }

func (m Move) String() string {
	switch {
	case m.Phase == ChoosingTrump:
		return "trump " + m.Suit.String()
	case m.Phase == Bidding:
		return fmt.Sprintf("bid %d", m.Bid)
	case m.Phase == Playing && m.As != NoChoice:
		return m.Card.String() + ":" + m.As.String()
	case m.Phase == Playing:
		return m.Card.String()
	case m.Phase == Passing:
		return "pass " + m.Card.String()
	}
	return "no move"
}
