package agent

import (
	"math"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// foreheadMove decides for a seat that sees every card but its own. Nobody has a choice in the one trick,
// so it is enough to count the unseen cards that would take it.
func foreheadMove(v *rules.View) rules.Move {
	if v.Phase == rules.Bidding {
		bid, _ := foreheadBid(v, v.Trump)
		return rules.PlaceBid(playout.NearestBid(float64(bid), v.Cards, v.BarredBid()))
	}
	best, most := rules.Red, math.Inf(-1)
	for _, trump := range rules.Suits {
		if _, points := foreheadBid(v, trump); points > most {
			best, most = trump, points
		}
	}
	return rules.ChooseTrump(best)
}

// foreheadBid returns the better bid under that trump, and the points to expect from it.
func foreheadBid(v *rules.View, trump rules.Suit) (bid int, points float64) {
	cards, own := v.Foreheads, unseen(v)
	var sums [2]int
	for cards[v.Seat] = range own.All() {
		trick := rules.Trick{Leader: (v.Dealer + 1) % v.Seats}
		for i := range v.Seats {
			trick.Add(cards[trick.Seat(i, v.Seats)])
		}
		taken := 0
		if trick.Seat(trick.Winning(trump), v.Seats) == v.Seat {
			taken = 1
		}
		sums[0], sums[1] = sums[0]+rules.Score(0, taken), sums[1]+rules.Score(1, taken)
	}
	if sums[1] > sums[0] {
		bid = 1
	}
	return bid, float64(sums[bid]) / float64(own.Len())
}
