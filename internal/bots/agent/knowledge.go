package agent

import (
	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// unseen returns the cards that the seat has not seen, and that may be in a hand. The Werewolf never is,
// since its holder swaps it at once.
func unseen(v *rules.View) rules.Hand {
	rest := v.Deck().Minus(v.Hand).Without(rules.Werewolf).Without(v.Turned)
	for _, c := range v.Played.Cards[:v.Played.Len] {
		rest = rest.Without(c)
	}
	if v.OnForehead() {
		for _, c := range v.Foreheads {
			rest = rest.Without(c)
		}
	}
	return rest
}

// needOf returns how many more tricks a seat wants. One whose bid is secret is taken to want its share
// of those that are left.
func needOf(v *rules.View, seat int) int {
	if v.Bids[seat] == rules.NoBid {
		return (v.Hand.Len() + v.Seats/2) / v.Seats
	}
	return v.Bids[seat] - v.Tricks[seat]
}

// holdsTrick reports whether that face would be the best card of the trick as it stands, and take it.
// A card that leads like a Jester holds only against its like, which does not count.
func holdsTrick(v *rules.View, c rules.Card) bool {
	trick := v.Trick
	trick.Add(c)
	if trick.Winning(v.Trump) != trick.Len-1 || trick.Void() {
		return false
	}
	return playout.Like(c, v.Trump) != rules.Jester || trick.Has(rules.Dragon)
}

// onlyCard returns the move of a seat that has one card to play or to pass, and no choice to make with it.
func onlyCard(v *rules.View) (move rules.Move, ok bool) {
	legal := v.LegalCards().Distinct()
	switch c := legal.First(); {
	case legal.Len() != 1:
		return move, false
	case v.Phase == rules.Passing:
		return rules.PassCard(c), true
	default:
		return rules.PlayCard(c), c.Choices() == nil
	}
}
