package agent

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

// position returns the view of a seat with that hand, at a table of four at which those moves were made.
func position(t *testing.T, hand, turned, moves string) rules.View {
	t.Helper()
	v := rules.View{Seats: 4, Dealer: 3, Hand: rulestest.Hand(hand), Turned: rulestest.Move(turned).Card}
	v.Trump, v.Bids = v.Turned.Suit(), [rules.MaxSeats]int{-1, -1, -1, -1}
	bids := 0
	for word := range strings.FieldsSeq(moves) {
		if m := rulestest.Move(word); m.Phase == rules.Bidding {
			v.Bids[bids] = m.Bid
			bids++
		} else {
			v.Played.Add(m.Card)
		}
	}
	v.Cards = v.Hand.Len()
	v.Round, v.Phase, v.Seat = v.Cards, rules.Bidding, bids
	if bids == v.Seats {
		v.Phase, v.Seat = rules.Playing, v.Played.Len
	} else if v.Turned == rules.Wizard {
		v.Phase, v.Seat = rules.ChoosingTrump, v.Dealer
	}
	if err := v.Restore(); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestNoBlunders(t *testing.T) {
	for _, c := range []struct{ name, hand, turned, moves, good string }{
		{"two Wizards are two tricks", "wizard wizard red_2", "green_5", "", "2"},
		{"whatever the others claim", "wizard wizard red_2", "green_5", "3 3 3", "2"},
		{"the top trumps are tricks", "green_13 green_12 green_11 wizard", "green_5", "0", "3 4"},
		{"Jesters are no tricks", "jester jester red_1", "green_5", "", "0"},
		{"however little the others claim", "jester jester jester", "green_5", "0 0 0", "0"},
		{"name the long, high suit", "blue_13 blue_12 blue_9 red_3 green_5", "wizard", "", "blue"},
		{"needing every trick, lead high trump", "green_13 green_12 green_2", "green_5", "3 0 0 0", "green_13 green_12"},
		{"also when others want tricks", "green_13 green_3", "green_5", "2 0 1 0", "green_13"},
		{"also with a Wizard in hand", "wizard green_13 green_12 green_1", "green_5", "4 0 1 0", "wizard green_13 green_12"},
		{"needing every trick, take this one", "red_10 red_2", "green_5", "0 0 0 2 red_5 red_7 red_3", "red_10"},
		{"win cheaply and keep the Wizard", "red_10 wizard", "green_5", "0 0 0 2 red_5 red_7 red_3", "red_10"},
		{"ruff with the low trump", "green_2 green_13", "green_5", "0 0 0 2 red_5 red_7 red_3", "green_2"},
		{"waste no Wizard on a Wizard", "wizard red_2 blue_3", "green_5", "1 1 0 0 wizard", "red_2 blue_3"},
		{"nor the top trump", "green_13 red_2", "green_5", "1 0 0 1 wizard blue_3 blue_4", "red_2"},
		{"wanting no trick, duck", "red_10 red_2", "green_5", "1 1 0 0 red_5 red_7 red_3", "red_2"},
		{"and do not ruff", "green_2 blue_9", "green_5", "1 1 0 0 red_5 red_7 red_3", "blue_9"},
		{"and duck with the higher card", "red_12 red_1", "jester", "1 1 0 0 red_13 red_7 red_3", "red_12"},
		{"and shed the trump under a Wizard", "green_12 red_2 jester", "green_5", "2 1 0 0 wizard blue_3 blue_4", "green_12"},
		{"and shed the Wizard under a Wizard", "wizard red_2", "green_5", "1 1 0 0 wizard blue_3 blue_4", "wizard"},
	} {
		v := position(t, c.hand, c.turned, c.moves)
		var good []rules.Move
		for word := range strings.FieldsSeq(c.good) {
			good = append(good, rulestest.Move(word))
		}
		// So far ahead, Master has no reason to give up its bid for the sake of breaking another.
		v.Scores[v.Seat] = 1000
		for _, a := range []Agent{Heuristic{}, Search{}, Search{Budget: 1}, Master{}} {
			for seed := range uint64(3) {
				if move := a.Decide(&v, seed, time.Time{}); !slices.Contains(good, move) {
					t.Errorf("%s: %#v with seed %d plays %s, want one of %q", c.name, a, seed, move, c.good)
				}
			}
		}
	}
}

func TestABidIsNeverUnderTheWizardsNorOverTheOtherCards(t *testing.T) {
	rulestest.EachGame(t, 1, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		for step := range steps {
			v := step.After.View(step.After.Turn())
			least, most := (v.Hand.Classic & rules.Wizards).Len(), (v.Hand.Classic &^ rules.Jesters).Len()
			if v.Phase != rules.Bidding || (least == most && v.BarredBid() == least) {
				continue
			}
			for _, a := range []Agent{Beginner{}, Heuristic{}, Search{Budget: 500}, Master{Budget: 200}} {
				if bid := a.Decide(&v, 1, time.Time{}).Bid; bid < least || bid > most {
					t.Errorf("%T bids %d on %s after %v", a, bid, v.Hand.Classic, v.Bids)
				}
			}
		}
	})
}

func TestNobodyWhoNeedsEveryTrickLeadsALowTrump(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		low := rules.NewCard(rules.Green, 2+rng.IntN(4))
		hand := rulestest.Hand("green_13").With(low)
		for range rng.IntN(4) {
			hand = hand.With([...]rules.Card{rules.Wizard, rules.NewCard(rules.Green, 12), rules.NewCard(rules.Green, 11)}[rng.IntN(3)])
		}
		v := position(t, hand.String(), "green_1", fmt.Sprint(hand.Len(), rng.IntN(2), rng.IntN(2), rng.IntN(2)))
		for _, a := range []Agent{Beginner{}, Heuristic{}, Search{Budget: 5000}, Master{Budget: 1000}} {
			if a.Decide(&v, 1, time.Time{}).Card == low {
				t.Errorf("%T leads %s from %s after bids %v", a, low, hand, v.Bids[:4])
			}
		}
	}
}
