package playout

import (
	"bytes"
	_ "embed" // for the trained spoiler
	"fmt"
	"io"
	"sync"

	"github.com/wizard/wizard/internal/play/rules"
)

// Spoiler plays one seat for its lead over the others, where a Model plays for the seat's score alone.
// It adds look-up tables of its own to the model's merits. Most of them describe one opponent, and
// count by how much that opponent's bid matters. It sees no more than the model does.
type Spoiler struct {
	Weights [spoilerWeights]float32
}

// Stakes say, by seat, how many of its own points the spoiler would give to cost that seat one point.
// Its own entry is 0.
type Stakes [rules.MaxSeats]float32

// The aspects that the spoiler's patterns pair with a card, and how many values each one has.
const (
	plans    = 8         // see planOf
	wants    = 5         // see wantOf
	balances = 5         // the table needs two tricks fewer than are left, and so on up to two more
	phases   = 3         // up to 3 tricks are left, up to 6, or more
	places   = 7         // see placeOf
	turns    = 4         // an opponent waits for the lead, waits to follow, holds the trick, or has lost it
	supplies = 5         // the unseen cards of a suit: none, up to 2, 4, 7, or more
	threats  = 3 * 3 * 2 // see threat
)

// Where each pattern starts in Spoiler.Weights.
const (
	// The seat's own prospects.
	byBalance = 0
	bySupply  = byBalance + plans*balances*3*roughLooks
	byThreats = bySupply + plans*2*phases*supplies*4*roughLooks
	// The table as a whole, which counts by the sum of the stakes.
	byTableWants = byThreats + plans*3*threats*roughLooks
	byTableShape = byTableWants + plans*balances*2*looks
	// One opponent.
	byPlace        = byTableShape + plans*3*2*suitShapes
	byWant         = byPlace + places*wants*plans*roughLooks
	byVoid         = byWant + turns*wants*balances*phases*roughLooks
	spoilerWeights = byVoid + turns*wants*phases*2*2*roughLooks
)

// Term is one place in Spoiler.Weights, and how much it counts towards a card's merit.
type Term struct {
	Index int
	Scale float32
}

//go:embed spoiler.gz
var spoilerFile []byte

// TrainedSpoiler returns what `go run ./internal/bots/agent/tune spoiler` wrote. Nobody may change it.
var TrainedSpoiler = sync.OnceValue(func() *Spoiler {
	s := new(Spoiler)
	if err := readParts(bytes.NewReader(spoilerFile), s.parts()); err != nil {
		panic(fmt.Sprintf("playout: spoiler.gz does not fit this code, so train it again: %v", err))
	}
	return s
})

func (s *Spoiler) parts() []part { return []part{{s.Weights[:], 1.0 / 32}} }

// Write stores the spoiler, rounded.
func (s *Spoiler) Write(w io.Writer) error { return writeParts(w, s.parts()) }

// Finish is Model.Finish with the spoiler in that seat.
func (s *Spoiler) Finish(m *Model, t *Table, seat int, stakes *Stakes, scratch *Choices) {
	for m.playUntil(t, seat, scratch) {
		s.Adjust(t, stakes, scratch, nil)
		t.Play(scratch.Cards[scratch.Best])
	}
}

// Adjust turns the choices that the model has just rated into the spoiler's. A trainer passes terms, to
// learn which weights went into each card's merit.
func (s *Spoiler) Adjust(t *Table, stakes *Stakes, ch *Choices, terms *[rules.MaxCards][]Term) {
	hand, need, left := t.Hands[t.Turn].Classic, int(t.Need[t.Turn]), t.Left
	unseen := t.open &^ hand
	plan, balance, phase := planOf(need, left, ch.strength), t.balance(), bit(left > 3)+bit(left > 6)
	follows := bit(t.trick.Len > 0)
	position := follows + bit(t.trick.Len == t.Seats-1)

	threat := t.threat()

	var room [rules.MaxSeats - 1]opponent
	opponents, allStakes := t.opponents(room[:0], stakes, plan, balance, phase)

	w := &s.Weights
	for i, c := range ch.Cards[:ch.Len] {
		traits, suit := ch.traits[i], c.Suit()
		role := int(traits.role)
		rough, supply := role*tiers+int(tierOf[traits.height&15]), int(supplyOf[unseen.Suit(suit).Len()&15])
		own0 := byBalance + ((plan*balances+balance)*3+position)*roughLooks + rough
		own1 := bySupply + ((((plan*2+follows)*phases+phase)*supplies+supply)*4+int(traits.shape/4))*roughLooks + rough
		own2 := byThreats + ((plan*3+position)*threats+threat)*roughLooks + rough
		all0 := byTableWants + ((plan*balances+balance)*2+follows)*looks + role*heights + int(traits.height)
		all1 := byTableShape + ((plan*3+bit(balance > 1)+bit(balance > 2))*2+follows)*suitShapes + role*16 + int(traits.shape)
		merit := w[own0] + w[own1] + w[own2] + allStakes*(w[all0]+w[all1])
		if terms != nil {
			terms[i] = append(terms[i][:0], Term{own0, 1}, Term{own1, 1}, Term{own2, 1}, Term{all0, allStakes}, Term{all1, allStakes})
		}
		for k := range opponents {
			o := &opponents[k]
			one0, one1, one2 := o.byPlace+rough, o.byWant+rough, o.byVoid+int(o.voids>>(suit&7)&1)*roughLooks+rough
			merit += o.stake * (w[one0] + w[one1] + w[one2])
			if terms != nil {
				terms[i] = append(terms[i], Term{one0, o.stake}, Term{one1, o.stake}, Term{one2, o.stake})
			}
		}
		ch.Merit[i] += merit
	}
	ch.findBest()
}

