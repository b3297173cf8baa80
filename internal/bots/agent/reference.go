package agent

import (
	"math"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Simple is a yardstick that follows two fixed rules. It bids from fixed card values, and then plays its
// highest card while it needs tricks and its lowest once it does not. It passes the card from the other end.
type Simple struct{}

// Decide implements Agent.
func (Simple) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	if !v.Asked {
		return rules.Move{}
	}
	if v.OnForehead() {
		return foreheadMove(v)
	}
	direction := lowest
	if needOf(v, v.Seat) > 0 {
		direction = highest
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
		for c := range v.Hand.All() {
			tricks += fixedValue(c, v.Trump)
		}
		return rules.PlaceBid(playout.NearestBid(tricks, v.Cards, v.BarredBid()))
	case rules.Passing:
		return rules.PassCard(extremeCard(v.Hand.Cards(), v.Trump, -direction))
	case rules.ChangingBid:
		return rules.PlaceBid(sensibleChanges(v)[0])
	default:
		return rules.PlayCard(extremeCard(playout.Faces(nil, v.LegalCards()), v.Trump, direction))
	}
}

// The directions of extremeCard.
const (
	highest = 1
	lowest  = -1
)

func extremeCard(cards []rules.Card, trump rules.Suit, direction int) rules.Card {
	best, most := rules.NoCard, math.MinInt
	for _, c := range cards {
		if height := direction * fixedHeight(playout.Like(c, trump), trump); height > most {
			best, most = c, height
		}
	}
	return best
}

func fixedValue(c rules.Card, trump rules.Suit) float64 {
	switch {
	case c == rules.Dragon:
		return 1.1 // over 1, so that where a bid of 1 is barred it bids 2
	case c.Special():
		return float64(playout.Reliance(c)) * fixedValue(playout.Like(c, trump), trump)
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
