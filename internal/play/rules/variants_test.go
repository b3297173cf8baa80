package rules_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

func TestARefusalNamesBothOptions(t *testing.T) {
	for names, options := range map[string]rules.Options{
		"hidden_bids and uneven_bids exclude":  {HiddenBids: true, UnevenBids: true},
		"hidden_bids and canadian exclude":     {HiddenBids: true, Canadian: true},
		"secret_bids and uneven_bids exclude":  {SecretBids: true, UnevenBids: true},
		"secret_bids and canadian exclude":     {SecretBids: true, Canadian: true},
		"tournament and quick exclude":         {Tournament: true, Quick: true},
		"first_game and quick exclude":         {FirstGame: true, Quick: true},
		"first_game and tournament exclude":    {FirstGame: true, Tournament: true},
		"first_game and special_cards exclude": {FirstGame: true, Specials: rules.AllSpecials},
		"dragon and fairy come together":       {Specials: rulestest.Hand("dragon bomb").Specials},
		"dragon and fairy come together or":    {Specials: rulestest.Hand("fairy").Specials},
	} {
		refusal, ok := errors.AsType[*rules.Refusal](options.Validate())
		if !ok || !strings.HasPrefix(refusal.Message, names) || !strings.HasPrefix(names, strings.Join(refusal.Options, " and ")+" ") {
			t.Errorf("%s: got %+v", names, refusal)
		}
	}
}

func TestSecretBidsShowOnlyAfterTheLastTrick(t *testing.T) {
	g := rulestest.Round(rules.Options{SecretBids: true}, threeHands, "green_5", "")
	for move := range strings.FieldsSeq("2 1 0 red_7 red_2 wizard blue_1 blue_9 green_4") {
		other, watcher := g.View(1), g.View(rules.Nobody)
		want(t, "before "+move, fmt.Sprint(other.Bids[0], other.Bids[2], watcher.Bids[:3]), "-1 -1 [-1 -1 -1]")
		rulestest.Play(g, move)
	}
	v := g.View(rules.Nobody)
	want(t, "at the end", fmt.Sprint(v.Bids[:3], g.Scoreboard()[0].Bids), "[2 1 0] [2 1 0]")
}

// secondRound returns a game after a first round with those bids, whose trick seat 0 takes. Seat 0 deals now.
func secondRound(t *testing.T, options rules.Options, firstBids string) *rules.Game {
	g := rulestest.Must(rules.NewGame(3, options))
	second := rulestest.Deal(threeHands, "green_5")
	second.Dealer = 0
	first := g.Deal(rulestest.Deal("red_3 | red_2 | red_1", "green_5"))
	rulestest.Play(&g, firstBids+" red_3 red_2 red_1")
	if err := errors.Join(first, g.Deal(second)); err != nil {
		t.Fatal(err)
	}
	return &g
}

func TestTheCanadianRuleBindsADealerWhoLeadsAloneInTheLastRound(t *testing.T) {
	for _, c := range []struct {
		name            string
		rounds          int
		firstBids, bids string
		due             string
	}{
		{"the dealer leads alone", 2, "1 0 0", "1 0", "seat 0: bid 0, bid 2"},
		{"0 is always allowed", 2, "1 0 0", "1 1", "seat 0: bid 0, bid 1, bid 2"},
		{"the bids are over already", 2, "1 0 0", "2 1", "seat 0: bid 0, bid 1, bid 2"},
		{"before the last round", 3, "1 0 0", "1 0", "seat 0: bid 0, bid 1, bid 2"},
		{"the lead is shared", 2, "0 1 1", "1 0", "seat 0: bid 0, bid 1, bid 2"},
		{"another seat leads", 2, "0 0 1", "1 0", "seat 0: bid 0, bid 1, bid 2"},
		{"the seat that leads does not deal", 2, "0 1 0", "1", "seat 2: bid 0, bid 1, bid 2"},
	} {
		g := secondRound(t, rules.Options{Canadian: true, Rounds: c.rounds}, c.firstBids)
		rulestest.Play(g, c.bids)
		want(t, c.name, asks(g), c.due)
	}
}