// opponent is a seat that can still make its bid, and where its weights start in each pattern.
type opponent struct {
	stake                   float32
	voids                   uint8
	byPlace, byWant, byVoid int
}

// opponents appends those of the seat in turn to list, and sums their stakes.
func (t *Table) opponents(list []opponent, stakes *Stakes, plan, balance, phase int) (_ []opponent, allStakes float32) {
	trumpsOut := (t.open &^ t.Hands[t.Turn].Classic).Suit(t.Trump) != 0
	for step, seat := 1, t.after(t.Turn); step < t.Seats; step, seat = step+1, t.after(seat) {
		need := int(t.Need[seat])
		if need < 0 || need > t.Left {
			continue // that bid is lost already
		}
		place, turn := t.placeOf(seat, step)
		want := wantOf(need, t.Left)
		mayRuff := bit(trumpsOut && t.voids[seat]>>(t.Trump&7)&1 == 0)
		// Making a bid, and not missing it by one, is worth 10 points for each trick and 30 more.
		stake := stakes[seat] * float32(3+t.Bids[seat]) / float32(3+t.Bids[t.Turn])
		list = append(list, opponent{
			stake: stake, voids: t.voids[seat],
			byPlace: byPlace + ((place*wants+want)*plans+plan)*roughLooks,
			byWant:  byWant + (((turn*wants+want)*balances+balance)*phases+phase)*roughLooks,
			byVoid:  byVoid + (((turn*wants+want)*phases+phase)*2+mayRuff)*2*roughLooks,
		})
		allStakes += stake
	}
	return list, allStakes
}

// threat grades how many Wizards, trumps and Jesters the seat in turn has not seen.
func (t *Table) threat() int {
	hand := t.Hands[t.Turn].Classic
	wizards := min(t.wizards-(hand&rules.Wizards).Len(), 2)
	trumps := min(((t.open&^hand).Suit(t.Trump).Len()+2)/3, 2)
	return (wizards*3+trumps)*2 + bit(t.jesters > (hand&rules.Jesters).Len())
}

var supplyOf = [16]uint8{0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4}

// planOf is a coarser mood, which also tells a seat that can no longer make its bid.
func planOf(need, left int, strength float32) int {
	switch {
	case need < 0:
		return 0
	case need > left:
		return 1
	case need == left:
		return 2
	case need == 0:
		return 3 + bit(strength > 0.4)
	}
	surplus := strength - float32(need)
	return 5 + bit(surplus > -0.33) + bit(surplus > 0.33)
}

// wantOf grades an opponent's need: no trick, all that are left, or a small, fair or large share of them.
func wantOf(need, left int) int {
	switch need {
	case 0:
		return 0
	case left:
		return 1
	}
	return 2 + bit(4*need > left) + bit(2*need >= left)
}

// placeOf says where in the trick the seat is that sits that many steps after the one in turn. The turn
// is the same in coarser terms.
func (t *Table) placeOf(seat, step int) (place, turn int) {
	behind := t.Seats - 1 - t.trick.Len
	switch {
	case t.trick.Len == 0:
		return bit(step > 1) + bit(step == behind), 0
	case step <= behind:
		return 3 + bit(step == behind), 1
	case seat == t.winner:
		return 5, 2
	}
	return 6, 3
}

// balance compares the tricks that the table still needs with those that are left.
func (t *Table) balance() int {
	excess := -t.Left
	for _, need := range t.Need[:t.Seats] {
		excess += int(max(need, 0))
	}
	return min(max(excess, -2), 2) + 2
}
