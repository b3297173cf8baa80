package agent

import (
	"math/rand/v2"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
)

func TestAFallbackThatFailsIsNotUsed(t *testing.T) {
	game, _ := rules.NewGame(3, rules.Options{})
	if err := game.Deal(game.NextDeal(rand.New(rand.NewPCG(1, 1)))); err != nil {
		t.Fatal(err)
	}
	view := game.View(game.Turn())
	for name, broken := range map[string]func() rules.Move{
		"panics":        func() rules.Move { panic("broken") },
		"breaks a rule": func() rules.Move { return rules.PlaceBid(9) },
	} {
		if _, ok := attempt(&view, broken); ok {
			t.Errorf("a heuristic that %s is trusted", name)
		}
	}
	for wanted, decides := range map[string]string{SearchName: HeuristicName, RandomName: RandomName} {
		if move, name := Fallback(wanted, &view); name != decides || view.Check(move) != nil {
			t.Errorf("in place of %s, %s made %v", wanted, name, move)
		}
	}
}
