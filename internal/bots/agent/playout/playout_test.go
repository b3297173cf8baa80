package playout

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func dealt(seats int, options rules.Options, d rules.Deal) Table {
	t := NewTable(seats, d.Hands[0].Len(), d.Dealer, d.Turned, options)
	t.Hands = d.Hands
	return t
}

func TestATableFollowsTheRules(t *testing.T) {
	follow := func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		var table Table
		for step := range steps {
			g := &step.Before
			if step.Deal != nil {
				table = dealt(g.Seats(), g.Options(), *step.Deal)
				if swap := step.After.View(0).Swap; swap.Made() {
					table.Trump, table.Hands[swap.Seat] = rules.NoSuit, step.After.View(swap.Seat).Hand
				}
				continue
			}
			v := g.View(g.Turn())
			switch {
			case v.Phase == rules.Bidding && !v.Options.Canadian && table.Bidder(v.Seat).Barred != v.BarredBid():
				t.Fatalf("move %d: bid %d is barred, want %d", v.Seq, table.Bidder(v.Seat).Barred, v.BarredBid())
			case v.Phase == rules.Playing && (table.Turn != v.Seat || table.Legal() != v.LegalCards().Distinct() || table.Lacks(v.Seat)&v.Hand.Classic != 0):
				t.Fatalf("move %d: seat %d may play %s, want seat %d and %s", v.Seq, table.Turn, table.Legal(), v.Seat, v.LegalCards())
			case table.Due.Has(rules.Juggler) != (v.Phase == rules.Passing), (table.Due != 0) != (v.Phase > rules.Playing):
				t.Fatalf("move %d: %q is due while %s", v.Seq, table.Due, v.Phase)
			}
			table.Apply(g.Turn(), step.Move)
			for seat := range g.Seats() {
				if want := step.After.Total(seat) - g.Total(seat); table.Left == 0 && table.Due == 0 && table.Score(seat) != want {
					t.Fatalf("round %d: seat %d scores %d, want %d", g.Round(), seat, table.Score(seat), want)
				}
			}
		}
	}
	rulestest.EachGame(t, 2, follow)
	rulestest.EachVariantGame(t, 60, follow)
}

func TestRateSeesOneHandAndKeepsEachPatternInItsTable(t *testing.T) {
	starts := [...]int32{byPosition, byStage, byRivals, byControl, byTable, byShape, byRuff, byCompany, classicWeights}
	rulestest.EachGame(t, 1, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		var table Table
		for step := range steps {
			if step.Deal != nil {
				table = dealt(step.After.Seats(), step.After.Options(), *step.Deal)
				continue
			}
			if step.Move.Phase == rules.Playing {
				alone, open, hidden := table, Choices{Training: true}, Choices{Training: true}
				alone.Hands = Hands{}
				alone.Hands[table.Turn] = table.Hands[table.Turn]
				Trained().Rate(&table, &open)
				Trained().Rate(&alone, &hidden)
				if listed, err := rules.NewHand(open.Cards[:open.Len]...); open != hidden || listed != table.Legal() {
					t.Fatalf("rated %s of %s: %v", listed, table.Legal(), err)
				}
				for _, weights := range open.Weights[:open.Len] {
					for pattern, w := range weights {
						if w < starts[pattern] || w >= starts[pattern+1] {
							t.Fatalf("weight %d is not one of pattern %d", w, pattern)
						}
					}
				}
			}
			table.Apply(step.Before.Turn(), step.Move)
		}
	})
}

// A model that no longer fits the patterns still loads and plays, only badly.
func TestTheTrainedModelPlaysWell(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		const rounds = 500
		var scratch Choices
		exact := 0
		for i := range rounds {
			table := dealt(seats, rules.Options{}, rules.Shuffle(rng, seats, 1+i%(rules.DeckSize/seats), 0))
			Trained().Finish(&table, &scratch)
			for seat := range seats {
				exact += bit(table.Score(seat) > 0)
			}
		}
		if share := float64(exact) / float64(rounds*seats); share < 0.7 {
			t.Errorf("%d seats make %.2f of their bids", seats, share)
		}
	}
}

func TestTheModelPlaysTheSpecialCardsWell(t *testing.T) {
	rng, options := rand.New(rand.NewPCG(1, 1)), rules.Options{Specials: rules.AllSpecials.Without(rules.Werewolf)}
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		const rounds = 2000
		var scratch Choices
		exact, unclaimed := 0, 0
		for i := range rounds {
			table := dealt(seats, options, options.Shuffle(rng, seats, 1+i%(rules.DeckSize/seats), 0))
			Trained().Finish(&table, &scratch)
			for seat := range seats {
				exact, unclaimed = exact+bit(table.Score(seat) > 0), unclaimed-int(table.Need[seat])
			}
		}
		share, bias := float64(exact)/float64(rounds*seats), float64(unclaimed)/float64(rounds*seats)
		if share < 0.6 || max(bias, -bias) > 0.15 {
			t.Errorf("%d seats make %.2f of their bids, and take %.2f tricks more than they bid", seats, share, bias)
		}
	}
}

func TestAModelReadsBack(t *testing.T) {
	var file bytes.Buffer
	if err := Trained().Write(&file); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(bytes.NewReader(file.Bytes()[:file.Len()/2])); err == nil {
		t.Error("half a file reads")
	}
	if m, err := Read(&file); err != nil || *m != *Trained() {
		t.Errorf("the model has changed: %v", err)
	}
}

func TestNearestBid(t *testing.T) {
	for _, c := range []struct {
		wanted       float64
		barred, want int
	}{{1.4, -1, 1}, {1.6, -1, 2}, {-2, -1, 0}, {9, -1, 3}, {1.2, 1, 2}, {0.8, 1, 0}, {-1, 0, 1}, {3.4, 3, 2}} {
		if got := NearestBid(c.wanted, 3, c.barred); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

// BenchmarkFinish plays out a round of ten cards each among four.
func BenchmarkFinish(b *testing.B) {
	rng, scratch := rand.New(rand.NewPCG(1, 1)), new(Choices)
	tables := make([]Table, 1000)
	for i := range tables {
		tables[i] = dealt(4, rules.Options{}, rules.Shuffle(rng, 4, 10, 0))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		table := tables[i%len(tables)]
		Trained().Finish(&table, scratch)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/40, "ns/card")
}
