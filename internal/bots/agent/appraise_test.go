package agent

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestAppraisalOfASureThing(t *testing.T) {
	v := position(t, "wizard", "green_5", "")
	want := []Appraisal{
		{Move: rules.PlaceBid(1), Points: 30, ExactBid: 1, Samples: 50},
		{Move: rules.PlaceBid(0), Points: -10, Cost: 40, Samples: 50},
	}
	if got := Appraise(&v, v.Moves(), 50, 1, time.Time{}); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheErrorOfACostIsItsSpreadOverSeeds(t *testing.T) {
	v := position(t, "green_9 red_13 blue_4", "green_5", "1 1")
	moves := []rules.Move{rulestest.Move("1"), rulestest.Move("3")}
	const seeds = 60
	var sum, squares, claimed float64
	for seed := range uint64(seeds) {
		worse := Appraise(&v, moves, 100, seed, time.Time{})[1]
		sum, squares, claimed = sum+worse.Cost, squares+worse.Cost*worse.Cost, claimed+worse.CostError/seeds
	}
	if spread := math.Sqrt((squares - sum*sum/seeds) / (seeds - 1)); claimed < spread/1.5 || claimed > spread*1.5 {
		t.Errorf("the error is given as %.2f, and the costs spread by %.2f", claimed, spread)
	}
}

func TestEveryMoveOfAGameCanBeAppraised(t *testing.T) {
	variants := rules.Options{Specials: rules.AllSpecials, Forehead: true, SecretBids: true}
	phases := map[rules.Phase]bool{}
	for _, v := range append(viewsOfGame(t, rules.Options{Quick: true}), viewsOfGame(t, variants)...) {
		got := Appraise(&v, v.Moves(), 2, 1, time.Time{})
		if len(got) != len(v.Moves()) || got[0].Cost != 0 || !slices.Equal(got, Appraise(&v, v.Moves(), 2, 1, time.Time{})) {
			t.Fatalf("move %d: %+v", v.Seq, got)
		}
		phases[v.Phase] = true
	}
	if len(phases) != 5 {
		t.Errorf("only these phases came up: %v", phases)
	}
}

func TestAnAppraisalStopsAtItsDeadline(t *testing.T) {
	v := position(t, "red_2 blue_9", "green_5", "")
	if got := Appraise(&v, v.Moves(), math.MaxInt, 1, time.Now()); got[0].Samples != batchGuesses {
		t.Errorf("%+v", got)
	}
}
