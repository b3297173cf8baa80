package agent

import (
	"cmp"
	"slices"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Search guesses the hidden hands many times over, plays each candidate move out on every guess, and
// makes the move that scores best. It drops candidates as it goes, and stops early when one is left.
type Search struct {
	// Budget is the most work for one decision, counted in cards played out, so that it does not depend
	// on the machine. 0 is DefaultBudget.
	Budget int
}

// DefaultBudget takes a few milliseconds.
const DefaultBudget = 30_000

const (
	batchGuesses = 8 // between looks at the clock and at the field
	widestField  = 6
)

// Decide implements Agent.
func (s Search) Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move {
	if !v.Asked || v.Played.Len != (v.Cards-v.Hand.Len())*v.Seats+v.Trick.Len {
		// A view that was made from one game_state lacks the round's earlier cards.
		return Heuristic{}.Decide(v, seed, deadline)
	}
	if legal := v.LegalCards().Distinct(); legal.Len() == 1 {
		return rules.PlayCard(legal.First())
	}
	model := playout.Trained()
	var scratch playout.Choices
	guesses := newGuesser(model, v, newRand(v, seed))
	race := newRace(candidates(model, v, &guesses.now, &scratch))
	budget, cost := cmp.Or(s.Budget, DefaultBudget), v.Seats*v.Cards-v.Played.Len
	for work := 0; len(race.field) > 1 && work+guesses.work < budget; {
		if !deadline.IsZero() && !time.Now().Before(deadline) {
			break
		}
		for range batchGuesses {
			hands, weight := guesses.next(&scratch)
			for _, c := range race.field {
				t := guesses.now
				t.Hands = hands
				t.Apply(v.Seat, c.move)
				model.Finish(&t, &scratch)
				c.latest = float32(t.Score(v.Seat)) * weight
			}
			race.record()
		}
		work += batchGuesses * len(race.field) * cost
		race.narrow(float32(work+guesses.work) / float32(budget))
	}
	return race.field[0].move
}

// candidates lists the moves that are worth trying, the model's favourite first.
func candidates(model *playout.Model, v *rules.View, t *playout.Table, scratch *playout.Choices) []*candidate {
	var field []*candidate
	switch v.Phase {
	case rules.ChoosingTrump:
		for _, suit := range rules.Suits {
			named := *t
			named.Trump = suit
			b := named.Bidder(t.Turn)
			field = append(field, &candidate{move: rules.ChooseTrump(suit), total: bidHeadStart * model.Wanted(&b, v.Hand)})
		}
	case rules.Bidding:
		field = candidateBids(model, v, t)
	default:
		field = candidateCards(model, v, t, scratch)
	}
	slices.SortStableFunc(field, byTotal)
	return field[:min(len(field), widestField)]
}

// The model's opinion is a head start in points, which the playouts soon outweigh.
const (
	bidHeadStart  = 100 // for each trick
	cardHeadStart = 15  // for each unit of merit
)

func candidateBids(model *playout.Model, v *rules.View, t *playout.Table) (field []*candidate) {
	b := t.Bidder(v.Seat)
	wanted := float32(sensibleTricks(v, float64(model.Wanted(&b, v.Hand))))
	least, most := sensibleBids(v)
	for _, bid := range v.LegalBids() {
		if off := float32(bid) - wanted; bid == b.Nearest(wanted) || (bid >= least && bid <= most && off*off < 5) {
			field = append(field, &candidate{move: rules.PlaceBid(bid), total: -bidHeadStart * off * off})
		}
	}
	return field
}

func candidateCards(model *playout.Model, v *rules.View, t *playout.Table, scratch *playout.Choices) (field []*candidate) {
	model.Rate(t, scratch)
	var merits [64]float32
	for i, c := range scratch.Cards[:scratch.Len] {
		merits[c] = scratch.Merit[i]
	}
	// Two cards of a suit with no live card between them are the same move.
	live := unseen(v)
	for _, c := range v.Trick.Cards[:v.Trick.Len] {
		live = live.With(c)
	}
	previous := rules.NoCard
	for c := range sensibleCards(v).All() {
		this := &candidate{move: rules.PlayCard(c), total: cardHeadStart * merits[c]}
		if c.Suit() == rules.NoSuit || c.Suit() != previous.Suit() || live&(1<<c-1<<previous) != 0 {
			field = append(field, this)
		} else if twin := field[len(field)-1]; this.total > twin.total {
			*twin = *this
		}
		previous = c
	}
	return field
}
