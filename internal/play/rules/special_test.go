package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

var anniversary = rules.Options{Specials: rules.AllSpecials}

// asks says what the game waits for, such as "seat 1: bid 0, bid 2".
func asks(g *rules.Game) string {
	v := g.View(g.Turn())
	var moves []string
	for _, m := range v.Moves() {
		moves = append(moves, m.String())
	}
	return fmt.Sprintf("seat %d: %s", v.Turn, strings.Join(moves, ", "))
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestTheSevenAreAddedToTheSixtyAndAddNoRound(t *testing.T) {
	want(t, "the special cards", anniversary.Deck().Minus(rules.Options{}.Deck()).String(), "dragon fairy bomb werewolf juggler cloud shapeshifter")
	want(t, "cards", anniversary.Deck().Len(), 67)
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		var last *rules.Deal
		for step := range rulestest.Steps(seats, anniversary, 1) {
			if step.Deal != nil {
				last = step.Deal
			}
		}
		want(t, "the last hand's size", last.Hands[0].Len(), 60/seats)
		want(t, "the last round has a turned card", last.Turned.Valid(), true)
	}
}

func TestTheBestCard(t *testing.T) {
	for _, c := range []struct {
		name, trick string // green is trump
		best        int
	}{
		{"the Dragon beats a Wizard and trump", "wizard green_13 dragon", 2},
		{"a later Wizard leaves the Dragon", "dragon wizard shapeshifter:wizard", 0},
		{"the Fairy takes the Dragon after it", "fairy wizard dragon", 0},
		{"the Fairy takes the Dragon before it", "dragon wizard fairy", 2},
		{"the Fairy ranks below a Jester", "fairy jester jester", 1},
		{"the Fairy ranks below any suit card", "fairy red_1 blue_13", 1},
		{"the Fairy is the last that applies", "bomb fairy", 1},
		{"the Bomb is no Jester", "bomb jester fairy", 1},
		{"the best card beside the Bomb", "red_4 bomb red_9", 2},
		{"the Juggler beats the 7", "red_7 juggler:red red_1", 1},
		{"the Juggler loses to the 8", "juggler:red red_8 red_1", 1},
		{"the Juggler as trump", "red_13 juggler:green green_7", 1},
		{"the Juggler in another suit is a discard", "red_1 juggler:blue jester", 0},
		{"the Cloud beats the 9 and the Juggler", "red_9 juggler:red cloud:red", 2},
		{"the Cloud loses to the 10", "cloud:red red_10 red_1", 1},
		{"the Cloud as trump", "red_13 green_9 cloud:green", 2},
		{"the Cloud in another suit is a discard", "red_1 cloud:blue jester", 0},
		{"the Shapeshifter as the first Wizard", "green_13 shapeshifter:wizard wizard", 1},
		{"the Shapeshifter as a later Wizard", "wizard shapeshifter:wizard red_1", 0},
		{"the Shapeshifter as the first Jester", "fairy shapeshifter:jester jester", 1},
		{"the Shapeshifter as a Jester loses to any card", "shapeshifter:jester jester red_1", 2},
	} {
		trick := rulestest.Trick(c.trick)
		want(t, c.name, trick.Winning(rules.Green), c.best)
	}
}

func TestTheSuitToFollowWithSpecialCards(t *testing.T) {
	for trick, follow := range map[string]string{
		"dragon red_4":                   "none",
		"jester dragon red_4":            "none",
		"red_4 dragon":                   "red",
		"fairy red_4":                    "red",
		"bomb red_4":                     "red",
		"bomb fairy":                     "none",
		"juggler:blue red_4":             "blue",
		"jester cloud:yellow red_4":      "yellow",
		"red_4 cloud:yellow":             "red",
		"wizard juggler:blue":            "none",
		"shapeshifter:wizard red_4":      "none",
		"shapeshifter:jester red_4":      "red",
		"fairy bomb shapeshifter:wizard": "none",
	} {
		cards := rulestest.Trick(trick)
		want(t, trick, cards.Suit().String(), follow)
	}
}

