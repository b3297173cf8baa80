package evaluate

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func seats(names string) (entrants []Entrant) {
	for name := range strings.FieldsSeq(names) {
		entrants = append(entrants, rulestest.Must(ByName(name)))
	}
	return entrants
}

func run(p Plan) *Report { return rulestest.Must(Run(context.Background(), p, func() {})) }

type agentFunc func(v *rules.View) rules.Move

func (f agentFunc) Decide(v *rules.View, _ uint64, _ time.Time) rules.Move { return f(v) }

func TestNoRotationRepeatsAGame(t *testing.T) {
	for names, want := range map[string]int{
		"search search search search": 1, "search random search random": 2, "search search random random": 4, "search random simple": 3,
	} {
		if p := (Plan{Seats: seats(names)}); p.Rotations() != want {
			t.Errorf("%s: %d rotations, want %d", names, p.Rotations(), want)
		}
	}
}

// Copies of one agent under three names hold every hand in turn, so duplicate play must score them alike.
func TestLuckCancelsOut(t *testing.T) {
	h := agent.Heuristic{}
	r := run(Plan{Seats: []Entrant{{"a", h}, {"b", h}, {"c", h}}, Games: 30, Options: rules.Options{Rounds: 4}})
	for _, a := range r.Agents {
		if math.Abs(a.WinRate-1.0/3) > 1e-9 || a.MeanScore != r.Agents[0].MeanScore || *a.WinRateMargin > 1e-6 || r.Deals != 10 {
			t.Errorf("%+v, after %d sequences of deals", a, r.Deals)
		}
	}
}

func TestFiguresAgreeWithTheGames(t *testing.T) {
	p := Plan{Seats: seats("heuristic random random"), Games: 7, Seed: 3, Options: rules.Options{Rounds: 2}}
	var score, exactInRound2 float64
	for number := range p.Games {
		r := rulestest.Must(newTable(&p).play(t.Context(), number))
		for seat, name := range r.names {
			if name == "random" {
				score += float64(r.game.Total(seat))
				if r.game.Scoreboard()[1].Scores[seat] > 0 {
					exactInRound2++
				}
			}
		}
	}
	games := 0
	r := rulestest.Must(Run(context.Background(), p, func() { games++ }))
	heuristic, random := r.Agents[0], r.Agents[1]
	if games != 7 || r.Deals != 3 || random.MeanScore != score/14 || random.BidAccuracyByRound[1] != exactInRound2/14 ||
		math.Abs(heuristic.WinRate+2*random.WinRate-1) > 1e-9 {
		t.Errorf("after %d games: %+v; want score %v and accuracy %v", games, r, score/14, exactInRound2/14)
	}
}

func TestTheIntervalHoldsTheTruth95TimesIn100(t *testing.T) {
	rng, held := rand.New(rand.NewPCG(1, 1)), 0
	for range 4000 {
		var m mean
		for range 6 {
			m.add(int(math.Round(400+100*rng.NormFloat64())), 4)
		}
		if math.Abs(m.value()-100) <= *m.margin() {
			held++
		}
	}
	if held < 3760 || held > 3840 {
		t.Errorf("held %d times in 4000", held)
	}
}

func TestAnIllegalMoveIsAnError(t *testing.T) {
	cheat := Entrant{"cheat", agentFunc(func(*rules.View) rules.Move { return rules.PlaceBid(9) })}
	_, err := Run(context.Background(), Plan{Seats: append(seats("random random"), cheat), Games: 1 << 30}, func() {})
	if err == nil || !strings.Contains(err.Error(), "cheat made an illegal move") {
		t.Error(err)
	}
}

func TestCancellingEndsTheRun(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	if _, err := Run(ctx, Plan{Seats: seats("random random random"), Games: 1 << 30}, sync.OnceFunc(cancel)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestTables(t *testing.T) {
	r := Report{Games: 8, Deals: 2, Seed: 1, Agents: []Row{{
		Name: "search", Seats: 1, WinRate: 0.5, WinRateMargin: new(0.1), MeanScore: 410, BidAccuracy: 0.8,
		BidAccuracyByRound: []float64{0.9, 0.7}, BidAccuracyByRoundMargin: []*float64{new(0.02), nil}, DecisionMsMean: 3, DecisionMsP99: 8,
	}}}
	var out strings.Builder
	if err := r.WriteTables(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"search 1 50.0 ± 10.0 410.0 80.0 3.0000 8.0000", "round search 1 90.0 ± 2.0 2 70.0"} {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

// The full measurements take minutes. These are small enough for every run, and catch a collapse.
func TestSearchBeatsTheOthers(t *testing.T) {
	search := Entrant{"search", agent.Search{Budget: 300}}
	for _, others := range []string{"heuristic heuristic heuristic", "simple simple simple", "random_bidder heuristic heuristic"} {
		r := run(Plan{Seats: append([]Entrant{search}, seats(others)...), Games: 24, Seed: 11, Options: rules.Options{Quick: true}})
		for _, other := range r.Agents[1:] {
			if got := r.Agents[0]; got.MeanScore <= other.MeanScore || got.BidAccuracy < 0.6 {
				t.Errorf("against %s: score %.0f to %.0f, exact bids %.2f", others, got.MeanScore, other.MeanScore, got.BidAccuracy)
			}
		}
	}
}
