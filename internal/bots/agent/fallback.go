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
	if move, ok := attempt(v, func() rules.Move { return decideInstantly(name, v) }); ok {
		return move, name
	}
	moves := thinkableMoves(v)
	return moves[rand.N(len(moves))], RandomName
}

// decideInstantly names the agents' types, because a call through Agent would put every view on the heap.
func decideInstantly(name string, v *rules.View) rules.Move {
	switch seed := rand.Uint64(); name {
	case RandomName:
		return Random{}.Decide(v, seed, time.Time{})
	case BeginnerName:
		return Beginner{}.Decide(v, seed, time.Time{})
	default:
		return Heuristic{}.Decide(v, seed, time.Time{})
	}
}

// attempt reports false if the decision panics or breaks a rule.
func attempt(v *rules.View, decide func() rules.Move) (move rules.Move, ok bool) {
	defer func() { _ = recover() }()
	move = decide()
	return move, v.Check(move) == nil
}