func TestASpecialCardMayAlwaysBePlayedAndNeverMust(t *testing.T) {
	for hand, legal := range map[string]string{
		"red_9 blue_2 dragon fairy bomb juggler cloud shapeshifter": "red_9 dragon fairy bomb juggler cloud shapeshifter",
		"blue_2 green_3 juggler cloud":                              "blue_2 green_3 juggler cloud",
	} {
		want(t, "on a red card", rulestest.Hand(hand).Playable(rules.Red).String(), legal)
	}
	g := rulestest.Round(anniversary, "red_7 red_8 red_1 | red_2 cloud shapeshifter | blue_1 blue_2 blue_3", "green_5", "0 0 0 red_7")
	want(t, "each choice is a move", asks(g), "seat 1: red_2, cloud:red, cloud:blue, cloud:green, cloud:yellow, shapeshifter:wizard, shapeshifter:jester")
}

func TestATurnedSpecialCard(t *testing.T) {
	const dealerNames, noTrump = "seat 2: trump red, trump blue, trump green, trump yellow", "seat 0: bid 0, bid 1"
	for turned, due := range map[string]string{
		"dragon": dealerNames, "fairy": noTrump, "bomb": noTrump, "werewolf": dealerNames,
		"juggler": dealerNames, "cloud": dealerNames, "shapeshifter": dealerNames,
	} {
		g := rulestest.Round(anniversary, "red_1 | red_2 | red_3", turned, "")
		want(t, turned, asks(g), due)
		want(t, turned, g.View(0).Trump, rules.NoSuit)
	}
}

func TestTheWerewolfIsSwappedAndItsHolderNamesTrump(t *testing.T) {
	for _, turned := range []string{"green_5", "wizard", "jester", "dragon"} {
		for _, trump := range []string{"blue", "none"} {
			g := rulestest.Round(anniversary, "red_1 | werewolf | red_3", turned, "")
			want(t, "before the bids", asks(g), "seat 1: trump red, trump blue, trump green, trump yellow, trump none")
			want(t, "the holder's hand", g.View(1).Hand.String(), turned)
			want(t, "what all see", fmt.Sprint(g.View(rules.Nobody).Turned, g.View(rules.Nobody).Swap), "werewolf {1 "+turned+"}")
			rulestest.Play(g, trump)
			want(t, "the dealer has no say", asks(g), "seat 0: bid 0, bid 1")
			want(t, "trump", g.View(0).Trump.String(), trump)
		}
	}
}

func TestNobodyGetsATrickWithTheBomb(t *testing.T) {
	g := rulestest.Round(anniversary, "bomb red_1 | red_9 red_2 | red_4 red_3", "green_5", "0 1 1 bomb red_9 red_4")
	v := g.View(0)
	want(t, "tricks", fmt.Sprint(v.Tricks[:3], v.VoidTricks(), v.LastTrick.Void()), "[0 0 0] 1 true")
	want(t, "the best card leads next", asks(g), "seat 1: red_2")
	rulestest.Play(g, "red_2 red_3 red_1")
	want(t, "scores", fmt.Sprint(g.Scoreboard()[0].Scores), "[20 -10 30]")
}

func hands(g *rules.Game) string {
	return fmt.Sprint(g.View(0).Hand, " | ", g.View(1).Hand, " | ", g.View(2).Hand)
}

