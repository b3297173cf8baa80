package rules_test

import (
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestWhoTakesTheTrick(t *testing.T) {
	for _, c := range []struct {
		name, trump, trick string
		winner             int
	}{
		{"the highest card of the suit", "green", "red_4 red_12 red_9", 1},
		{"a higher card of another suit is a discard", "green", "red_4 blue_13 red_5", 2},
		{"the lowest trump beats the highest card", "green", "red_13 green_1 red_12", 1},
		{"the highest trump", "green", "red_13 green_1 green_2", 2},
		{"a Wizard beats the highest trump", "green", "green_13 wizard green_12", 1},
		{"the first of two Wizards", "green", "red_2 wizard wizard", 1},
		{"the card after a Jester sets the suit", "green", "jester red_1 blue_13", 1},
		{"the first of Jesters alone", "green", "jester jester jester jester", 0},
		{"any card beats a Jester", "none", "jester jester blue_1", 2},
		{"a Wizard after a Jester", "red", "jester wizard red_13", 1},
		{"without trump the suit led holds", "none", "red_1 blue_13 green_13 yellow_13 jester jester", 0},
	} {
		trick := rulestest.Trick(c.trick)
		if got := trick.Winning(rulestest.Move(c.trump).Suit); got != c.winner {
			t.Errorf("%s: card %d of %q wins, want %d", c.name, got, c.trick, c.winner)
		}
	}
}

func TestWhatMayBePlayed(t *testing.T) {
	for _, c := range []struct{ name, trick, hand, legal string }{
		{"any card may be led", "", "red_9 blue_2 jester", "red_9 blue_2 jester"},
		{"the suit must be followed", "red_4", "red_9 red_1 blue_2", "red_1 red_9"},
		{"Wizards and Jesters are always allowed", "red_4", "red_9 blue_2 wizard jester jester", "red_9 wizard jester jester"},
		{"without the suit any card will do", "red_4", "blue_2 green_3 wizard", "blue_2 green_3 wizard"},
		{"the card after a Jester sets the suit", "jester red_4", "red_9 blue_2", "red_9"},
		{"Jesters alone set no suit", "jester jester", "red_9 blue_2", "red_9 blue_2"},
		{"a Wizard that leads sets no suit", "wizard red_4", "red_9 blue_2", "red_9 blue_2"},
		{"a Wizard after a Jester sets no suit", "jester wizard red_4", "red_9 blue_2", "red_9 blue_2"},
		{"a Wizard after a suit card leaves the suit", "red_4 wizard", "red_9 blue_2", "red_9"},
	} {
		trick := rulestest.Trick(c.trick)
		if got := rulestest.Hand(c.hand).Playable(trick.Suit()); got != rulestest.Hand(c.legal) {
			t.Errorf("%s: may play %q, want %q", c.name, got, c.legal)
		}
	}
}

func TestScore(t *testing.T) {
	for _, c := range []struct{ bid, tricks, score int }{{0, 0, 20}, {3, 3, 50}, {20, 20, 220}, {0, 1, -10}, {1, 0, -10}, {2, 5, -30}, {5, 2, -30}} {
		if got := rules.Score(c.bid, c.tricks); got != c.score {
			t.Errorf("bid %d and took %d: %d points, want %d", c.bid, c.tricks, got, c.score)
		}
	}
}

func TestCardsAreSpelledOneWay(t *testing.T) {
	if rules.Deck.Len() != 60 || rules.Deck.Distinct().Len() != 54 {
		t.Fatalf("the deck is %s", rules.Deck)
	}
	for n := range 256 {
		c := rules.Card(n)
		if got, err := rules.ParseCard(c.String()); c.Valid() && (got != c || err != nil) {
			t.Errorf("%s reads back as %s, %v", c, got, err)
		}
	}
	for _, name := range []string{"", "none", "red", "red_0", "red_14", "red_07", "purple_3", "wizard_1", "RED_7", "red_7:blue", "dragon:wizard", "cloud:", "cloud:jester"} {
		if c, err := rules.ParseCard(name); err == nil {
			t.Errorf("%q reads as %s", name, c)
		}
	}
}

func TestHandsCountWizardsAndJesters(t *testing.T) {
	a, b := rulestest.Hand("wizard red_1 wizard jester"), rulestest.Hand("wizard blue_2 jester")
	for want, got := range map[string]rules.Hand{
		"red_1 blue_2 wizard wizard wizard jester jester": a.Plus(b),
		"red_1 wizard":                      a.Minus(b),
		"red_1 wizard jester":               a.Without(rules.Wizard),
		"red_1 wizard wizard jester jester": a.With(rules.Jester),
	} {
		if got.String() != want || got != rulestest.Hand(want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBeatersAgreesWithWinning(t *testing.T) {
	for trump := rules.NoSuit; trump <= rules.Yellow; trump++ {
		for led := range rules.Deck.All() {
			for c := range rules.Deck.All() {
				trick := rules.Trick{Len: 2, Cards: [rules.MaxSeats]rules.Card{led, c}}
				if rules.Beaters(led, trump).Has(c) != (trick.Winning(trump) == 1) {
					t.Fatalf("%s on %s, with %s as trump", c, led, trump)
				}
			}
		}
	}
}
