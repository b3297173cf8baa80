package rules

import (
	"iter"
	"slices"
)

// Hand is any part of the deck. Equal hands are ==. A method that takes a card takes its face as well.
type Hand struct {
	Classic  Classic
	Specials Specials
}

// NewHand collects cards, and fails on one that no deck holds, or not that often.
func NewHand(cards ...Card) (Hand, error) {
	var h Hand
	for _, c := range cards {
		if !c.Valid() {
			return Hand{}, refuse(BadDeal, "There is no such card as %s.", c)
		}
		more := h.With(c)
		if more == h {
			return Hand{}, dealtTooOften(c.Held())
		}
		h = more
	}
	return h, nil
}

// ParseHand is the inverse of Hand.String.
func ParseHand(names string) (Hand, error) {
	cards, err := ParseCards(names)
	if err != nil {
		return Hand{}, err
	}
	return NewHand(cards...)
}

// Len counts the cards.
func (h Hand) Len() int { return h.Classic.Len() + h.Specials.Len() }

// Empty reports whether h holds no card.
func (h Hand) Empty() bool { return h == Hand{} }

// Has reports whether h holds c at least once.
func (h Hand) Has(c Card) bool { return h.Classic.Has(c) || h.Specials.Has(c) }

// Suit returns the suit cards of that colour, and none for NoSuit.
func (h Hand) Suit(s Suit) Classic { return h.Classic.Suit(s) }

// With adds a valid card. It returns h if h already holds every copy.
func (h Hand) With(c Card) Hand { return Hand{h.Classic.With(c), h.Specials.With(c)} }

// Without removes one copy of a valid card, if h has one.
func (h Hand) Without(c Card) Hand { return Hand{h.Classic.Without(c), h.Specials.Without(c)} }

// Plus joins two hands.
func (h Hand) Plus(other Hand) Hand {
	return Hand{h.Classic.Plus(other.Classic), (h.Specials | other.Specials) & AllSpecials}
}

// Minus takes the cards of other out of h.
func (h Hand) Minus(other Hand) Hand {
	return Hand{h.Classic.Minus(other.Classic), h.Specials &^ other.Specials}
}

// Distinct keeps one Wizard and one Jester at most.
func (h Hand) Distinct() Hand { return Hand{h.Classic.Distinct(), h.Specials} }

// Playable returns the cards of h that may be played when follow is the suit to follow. A special card
// always may, and never obliges its holder to follow.
func (h Hand) Playable(follow Suit) Hand { return Hand{h.Classic.Playable(follow), h.Specials} }

// All yields the classic cards in their order, and then the special ones.
func (h Hand) All() iter.Seq[Card] {
	return func(yield func(Card) bool) {
		for c := range h.Classic.All() {
			if !yield(c) {
				return
			}
		}
		h.Specials.All()(yield)
	}
}

// First returns the card that All yields first, or NoCard.
func (h Hand) First() Card {
	for c := range h.All() {
		return c
	}
	return NoCard
}

// Cards lists the cards in the order of All.
func (h Hand) Cards() []Card { return slices.AppendSeq(make([]Card, 0, h.Len()), h.All()) }

func (h Hand) String() string { return spell(h.All()) }