func TestAfterTheJugglerAllPassACardAtOnce(t *testing.T) {
	for _, third := range []string{"red_4", "bomb"} {
		g := rulestest.Round(anniversary, "juggler red_1 wizard | red_9 blue_1 wizard | "+third+" green_1 green_2", "green_5",
			"0 0 0 juggler:red red_9 "+third)
		want(t, "the best card picks first", asks(g), "seat 1: pass blue_1, pass wizard")
		rulestest.Play(g, "pass:wizard")
		want(t, "nobody can pass on what it gets", asks(g), "seat 2: pass green_1, pass green_2")
		rulestest.Play(g, "pass:green_2")
		want(t, "before all have picked", hands(g), "red_1 wizard | blue_1 wizard | green_1 green_2")
		v := g.View(2)
		want(t, "seat 2 knows", fmt.Sprint(v.Passed, v.Received, v.HasPicked(0), v.HasPicked(1), v.PassedAt()), "green_2 none false true 0")
		rulestest.Play(g, "pass:wizard")
		want(t, "afterwards", hands(g), "red_1 green_2 | blue_1 wizard | green_1 wizard")
		v = g.View(2)
		want(t, "seat 2 knows", fmt.Sprint(v.Passed, v.Received, v.PassedAt()), "green_2 wizard 3")
		want(t, "the best card leads", asks(g), "seat 1: blue_1, wizard")
	}
}

func TestNothingIsPassedAfterTheLastTrick(t *testing.T) {
	want(t, "the phase", rulestest.Round(anniversary, "juggler | red_9 | red_4", "green_5", "0 0 0 juggler:red red_9 red_4").Phase(), rules.Finished)
}

func TestWhoTakesTheCloudChangesItsBidByOne(t *testing.T) {
	const deal, trick = "cloud red_1 | red_10 red_2 | red_4 bomb", " cloud:red red_10 red_4"
	for bids, due := range map[string]string{"0 0 0": "seat 1: bid 1", "0 1 0": "seat 1: bid 0, bid 2", "0 2 1": "seat 1: bid 1"} {
		want(t, "at once, after bids of "+bids, asks(rulestest.Round(anniversary, deal, "green_5", bids+trick)), due)
	}
	want(t, "not beside the Bomb", asks(rulestest.Round(anniversary, deal, "green_5", "0 1 0 cloud:red red_10 bomb")), "seat 1: red_2")

	g := rulestest.Round(anniversary, deal, "green_5", "0 1 0"+trick+" 0 red_2 bomb red_1")
	want(t, "the changed bid is scored", fmt.Sprint(g.Scoreboard()[0]), "{2 [0 0 0] [0 1 0] [20 -10 20] {true 1 -1}}")

	g = rulestest.Round(anniversary, "red_1 | red_2 | cloud", "green_5", "0 0 0 red_1 red_2 cloud:red")
	want(t, "after the last trick too", asks(g), "seat 2: bid 1")
	rulestest.Play(g, "1")
	want(t, "before it is scored", g.Total(2), 30)

	g = rulestest.Round(rules.Options{UnevenBids: true, Specials: rules.AllSpecials}, deal, "green_5", "0 0 1 red_1 red_2 red_4 bomb cloud:red red_10")
	want(t, "nor beside the Bomb in the last trick", g.Phase(), rules.Finished)
}

func TestUnevenBidsDoNotBindTheCloudsChange(t *testing.T) {
	g := rulestest.Round(rules.Options{UnevenBids: true, Specials: rules.AllSpecials}, "red_1 | red_2 | cloud", "green_5", "0 0 0 red_1 red_2 cloud:red")
	want(t, "the dealer", asks(g), "seat 2: bid 1")
}

func TestASecretBidStaysSecretWhenTheCloudChangesIt(t *testing.T) {
	g := rulestest.Round(rules.Options{SecretBids: true, Specials: rules.AllSpecials}, "cloud red_1 | red_10 red_2 | red_4 red_3", "green_5",
		"0 1 0 cloud:red red_10 red_4 2")
	for seat, sees := range map[int]string{0: "-1 {true 1 0}", 1: "2 {true 1 1}", rules.Nobody: "-1 {true 1 0}"} {
		v := g.View(seat)
		want(t, fmt.Sprint("seat ", seat), fmt.Sprint(v.Bids[1], v.BidChange), sees)
	}
}

