package rules_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

const threeHands = "red_7 blue_9 | red_2 green_4 | wizard blue_1"

func reasonOf(err error) rules.Reason {
	if refusal, ok := errors.AsType[*rules.Refusal](err); ok && refusal.Message != "" {
		return refusal.Reason
	}
	return ""
}

func TestARefusalHasAReasonAndChangesNothing(t *testing.T) {
	for _, c := range []struct {
		name, turned, before string
		seat                 int
		move                 string
		reason               rules.Reason
	}{
		{"a bid out of turn", "green_5", "", 1, "0", rules.NotYourTurn},
		{"a second bid", "green_5", "1", 0, "1", rules.NotYourTurn},
		{"a seat that is not there", "green_5", "", 7, "1", rules.NotYourTurn},
		{"the turn comes before the card", "green_5", "1 0 0", 1, "yellow_1", rules.NotYourTurn},
		{"a move after the game", "green_5", "1 0 0 red_7 red_2 wizard blue_1 blue_9 green_4", rules.Nobody, "0", rules.NotYourTurn},
		{"trump from a seat that did not deal", "wizard", "", 0, "red", rules.NotYourTurn},
		{"a bid before trump", "wizard", "", 2, "1", rules.WrongPhase},
		{"trump when a card has set it", "green_5", "", 0, "red", rules.WrongPhase},
		{"a card before the bids", "green_5", "", 0, "red_7", rules.WrongPhase},
		{"no trump on a Wizard", "wizard", "", 2, "none", rules.NoSuchSuit},
		{"a bid above the hand", "green_5", "", 0, "3", rules.BidOutOfRange},
		{"a bid below 0", "green_5", "", 0, "-1", rules.BidOutOfRange},
		{"the dealer makes the bids even", "green_5", "1 0", 2, "1", rules.BidsAddUp},
		{"another seat's card", "green_5", "1 0 0", 0, "red_2", rules.CardNotHeld},
		{"a card played twice", "green_5", "1 0 0 red_7 red_2 wizard", 2, "wizard", rules.CardNotHeld},
		{"trump in place of the suit", "green_5", "1 0 0 red_7", 1, "green_4", rules.MustFollow},
	} {
		g := rulestest.Round(rules.Options{UnevenBids: true}, threeHands, c.turned, c.before)
		before := *g
		if err := g.Apply(c.seat, rulestest.Move(c.move)); reasonOf(err) != c.reason || *g != before {
			t.Errorf("%s: got %q (%v), want %q and no change", c.name, reasonOf(err), err, c.reason)
		}
	}
}

func TestTheTurnedCardSetsTrump(t *testing.T) {
	for _, c := range []struct {
		turned, moves string
		trump         rules.Suit
		phase         rules.Phase
		turn          int
	}{
		{"green_5", "", rules.Green, rules.Bidding, 0},
		{"jester", "", rules.NoSuit, rules.Bidding, 0},
		{"wizard", "", rules.NoSuit, rules.ChoosingTrump, 2},
		{"wizard", "yellow", rules.Yellow, rules.Bidding, 0},
	} {
		v := rulestest.Round(rules.Options{}, threeHands, c.turned, c.moves).View(0)
		if v.Trump != c.trump || v.Phase != c.phase || v.Turn != c.turn {
			t.Errorf("%+v: trump %s, phase %s, turn %d", c, v.Trump, v.Phase, v.Turn)
		}
	}
}

func TestUnevenBidsBindTheDealerAlone(t *testing.T) {
	for bids, want := range map[string][]int{"": {0, 1, 2}, "2": {0, 1, 2}, "0 0": {0, 1}, "1 0": {0, 2}, "1 1": {1, 2}, "2 1": {0, 1, 2}} {
		g := rulestest.Round(rules.Options{UnevenBids: true}, threeHands, "green_5", bids)
		if v := g.View(g.Turn()); !slices.Equal(v.LegalBids(), want) {
			t.Errorf("after bids %q: may bid %v, want %v", bids, v.LegalBids(), want)
		}
	}
}

func TestHiddenBidsShowOnceAllAreIn(t *testing.T) {
	g := rulestest.Round(rules.Options{HiddenBids: true}, threeHands, "green_5", "2 1")
	for seat, want := range map[int][3]int{0: {2, -1, -1}, 1: {-1, 1, -1}, 2: {-1, -1, -1}, rules.Nobody: {-1, -1, -1}} {
		if v := g.View(seat); [3]int(v.Bids[:]) != want {
			t.Errorf("seat %d sees bids %v, want %v", seat, v.Bids[:3], want)
		}
	}
	rulestest.Play(g, "0")
	if v := g.View(rules.Nobody); [3]int(v.Bids[:]) != [3]int{2, 1, 0} {
		t.Errorf("with all bids in, a watcher sees %v", v.Bids[:3])
	}
}

