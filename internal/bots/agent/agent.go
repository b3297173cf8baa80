// Package agent holds the bots.
//
// An agent sees one seat's view and nothing else, plays for that seat alone, and keeps no state between
// decisions. So one value serves any number of games at once, and any node can take any decision.
package agent

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
)

// Agent decides moves.
type Agent interface {
	// Decide returns a legal move for a view whose seat is asked, and does not change the view.
	// The same view and seed give the same move, unless the deadline cuts the thinking short: then it
	// is the best move so far. The zero deadline is none.
	Decide(v *rules.View, seed uint64, deadline time.Time) rules.Move
}

// The names of the agents that a table can ask for.
const (
	RandomName    = "random"
	BeginnerName  = "beginner"
	HeuristicName = "heuristic"
	SearchName    = "search"
	MasterName    = "master"
)

var registry = []struct {
	name  string
	agent Agent
}{
	{RandomName, Random{}},
	{BeginnerName, Beginner{}},
	{HeuristicName, Heuristic{}},
	{SearchName, Search{}},
	{MasterName, Master{}},
}

// Names lists the agents that a table can ask for, weakest first.
func Names() []string {
	names := make([]string, len(registry))
	for i, entry := range registry {
		names[i] = entry.name
	}
	return names
}

// ByName returns one of the agents of Names.
func ByName(name string) (Agent, error) {
	for _, entry := range registry {
		if entry.name == name {
			return entry.agent, nil
		}
	}
	return nil, fmt.Errorf("unknown agent %.24q: choose from %s", name, strings.Join(Names(), ", "))
}

// Random makes each legal move with the same chance, but for a bid of 0 on the Dragon.
type Random struct{}

// Decide implements Agent.
func (Random) Decide(v *rules.View, seed uint64, _ time.Time) rules.Move {
	moves := thinkableMoves(v)
	if len(moves) == 0 {
		return rules.Move{}
	}
	return moves[newRand(v, seed).IntN(len(moves))]
}

// newRand mixes in the position, so that a caller may keep one seed for a whole game.
func newRand(v *rules.View, seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, uint64(v.Round<<16|v.Played.Len<<8|v.Seat<<4|int(v.Phase))))
}
