package agent

import (
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// Fallback decides in microseconds for an agent that could not be asked, and says who has decided:
// the heuristic, or chance if that was wanted or the heuristic fails. The move is always legal.
func Fallback(wanted string, v *rules.View) (move rules.Move, name string) {
	if wanted != RandomName {
		if move, ok := attempt(Heuristic{}, v); ok {
			return move, HeuristicName
		}
	}
	moves := v.Moves()
	return moves[rand.N(len(moves))], RandomName
}

// attempt reports false if the agent panics or breaks a rule.
func attempt(a Agent, v *rules.View) (move rules.Move, ok bool) {
	defer func() { _ = recover() }()
	move = a.Decide(v, rand.Uint64(), time.Time{})
	return move, v.Check(move) == nil
}
