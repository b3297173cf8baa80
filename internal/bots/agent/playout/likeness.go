package playout

import "github.com/wizard/wizard/internal/play/rules"

// The model and the heuristic were trained on the sixty cards. They judge a special card by the classic
// card that it is most like.

// Like returns the classic card that acts in a trick as that card or face does. A card that still needs
// its choice is taken at its strongest.
func Like(c rules.Card, trump rules.Suit) rules.Card {
	if c < rules.Dragon {
		return c
	}
	suit := c.Suit()
	if suit == rules.NoSuit {
		suit = max(trump, rules.Red)
	}
	switch held := c.Held(); {
	case held == rules.Juggler:
		return rules.NewCard(suit, 7)
	case held == rules.Cloud:
		return rules.NewCard(suit, 9)
	case held == rules.Dragon, held == rules.Shapeshifter && c.Choice() != rules.AsJester:
		return rules.Wizard
	}
	return rules.Jester
}

// Reliance is the share of its likeness's tricks that a seat should count on a card for. A card with a
// choice is counted for less, since it is worth most when it can still go either way. A trick with the
// Cloud changes the bid, so it helps little towards the bid that was made.
func Reliance(c rules.Card) float32 {
	switch c {
	case rules.Shapeshifter, rules.Juggler:
		return 0.6
	case rules.Cloud:
		return 0.3
	}
	return 1
}

// Leeway is by how many tricks the choices of those cards can move a hand's strength, up or down.
func Leeway(cards rules.Specials) float32 {
	return 0.45*float32(bit(cards.Has(rules.Shapeshifter))) + 0.25*float32(bit(cards.Has(rules.Juggler))+bit(cards.Has(rules.Cloud)))
}

// Faces appends every way of playing those cards to list, with one Wizard and one Jester at most.
func Faces(list []rules.Card, cards rules.Hand) []rules.Card {
	for c := range cards.Distinct().All() {
		choices := c.Choices()
		if choices == nil {
			list = append(list, c)
		}
		for _, choice := range choices {
			list = append(list, c.As(choice))
		}
	}
	return list
}

// MostChoices is the most that Faces appends: the Juggler and the Cloud have four each, and the Shapeshifter two.
const MostChoices = rules.MaxCards + 3 + 3 + 1
