package main

import (
	"log"
	"math"
	"math/rand/v2"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

const (
	spoilerRate = 0.05
	// spoilerSharpness flattens the model's merits, or the cards that it dislikes would never be tried.
	spoilerSharpness = 0.6
	// spoilerEntropy does what entropyBonus does for the model.
	spoilerEntropy = 0.006
	// A card is played out with this many times the chance that the spoiler gives it.
	tryFactor = 3
	// The spoiler bids more loosely than its opponents, since a search will also ask it about odd bids.
	spoilerBidNoise, opponentBidNoise = 0.35, 0.12
)

// spoilerTrainer improves a spoiler at tables where the model holds every other seat. It climbs the policy
// gradient, and needs no critic: it plays other cards out on the same deal, and compares the results.
type spoilerTrainer struct {
	model   *playout.Model
	spoiler *playout.Spoiler
	rng     *rand.Rand
	dealer  *trainer // only deals
	adam    *adam

	// The round being played.
	seat   int
	stakes playout.Stakes

	choices, scratch playout.Choices
	terms            [rules.MaxCards][]playout.Term
}

func newSpoilerTrainer(m *playout.Model, s *playout.Spoiler, seed uint64) *spoilerTrainer {
	dealer := newTrainer(m, seed)
	dealer.mingle = true // so that long rounds get their full share
	return &spoilerTrainer{model: m, spoiler: s, rng: dealer.rng, dealer: dealer, adam: newAdam(s.Weights[:])}
}

// train plays that many rounds, at a pace that falls to 0.
func (tr *spoilerTrainer) train(rounds int) {
	batches := max(rounds/batchRounds, 1)
	for batch := range batches {
		for range batchRounds {
			tr.learn(tr.deal())
		}
		tr.adam.step(spoilerRate * (1 - float32(batch)/float32(batches)))
		if (batch+1)%max(batches/5, 1) == 0 {
			log.Printf("%d rounds: %.2f points a round better than the model", (batch+1)*batchRounds, tr.gain(rounds/100))
		}
	}
}

// gain plays fresh rounds twice, and returns how much more the spoiler leads by than the model in its seat.
func (tr *spoilerTrainer) gain(rounds int) float32 {
	var sum float32
	for range rounds {
		t := tr.deal()
		sum += tr.playOut(t)
		tr.model.Finish(&t, &tr.scratch)
		sum -= tr.lead(&t)
	}
	return sum / float32(rounds)
}

// deal returns a round after its bids, and draws the spoiler's seat and stakes.
func (tr *spoilerTrainer) deal() playout.Table {
	t, _ := tr.dealer.deal()
	tr.seat, tr.stakes = tr.rng.IntN(t.Seats), playout.Stakes{}
	// Early in a game all opponents matter alike, and late in it mostly one does.
	focus, sum := 2.5*tr.rng.Float64(), float32(0)
	for i := range t.Seats {
		seat, noise := (t.Turn+i)%t.Seats, spoilerBidNoise
		if seat != tr.seat {
			noise = opponentBidNoise
			tr.stakes[seat] = float32(math.Exp(focus * tr.rng.NormFloat64()))
			sum += tr.stakes[seat]
		}
		b := t.Bidder(seat)
		t.Bid(seat, b.Nearest(tr.model.Wanted(&b, t.Hands[seat])+float32(noise*tr.rng.NormFloat64())))
	}
	// The stakes add up to 1 while a game is open, and to less once it is as good as decided.
	open := min(5*tr.rng.Float32(), 1)
	for seat := range t.Seats {
		tr.stakes[seat] *= open / sum
	}
	return t
}

// lead is the spoiler's score less the others', each by its stake.
func (tr *spoilerTrainer) lead(t *playout.Table) float32 {
	lead := float32(t.Score(tr.seat))
	for seat, stake := range tr.stakes[:t.Seats] {
		lead -= stake * float32(t.Score(seat))
	}
	return lead
}

func (tr *spoilerTrainer) playOut(t playout.Table) (lead float32) {
	tr.spoiler.Finish(tr.model, &t, tr.seat, &tr.stakes, &tr.scratch)
	return tr.lead(&t)
}

// learn follows the spoiler's best cards through the round, and at each of its turns tries others.
func (tr *spoilerTrainer) learn(t playout.Table) {
	lead := tr.playOut(t)
	for ch := &tr.choices; t.Left > 1; t.Play(ch.Cards[ch.Best]) {
		if tr.model.Rate(&t, ch); t.Turn == tr.seat && ch.Len > 1 {
			tr.spoiler.Adjust(&t, &tr.stakes, ch, &tr.terms)
			tr.learnTurn(&t, lead)
		}
	}
}

// learnTurn adds to the gradient, given the lead in which the best card ends.
func (tr *spoilerTrainer) learnTurn(t *playout.Table, lead float32) {
	ch := &tr.choices
	var chances, gains [playout.MostChoices]float32
	var meanGain float32
	ch.Chances(&chances, spoilerSharpness)
	for i, chance := range chances[:ch.Len] {
		if tried := min(tryFactor*chance, 1); i != ch.Best && tr.rng.Float32() < tried {
			other := *t
			other.Play(ch.Cards[i])
			// The unit is what the seat's own bid is worth, as in the model's training.
			gains[i] = (tr.playOut(other) - lead) / float32(30+10*int(t.Bids[tr.seat])) / tried
		}
		gains[i] -= spoilerEntropy * spoilerSharpness * ch.Merit[i]
		meanGain += chance * gains[i]
	}
	for i, chance := range chances[:ch.Len] {
		push := chance * (gains[i] - meanGain)
		for _, term := range tr.terms[i] {
			tr.adam.gradient[term.Index] += push * term.Scale
		}
	}
}
