// Package rules is the game of Wizard: state and move in, new state or a coded refusal out.
//
// It knows no clock, network or storage, and draws no random number but from a source that it is
// handed. A refused move or deal changes nothing. An accepted move does not allocate. Game and View
// hold no pointers, so a copy is independent of its original and == compares them.
package rules

import (
	"fmt"
	"strconv"
)

// Suit is one of the four colours, or NoSuit.
type Suit uint8

// The suits. NoSuit is that of Wizards and Jesters, and the trump of a round without one.
const (
	NoSuit Suit = iota
	Red
	Blue
	Green
	Yellow
)

// Suits lists the four colours.
var Suits = [...]Suit{Red, Blue, Green, Yellow}

var suitNames = [...]string{"none", "red", "blue", "green", "yellow"}

// Valid reports whether s is one of the four colours.
func (s Suit) Valid() bool { return s >= Red && s <= Yellow }

func (s Suit) String() string {
	if s > Yellow {
		return fmt.Sprintf("suit(%d)", uint8(s))
	}
	return suitNames[s]
}

// ParseSuit reads "red", "blue", "green", "yellow" or "none".
func ParseSuit(name string) (Suit, error) {
	for s, known := range suitNames {
		if name == known {
			return Suit(s), nil
		}
	}
	return NoSuit, fmt.Errorf("unknown suit %.24q", name)
}

// The make-up of the deck.
const (
	Ranks    = 13 // a suit runs from 1 to Ranks
	Copies   = 4  // of the Wizard, and of the Jester
	DeckSize = len(Suits)*Ranks + 2*Copies
)

// Card is a kind of card: the four Wizards are the same Card, and so are the Jesters.
// Within a suit, a higher rank is a greater Card. The value is the card's first bit in a Hand.
type Card uint8

// The cards that have no suit.
const (
	NoCard Card = 0
	Wizard Card = Card(len(Suits)*Ranks) + 1
	Jester Card = Wizard + Copies
)

// NewCard returns the suit card of that rank, or NoCard if there is none.
func NewCard(s Suit, rank int) Card {
	if !s.Valid() || rank < 1 || rank > Ranks {
		return NoCard
	}
	return Card(int(s-Red)*Ranks + rank)
}

var suitOf = func() (table [256]Suit) {
	for c := Card(1); c < Wizard; c++ {
		table[c] = Red + Suit((c-1)/Ranks)
	}
	return table
}()

// Valid reports whether c is in the deck.
func (c Card) Valid() bool { return c != NoCard && (c <= Wizard || c == Jester) }

// Suit is NoSuit for a Wizard or a Jester.
func (c Card) Suit() Suit { return suitOf[c] }

// Rank runs from 1 to Ranks, and is 0 for a Wizard or a Jester.
func (c Card) Rank() int {
	if c.Suit() == NoSuit {
		return 0
	}
	return int(c) - int(c.Suit()-Red)*Ranks
}

// String gives the spelling of the protocol and the record: red_7, wizard, jester.
func (c Card) String() string {
	switch {
	case c == NoCard:
		return "none"
	case c == Wizard:
		return "wizard"
	case c == Jester:
		return "jester"
	case !c.Valid():
		return fmt.Sprintf("card(%d)", uint8(c))
	}
	return c.Suit().String() + "_" + strconv.Itoa(c.Rank())
}

var cardsByName = func() map[string]Card {
	byName := map[string]Card{}
	for c := range Deck.All() {
		byName[c.String()] = c
	}
	return byName
}()

// ParseCard is the inverse of Card.String for the cards of the deck.
func ParseCard(name string) (Card, error) {
	c, ok := cardsByName[name]
	if !ok {
		return NoCard, fmt.Errorf("unknown card %.24q", name)
	}
	return c, nil
}
