package agent

import (
	"math"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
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
	if v.OnForehead() {
		return foreheadMove(v)
	}
	if move, ok := onlyCard(v); ok {
		return move
	}
	e := estimator{w: h.Weights, v: v, trump: v.Trump, unseen: unseen(v)}
	if e.w == nil {
		e.w = &TunedWeights
	}
	switch v.Phase {
	case rules.ChoosingTrump:
		return rules.ChooseTrump(e.bestTrump())
	case rules.Bidding:
		return rules.PlaceBid(playout.NearestBid(e.wantedTricks(), v.Cards, v.BarredBid()))
	case rules.Passing:
		return rules.PassCard(e.bestPass())
	case rules.ChangingBid:
		return rules.PlaceBid(e.bestChange())
	default:
		return rules.PlayCard(e.bestCard())
	}
}

// usualHand is the size of hand at which the weights that grow with the hand are at their plain value.
const usualHand = 6

// estimator judges one hand against the unseen cards.
type estimator struct {
	w      *Weights
	v      *rules.View
	trump  rules.Suit
	unseen rules.Hand
}

// survival is the chance that none of that many seats beats the classic card c. Each kind of threat counts by its share
// of the unseen cards, and by a weight for how readily it is played.
func (e *estimator) survival(c rules.Card, seats int, higher, ruff, wizard float64) float64 {
	threats := rules.Beaters(c, e.trump) & e.unseen.Classic
	inSuit, wizards := threats.Suit(c.Suit()).Len(), (threats & rules.Wizards).Len()
	danger := higher*float64(inSuit) + wizard*(float64(wizards)+e.specialThreats(c)) + ruff*float64(threats.Len()-inSuit-wizards)
	return float64(playout.Decay(float32(float64(seats) * max(danger, 0) / float64(max(e.unseen.Len(), 1)))))
}

// chance estimates how likely c is to take one of the tricks that are left.
func (e *estimator) chance(c rules.Card, tricksLeft int) float64 {
	w, others := e.w, e.v.Seats-1
	depth := 1 - 1/float64(max(tricksLeft, 1)) // 0 for the last trick, near 1 for a long round
	blend := func(last, early int) float64 { return w[last] + (w[early]-w[last])*depth }
	switch {
	case c.Special():
		return float64(playout.Reliance(c)) * e.chance(playout.Like(c, e.trump), tricksLeft)
	case c == rules.Wizard:
		return w[wizardWorth] * e.survival(c, others, 0, 0, 1)
	case c == rules.Jester:
		return 0
	case c.Suit() == e.trump:
		high := e.survival(c, others, blend(overTrumpLast, overTrumpEarly), 0, w[wizardThreat])
		return blend(trumpWorthLast, trumpWorthEarly)*high + w[ruffWorth]*depth*(1-high)
	}
	worth, over := blend(plainWorthLast, plainWorthEarly), blend(overPlainLast, overPlainEarly)
	over *= 1 + w[overLong]*float64(tricksLeft-usualHand)/10
	length := 0.0 // without trump, the low cards of a long suit outlast the others'
	if e.trump == rules.NoSuit {
		worth, over = worth*w[noTrumpBoost], over*w[overNoTrump]
		length = w[lengthWorth] * float64(e.v.Hand.Suit(c.Suit()).Len()) / float64(1+e.unseen.Suit(c.Suit()).Len())
	}
	high := e.survival(c, others, over, blend(ruffLast, ruffEarly), w[wizardThreat])
	return worth*high + min(length, 1)*(1-high)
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
	for _, e.trump = range e.v.LegalSuits() {
		if tricks := e.strength(e.v.Cards); tricks > most {
			best, most = e.trump, tricks
		}
	}
	return best
}

// wantedTricks is the hand's strength, less a part of what earlier bidders claim above their share.
func (e *estimator) wantedTricks() float64 {
	v, w := e.v, e.w
	wanted := w[bidScale]*e.strength(v.Cards) + w[bidShift] + w[bidShare]*float64(v.Cards)/float64(v.Seats)
	if v.Trump == rules.NoSuit {
		wanted += w[bidShareNoTrump] * float64(v.Cards) / float64(v.Seats)
	}
	_, mayWin := sensibleBids(v)
	wanted -= w[bidJester] * float64(v.Cards-mayWin)
	claimed, heard := 0.0, 0.0
	for _, bid := range v.Bids[:v.Seats] {
		if bid != rules.NoBid {
			claimed += min(max(float64(bid)-float64(v.Cards)/float64(v.Seats), -3), 3) // bounded, since a bid may be nonsense
			heard++
		}
	}
	wanted -= claimed * (w[bidDeference] + w[lateDeference]*heard/float64(v.Seats-1))
	if v.Seat == v.Trick.Leader {
		wanted += w[leadBonus] / float64(v.Cards)
	}
	return sensibleTricks(v, wanted)
}

