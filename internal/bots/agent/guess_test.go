package agent

import (
	"fmt"
	"iter"
	"testing"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestAGuessIsADealThatCouldBeTrue(t *testing.T) {
	eachGame(t, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		var scratch playout.Choices
		var lacks [rules.MaxSeats]rules.Classic
		for step := range steps {
			before, v := step.Before.View(0), step.After.View(step.After.Turn())
			if step.Deal != nil || before.Phase == rules.Passing && v.Phase != rules.Passing {
				clear(lacks[:])
			} else if step.Move.Phase == rules.Playing {
				lacks[before.Turn] |= before.Trick.Denies(step.Move.Card)
			}
			if !v.Asked || v.OnForehead() || v.Phase <= rules.Playing && v.Seq%7 != 0 || unseen(&v).Empty() {
				continue
			}
			guess, weight := newGuesser(playout.Trained(), &v, newRand(&v, 1)).next(&scratch)
			hands := guess.Hands
			if hands[v.Seat] != v.Hand || !(weight >= 1 && weight <= heaviestGuess) {
				t.Fatalf("move %d: own hand %s, weight %v", v.Seq, hands[v.Seat], weight)
			}
			if guess.Need[v.Seat] != int8(v.Bids[v.Seat]-v.Tricks[v.Seat]) || (guess.Due != 0) != (v.Phase > rules.Playing) {
				t.Fatalf("move %d: it needs %d tricks, and %q is due while %s", v.Seq, guess.Need[v.Seat], guess.Due, v.Phase)
			}
			rest := unseen(&v).Plus(v.Hand)
			for seat, hand := range hands[:v.Seats] {
				if hand.Len() != step.After.View(seat).Hand.Len() || hand.Classic&lacks[seat] != 0 || !hand.Minus(rest).Empty() {
					t.Fatalf("move %d: seat %d cannot hold %s", v.Seq, seat, hand)
				}
				rest = rest.Minus(hand)
			}
		}
	})
}

// shareHolding returns how often the guesses give a seat one of those cards.
func shareHolding(v rules.View, seat int, cards rules.Classic) float32 {
	var scratch playout.Choices
	var holding, all float32
	g := newGuesser(playout.Trained(), &v, newRand(&v, 1))
	for range 2000 {
		guess, weight := g.next(&scratch)
		if all += weight; guess.Hands[seat].Classic&cards != 0 {
			holding += weight
		}
	}
	return holding / all
}

func TestGuessesFitTheBids(t *testing.T) {
	// By chance alone, a seat holds one of these 16 in 58 times.
	winners := rules.Deck.Suit(rules.Green) | rules.Wizards
	v := position(t, "red_2", "green_5", "0 1 0")
	if bidder, other := shareHolding(v, 1, winners), shareHolding(v, 2, rules.Wizards); bidder < 0.85 || other > 0.02 {
		t.Errorf("the seat that bid 1 has a trump or a Wizard %.2f of the time, and one that bid 0 a Wizard %.2f", bidder, other)
	}
	v.Scores[1] = -200
	if share := shareHolding(v, 1, winners); share > 0.6 {
		t.Errorf("a seat that has lost 200 points is believed %.2f of the time", share)
	}
	v.Options.HiddenBids, v.Bids = true, [rules.MaxSeats]int{-1, -1, -1, -1}
	if share := shareHolding(v, 1, winners); share < 0.23 || share > 0.32 {
		t.Errorf("with hidden bids the share is %.2f", share)
	}
}

func TestGuessesFitThePlays(t *testing.T) {
	// Seat 2 needs every trick, so it would have overtaken the red 9 if it could.
	higher := rulestest.Hand("red_10 red_11 red_12 red_13").Classic
	couldHave := shareHolding(position(t, "red_2 blue_3", "jester", "0 0 2 0 red_9 red_1 red_4"), 2, higher)
	couldNot := shareHolding(position(t, "red_2 blue_3", "jester", "0 0 2 0 red_9 wizard red_4"), 2, higher)
	if couldHave > couldNot/2 {
		t.Errorf("it holds a higher red %.2f of the time, and %.2f if a Wizard had taken the trick", couldHave, couldNot)
	}
}

func TestTheRaceHalvesItsFieldAndDropsWhatIsClearlyBehind(t *testing.T) {
	run := func(scores func(id, guess int) float32, spent float32) (left []int) {
		r := newRace([]*candidate{{}, {}, {}, {}}, effort{clearLead: 3})
		for guess := range 100 {
			for _, c := range r.field {
				c.latest = scores(c.id, guess)
			}
			r.record()
		}
		r.narrow(spent)
		for _, c := range r.field {
			left = append(left, c.id)
		}
		return left
	}
	near := func(id, guess int) float32 { return float32(40*((id+guess)%4)) + float32(id)/10 }
	far := func(id, guess int) float32 { return near(id, guess) + float32(id/3*60) }
	for want, got := range map[string][]int{"[3 2 1 0]": run(near, 0.4), "[3 2]": run(near, 0.6), "[3]": run(far, 0.1)} {
		if fmt.Sprint(got) != want {
			t.Errorf("%v are left, want %s", got, want)
		}
	}
}

func TestAToleranceEndsARaceThatIsTooCloseToMatter(t *testing.T) {
	for tolerance, want := range map[float32]int{0: 2, 3: 1} {
		r := newRace([]*candidate{{}, {}}, effort{clearLead: 2, tolerance: tolerance})
		for guess := range 200 {
			r.field[guess%2].latest, r.field[1-guess%2].latest = 10, 0
			r.record()
		}
		if r.narrow(0); len(r.field) != want {
			t.Errorf("a tolerance of %v leaves %d moves, want %d", tolerance, len(r.field), want)
		}
	}
}
