package agent

import (
	"math/rand/v2"
	"slices"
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
	case !v.Asked || v.OnForehead() || v.Phase != rules.Bidding && v.Phase != rules.Playing:
		return Simple{}.Decide(v, seed, deadline)
	case v.Phase == rules.Bidding:
		return rules.PlaceBid(misjudgedBid(v, rng))
	}
	remembered := forget(v)
	e := estimator{w: &TunedWeights, v: &remembered, trump: v.Trump, unseen: unseen(&remembered)}
	cards := plausibleCards(v)
	if rng.Float64() >= habitShare {
		if c := e.bestCard(); slices.Contains(cards, c) {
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

// narrowed returns those of the cards that are good, or all of them if none is. It reuses the slice.
func narrowed(cards []rules.Card, good func(rules.Card) bool) []rules.Card {
	if !slices.ContainsFunc(cards, good) {
		return cards
	}
	return slices.DeleteFunc(cards, func(c rules.Card) bool { return !good(c) })
}

// plausibleCards leaves out the cards that even a new player can see are wrong.
func plausibleCards(v *rules.View) []rules.Card {
	cards, need := sensibleCards(make([]rules.Card, 0, playout.MostChoices), v), needOf(v, v.Seat)
	takes := func(c rules.Card) bool { return holdsTrick(v, c) }
	noWizard := func(c rules.Card) bool { return playout.Like(c, v.Trump) != rules.Wizard }
	takesCheaply := slices.ContainsFunc(cards, func(c rules.Card) bool { return noWizard(c) && takes(c) })
	switch {
	case need <= 0:
		cards = narrowed(cards, func(c rules.Card) bool { return !takes(c) })
		cards = narrowed(cards, func(c rules.Card) bool { return noWizard(c) || !takes(c) })
	case !slices.ContainsFunc(cards, takes):
		cards = narrowed(cards, noWizard)
		cards = narrowed(cards, func(c rules.Card) bool { return v.Trump == rules.NoSuit || c.Suit() != v.Trump })
	case need >= v.Hand.Len():
		cards = narrowed(cards, takes)
	}
	if need > 0 && v.Trick.Len == v.Seats-1 && takesCheaply {
		cards = narrowed(cards, noWizard) // a cheaper card is sure to take the trick
	}
	return cards
}

// cardByHabit is the highest card that takes a trick that the seat needs, or else the lowest card.
func cardByHabit(v *rules.View, cards []rules.Card) rules.Card {
	takes := func(c rules.Card) bool { return holdsTrick(v, c) }
	if needOf(v, v.Seat) > 0 && slices.ContainsFunc(cards, takes) {
		return extremeCard(narrowed(cards, takes), v.Trump, highest)
	}
	return extremeCard(cards, v.Trump, lowest)
}
