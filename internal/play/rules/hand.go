package rules

import (
	"iter"
	"math/bits"
	"strings"
)

// Hand is any part of the deck. A suit card is the bit of its value. Wizards fill the four bits from
// Wizard upwards, lowest first, and Jesters likewise, so equal hands are equal numbers. Hence & with a
// mask is safe, but two hands are joined with Plus and taken apart with Minus.
type Hand uint64

// Masks.
const (
	SuitCards Hand = 1<<Wizard - 2
	Wizards   Hand = (1<<Copies - 1) << Wizard
	Jesters   Hand = (1<<Copies - 1) << Jester
	Deck           = SuitCards | Wizards | Jesters
)

const oneSuit Hand = (1<<Ranks - 1) << 1

var suitMasks = [8]Hand{Red: oneSuit, Blue: oneSuit << Ranks, Green: oneSuit << (2 * Ranks), Yellow: oneSuit << (3 * Ranks)}

// NewHand collects cards, and fails on one that the deck does not hold, or not that often.
func NewHand(cards ...Card) (Hand, error) {
	var h Hand
	for _, c := range cards {
		if !c.Valid() {
			return 0, refuse(BadDeal, "There is no such card as %s.", c)
		}
		more := h.With(c)
		if more == h {
			return 0, dealtTooOften(c)
		}
		h = more
	}
	return h, nil
}

// ParseHand is the inverse of Hand.String.
func ParseHand(names string) (Hand, error) {
	cards, err := ParseCards(names)
	if err != nil {
		return 0, err
	}
	return NewHand(cards...)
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

// Len counts the cards.
func (h Hand) Len() int { return bits.OnesCount64(uint64(h)) }

// Has reports whether h holds c at least once.
func (h Hand) Has(c Card) bool { return c.Valid() && h&(1<<c) != 0 }

// Suit returns the cards of that colour, and none for NoSuit.
func (h Hand) Suit(s Suit) Hand { return h & suitMasks[s&7] }

// With adds a valid card. It returns h if h already holds every copy.
func (h Hand) With(c Card) Hand {
	if c < Wizard {
		return h | 1<<c
	}
	copies := Hand(1<<Copies-1) << c
	return h | 1<<c | (h&copies)<<1&copies
}

// Without removes one copy of a valid card, if h has one.
func (h Hand) Without(c Card) Hand {
	if c < Wizard {
		return h &^ (1 << c)
	}
	copies := Hand(1<<Copies-1) << c
	return h&^copies | (h&copies)>>1&copies
}

// Plus joins two hands.
func (h Hand) Plus(other Hand) Hand {
	return (h|other)&SuitCards |
		fill(Wizard, (h&Wizards).Len()+(other&Wizards).Len()) |
		fill(Jester, (h&Jesters).Len()+(other&Jesters).Len())
}

// Minus takes the cards of other out of h.
func (h Hand) Minus(other Hand) Hand {
	return h&^other&SuitCards |
		fill(Wizard, (h&Wizards).Len()-(other&Wizards).Len()) |
		fill(Jester, (h&Jesters).Len()-(other&Jesters).Len())
}

func fill(c Card, copies int) Hand { return (1<<min(max(copies, 0), Copies) - 1) << c }

// Distinct keeps one Wizard and one Jester at most.
func (h Hand) Distinct() Hand { return h & (SuitCards | 1<<Wizard | 1<<Jester) }

// All yields the cards by suit and rising rank, then each Wizard, then each Jester.
func (h Hand) All() iter.Seq[Card] {
	return func(yield func(Card) bool) {
		for rest := h & Deck; rest != 0; rest &= rest - 1 {
			if !yield(rest.First()) {
				return
			}
		}
	}
}

// First returns the card that All yields first, or NoCard.
func (h Hand) First() Card {
	switch c := Card(bits.TrailingZeros64(uint64(h))); {
	case c < Wizard:
		return c
	case c < Jester:
		return Wizard
	case h != 0:
		return Jester
	}
	return NoCard
}

// Cards lists the cards in the order of All.
func (h Hand) Cards() []Card {
	cards := make([]Card, 0, h.Len())
	for c := range h.All() {
		cards = append(cards, c)
	}
	return cards
}

func (h Hand) String() string {
	var names []string
	for c := range h.All() {
		names = append(names, c.String())
	}
	return strings.Join(names, " ")
}
