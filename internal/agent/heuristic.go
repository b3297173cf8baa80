package agent

import (
	"math"
	"time"

	"github.com/wizard/wizard/internal/rules"
)

// Heuristic counts cards, estimates each card's chance of a trick, bids their sum and plays the card
// after which it expects to miss its bid least. It draws no random numbers and takes a few microseconds.
type Heuristic struct {
	// Weights replaces TunedWeights, for the tuner.
	Weights *Weights
}

// Decide implements Agent.
func (h Heuristic) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move {
	if !v.Asked {
		return rules.Move{}
	}
	e := estimator{w: h.Weights, v: v, trump: v.Trump, unseen: unseen(v)}
	if e.w == nil {
		e.w = &TunedWeights
	}
	switch v.Phase {
	case rules.ChoosingTrump:
		return rules.ChooseTrump(e.bestTrump())
	case rules.Bidding:
		return rules.PlaceBid(nearestBid(v, e.wantedTricks()))
	default:
		return rules.PlayCard(e.bestCard())
	}
}

// unseen returns the cards that are in other hands or were never dealt.
func unseen(v *rules.View) rules.Hand {
	rest := rules.Deck.Minus(v.Hand)
	if v.Turned != rules.NoCard {
		rest = rest.Without(v.Turned)
	}
	for _, c := range v.Played.Cards[:v.Played.Len] {
		rest = rest.Without(c)
	}
	return rest
}

// nearestBid returns the legal bid that is closest to wanted.
func nearestBid(v *rules.View, wanted float64) int {
	bid := min(max(int(math.Round(wanted)), 0), v.Cards)
	switch {
	case bid != v.BarredBid():
		return bid
	case bid == 0 || (bid < v.Cards && wanted > float64(bid)):
		return bid + 1
	}
	return bid - 1
}

// estimator judges one hand against the unseen cards.
type estimator struct {
	w      *Weights
	v      *rules.View
	trump  rules.Suit
	unseen rules.Hand
}

// survival is the chance that none of that many seats beats c. Each kind of threat counts by its share
// of the unseen cards, and by a weight for how readily it is played.
func (e *estimator) survival(c rules.Card, seats int, higher, ruff, wizard float64) float64 {
	threats := rules.Beaters(c, e.trump) & e.unseen
	inSuit, wizards := threats.Suit(c.Suit()).Len(), (threats & rules.Wizards).Len()
	danger := higher*float64(inSuit) + wizard*float64(wizards) + ruff*float64(threats.Len()-inSuit-wizards)
	return math.Exp(-float64(seats) * max(danger, 0) / float64(max(e.unseen.Len(), 1)))
}

// chance estimates how likely c is to take one of the tricks that are left.
func (e *estimator) chance(c rules.Card, tricksLeft int) float64 {
	w, others := e.w, e.v.Seats-1
	depth := 1 - 1/float64(max(tricksLeft, 1)) // 0 for the last trick, near 1 for a long round
	blend := func(last, early int) float64 { return w[last] + (w[early]-w[last])*depth }
	switch {
	case c == rules.Wizard:
		return w[wizardWorth]
	case c == rules.Jester:
		return 0
	case c.Suit() == e.trump:
		return blend(trumpWorthLast, trumpWorthEarly) * e.survival(c, others, blend(overTrumpLast, overTrumpEarly), 0, w[wizardThreat])
	}
	worth := blend(plainWorthLast, plainWorthEarly)
	if e.trump == rules.NoSuit {
		worth *= w[noTrumpBoost]
	}
	return worth * e.survival(c, others, blend(overPlainLast, overPlainEarly), blend(ruffLast, ruffEarly), w[wizardThreat])
}

func (e *estimator) strength(tricksLeft int) float64 {
	sum := 0.0
	for c := range e.v.Hand.All() {
		sum += e.chance(c, tricksLeft)
	}
	return sum
}

func (e *estimator) bestTrump() rules.Suit {
	best, most := rules.Red, math.Inf(-1)
	for _, e.trump = range rules.Suits {
		if tricks := e.strength(e.v.Cards); tricks > most {
			best, most = e.trump, tricks
		}
	}
	return best
}

// wantedTricks is the hand's strength, less a part of what earlier bidders claim above their share.
func (e *estimator) wantedTricks() float64 {
	v, w := e.v, e.w
	wanted := w[bidScale]*e.strength(v.Cards) + w[bidShift]
	for _, bid := range v.Bids[:v.Seats] {
		if bid != rules.NoBid {
			excess := float64(bid) - float64(v.Cards)/float64(v.Seats)
			wanted -= w[bidDeference] * min(max(excess, -2), 2) // bounded, since a bid may be nonsense
		}
	}
	if v.Seat == v.Trick.Leader {
		wanted += w[leadBonus] / float64(v.Cards)
	}
	return max(wanted, float64((v.Hand & rules.Wizards).Len()))
}

// winsNow estimates how likely c is to take the trick on the table.
func (e *estimator) winsNow(c rules.Card) float64 {
	trick := e.v.Trick
	trick.Add(c)
	if trick.Winning(e.trump) != trick.Len-1 {
		return 0
	}
	if c == rules.Jester {
		return 0 // it leads, and holds only against Jesters alone
	}
	return e.survival(c, e.v.Seats-trick.Len, e.w[overNow], e.w[ruffNow], e.w[wizardNow])
}

func (e *estimator) bestCard() rules.Card {
	v, w := e.v, e.w
	legal := v.LegalCards().Distinct()
	if legal.Len() <= 1 {
		return legal.First()
	}
	left := v.Hand.Len() - 1
	need, strength := float64(v.Bids[v.Seat]-v.Tricks[v.Seat]), e.strength(left)
	miss := func(need, expected float64) float64 {
		if need < 0 || need > float64(left) {
			return math.Abs(need-expected) + w[lostBid]
		}
		if expected > need {
			return (expected - need) * w[surplusCost]
		}
		return need - expected
	}
	best, least := rules.NoCard, math.Inf(1)
	for c := range legal.All() {
		kept, wins := e.chance(c, left), e.winsNow(c)
		cost := wins*miss(need-1, strength-kept) + (1-wins)*miss(need, strength-kept)
		cost += e.costOfSpending(c, kept, need) - w[takeEarly]*wins*min(max(need, 0), 1)
		if cost < least {
			best, least = c, cost
		}
	}
	return best
}

// costOfSpending favours playing the cards whose fate is open, and keeping those that give control.
func (e *estimator) costOfSpending(c rules.Card, chance, need float64) float64 {
	w := e.w
	switch {
	case c == rules.Jester:
		return w[keepJester]
	case c == rules.Wizard && need > 0:
		return w[keepWizard]
	case c == rules.Wizard:
		return 0
	}
	return -w[shedDoubt]*chance*(1-chance) - w[shedShort]/float64(e.v.Hand.Suit(c.Suit()).Len())
}
