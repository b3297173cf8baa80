package rules

import (
	"iter"
	"math/bits"
	"slices"
)

// Classic is any part of the sixty cards. A suit card is the bit of its value. Wizards fill the four bits
// from Wizard upwards, lowest first, and Jesters likewise, so equal hands are equal numbers. Hence & with a
// mask is safe, but two hands are joined with Plus and taken apart with Minus.
type Classic uint64

// Masks.
const (
	SuitCards Classic = 1<<Wizard - 2
	Wizards   Classic = (1<<Copies - 1) << Wizard
	Jesters   Classic = (1<<Copies - 1) << Jester
	Deck              = SuitCards | Wizards | Jesters
)

const oneSuit Classic = (1<<Ranks - 1) << 1

var suitMasks = [8]Classic{Red: oneSuit, Blue: oneSuit << Ranks, Green: oneSuit << (2 * Ranks), Yellow: oneSuit << (3 * Ranks)}

// Len counts the cards.
func (h Classic) Len() int { return bits.OnesCount64(uint64(h)) }

// Has reports whether h holds c at least once.
func (h Classic) Has(c Card) bool { return c.Valid() && h&(1<<c) != 0 }

// Suit returns the cards of that colour, and none for NoSuit.
func (h Classic) Suit(s Suit) Classic { return h & suitMasks[s&7] }

// With adds one of the sixty. It returns h if h already holds every copy.
func (h Classic) With(c Card) Classic {
	if c < Wizard {
		return h | 1<<c
	}
	copies := Classic(1<<Copies-1) << c
	return h | 1<<c | (h&copies)<<1&copies
}

// Without removes one copy of a card, if h has one.
func (h Classic) Without(c Card) Classic {
	if c < Wizard {
		return h &^ (1 << c)
	}
	copies := Classic(1<<Copies-1) << c
	return h&^copies | (h&copies)>>1&copies
}

// Plus joins two hands.
func (h Classic) Plus(other Classic) Classic {
	return (h|other)&SuitCards |
		fill(Wizard, (h&Wizards).Len()+(other&Wizards).Len()) |
		fill(Jester, (h&Jesters).Len()+(other&Jesters).Len())
}

// Minus takes the cards of other out of h.
func (h Classic) Minus(other Classic) Classic {
	return h&^other&SuitCards |
		fill(Wizard, (h&Wizards).Len()-(other&Wizards).Len()) |
		fill(Jester, (h&Jesters).Len()-(other&Jesters).Len())
}

func fill(c Card, copies int) Classic { return (1<<min(max(copies, 0), Copies) - 1) << c }

// Distinct keeps one Wizard and one Jester at most.
func (h Classic) Distinct() Classic { return h & (SuitCards | 1<<Wizard | 1<<Jester) }

// All yields the cards by suit and rising rank, then each Wizard, then each Jester.
func (h Classic) All() iter.Seq[Card] {
	return func(yield func(Card) bool) {
		for rest := h & Deck; rest != 0; rest &= rest - 1 {
			if !yield(rest.First()) {
				return
			}
		}
	}
}

// First returns the card that All yields first, or NoCard.
func (h Classic) First() Card {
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

// Playable returns the cards of h that may be played when follow is the suit to follow.
func (h Classic) Playable(follow Suit) Classic {
	if held := h.Suit(follow); held != 0 {
		return held | h&(Wizards|Jesters)
	}
	return h
}

// Cards lists the cards in the order of All.
func (h Classic) Cards() []Card { return slices.AppendSeq(make([]Card, 0, h.Len()), h.All()) }

func (h Classic) String() string { return spell(h.All()) }
