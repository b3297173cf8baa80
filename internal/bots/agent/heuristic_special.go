package agent

import (
	"math"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// specialThreats counts, in Wizards, the unseen special cards that could cost c its trick. The Bomb costs
// any card its trick. A card with a choice counts half, since it may as well be played to lose.
func (e *estimator) specialThreats(c rules.Card) (threats float64) {
	for threat := range e.unseen.Specials.All() {
		switch {
		case threat == rules.Dragon || threat == rules.Bomb:
			threats++
		case threat.Choices() != nil && c != rules.Wizard:
			threats += 0.5
		}
	}
	return threats
}

// missWithout is miss for the hand less that card, whose special cards bring it nearer to the need.
func (e *estimator) missWithout(c rules.Card, need, left int, expected float64) float64 {
	if held := e.v.Hand.Specials.Without(c); held != 0 {
		leeway := float64(playout.Leeway(held))
		expected += min(max(float64(need)-expected, -leeway), leeway)
	}
	return e.miss(need, left, expected)
}

// missAfterCloud is missWithout for a seat that takes the Cloud's trick, and then changes its bid for the better.
func (e *estimator) missAfterCloud(c rules.Card, need, left int, expected float64) float64 {
	lowered := e.missWithout(c, need-2, left, expected)
	if e.v.Bids[e.v.Seat] == e.v.Cards {
		return lowered
	}
	return min(lowered, e.missWithout(c, need, left, expected))
}

// bestPass is the card without which the hand best fits the bid.
func (e *estimator) bestPass() rules.Card {
	left, need := e.v.Hand.Len(), needOf(e.v, e.v.Seat)
	strength := e.strength(left) + e.unclaimed(left) + playout.PassedWorth
	best, least := rules.NoCard, math.Inf(1)
	for c := range e.v.Hand.Distinct().All() {
		chance := e.chance(c, left)
		if cost := e.missWithout(c, need, left, strength-chance) + e.costOfSpending(c, chance, need); cost < least {
			best, least = c, cost
		}
	}
	return best
}

// bestChange is the bid, after the Cloud, that the hand best fits.
func (e *estimator) bestChange() int {
	left := e.v.Hand.Len()
	strength := e.strength(left) + e.unclaimed(left)
	best, least := 0, math.Inf(1)
	for _, bid := range sensibleChanges(e.v) {
		if cost := e.missWithout(rules.NoCard, bid-e.v.Tricks[e.v.Seat], left, strength); cost <= least {
			best, least = bid, cost
		}
	}
	return best
}
