package agent

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestBeginnerScoresWellUnderTheHeuristicAndWellOverNothing(t *testing.T) {
	const games = 100
	rng, total := rand.New(rand.NewPCG(1, 1)), 0
	seats := []Agent{Beginner{}, Heuristic{}, Heuristic{}, Heuristic{}}
	for range games {
		g := playGame(t, seats, rules.Options{}, rng)
		total += g.Total(0)
	}
	if mean := total / games; mean < 60 || mean > 180 {
		t.Errorf("its mean score is %d", mean)
	}
}

func TestBeginnerDoesNothingAbsurd(t *testing.T) {
	for _, c := range []struct{ name, hand, turned, moves, good string }{
		{"a low card alone is no trick", "red_3", "green_5", "0", "0"},
		{"the top trump alone is a trick", "green_13", "green_5", "0", "1"},
		{"two Wizards are two tricks at least", "wizard wizard red_2", "green_5", "", "2 3"},
		{"Jesters are no tricks", "jester jester jester", "green_5", "0 0 0", "0"},
		{"name the long suit", "blue_13 blue_12 blue_9 red_3 green_5", "wizard", "", "blue"},
		{"needing every trick, take this one", "red_10 red_2", "green_5", "0 0 0 2 red_5 red_7 red_3", "red_10"},
		{"win cheaply and keep the Wizard", "red_10 wizard", "green_5", "0 0 0 2 red_5 red_7 red_3", "red_10"},
		{"waste no Wizard on a Wizard", "wizard red_2 blue_3", "green_5", "1 1 0 0 wizard", "red_2 blue_3"},
		{"nor the top trump", "green_13 red_2", "green_5", "1 0 0 1 wizard blue_3 blue_4", "red_2"},
		{"wanting no trick, duck", "red_10 red_2", "green_5", "1 1 0 0 red_5 red_7 red_3", "red_2"},
		{"and do not ruff", "green_2 blue_9", "green_5", "1 1 0 0 red_5 red_7 red_3", "blue_9"},
		{"and do not lead a Wizard", "wizard blue_9", "green_5", "0 1 0 1", "blue_9"},
	} {
		v := position(t, c.hand, c.turned, c.moves)
		var good []rules.Move
		for word := range strings.FieldsSeq(c.good) {
			good = append(good, rulestest.Move(word))
		}
		for seed := range uint64(100) {
			if move := (Beginner{}).Decide(&v, seed, time.Time{}); !slices.Contains(good, move) {
				t.Errorf("%s: with seed %d it plays %s, want one of %q", c.name, seed, move, c.good)
				break
			}
		}
	}
}

func TestBeginnerMisjudgesAHandByTwoTricksAtMost(t *testing.T) {
	seen := map[int]bool{}
	for _, v := range viewsOfGame(t, rules.Options{}) {
		if v.Phase == rules.Bidding {
			for seed := range uint64(20) {
				seen[Beginner{}.Decide(&v, seed, time.Time{}).Bid-Heuristic{}.Decide(&v, seed, time.Time{}).Bid] = true
			}
		}
	}
	for off := -5; off <= 5; off++ {
		if want := off >= -2 && off <= 2; seen[off] != want {
			t.Errorf("a bid %+d from the heuristic's: seen is %t", off, seen[off])
		}
	}
}

func TestBeginnerRemembersOnlyThisTrickAndTheLast(t *testing.T) {
	v := rules.View{Seats: 3, Trick: rulestest.Trick("red_7")}
	for _, c := range rulestest.Must(rules.ParseCards("red_1 red_2 red_3 red_4 red_5 red_6 red_7")) {
		v.Played.Add(c)
	}
	remembered := forget(&v)
	if got := rules.Deck &^ unseen(&remembered).Classic; got != rulestest.Hand("red_4 red_5 red_6 red_7").Classic {
		t.Errorf("it remembers %s", got)
	}
}
