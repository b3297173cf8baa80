package playout

import (
	"math"
	"math/bits"

	"github.com/wizard/wizard/internal/play/rules"
)

// The roles that a card can have in a trick. Each "wins" role is followed by the same card losing.
const (
	wizardWins = iota
	_
	trumpWins // led, or following suit
	_
	ruffWins
	_
	plainWins
	_
	discard
	jester
	roles
)

// A card's height runs from 0 (the highest of its suit that is left) to 8 (the lowest); 9 is the only one.
const (
	heights    = 10
	tiers      = 4
	worthTerms = 4 * heights // plain, trump, plain with no trump left to fear, Wizard
)

var tierOf = [16]uint8{0, 1, 1, 2, 2, 2, 3, 3, 3, 0}

// heightOf goes by the number of unseen cards in the suit, and by how many of them are higher.
var heightOf = func() (table [16][16]uint8) {
	for unseen := 1; unseen < rules.Ranks; unseen++ {
		for higher := 1; higher < unseen; higher++ {
			table[unseen][higher] = uint8(1 + 7*(2*higher-1)/(2*unseen-1))
		}
		table[unseen][unseen] = 8
	}
	table[0][0] = 9
	return table
}()

// Choices are the legal cards of the seat in turn, rated. One that needs a choice is there as its faces.
type Choices struct {
	Len   int
	Best  int
	Cards [MostChoices]rules.Card
	// Merit is the logarithm of how readily the model plays each card, up to a constant.
	Merit [MostChoices]float32

	// Training asks Rate to fill in Weights.
	Training  bool
	Situation Situation
	Weights   [MostChoices][Patterns]int32 // the places in Model.Play that make up each merit
	Terms     int                          // how many of them count

	strength float32                 // of the hand
	height   [64]uint8               // of each suit card in the hand
	traits   [MostChoices]cardTraits // of each of Cards, for the Spoiler
}

type cardTraits struct {
	role, height, shape uint8
	best                bool // for a special card: it would be the best of the trick so far
}

// Rate lists and rates the legal cards.
func (m *Model) Rate(t *Table, ch *Choices) {
	r, legal := t.rivals(), t.Legal().Classic
	ch.strength = m.strength(t, ch)
	t.situation(&ch.Situation, ch.strength, r)
	ch.Len = 0
	for rest := legal & rules.SuitCards; rest != 0; {
		suit := rules.Card(bits.TrailingZeros64(uint64(rest))).Suit()
		m.rateSuit(t, ch, suit, r)
		rest &^= rest.Suit(suit)
	}
	if legal&rules.Wizards != 0 {
		m.rateCard(ch, rules.Wizard, wizardWins+bit(t.beaters == 0), 0, 0, 0, 0)
	}
	if legal&rules.Jesters != 0 {
		m.rateCard(ch, rules.Jester, jester, 0, 0, 0, 0)
	}
	if t.specials > 0 {
		m.rateSpecials(t, ch)
		m.supplement(t, ch)
	}
	ch.findBest()
}

func (ch *Choices) findBest() {
	ch.Best = 0
	for i := 1; i < ch.Len; i++ {
		if ch.Merit[i] > ch.Merit[ch.Best] {
			ch.Best = i
		}
	}
}

// strength also notes the height of each card.
func (m *Model) strength(t *Table, ch *Choices) float32 {
	hand := t.Hands[t.Turn].Classic
	worth := (*[worthTerms]float32)(m.Worth[dealIndex(t.Seats, t.Left)*worthTerms:])
	unseen := t.open &^ hand
	plain := 2 * heights * bit(unseen.Suit(t.Trump) == 0)
	sum := float32((hand & rules.Wizards).Len()) * worth[3*heights]
	for rest := hand & rules.SuitCards; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros64(uint64(rest)) & 63
		suit, group := rules.Card(c).Suit(), plain
		others := unseen.Suit(suit)
		if suit == t.Trump {
			group = heights
		}
		ch.height[c] = heightOf[others.Len()&15][(others>>c).Len()&15]
		sum += worth[group+int(ch.height[c])]
	}
	if t.Hands[t.Turn].Specials != 0 {
		return m.withSpecials(t, ch, sum)
	}
	return sum
}

