package agent

import (
	"cmp"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// Master searches as Search does, but plays to win the game and not for points. It values a playout by the
// chance of winning from the totals that it ends in, and its own seat in a playout is played by a
// spoiler, which breaks the bids of the seats that stand in its way.
type Master struct {
	// Budget is the most work for a decision of usual importance, in the units of Search.Budget. Other
	// decisions get from a quarter of it to three times as much. 0 is DefaultMasterBudget.
	Budget int
}

// DefaultMasterBudget is seldom spent, since Master stops once more thought is unlikely to gain much.
const DefaultMasterBudget = 70_000

// Decide implements Agent.
func (m Master) Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move {
	if move, ok := withoutSearch(v); ok {
		return move
	}
	sim, spoiler, goal := newSimulator(v, seed), playout.TrainedSpoiler(), newGoal(v)
	if v.Phase == rules.Playing {
		sim.model.Rate(&sim.guesser.now, &sim.choices)
		spoiler.Adjust(&sim.guesser.now, &goal.stakes, &sim.choices, nil)
	}
	importance := min(max(goal.importance(), 0.25), 3)
	limits := effort{
		budget:    int(float32(cmp.Or(m.Budget, DefaultMasterBudget)) * importance),
		clearLead: 2, tolerance: 1.5 / importance,
	}
	return sim.best(limits, deadline, func(t *playout.Table) float32 {
		spoiler.Finish(sim.model, t, v.Seat, &goal.stakes, &sim.choices)
		return goal.value(t)
	})
}
