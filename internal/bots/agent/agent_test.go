package agent

import (
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

// viewsOfGame returns what each seat saw when it was asked, in a game among four heuristics.
func viewsOfGame(t testing.TB, options rules.Options) (views []rules.View) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	g, err := rules.NewGame(4, options)
	for err == nil && !g.Finished() {
		if g.NeedsDeal() {
			err = g.Deal(g.NextDeal(rng))
			continue
		}
		v := g.View(g.Turn())
		views = append(views, v)
		err = g.Apply(v.Seat, Heuristic{}.Decide(&v, 1, time.Time{}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return views
}

// playGame returns a finished game among those agents.
func playGame(t *testing.T, seats []Agent, options rules.Options, rng *rand.Rand) rules.Game {
	t.Helper()
	g, seed := rulestest.Must(rules.NewGame(len(seats), options)), rng.Uint64()
	for !g.Finished() {
		var err error
		if g.NeedsDeal() {
			err = g.Deal(g.NextDeal(rng))
		} else {
			v := g.View(g.Turn())
			err = g.Apply(v.Seat, seats[v.Seat].Decide(&v, seed, time.Time{}))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return g
}

var everyAgent = []Agent{Random{}, Beginner{}, Heuristic{}, Search{Budget: 200}, Master{Budget: 200}, Simple{}, RandomBidder{}}

// eachGame runs a subtest on random games, classic and with variants.
func eachGame(t *testing.T, test func(*testing.T, iter.Seq[*rulestest.Step])) {
	t.Helper()
	rulestest.EachGame(t, 1, test)
	rulestest.EachVariantGame(t, 16, test)
}

func TestEveryAgentMovesLegallyUnderEveryHouseRule(t *testing.T) {
	eachGame(t, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		for step := range steps {
			v := step.After.View(step.After.Turn())
			if v.Phase == rules.Playing && v.Seq%5 != 0 {
				continue
			}
			for _, a := range everyAgent {
				shown := v
				move := a.Decide(&shown, 1, time.Time{})
				if shown != v || (v.Check(move) == nil) != v.Asked || (!v.Asked && move != rules.Move{}) {
					t.Fatalf("%T plays %s on %+v", a, move, v)
				}
			}
		}
	})
}

func TestAnAgentIsCalledAsItsType(t *testing.T) {
	for _, name := range Names() {
		if got, err := ByName(name); err != nil || !strings.EqualFold(reflect.TypeOf(got).Name(), name) {
			t.Errorf("%q gives %#v, %v", name, got, err)
		}
	}
}

func TestAnUnknownNameIsRefusedWithTheChoices(t *testing.T) {
	// Simple is only there to measure the others against.
	for _, name := range []string{"oracle", "simple", ""} {
		if _, err := ByName(name); err == nil || !strings.HasSuffix(err.Error(), "choose from random, beginner, heuristic, search, master") {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestTheSameSeedGivesTheSameMove(t *testing.T) {
	differs := false
	for _, v := range viewsOfGame(t, rules.Options{Rounds: 6}) {
		for _, a := range []Agent{Random{}, Beginner{}, Search{Budget: 1000}, Master{Budget: 500}} {
			first := a.Decide(&v, 1, time.Time{})
			if again := a.Decide(&v, 1, time.Now().Add(time.Hour)); again != first {
				t.Fatalf("%T plays %s and then %s", a, first, again)
			}
			differs = differs || a.Decide(&v, 2, time.Time{}) != first
		}
	}
	if !differs {
		t.Error("the seed makes no difference")
	}
}

// With this budget a close decision would go on for hours, so the test ends only if the deadline ends it.
func TestSearchStopsAtItsDeadline(t *testing.T) {
	cutShort := 0
	for _, v := range viewsOfGame(t, rules.Options{Quick: true})[200:260] {
		deadline := time.Now().Add(2 * time.Millisecond)
		if move := (Search{Budget: math.MaxInt}).Decide(&v, 1, deadline); v.Check(move) != nil {
			t.Fatalf("%s is not legal", move)
		}
		if time.Now().After(deadline) {
			cutShort++
		}
		if late, unsearched := (Search{}).Decide(&v, 1, deadline.Add(-time.Hour)), (Search{Budget: 1}).Decide(&v, 1, time.Time{}); late != unsearched {
			t.Fatalf("with no time it plays %s, and with no budget %s", late, unsearched)
		}
	}
	if cutShort == 0 {
		t.Error("no decision lasted until its deadline")
	}
}

func TestMasterWithNoTimeLeftPlaysItsFavouriteMove(t *testing.T) {
	for _, v := range viewsOfGame(t, rules.Options{Quick: true})[200:260] {
		late, unsearched := Master{}.Decide(&v, 1, time.Now().Add(-time.Hour)), Master{Budget: 1}.Decide(&v, 1, time.Time{})
		if late != unsearched {
			t.Fatalf("with no time it plays %s, and with no budget %s", late, unsearched)
		}
	}
}

func TestSearchAndMasterPlayFromOneGameStateAsTheHeuristic(t *testing.T) {
	for _, v := range viewsOfGame(t, rules.Options{Rounds: 5}) {
		if v.Played.Len == 0 {
			continue
		}
		v.Played = rules.Played{}
		for _, a := range []Agent{Search{}, Master{}} {
			if got, want := a.Decide(&v, 1, time.Time{}), (Heuristic{}).Decide(&v, 1, time.Time{}); got != want {
				t.Fatalf("%T plays %s, want %s", a, got, want)
			}
		}
	}
}
