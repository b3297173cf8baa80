package review

import (
	"slices"

	"github.com/wizard/wizard/internal/play/rules"
)

// lowestEqual returns the lowest move that does the same as this one: a card of the same suit in the hand, with
// no card between them that can still meet it in a trick. Only that one is played out. That saves
// work in long rounds, and keeps noise from preferring a 7 to an 8.
func lowestEqual(v *rules.View, move rules.Move) rules.Move {
	// To pass on the higher of two cards is not the same, since they may then meet.
	if move.Phase != rules.Playing || move.Card.Rank() == 0 {
		return move
	}
	gone := v.Played.Cards[:v.Played.Len-v.Trick.Len]
	for card := move.Card; card.Rank() > 1 && !specialBelow(v, card); {
		switch card--; {
		case v.Hand.Has(card):
			move.Card = card
		case card != v.Turned && !slices.Contains(gone, card):
			return move
		}
	}
	return move
}

// specialBelow reports whether the Juggler, a 7½, or the Cloud, a 9¾, lies between a card and the one below it.
func specialBelow(v *rules.View, card rules.Card) bool {
	return card.Rank() == 8 && v.Options.Specials.Has(rules.Juggler) || card.Rank() == 10 && v.Options.Specials.Has(rules.Cloud)
}