// winsNow estimates how likely c is to take the trick on the table.
func (e *estimator) winsNow(c rules.Card) float64 {
	v, w, wanting := e.v, e.w, 0
	if !holdsTrick(v, c) {
		return 0
	}
	if c = playout.Like(c, e.trump); c == rules.Jester {
		c = rules.Wizard // it is the Fairy, on the Dragon
	}
	played := v.Trick.Len + 1
	for i := played; i < v.Seats; i++ {
		if needOf(v, v.Trick.Seat(i, v.Seats)) > 0 {
			wanting++
		}
	}
	reach := max(1+w[reachNow]*float64(v.Hand.Len()-usualHand)/usualHand, 0.1)
	chance := e.survival(c, wanting, reach*w[overNow], w[ruffNow], w[wizardNow])
	return chance * e.survival(c, v.Seats-played-wanting, reach*w[overSated], w[ruffSated], 0)
}

// spareTricks is how many of the tricks that are left nobody wants. It is negative when they are too few.
func (e *estimator) spareTricks() float64 {
	spare := e.v.Hand.Len()
	for seat := range e.v.Seats {
		spare -= max(needOf(e.v, seat), 0)
	}
	if e.v.Hand.Has(rules.Bomb) || e.v.Trick.Void() {
		spare--
	}
	return float64(min(max(spare, -2), 2)) // bounded, since a bid may be nonsense
}

// unclaimed is the tricks that fall to a seat whatever its cards.
func (e *estimator) unclaimed(left int) float64 {
	return e.w[playShare]*float64(left)/float64(e.v.Seats) + e.w[spareShare]*e.spareTricks()
}

func (e *estimator) bestCard() rules.Card {
	v, w := e.v, e.w
	left, need := v.Hand.Len()-1, needOf(v, v.Seat)
	var chances [rules.CardLimit]float64
	strength := e.unclaimed(left)
	for c := range v.Hand.All() {
		chances[c] = e.chance(c, left)
		strength += chances[c]
	}
	early := 0.0 // the worth of taking a trick now and not later
	if need > 0 {
		early = w[takeEarly] + w[takeLast]/float64(need)
	}
	best, least := rules.NoCard, math.Inf(1)
	var room [playout.MostChoices]rules.Card
	cloudy := v.Trick.Has(rules.Cloud)
	for _, c := range sensibleCards(room[:0], v) {
		held := c.Held()
		wins, rest := e.winsNow(c), strength-chances[held]
		taken := e.missWithout(c, need-1, left, rest) - early
		if cloudy || held == rules.Cloud {
			taken = e.missAfterCloud(c, need, left, rest)
		}
		cost := wins*taken + (1-wins)*e.missWithout(c, need, left, rest)
		if cost += e.costOfSpending(held, chances[held], need); cost < least {
			best, least = c, cost
		}
	}
	return best
}

// miss is the cost of needing that many of the tricks left, with a hand that expects to take another number.
func (e *estimator) miss(need, left int, expected float64) float64 {
	w, gap := e.w, math.Abs(expected-float64(need))
	switch {
	case need < 0 || need > left:
		return gap + w[lostBid]
	case need == 0:
		return gap * w[surplusAtZero]
	}
	// A small gap is easy to close, and the more so with many tricks to come.
	gap *= gap / (gap + max(w[slack]*float64(left), 0) + 0.01)
	if expected > float64(need) {
		return gap * w[surplusCost]
	}
	return gap
}

// costOfSpending favours playing the cards whose fate is open, and keeping those that give control.
func (e *estimator) costOfSpending(c rules.Card, chance float64, need int) float64 {
	w, hand := e.w, e.v.Hand.Classic
	byNeed := func(wanting, sated int) float64 {
		if need > 0 {
			return w[wanting]
		}
		return w[sated]
	}
	switch {
	case c == rules.Wizard || c == rules.Dragon:
		return byNeed(keepWizard, keepWizardSated)
	case c == rules.Jester || c.Special(): // each can lose any trick
		return byNeed(keepJester, keepJesterSated)
	}
	below, held, out := rules.Classic(1)<<c-1, hand.Suit(c.Suit()), e.unseen.Suit(c.Suit())
	height := (float64((out & below).Len()) + 0.5) / float64(out.Len()+1)
	cost := -w[shedDoubt]*chance*(1-chance) - byNeed(shedHigh, shedHighSated)*height
	// A card with no lower one beside it cannot duck.
	cost -= w[shedBare] * height / float64(1+(held&below).Len())
	if c.Suit() == e.trump {
		return cost + byNeed(keepTrump, keepTrumpSated)
	}
	if hand.Suit(e.trump) == 0 {
		return cost - w[shedShortNoTrump]/float64(held.Len())
	}
	return cost - w[shedShort]/float64(held.Len())
}
