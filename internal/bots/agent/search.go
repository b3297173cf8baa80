package agent

import (
	"cmp"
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

// Decide implements Agent.
func (s Search) Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move {
	if move, ok := withoutSearch(v); ok {
		return move
	}
	sim := newSimulator(v, seed)
	if v.Phase == rules.Playing {
		sim.model.Rate(&sim.guesser.now, &sim.choices)
	}
	limits := effort{budget: cmp.Or(s.Budget, DefaultBudget), clearLead: 3}
	return sim.best(limits, deadline, func(t *playout.Table) float32 {
		sim.model.Finish(t, &sim.choices)
		return float32(t.Score(v.Seat))
	})
}
