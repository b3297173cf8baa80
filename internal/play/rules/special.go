package rules

import (
	"iter"
	"math/bits"
)

// The special cards. Their values lie beyond the bits of a Classic.
const (
	Dragon Card = 64 + iota
	Fairy
	Bomb
	Werewolf
	Juggler
	Cloud
	Shapeshifter
)

// specialCards is the table of docs/rules.md. What a card does besides is in effects.go.
//
// Leading follows from strength: a card without a suit leads like a Wizard if it is stronger than a Jester,
// and otherwise like a Jester. The Fairy's win over the Dragon is in Trick.Winning.
var specialCards = [...]struct {
	name     string
	strength strength
	choices  []As
	turned   whenTurned
}{
	Dragon:       {name: "dragon", strength: dragonStrength, turned: dealerNamesTrump},
	Fairy:        {name: "fairy", strength: fairyStrength, turned: noTrump},
	Bomb:         {name: "bomb", strength: powerless, turned: noTrump},
	Werewolf:     {name: "werewolf", turned: dealerNamesTrump},
	Juggler:      {name: "juggler", strength: 7.5 * perRank, choices: anySuit, turned: dealerNamesTrump},
	Cloud:        {name: "cloud", strength: 9.75 * perRank, choices: anySuit, turned: dealerNamesTrump},
	Shapeshifter: {name: "shapeshifter", choices: []As{AsWizard, AsJester}, turned: dealerNamesTrump},
}

var anySuit = []As{AsRed, AsBlue, AsGreen, AsYellow}

// whenTurned is what a special card means as the turned card.
type whenTurned uint8

const (
	noTrump whenTurned = iota
	dealerNamesTrump
)

// Special reports whether c is one of the seven, or a face of one.
func (c Card) Special() bool { return faces[c].special != 0 }

// Specials is a set of special cards.
type Specials uint8

// AllSpecials holds the seven.
const AllSpecials Specials = 1<<(Shapeshifter-Dragon+1) - 1

// NewSpecials collects special cards, and fails on any other.
func NewSpecials(cards ...Card) (Specials, error) {
	var s Specials
	for _, c := range cards {
		if !c.Special() {
			return 0, notSpecial()
		}
		s = s.With(c)
	}
	return s, nil
}

func notSpecial() error {
	return refuse(BadOptions, "special_cards must be a list out of these: %s.", AllSpecials)
}

// Len counts the cards.
func (s Specials) Len() int { return bits.OnesCount8(uint8(s)) }

// Has reports whether s holds c.
func (s Specials) Has(c Card) bool { return s&faces[c].special != 0 }

// With adds c, if that is special.
func (s Specials) With(c Card) Specials { return s | faces[c].special }

// Without removes c.
func (s Specials) Without(c Card) Specials { return s &^ faces[c].special }

// All yields the cards from the Dragon to the Shapeshifter.
func (s Specials) All() iter.Seq[Card] {
	return func(yield func(Card) bool) {
		for rest := s & AllSpecials; rest != 0; rest &= rest - 1 {
			if !yield(Dragon + Card(bits.TrailingZeros8(uint8(rest)))) {
				return
			}
		}
	}
}

func (s Specials) String() string { return spell(s.All()) }