func TestCardsArePassedBeforeTheBidIsChanged(t *testing.T) {
	g := rulestest.Round(anniversary, "cloud red_1 | juggler red_2 | red_4 red_3", "green_5", "0 0 0 cloud:red juggler:red red_4")
	want(t, "first", asks(g), "seat 0: pass red_1")
	rulestest.Play(g, "pass:red_1 pass:red_2 pass:red_3")
	want(t, "second", asks(g), "seat 0: bid 1")
	rulestest.Play(g, "1")
	want(t, "third", asks(g), "seat 0: red_3")
}

func TestRefusalsWithSpecialCards(t *testing.T) {
	const deal, passing = "cloud shapeshifter red_1 | juggler red_2 blue_1 | red_4 red_3 blue_2", "0 0 0 cloud:red juggler:red red_4"
	const changing = passing + " pass:red_1 pass:red_2 pass:red_3"
	as := func(c rules.Card, as rules.As) rules.Move { return rules.Move{Phase: rules.Playing, Card: c, As: as} }
	for _, c := range []struct {
		name, before string
		move         rules.Move
		reason       rules.Reason
	}{
		{"the Cloud without a suit", "0 0 0", rulestest.Move("cloud"), rules.BadChoice},
		{"the Cloud as a Wizard", "0 0 0", as(rules.Cloud, rules.AsWizard), rules.BadChoice},
		{"the Shapeshifter as a suit", "0 0 0", as(rules.Shapeshifter, rules.AsRed), rules.BadChoice},
		{"a suit card as another suit", "0 0 0", as(rules.NewCard(rules.Red, 1), rules.AsBlue), rules.BadChoice},
		{"another seat's Juggler", "0 0 0", rulestest.Move("juggler:red"), rules.CardNotHeld},
		{"a pass in place of a play", "0 0 0", rulestest.Move("pass:red_1"), rules.WrongPhase},
		{"a play in place of a pass", passing, rulestest.Move("red_1"), rules.WrongPhase},
		{"passing another seat's card", passing, rulestest.Move("pass:red_2"), rules.CardNotHeld},
		{"a play in place of the change", changing, rulestest.Move("red_3"), rules.WrongPhase},
		{"the same bid", changing, rulestest.Move("0"), rules.NotByOne},
		{"a change by two", changing, rulestest.Move("2"), rules.NotByOne},
		{"a change to below 0", changing, rulestest.Move("-1"), rules.BidOutOfRange},
	} {
		g := rulestest.Round(anniversary, deal, "green_5", c.before)
		before := *g
		want(t, c.name, reasonOf(g.Apply(0, c.move)), c.reason)
		want(t, c.name+" changes nothing", *g == before, true)
	}
}

func TestOnlyTheListedSpecialCardsAreDealt(t *testing.T) {
	bombOnly := rules.Options{Specials: rulestest.Hand("bomb").Specials}
	for deal, turned := range map[string]string{"cloud | red_2 | red_3": "red_4", "red_1 | red_2 | red_3": "cloud", "bomb | bomb | red_3": "red_4", "bomb | red_2 | red_3": "bomb"} {
		_, err := rules.NewRound(3, bombOnly, rulestest.Deal(deal, turned))
		want(t, deal+" and "+turned, reasonOf(err), rules.BadDeal)
	}
}

func TestWhoMustFollowSuitIsToldOfItsSpecialCard(t *testing.T) {
	for third, instead := range map[string]string{"bomb": "a Wizard, a Jester or a special card.", "blue_2": "a Wizard or a Jester."} {
		g := rulestest.Round(anniversary, "red_7 red_8 red_9 | red_2 blue_1 "+third+" | red_3 red_4 red_5", "green_5", "0 0 0 red_7")
		want(t, "holding "+third, fmt.Sprint(g.Check(1, rulestest.Move("blue_1"))), "You must follow suit: play a red card, "+instead)
	}
}
