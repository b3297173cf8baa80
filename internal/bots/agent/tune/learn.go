package main

import (
	"math"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

func (tr *trainer) learnBids(t *playout.Table, wild int) {
	for seat := range t.Seats {
		if seat == wild || tr.strangers.hold(seat) {
			continue
		}
		b := &tr.bids[seat]
		expected := &tr.baseline[t.Seats][t.Cards][min(max(int(2*b.wanted), 0), 2*rules.MaxCards)]
		surprise := float32(t.Score(seat))/50 - *expected
		*expected += 0.005 * surprise
		// The second term holds the sum near the bids that exist, where the noise can still change a bid.
		push := surprise*b.noise + 0.02*(min(max(b.wanted, -0.1), float32(t.Cards)+0.1)-b.wanted)
		if tr.specials {
			for c := range b.hand.All() {
				tr.bid.gradient[b.bidder.SpecialTerm(c)] += push
			}
			continue
		}
		tr.bid.gradient[b.bidder.Term] += push
		for c := range b.hand.All() {
			tr.bid.gradient[b.bidder.CardTerm(c)] += push
		}
	}
}

func (tr *trainer) learnPlay(t *playout.Table, turns []turnTaken) {
	// The score, scaled so that an exact bid is 1 and a miss by one is 0.
	var reward [rules.MaxSeats]float32
	for seat := range t.Seats {
		reward[seat] = float32(t.Score(seat)+10) / float32(30+10*int(t.Bids[seat]))
	}
	for i := len(turns) - 1; i >= 0; i-- {
		turn := &turns[i]
		ch, seat := &turn.choices, turn.table.Turn
		var expected, meanMerit float32
		for _, s := range ch.Situation {
			expected += tr.critic[s]
		}
		advantage := reward[seat] - expected
		for _, s := range ch.Situation {
			tr.critic[s] += criticRate * advantage
		}
		reward[seat] = expected + hindsight*advantage
		for k, chance := range turn.chances[:ch.Len] {
			meanMerit += chance * ch.Merit[k]
		}
		for k, chance := range turn.chances[:ch.Len] {
			push := -chance * (advantage + entropyBonus*(ch.Merit[k]-meanMerit))
			if k == turn.chosen {
				push += advantage
			}
			for _, w := range ch.Weights[k][:ch.Terms] {
				tr.play.gradient[w] += push
			}
		}
	}
}

func (tr *trainer) learnWorth(turn *turnTaken, winners playout.Hands) {
	t := &turn.table
	for c := range (t.Hands[t.Turn].Classic &^ rules.Jesters).Distinct().All() {
		worth, took := &tr.model.Worth[t.WorthTerm(&turn.choices, c)], float32(0)
		if winners[t.Turn].Has(c) {
			took = 1
		}
		*worth += worthRate * (took - *worth)
	}
}

// adam climbs a gradient with a step of its own size for each weight (Kingma and Ba), without momentum.
type adam struct {
	weights, gradient, square []float32
}

func newAdam(weights []float32) *adam {
	return &adam{weights, make([]float32, len(weights)), make([]float32, len(weights))}
}

func (a *adam) step(rate float32) {
	for i, g := range a.gradient {
		if g == 0 {
			continue
		}
		a.square[i] += 0.02 * (g*g - a.square[i])
		// The constant damps the weights that a batch seldom meets, whose gradient is mostly noise.
		a.weights[i] += rate * g / (float32(math.Sqrt(float64(a.square[i]))) + 0.3)
		a.gradient[i] = 0
	}
}