// WorthTerm returns the place in Model.Worth of a card other than a Jester, in the hand just rated.
func (t *Table) WorthTerm(ch *Choices, c rules.Card) int {
	first := dealIndex(t.Seats, t.Left) * worthTerms
	switch {
	case c == rules.Wizard:
		return first + 3*heights
	case c.Suit() == t.Trump:
		first += heights
	case (t.open &^ t.Hands[t.Turn].Classic).Suit(t.Trump) == 0:
		first += 2 * heights
	}
	return first + int(ch.height[c])
}

func (m *Model) rateSuit(t *Table, ch *Choices, suit rules.Suit, r rivals) {
	held := t.Hands[t.Turn].Suit(suit)
	wins, loses := plainWins, plainWins+1
	switch offSuit := t.settled && suit != t.follow; {
	case suit == t.Trump:
		wins = trumpWins + 2*bit(offSuit)
		loses = wins + 1
	case offSuit:
		loses = discard
	}
	length := min(held.Len(), 4) - 1
	risk := max(2*int(r.ruffs>>(suit&7)&1), int(r.discards>>(suit&7)&1))
	highest, lowest := ch.height[(bits.Len64(uint64(held))-1)&63], ch.height[bits.TrailingZeros64(uint64(held))&63]
	company := int(tierOf[highest&15])*tiers + int(tierOf[lowest&15])
	for role, like := loses, held&^t.beaters; ; role, like = wins, held&t.beaters {
		for rest := like; rest != 0; rest &= rest - 1 {
			c := bits.TrailingZeros64(uint64(rest)) & 63
			place := 2*bit(rest == like) + bit(rest&(rest-1) == 0)
			m.rateCard(ch, rules.Card(c), role, int(ch.height[c]), length*4+place, risk, company)
		}
		if role == wins {
			return
		}
	}
}

func (m *Model) rateCard(ch *Choices, c rules.Card, role, height, shape, risk, company int) {
	s, tier := &ch.Situation, int(tierOf[height&15])
	look, rough := int32(role*heights+height), int32(role*tiers+tier)
	w0, w1, w2 := s[0]+look, s[1]+look, s[2]+look
	w3, w4, w5 := s[3]+rough/2, s[4]+rough, s[5]+int32(role*16+shape)
	w6, w7 := s[6]+rough*3+int32(risk), s[7]+rough*tiers*tiers+int32(company)
	w := &m.Play
	ch.Cards[ch.Len], ch.Merit[ch.Len] = c, (w[w0]+w[w1])+(w[w2]+w[w3])+((w[w4]+w[w5])+(w[w6]+w[w7]))
	ch.traits[ch.Len] = cardTraits{role: uint8(role), height: uint8(height), shape: uint8(shape)}
	if ch.Training {
		ch.Weights[ch.Len], ch.Terms = [Patterns]int32{w0, w1, w2, w3, w4, w5, w6, w7}, Patterns
	}
	ch.Len++
}

// Chances turns the merits into the chance of each card, flatter for a sharpness under 1.
func (ch *Choices) Chances(chances *[MostChoices]float32, sharpness float32) {
	var sum float32
	for i, merit := range ch.Merit[:ch.Len] {
		chances[i] = Decay((ch.Merit[ch.Best] - merit) * sharpness)
		sum += chances[i]
	}
	for i := range ch.Len {
		chances[i] /= sum
	}
}

const decaySteps = 64 // in each unit

var decayTable = func() (table [16 * decaySteps]float32) {
	for i := range table {
		table[i] = float32(math.Exp(-float64(i) / decaySteps))
	}
	return table
}()

// Decay is exp(-x) for x >= 0, within 2 %, and never 0.
func Decay(x float32) float32 { return decayTable[min(int(x*decaySteps), len(decayTable)-1)] }
