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
	// Budget is the work for a decision of usual importance, in the units of Search.Budget. A decision gets
	// from a quarter of it to four times as much. 0 is DefaultMasterBudget.
	Budget int
}

// DefaultMasterBudget takes about twice as long as DefaultBudget, over a game.
const DefaultMasterBudget = 45_000

const (
	// spoilerHeadStart is in points for each unit of the spoiler's merit.
	spoilerHeadStart float32 = 60
)

const (
	// mostPlayouts are plenty for any decision, so those of a short round leave most of the budget unspent.
	mostPlayouts = 1500
)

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
	usual := min(cmp.Or(m.Budget, DefaultMasterBudget), mostPlayouts*sim.playoutCost())
	budget := int(float32(usual) * min(max(goal.importance(), 0.25), 4))
	return sim.best(sim.candidates(spoilerHeadStart), budget, deadline, func(t *playout.Table) float32 {
		spoiler.Finish(sim.model, t, v.Seat, &goal.stakes, &sim.choices)
		return goal.value(t)
	})
}