func TestTheSizesOfTheRounds(t *testing.T) {
	for _, c := range []struct {
		seats   int
		options rules.Options
		sizes   string
	}{
		{3, rules.Options{}, "[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20]"},
		{4, rules.Options{}, "[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]"},
		{5, rules.Options{}, "[1 2 3 4 5 6 7 8 9 10 11 12]"},
		{6, rules.Options{Rounds: 20}, "[1 2 3 4 5 6 7 8 9 10]"},
		{4, rules.Options{Rounds: 3}, "[1 2 3]"},
		{3, rules.Options{Quick: true}, "[2 4 6 8 10 12 14 16 18 20]"},
		{4, rules.Options{Quick: true}, "[1 3 5 7 9 11 13 15]"},
		{5, rules.Options{Quick: true}, "[2 4 6 8 10 12]"},
		{6, rules.Options{Quick: true, Rounds: 2}, "[2 4]"},
		{3, rules.Options{Tournament: true}, "[2 4 6 8 10 12 14 16 18 20]"},
		{4, rules.Options{Tournament: true}, "[1 3 5 7 9 11 12 13 14 15]"},
		{5, rules.Options{Tournament: true}, "[2 4 5 6 7 8 9 10 11 12]"},
		{6, rules.Options{Tournament: true}, "[1 2 3 4 5 6 7 8 9 10]"},
		{4, rules.Options{Tournament: true, Rounds: 3}, "[1 3 5]"},
	} {
		var sizes []int
		for step := range rulestest.Steps(c.seats, c.options, 1) {
			if step.Deal != nil {
				sizes = append(sizes, step.Deal.Hands[0].Len())
			}
		}
		if fmt.Sprint(sizes) != c.sizes {
			t.Errorf("%d seats, %+v: hands of %v, want %s", c.seats, c.options, sizes, c.sizes)
		}
	}
}

func TestTablesThatCannotBePlayed(t *testing.T) {
	for _, c := range []struct {
		seats   int
		options rules.Options
	}{
		{2, rules.Options{}}, {7, rules.Options{}},
		{4, rules.Options{Rounds: -1}}, {4, rules.Options{Rounds: 21}},
		{4, rules.Options{TurnSeconds: -1}}, {4, rules.Options{TurnSeconds: 3601}},
		{4, rules.Options{Specials: 128}},
	} {
		if _, err := rules.NewGame(c.seats, c.options); reasonOf(err) != rules.BadOptions {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestDealsThatCannotHappen(t *testing.T) {
	g := rulestest.Must(rules.NewGame(3, rules.Options{}))
	if err := g.Deal(rulestest.Deal("red_1 | red_2 | red_3", "red_4")); err != nil {
		t.Fatal(err)
	}
	if err := g.Deal(rulestest.Deal(threeHands, "green_5")); reasonOf(err) != rules.BadDeal {
		t.Errorf("a deal in mid-round: %v", err)
	}
	rulestest.Play(&g, "0 0 0 red_1 red_2 red_3")
	for _, c := range []struct {
		name, hands, turned string
		dealer              int
	}{
		{"the same dealer again", threeHands, "green_5", 2},
		{"a card in two hands", "red_7 blue_9 | red_7 green_4 | wizard blue_1", "green_5", 0},
		{"a turned card in a hand", threeHands, "red_7", 0},
		{"five Wizards", "wizard wizard | wizard wizard | red_1 red_2", "wizard", 0},
		{"a short hand", "red_7 blue_9 | red_2 | wizard blue_1", "green_5", 0},
		{"a fourth hand", threeHands + "| yellow_1 yellow_2", "green_5", 0},
		{"nothing turned", threeHands, "", 0},
	} {
		before, d := g, rulestest.Deal(c.hands, c.turned)
		d.Dealer = c.dealer
		if err := g.Deal(d); reasonOf(err) != rules.BadDeal || g != before {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestEqualTotalsShareThePlace(t *testing.T) {
	g := rulestest.Round(rules.Options{}, "red_1 | red_2 | red_3 | red_4", "green_5", "0 1 0 0 red_1 red_2 red_3 red_4")
	for seat, want := range [][2]int{{20, 1}, {-10, 3}, {20, 1}, {-10, 3}} {
		if got := [2]int{g.Total(seat), g.Place(seat)}; got != want {
			t.Errorf("seat %d has total and place %v, want %v", seat, got, want)
		}
	}
}

func TestTheFirstDealIsByLot(t *testing.T) {
	const deals = 24_000
	g, rng := rulestest.Must(rules.NewGame(4, rules.Options{})), rand.New(rand.NewPCG(1, 1))
	dealers, cards := map[int]int{}, map[rules.Card]int{}
	for range deals {
		d := g.NextDeal(rng)
		dealers[d.Dealer]++
		cards[d.Hands[0].First()]++
	}
	near := func(got, want int) bool { return (got-want)*(got-want) < 25*want } // five standard deviations
	for seat := range 4 {
		if !near(dealers[seat], deals/4) {
			t.Errorf("seat %d dealt first %d times in %d", seat, dealers[seat], deals)
		}
	}
	for c := range rules.Deck.All() {
		want := deals / 60
		if c.Suit() == rules.NoSuit {
			want *= rules.Copies
		}
		if !near(cards[c], want) {
			t.Errorf("%s was dealt %d times, want about %d", c, cards[c], want)
		}
	}
	if first, second := rules.SecureRand().Uint64(), rules.SecureRand().Uint64(); first == second {
		t.Error("two secure sources start alike")
	}
}
