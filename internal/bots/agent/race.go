package agent

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/wizard/wizard/internal/play/rules"
)

// candidate is a move and the points that it has scored.
type candidate struct {
	move          rules.Move
	latest, total float32
	id            int
	// spread sums the squares of its differences from each other candidate, by id.
	spread [widestField]float32
}

func byTotal(a, b *candidate) int { return cmp.Compare(b.total, a.total) }

// race compares moves on the same guesses by successive halving, and also drops a move as soon as it is
// clearly behind. The field is sorted, best first.
type race struct {
	effort
	field   []*candidate
	entries int
	guesses int
}

// effort says when a race ends.
type effort struct {
	budget int // in the units of Search.Budget
	// A move is dropped when it would beat the leader by less than tolerance points, even if it were
	// clearLead standard errors better than it looks.
	clearLead, tolerance float32
}

// Two moves count as one when they have scored the same on this many guesses, and never differently.
const sameAfter = 160

func newRace(field []*candidate, e effort) *race {
	for id, c := range field {
		c.id = id
	}
	return &race{effort: e, field: field, entries: len(field)}
}

// record takes in each candidate's latest score.
func (r *race) record() {
	r.guesses++
	for _, c := range r.field {
		c.total += c.latest
		for _, other := range r.field {
			c.spread[other.id] += (c.latest - other.latest) * (c.latest - other.latest)
		}
	}
}

// narrow drops candidates, given the share of the budget that is spent.
func (r *race) narrow(spent float32) {
	slices.SortStableFunc(r.field, byTotal)
	leader := r.field[0]
	r.field = slices.DeleteFunc(r.field, func(c *candidate) bool {
		lead, spread := leader.total-c.total+r.tolerance*float32(r.guesses), leader.spread[c.id]
		// The constant stands for differences that a few guesses have had no chance to show.
		behind := lead*lead > r.clearLead*r.clearLead*(spread+10_000)
		return c != leader && (behind || (spread == 0 && r.guesses >= sameAfter))
	})
	stages := bits.Len(uint(r.entries - 1))
	halvings := min(int(spent*float32(stages)), stages)
	r.field = r.field[:min(len(r.field), (r.entries-1)>>halvings+1)]
}
