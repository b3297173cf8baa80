package review

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
	"github.com/wizard/wizard/messages"
)

func reviewOf(game *Game) *messages.Review {
	return rulestest.Must(game.Review(context.Background(), Here(Seed), 2, nil))
}

func TestBiddingNothingOnAWizardIsAMistake(t *testing.T) {
	line := `{"players":3,"round":1,"dealer":2,"hands":[["wizard"],["red_7"],["blue_2"]],"turned":"green_5","trump":"green","bids":[0,0,0],"plays":["wizard","red_7","blue_2"]}`
	game := rulestest.Must(FromRecord(strings.NewReader(line), 0))
	review := reviewOf(game)
	want := `{"seat":0,"decisions":[` +
		`{"round":1,"trick":0,"seq":0,"position":0,"made":{"bid":0},"best":{"bid":1},"cost":40,"verdict":"mistake","moves":[` +
		`{"move":{"bid":1},"points":30,"chance":1,"cost":0,"verdict":"good"},{"move":{"bid":0},"points":-10,"chance":0,"cost":40,"verdict":"mistake"}]},` +
		`{"round":1,"trick":1,"seq":3,"position":3,"made":{"card":"wizard"},"best":{"card":"wizard"},"cost":0,"verdict":"forced","moves":[]}]}`
	if got := string(rulestest.Must(review.JSON())); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	want = `Seat 0 made 2 moves. Forced: 1. Good: 0. Inaccuracies: 0. Mistakes: 1.

Round 1, bidding: a mistake, at a cost of 40.0
  hand    wizard
  trump   green
  made    bid 0          0% to make the bid
  better  bid 1        100% to make the bid
` + footnote
	if got := game.Text(review); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		cost, standardError float64
		want                messages.Grade
	}{
		{4.9, 0, messages.Grade_GRADE_GOOD},
		{5, 1.25, messages.Grade_GRADE_INACCURACY},
		{5, 1.3, messages.Grade_GRADE_GOOD},
		{9.9, 1, messages.Grade_GRADE_INACCURACY},
		{10, 5, messages.Grade_GRADE_MISTAKE},
	} {
		if got := verdict(c.cost, c.standardError); got != c.want {
			t.Errorf("%v ± %v is %v, want %v", c.cost, c.standardError, got, c.want)
		}
	}
}

func TestADoubtfulMoveIsJudgedOnFreshSamples(t *testing.T) {
	view := rulestest.Round(rules.Options{}, "green_9 red_13 blue_4 | red_1 red_2 red_3 | blue_1 blue_2 blue_3", "green_5", "").View(0)
	made := rules.PlaceBid(3)
	hint := rulestest.Must(NewAnalysis(view, rules.Move{}, Seed)).Finish()
	best := rulestest.Must(convert.FromMove(hint[0].Move))
	fresh := agent.NewAppraiser(&view, []rules.Move{best, made}, uint64(checking))
	var freshCosts []float64
	for n := range mostCheckSamples {
		if fresh.Sample(); (n+1)%checkSamples == 0 {
			freshCosts = append(freshCosts, tenths(fresh.Appraisals()[1].Cost))
		}
	}
	d := Decision{View: view, Made: made}
	got, first := rulestest.Must(d.review(context.Background(), Here(Seed))), Made(&messages.ReviewedDecision{Moves: hint, Made: convert.Move(made)})
	if !slices.Contains(freshCosts, got.Cost) || got.Cost == first.Cost {
		t.Errorf("the cost is %v; the first samples say %v, and fresh ones %v", got.Cost, first.Cost, freshCosts)
	}
}

// The two rounds differ only in who holds the last two cards of the others, which seat 0 sees after its own last choice.
func TestNeitherHintNorReviewChangesWithTheHiddenCards(t *testing.T) {
	const line = `{"players":3,"round":3,"dealer":2,"turned":"green_5","trump":"green","bids":[1,1,1],
		"hands":[["red_13","blue_12","yellow_4"],["red_2","blue_3","A"],["red_5","blue_6","B"]],
		"plays":["red_13","red_2","red_5","blue_12","blue_3","blue_6","yellow_4","A","B"]}`
	var reviews []*messages.Review
	var hints [][]*messages.JudgedMove
	for _, hidden := range [][2]string{{"wizard", "green_13"}, {"yellow_1", "jester"}} {
		text := strings.NewReplacer("A", hidden[0], "B", hidden[1], "\n", "").Replace(line)
		game := rulestest.Must(FromRecord(strings.NewReader(text), 0))
		reviews = append(reviews, reviewOf(game))
		hints = append(hints, rulestest.Must(NewAnalysis(game.Decisions[1].View, rules.Move{}, Seed)).Finish())
	}
	if !proto.Equal(reviews[0], reviews[1]) || len(reviews[0].Decisions[2].Moves) != 2 {
		t.Errorf("%v\n%v", reviews[0], reviews[1])
	}
	if !slices.EqualFunc(hints[0], hints[1], func(a, b *messages.JudgedMove) bool { return proto.Equal(a, b) }) || len(hints[0]) != 3 {
		t.Errorf("%v\n%v", hints[0], hints[1])
	}
}

func TestProgressRisesToOneAndAnErrorEndsTheReview(t *testing.T) {
	game := rulestest.Must(FromEvents(rulestest.Journal(rulestest.Steps(3, rules.Options{Rounds: 3}, 1)), 0))
	var told []float64
	rulestest.Must(game.Review(context.Background(), Here(Seed), 4, func(p float64) error { told = append(told, p); return nil }))
	if len(told) != len(game.Decisions) || !slices.IsSorted(told) || told[len(told)-1] != 1 {
		t.Errorf("was told %v", told)
	}
	broken, calls := errors.New("broken"), 0
	judge := func(context.Context, *Decision) ([]*messages.JudgedMove, error) { calls++; return nil, broken }
	if _, err := game.Review(context.Background(), judge, 1, nil); !errors.Is(err, broken) || calls != 1 {
		t.Errorf("%v after %d calls", err, calls)
	}
}

func TestCardsWithNoLiveCardBetweenThemAreOneMove(t *testing.T) {
	const hands = "red_4 red_5 red_7 red_8 red_10 | red_9 blue_1 blue_2 blue_3 blue_4 | green_1 green_2 green_3 wizard red_6"
	for _, c := range []struct {
		name          string
		specials      rules.Specials
		turned, moves string
		want          string
	}{
		{"neighbours", 0, "yellow_1", "", "red_4 red_4 red_7 red_7 red_10"},
		{"the card between them is gone", 0, "yellow_1", "red_10 red_9 red_6", "red_4 red_4 red_4 red_4"},
		{"the card between them is on the table", 0, "yellow_1", "red_4 red_9 wizard red_6", "red_5 red_7 red_7 red_7"},
		{"the Juggler lies between 7 and 8", rulestest.Must(rules.NewSpecials(rules.Juggler)), "yellow_1", "", "red_4 red_4 red_7 red_8 red_10"},
	} {
		v := rulestest.Round(rules.Options{Specials: c.specials}, hands, c.turned, "1 1 1 "+c.moves).View(0)
		var got []rules.Card
		for _, move := range v.Moves() {
			got = append(got, lowestEqual(&v, move).Card)
		}
		if cardNames(got) != c.want {
			t.Errorf("%s: %s", c.name, cardNames(got))
		}
	}
}
