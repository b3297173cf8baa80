// Package rules is the game of Wizard: state and move in, new state or a coded refusal out.
//
// The special cards begin in special.go, and the other variants are in variants.go.
//
// It knows no clock, network or storage, and draws no random number but from a source that it is
// handed. A refused move or deal changes nothing. An accepted move does not allocate. Game and View
// hold no pointers, so a copy is independent of its original and == compares them.
package rules

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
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

// The make-up of the classic deck.
const (
	Ranks    = 13 // a suit runs from 1 to Ranks
	Copies   = 4  // of the Wizard, and of the Jester
	DeckSize = len(Suits)*Ranks + 2*Copies
)

// Card is a kind of card: the four Wizards are the same Card, and so are the Jesters.
// Within a suit, a higher rank is a greater Card. For one of the sixty, the value is its first bit in a Classic.
//
// A card that needs a choice lies on the table as a face, such as juggler:red. That is a Card too: see As.
type Card uint8

// The classic cards that have no suit.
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

// Valid reports whether there is such a card, or such a face.
func (c Card) Valid() bool { return faces[c].held != NoCard }

// Suit is that of a suit card, or the one that was named for a special card. Otherwise it is NoSuit.
func (c Card) Suit() Suit { return faces[c].suit }

// Rank runs from 1 to Ranks for a suit card, and is 0 for any other.
func (c Card) Rank() int {
	if c == NoCard || c >= Wizard {
		return 0
	}
	return int(c-1)%Ranks + 1
}

// String gives the spelling of the protocol and the record: red_7, wizard, dragon, juggler:red.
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
	case c.Choice() != NoChoice:
		return c.Held().String() + ":" + c.Choice().String()
	case c.Special():
		return specialCards[c].name
	}
	return c.Suit().String() + "_" + strconv.Itoa(c.Rank())
}

var cardsByName = func() map[string]Card {
	byName := map[string]Card{}
	for c := range CardLimit {
		if c.Valid() {
			byName[c.String()] = c
		}
	}
	return byName
}()

// ParseCard is the inverse of Card.String for the valid cards.
func ParseCard(name string) (Card, error) {
	c, ok := cardsByName[name]
	if !ok {
		return NoCard, fmt.Errorf("unknown card %.24q", name)
	}
	return c, nil
}

// ParseCards reads cards that are separated by spaces, and keeps their order.
func ParseCards(names string) ([]Card, error) {
	var cards []Card
	for name := range strings.FieldsSeq(names) {
		c, err := ParseCard(name)
		if err != nil {
			return nil, err
		}
		cards = append(cards, c)
	}
	return cards, nil
}

// spell is the inverse of ParseCards.
func spell(cards iter.Seq[Card]) string {
	var names []string
	for c := range cards {
		names = append(names, c.String())
	}
	return strings.Join(names, " ")
}
