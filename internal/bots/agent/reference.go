package agent

import (
	"math"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Simple is a yardstick that follows two fixed rules. It bids from fixed card values, and then plays its
// highest card while it needs tricks and its lowest once it does not.
type Simple struct{}

// Decide implements Agent.
func (Simple) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	if beyondClassic(v) {
		return Random{}.Decide(v, 0, time.Time{})
	}
	if !v.Asked {
		return rules.Move{}
	}
	switch v.Phase {
	case rules.ChoosingTrump:
		longest := rules.Red
		for _, s := range rules.Suits {
			if v.Hand.Suit(s).Len() > v.Hand.Suit(longest).Len() {
				longest = s
			}
		}
		return rules.ChooseTrump(longest)
	case rules.Bidding:
		tricks := 0.0
		for c := range v.Hand.Classic.All() {
			tricks += fixedValue(c, v.Trump)
		}
		return rules.PlaceBid(playout.NearestBid(tricks, v.Cards, v.BarredBid()))
	}
	if v.Tricks[v.Seat] < v.Bids[v.Seat] {
		return rules.PlayCard(extremeCard(v.LegalCards().Classic, v.Trump, highest))
	}
	return rules.PlayCard(extremeCard(v.LegalCards().Classic, v.Trump, lowest))
}

// The directions of extremeCard.
const (
	highest = 1
	lowest  = -1
)

func extremeCard(cards rules.Classic, trump rules.Suit, direction int) rules.Card {
	best, most := rules.NoCard, math.MinInt
	for c := range cards.All() {
		if height := direction * fixedHeight(c, trump); height > most {
			best, most = c, height
		}
	}
	return best
}

func fixedValue(c rules.Card, trump rules.Suit) float64 {
	switch {
	case c == rules.Wizard:
		return 1
	case c == rules.Jester:
		return 0
	case c.Suit() == trump:
		return 0.2 + 0.05*float64(c.Rank())
	}
	return 0.15 * float64(max(c.Rank()-9, 0))
}

func fixedHeight(c rules.Card, trump rules.Suit) int {
	switch {
	case c == rules.Wizard:
		return 3 * rules.Ranks
	case c != rules.Jester && c.Suit() == trump:
		return rules.Ranks + c.Rank()
	}
	return c.Rank()
}

// RandomBidder is a yardstick whose bids say nothing. It then plays for them as Heuristic does.
type RandomBidder struct{}

// Decide implements Agent.
func (RandomBidder) Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move {
	if v.Phase == rules.Bidding {
		return Random{}.Decide(v, seed, deadline)
	}
	return Heuristic{}.Decide(v, seed, deadline)
}
