package agent

import "github.com/wizard/wizard/internal/play/rules"

// Some moves look absurd to a player, and gain next to nothing even where an estimate favours them.
// Beginner, Heuristic, Search and Master all leave them out.

// sensibleBids returns the range from a trick for each Wizard to one for each card but the Jesters.
func sensibleBids(v *rules.View) (least, most int) {
	return (v.Hand.Classic & rules.Wizards).Len(), (v.Hand.Classic &^ rules.Jesters).Len()
}

// sensibleTricks holds wanted just inside sensibleBids, so that a barred bid gives way to one within them.
func sensibleTricks(v *rules.View, wanted float64) float64 {
	least, most := sensibleBids(v)
	return max(min(wanted, float64(most)-0.01), float64(least)+0.01)
}

// sensibleCards returns the distinct legal cards, less the low trumps of a leader who needs every trick.
func sensibleCards(v *rules.View) rules.Classic {
	legal := v.LegalCards().Classic.Distinct()
	if v.Trick.Len > 0 || v.Bids[v.Seat]-v.Tricks[v.Seat] < v.Hand.Len() {
		return legal
	}
	trumps := legal.Suit(v.Trump)
	for c := range trumps.All() {
		higher := rules.Beaters(c, v.Trump).Suit(v.Trump)
		if higher&trumps != 0 || (legal.Has(rules.Wizard) && higher&unseen(v) != 0) {
			legal = legal.Without(c)
		}
	}
	return legal
}
