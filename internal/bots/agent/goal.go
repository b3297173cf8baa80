package agent

import (
	"math"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// goal is what Master plays for: its chance of winning the game, and a little for each of its points.
//
// The chance is a softmax of the totals. Its temperature grows with the luck that is still to come, so early
// in a game the goal is close to the lead over the mean of the others, and in the last round it is the win itself.
type goal struct {
	seat, seats int
	totals      [rules.MaxSeats]float64 // before this round, with the edge that Master expects from later ones
	temperature float64                 // once this round is over

	// slope is what one more point of its own adds to the goal, as things stand.
	slope  float64
	stakes playout.Stakes
}

const (
	// pointWorth makes 50 points worth one win in a hundred. So in a game that is as good as won or lost,
	// Master plays for its score, and does not pick a winner among the others.
	pointWorth = 0.0002
	// usualSlope is that of an even game of four, halfway through.
	usualSlope = 0.003
	// edgePerCard is how many points Master expects to gain on the others, for each card of a later hand.
	edgePerCard = 0.4
)

func newGoal(v *rules.View) *goal {
	g := &goal{seat: v.Seat, seats: v.Seats}
	for seat, total := range v.Scores[:v.Seats] {
		g.totals[seat] = float64(total)
	}
	var variance float64
	for round := v.Round + 1; round <= v.Rounds; round++ {
		cards := v.Options.CardsFor(v.Seats, round)
		variance += roundVariance(v.Seats, cards)
		g.totals[v.Seat] += edgePerCard * float64(cards)
	}
	g.temperature = temperatureOf(variance)

	// The stakes are the goal's slopes at the totals that this round is heading for.
	expected := g.totals
	for seat := range v.Seats {
		expected[seat] += expectedScore(v, seat)
	}
	temperature := temperatureOf(variance + roundVariance(v.Seats, v.Cards))
	chances := winChances(expected, v.Seats, temperature)
	own := chances[v.Seat]
	g.slope = own*(1-own)/temperature + pointWorth
	for seat, chance := range chances[:v.Seats] {
		if seat != v.Seat {
			g.stakes[seat] = float32(own * chance / temperature / g.slope)
		}
	}
	return g
}

// value scores a finished round. It is scaled to points, which is what a race expects.
func (g *goal) value(t *playout.Table) float32 {
	totals := g.totals
	for seat := range g.seats {
		totals[seat] += float64(t.Score(seat))
	}
	chance := winChances(totals, g.seats, g.temperature)[g.seat]
	return float32((chance + pointWorth*float64(t.Score(g.seat))) / g.slope)
}

// importance is 1 for a usual decision, and more where a point does more for the chance of winning.
func (g *goal) importance() float32 { return float32(g.slope / usualSlope) }

// roundVariance is that of one seat's score in a round, as fitted to games among strong players.
func roundVariance(seats, cards int) float64 {
	deviation := 12 + 5.5*float64(cards)/float64(seats)
	return deviation * deviation
}

// temperatureOf makes a softmax agree with normal noise of that variance in each total. It is never 0,
// so that seats that tie at the end share the win.
func temperatureOf(variance float64) float64 { return max(0.8*math.Sqrt(variance), 2) }

func winChances(totals [rules.MaxSeats]float64, seats int, temperature float64) (chances [rules.MaxSeats]float64) {
	best, sum := totals[0], 0.0
	for _, total := range totals[1:seats] {
		best = max(best, total)
	}
	for seat, total := range totals[:seats] {
		chances[seat] = math.Exp((total - best) / temperature)
		sum += chances[seat]
	}
	for seat := range seats {
		chances[seat] /= sum
	}
	return chances
}

// expectedScore is a rough guess at what a seat will score in this round.
func expectedScore(v *rules.View, seat int) float64 {
	const made = 0.75 // the share of bids that are met
	bid, taken := v.Bids[seat], v.Tricks[seat]
	left := v.Cards - v.Played.Len/v.Seats
	tricks := float64(bid)
	switch {
	case bid == rules.NoBid:
		tricks = float64(v.Cards) / float64(v.Seats)
	case taken > bid || taken+left < bid:
		return float64(rules.Score(bid, min(max(bid, taken), taken+left)))
	}
	return made*(20+10*tricks) - (1-made)*10
}
