package agent

import (
	"slices"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Some moves look absurd to a player, and gain next to nothing even where an estimate favours them.
// Beginner, Heuristic, Search and Master all leave them out.

// sensibleBids returns the range from a trick for each Wizard and the Dragon, to one for each card but the
// Jesters, the Fairy and the Bomb.
func sensibleBids(v *rules.View) (least, most int) {
	for c := range v.Hand.All() {
		if c == rules.Wizard || c == rules.Dragon {
			least++
		}
		if playout.Like(c, v.Trump) != rules.Jester {
			most++
		}
	}
	return least, most
}

// sensibleTricks holds wanted just inside sensibleBids, so that a barred bid gives way to one within them.
func sensibleTricks(v *rules.View, wanted float64) float64 {
	least, most := sensibleBids(v)
	return max(min(wanted, float64(most)-0.01), float64(least)+0.01)
}

// sensibleChanges returns the legal bids after the Cloud, lower first, less one that is out of reach while
// the other is nearer to it.
func sensibleChanges(v *rules.View) []int {
	bids, taken := v.LegalBids(), v.Tricks[v.Seat]
	switch {
	case bids[0] < taken:
		return bids[len(bids)-1:]
	case bids[len(bids)-1] > taken+v.Hand.Len():
		return bids[:1]
	}
	return bids
}

// sensibleCards appends the legal faces to list, less the low trumps of a leader who needs every trick.
func sensibleCards(list []rules.Card, v *rules.View) []rules.Card {
	legal := v.LegalCards()
	if v.Trick.Len > 0 || needOf(v, v.Seat) < v.Hand.Len() {
		return playout.Faces(list, legal)
	}
	trumps := legal.Suit(v.Trump)
	for c := range trumps.All() {
		higher := rules.Beaters(c, v.Trump).Suit(v.Trump)
		if higher&trumps != 0 || (legal.Has(rules.Wizard) && higher&unseen(v).Classic != 0) {
			legal = legal.Without(c)
		}
	}
	return playout.Faces(list, legal)
}

// thinkableMoves returns the legal moves, less a bid of 0 on the Dragon. Not even Random makes that by choice.
func thinkableMoves(v *rules.View) []rules.Move {
	moves := v.Moves()
	if len(moves) > 1 && v.Hand.Has(rules.Dragon) {
		return slices.DeleteFunc(moves, func(m rules.Move) bool { return m == rules.PlaceBid(0) })
	}
	return moves
}
