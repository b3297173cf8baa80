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

// MoveKind says which other fields of a Move count.
type MoveKind uint8

// The kinds of move.
const (
	NoMove    MoveKind = iota
	TrumpMove          // Suit
	BidMove            // Bid
	CardMove           // Card and As
	PassMove           // Card
)

// Move is what a seat does on its turn. The zero Move is never legal.
type Move struct {
	Kind MoveKind
	Suit Suit
	Card Card // as it is in the hand
	As   As
	Bid  int
}

// ChooseTrump names trump. NoSuit names none, which only the Werewolf's holder may.
func ChooseTrump(s Suit) Move { return Move{Kind: TrumpMove, Suit: s} }

// PlaceBid promises that many tricks. After the Cloud, it gives the bid as it is to be.
func PlaceBid(tricks int) Move { return Move{Kind: BidMove, Bid: tricks} }

// PlayCard puts a card on the trick. One that needs a choice is given as its face.
func PlayCard(c Card) Move { return Move{Kind: CardMove, Card: c.Held(), As: c.Choice()} }

// PassCard picks the card that goes to the next seat.
func PassCard(c Card) Move { return Move{Kind: PassMove, Card: c.Held()} }

// Face returns the card as it will lie on the table, or NoCard if the choice does not fit it.
func (m Move) Face() Card { return m.Card.As(m.As) }

func (m Move) String() string {
	switch {
	case m.Kind == TrumpMove:
		return "trump " + m.Suit.String()
	case m.Kind == BidMove:
		return fmt.Sprintf("bid %d", m.Bid)
	case m.Kind == CardMove && m.As != NoChoice:
		return m.Card.String() + ":" + m.As.String()
	case m.Kind == CardMove:
		return m.Card.String()
	case m.Kind == PassMove:
		return "pass " + m.Card.String()
	}
	return "no move"
}