func TestOnAForeheadEachSeatSeesEveryCardButItsOwn(t *testing.T) {
	g := rulestest.Round(rules.Options{Forehead: true}, "red_7 | wizard | blue_2", "wizard", "")
	sees := func(seat int) string { v := g.View(seat); return fmt.Sprintf("[%s] %v", v.Hand, v.Foreheads[:3]) }
	for move := range strings.FieldsSeq("red 0 1 0") {
		want(t, "seat 0", sees(0), "[] [none wizard blue_2]")
		want(t, "the dealer", sees(2), "[] [red_7 wizard none]")
		want(t, "a watcher", sees(rules.Nobody), "[] [none none none]")
		rulestest.Play(g, move)
	}
	want(t, "once the bids are in", sees(0), "[red_7] [none none none]")
	g = rulestest.Round(rules.Options{Forehead: true}, threeHands, "green_5", "")
	want(t, "with two cards", sees(0), "[red_7 blue_9] [none none none]")
}

func TestAForeheadRoundIsDealtWithoutSpecialCards(t *testing.T) {
	options, rng := rules.Options{Forehead: true, Specials: rules.AllSpecials}, rand.New(rand.NewPCG(1, 1))
	for cards, specials := range map[int]rules.Specials{1: 0, 2: rules.AllSpecials} {
		var seen rules.Specials
		for range 200 {
			d := options.Shuffle(rng, 6, cards, 0)
			seen |= d.Hands[0].Plus(d.Hands[5]).With(d.Turned).Specials
		}
		want(t, fmt.Sprint("in hands of ", cards), seen, specials)
	}
}

func TestATournamentRanksEqualTotalsByExactBids(t *testing.T) {
	v := rules.View{Seats: 4, Scores: [6]int{50, 50, 50, 60}, ExactBids: [6]int8{2, 3, 2, 1}}
	want(t, "places", fmt.Sprint(v.Place(0), v.Place(1), v.Place(2), v.Place(3)), "3 2 3 1")

	for _, tournament := range []bool{true, false} {
		// Seat 0 makes both bids of 0. Seat 1 misses its bid by one, and then takes three tricks as bid.
		g := rulestest.Must(rules.NewGame(4, rules.Options{Tournament: tournament, Quick: !tournament, Rounds: 2}))
		first := g.Deal(rulestest.Deal("red_1 | red_2 | red_3 | red_4", "green_5"))
		rulestest.Play(&g, "0 1 1 0 red_1 red_2 red_3 red_4")
		d := rulestest.Deal("red_1 red_2 red_3 | wizard wizard wizard | red_4 red_5 red_6 | red_7 red_8 red_9", "green_5")
		d.Dealer = 0
		if err := errors.Join(first, g.Deal(d)); err != nil {
			t.Fatal(err)
		}
		rulestest.Play(&g, "3 1 1 0 wizard red_4 red_7 red_1 wizard red_5 red_8 red_2 wizard red_6 red_9 red_3")
		want(t, "totals and exact bids", fmt.Sprint(g.Total(0), g.Total(1), g.ExactBids(0), g.ExactBids(1)), "40 40 2 1")
		want(t, "seat 1 comes second", g.Place(0) == 1 && g.Place(1) == 2, tournament)
	}
}

func TestInAFirstGameAWizardAndThenAJesterComeUp(t *testing.T) {
	for seed := range uint64(40) {
		var lessons []string
		for step := range rulestest.Steps(3+int(seed%4), rules.Options{FirstGame: true}, seed) {
			if d := step.Deal; d != nil {
				lessons = append(lessons, fmt.Sprint(d.Hands[0].Len(), " ", d.Hands[0].Classic&^rules.SuitCards))
				want(t, "there is trump", d.Turned.Suit().Valid(), true)
			}
		}
		want(t, "seat 0 holds", strings.Join(lessons, ", "), "1 , 2 wizard, 3 jester")
	}
}
