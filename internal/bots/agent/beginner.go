package agent

import (
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Beginner errs as a new player does. It misjudges its hand, remembers only the latest cards, and plays
// most cards by habit: high while it needs tricks, and low once it does not. It knows what it is trying to
// do, though, so it makes no move that looks absurd.
type Beginner struct{}

const (
	// A bid is off by up to misjudgedPerCard tricks for each card in hand, and by mostMisjudged at most.
	misjudgedPerCard = 0.25
	mostMisjudged    = 1.5
	// habitShare of its cards are played without thought.
	habitShare = 0.75
)

// Decide implements Agent.
func (Beginner) Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move {
	rng := newRand(v, seed)
	switch {
	case !v.Asked || beyondClassic(v) || v.Phase == rules.ChoosingTrump:
		return Simple{}.Decide(v, seed, deadline)
	case v.Phase == rules.Bidding:
		return rules.PlaceBid(misjudgedBid(v, rng))
	}
	remembered := forget(v)
	e := estimator{w: &TunedWeights, v: &remembered, trump: v.Trump, unseen: unseen(&remembered)}
	cards := plausibleCards(v)
	if rng.Float64() >= habitShare {
		if c := e.bestCard(); cards.Has(c) {
			return rules.PlayCard(c)
		}
	}
	return rules.PlayCard(cardByHabit(v, cards))
}

func misjudgedBid(v *rules.View, rng *rand.Rand) int {
	e := estimator{w: &TunedWeights, v: v, trump: v.Trump, unseen: unseen(v)}
	off := (2*rng.Float64() - 1) * min(misjudgedPerCard*float64(v.Cards), mostMisjudged)
	return playout.NearestBid(sensibleTricks(v, e.wantedTricks()+off), v.Cards, v.BarredBid())
}

// forget returns the view without the cards that were played before the last trick.
func forget(v *rules.View) rules.View {
	remembered := *v
	remembered.Played = rules.Played{}
	for _, c := range v.Played.Cards[max(v.Played.Len-v.Trick.Len-v.Seats, 0):v.Played.Len] {
		remembered.Played.Add(c)
	}
	return remembered
}

// takingCards returns those of the cards that would hold the trick as it stands.
func takingCards(v *rules.View, cards rules.Classic) rules.Classic {
	if v.Trick.Len == 0 {
		return cards &^ rules.Jesters
	}
	return cards & rules.Beaters(v.Trick.Cards[v.Trick.Winning(v.Trump)], v.Trump)
}

// plausibleCards leaves out the cards that even a new player can see are wrong.
func plausibleCards(v *rules.View) rules.Classic {
	cards, need := sensibleCards(v), v.Bids[v.Seat]-v.Tricks[v.Seat]
	taking := takingCards(v, cards)
	// prefer narrows the cards to those, unless that leaves none.
	prefer := func(those rules.Classic) {
		if cards&those != 0 {
			cards &= those
		}
	}
	switch {
	case need <= 0:
		prefer(^taking)
		prefer(^(taking & rules.Wizards))
	case taking == 0:
		prefer(^rules.Wizards)
		prefer(^cards.Suit(v.Trump))
	case need >= v.Hand.Len():
		prefer(taking)
	}
	if need > 0 && v.Trick.Len == v.Seats-1 && taking&^rules.Wizards != 0 {
		prefer(^rules.Wizards) // a cheaper card is sure to take the trick
	}
	return cards
}

// cardByHabit is the highest card that takes a trick that the seat needs, or else the lowest card.
func cardByHabit(v *rules.View, cards rules.Classic) rules.Card {
	if taking := takingCards(v, cards); taking != 0 && v.Tricks[v.Seat] < v.Bids[v.Seat] {
		return extremeCard(taking, v.Trump, highest)
	}
	return extremeCard(cards, v.Trump, lowest)
}
