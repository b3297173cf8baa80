package playout

import (
	"iter"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestTheSpoilerSeesOneHandAndReportsTheTermsOfEachMerit(t *testing.T) {
	spoiler, stakes := TrainedSpoiler(), Stakes{0.1, 0.2, 0.3, 0.1, 0.2, 0.1}
	rulestest.EachGame(t, 1, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		var table Table
		var terms [rules.MaxCards][]Term
		for step := range steps {
			if step.Deal != nil {
				table = dealt(step.After.Seats(), step.After.Options(), *step.Deal)
				continue
			}
			if step.Move.Phase == rules.Playing {
				var plain Choices
				Trained().Rate(&table, &plain)
				alone, open, hidden := table, plain, plain
				alone.Hands = Hands{}
				alone.Hands[table.Turn] = table.Hands[table.Turn]
				spoiler.Adjust(&table, &stakes, &open, &terms)
				spoiler.Adjust(&alone, &stakes, &hidden, nil)
				if open != hidden {
					t.Fatalf("the other hands turn the merits %v into %v", hidden.Merit, open.Merit)
				}
				for i, merit := range plain.Merit[:plain.Len] {
					for _, term := range terms[i] {
						merit += term.Scale * spoiler.Weights[term.Index]
					}
					if math.Abs(float64(merit-open.Merit[i])) > 1e-3 {
						t.Fatalf("the terms of %s add up to %v, and its merit is %v", open.Cards[i], merit, open.Merit[i])
					}
				}
			}
			table.Apply(step.Before.Turn(), step.Move)
		}
	})
}

// A spoiler that no longer fits its patterns may still load and play, only badly.
func TestTheTrainedSpoilerGainsOnItsRival(t *testing.T) {
	const rounds, seat, rival = 4000, 0, 2
	rng, stakes := rand.New(rand.NewPCG(1, 1)), Stakes{rival: 1}
	var scratch Choices
	gain := 0
	for i := range rounds {
		plain := dealt(4, rules.Options{}, rules.Shuffle(rng, 4, 8, i%4))
		spoiled := plain
		Trained().Finish(&plain, &scratch)
		TrainedSpoiler().Finish(Trained(), &spoiled, seat, &stakes, &scratch)
		gain += spoiled.Score(seat) - spoiled.Score(rival) - (plain.Score(seat) - plain.Score(rival))
	}
	if perRound := float64(gain) / rounds; perRound < 1 {
		t.Errorf("it gains %.2f points a round", perRound)
	}
}
