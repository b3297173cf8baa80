package agent

import (
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// Fallback decides in microseconds for an agent that could not be asked, and says who has decided:
// the wanted agent if that is instant, else the heuristic, and chance if that fails. The move is always legal.
func Fallback(wanted string, v *rules.View) (move rules.Move, name string) {
	name = HeuristicName
	if IsInstant(wanted) {
		name = wanted
	}
	if a, err := ByName(name); err == nil {
		if move, ok := attempt(a, v); ok {
			return move, name
		}
	}
	moves := thinkableMoves(v)
	return moves[rand.N(len(moves))], RandomName
}

// attempt reports false if the agent panics or breaks a rule.
func attempt(a Agent, v *rules.View) (move rules.Move, ok bool) {
	defer func() { _ = recover() }()
	move = a.Decide(v, rand.Uint64(), time.Time{})
	return move, v.Check(move) == nil
}
