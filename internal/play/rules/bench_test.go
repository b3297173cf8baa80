package rules_test

import (
	"slices"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

// BenchmarkApply measures one move, over all those of a game of four.
func BenchmarkApply(b *testing.B) {
	game := slices.Collect(rulestest.Steps(4, rules.Options{}, 1))
	var g rules.Game
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(game) {
		if game[i].Deal != nil {
			g = game[i].After
			i++
		}
		if err := g.Apply(g.Turn(), game[i].Move); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkView(b *testing.B) {
	game := slices.Collect(rulestest.Steps(4, rules.Options{}, 1))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		game[i%len(game)].After.View(i % 4)
	}
}
