package agent

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

var anniversary = rules.Options{Specials: rules.AllSpecials}

// asked returns the view of the seat that is to move in a round of that deal, after those moves.
func asked(options rules.Options, hands, turned, moves string) rules.View {
	g := rulestest.Round(options, hands, turned, moves)
	return g.View(g.Turn())
}

func TestNoBlundersWithSpecialCards(t *testing.T) {
	// Green is trump, unless the Werewolf is dealt. The cases with all set hold for Beginner too.
	for _, c := range []struct {
		name, hands, moves, good string
		all                      bool
	}{
		{"the Dragon is a trick", "dragon | red_2 | red_3", "", "1", true},
		{"the Fairy and the Bomb are none", "fairy bomb | red_2 red_4 | red_3 red_5", "", "0", true},
		{"the Dragon takes a Wizard's trick", "wizard red_1 | red_2 red_4 | dragon green_13", "1 0 2 wizard red_2", "dragon", true},
		{"the Fairy takes the Dragon's", "dragon red_1 | red_2 red_4 | fairy green_13", "1 0 2 dragon red_2", "fairy", true},
		{"so do not play the Dragon on the Fairy", "fairy red_1 | red_2 red_4 | dragon red_9", "0 0 2 fairy red_2", "red_9", false},
		{"waste no Wizard on the Bomb", "bomb red_1 | red_2 red_4 | wizard red_3", "0 0 1 bomb red_2", "red_3", true},
		{"shed an unwanted Wizard on the Bomb", "bomb red_1 | red_2 red_4 | wizard jester", "0 0 0 bomb red_2", "wizard", false},
		{"the Shapeshifter takes a trick that is needed", "red_9 | red_2 | shapeshifter", "0 0 1 red_9 red_2", "shapeshifter:wizard", true},
		{"and ducks one that is not", "red_9 | red_2 | shapeshifter", "0 0 0 red_9 red_2", "shapeshifter:jester", true},
		{"the Juggler ruffs for a trick", "red_9 | red_2 | juggler", "0 0 1 red_9 red_2", "juggler:green", true},
		{"and ducks in another suit", "red_5 | red_2 | juggler", "0 0 0 red_5 red_2", "juggler:blue juggler:yellow", true},
		{"the Cloud raises a bid to the tricks", "cloud | red_2 | red_3", "0 0 0 cloud:red red_2 red_3", "1", true},
		{"and lowers one that is out of reach", "cloud jester fairy | red_2 red_4 red_6 | red_3 red_5 red_7", "2 0 0 cloud:red red_2 red_3", "1", true},
		{"and leaves room for a sure trick", "cloud wizard jester | red_2 red_4 red_6 | red_3 red_5 red_7", "1 0 0 cloud:red red_2 red_3", "2", false},
		{"pass on a Wizard that is not wanted", "juggler wizard jester | red_2 red_4 red_6 | red_3 red_5 red_7", "1 0 0 juggler:red red_2 red_3", "pass:wizard", true},
		{"and keep one that is", "juggler wizard blue_4 | red_2 red_4 red_6 | red_3 red_5 red_7", "3 0 0 juggler:red red_2 red_3", "pass:blue_4", true},
		{"the Werewolf names the long, high suit", "werewolf blue_13 blue_12 blue_9 | red_2 red_4 red_6 red_8 | red_3 red_5 red_7 red_9", "", "blue", true},
	} {
		v := asked(anniversary, c.hands, "green_5", c.moves)
		v.Scores[v.Seat] = 1000 // so that Master plays for its own bid
		agents := []Agent{Heuristic{}, Search{Budget: 5000}, Master{Budget: 5000}}
		if c.all {
			agents = append(agents, Beginner{})
		}
		good := func(move rules.Move) bool {
			return slices.ContainsFunc(strings.Fields(c.good), func(word string) bool { return rulestest.Move(word) == move })
		}
		for seed := range uint64(3) {
			for _, a := range agents {
				if move := a.Decide(&v, seed, time.Time{}); !good(move) {
					t.Errorf("%s: %T with seed %d plays %s, want one of %q", c.name, a, seed, move, c.good)
				}
			}
		}
		if best := Appraise(&v, v.Moves(), 300, 1, time.Time{})[0]; !good(best.Move) {
			t.Errorf("%s: the best appraisal is %+v", c.name, best)
		}
	}
}

func TestNoAgentBidsNothingOnTheDragon(t *testing.T) {
	bids := 0
	rulestest.EachVariantGame(t, 60, func(t *testing.T, steps iter.Seq[*rulestest.Step]) {
		for step := range steps {
			v := step.After.View(step.After.Turn())
			if !v.Hand.Has(rules.Dragon) || len(v.LegalBids()) < 2 {
				continue
			}
			bids++
			for _, a := range everyAgent {
				if a.Decide(&v, uint64(v.Seq), time.Time{}).Bid == 0 {
					t.Errorf("%T bids 0 on %s while %s", a, v.Hand, v.Phase)
				}
			}
			if move, name := Fallback(MasterName, &v); move.Bid == 0 || name != HeuristicName {
				t.Errorf("the fallback %s makes %s on %s", name, move, v.Hand)
			}
		}
	})
	if bids < 100 {
		t.Errorf("only %d bids were made on the Dragon", bids)
	}
}

// decisions returns the move of each agent, and the appraisals.
func decisions(v rules.View) (all []any) {
	for _, a := range everyAgent {
		all = append(all, a.Decide(&v, 1, time.Time{}))
	}
	for _, appraisal := range Appraise(&v, v.Moves(), 20, 1, time.Time{}) {
		all = append(all, appraisal)
	}
	return all
}

func TestNoAgentSeesTheCardOnItsForehead(t *testing.T) {
	options := rules.Options{Forehead: true}
	for turned, moves := range map[string]string{"green_5": "0 0", "wizard": ""} {
		sure, hopeless := asked(options, "red_9 | blue_2 | wizard", turned, moves), asked(options, "red_9 | blue_2 | jester", turned, moves)
		if one, other := decisions(sure), decisions(hopeless); sure.Seat != 2 || !slices.Equal(one, other) {
			t.Errorf("seat %d decides %v under a Wizard, and %v under a Jester", sure.Seat, one, other)
		}
	}
}

func TestABidOnTheForeheadGoesByTheOthersCards(t *testing.T) {
	for hands, want := range map[string]struct {
		bid    int
		chance float64
	}{
		"wizard | red_2 | green_13": {0, 4.0 / 57},  // only a Wizard beats the top trump
		"jester | red_1 | jester":   {1, 54.0 / 57}, // all but the other three Jesters take it
	} {
		v := asked(rules.Options{Forehead: true}, hands, "green_5", "")
		for _, a := range []Agent{Beginner{}, Heuristic{}, Search{}, Master{}, Simple{}} {
			if move := a.Decide(&v, 1, time.Time{}); move != rules.PlaceBid(want.bid) {
				t.Errorf("%s: %T makes %s", hands, a, move)
			}
		}
		if got := Appraise(&v, []rules.Move{rules.PlaceBid(1)}, 3000, 1, time.Time{})[0].ExactBid; math.Abs(got-want.chance) > 0.03 {
			t.Errorf("%s: the chance of the trick is given as %.3f, want %.3f", hands, got, want.chance)
		}
	}
}

func TestNoAgentSeesASecretBid(t *testing.T) {
	options := rules.Options{SecretBids: true, Specials: rules.AllSpecials}
	const hands, plays = "cloud red_13 blue_4 | red_2 red_4 wizard | red_3 red_12 blue_9", " cloud:red red_2 red_3 "
	for _, c := range [][2]string{
		{"0 0", "3 3"},
		{"1 0 1 cloud:red red_2", "2 3 1 cloud:red red_2"},
		{"1 0 1" + plays + "0 blue_4 red_4", "2 3 1" + plays + "3 blue_4 red_4"},
	} {
		low, high := asked(options, hands, "green_5", c[0]), asked(options, hands, "green_5", c[1])
		if one, other := decisions(low), decisions(high); low.Seat != 2 || !slices.Equal(one, other) {
			t.Errorf("seat %d decides %v after %q, and %v after %q", low.Seat, one, c[0], other, c[1])
		}
	}
}

func TestASecretBidIsGuessedFromTheCards(t *testing.T) {
	v := asked(rules.Options{SecretBids: true}, "red_2 | red_3 | red_4", "green_5", "0 0 0")
	g, scratch := newGuesser(playout.Trained(), &v, newRand(&v, 1)), new(playout.Choices)
	for range 300 {
		guess, _ := g.next(scratch)
		if hand, bid := guess.Hands[1], guess.Bids[1]; bid < 0 || hand.Has(rules.Wizard) && bid != 1 || hand.Has(rules.Jester) && bid != 0 {
			t.Fatalf("seat 1 is guessed to have bid %d on %s", bid, hand)
		}
	}
}

func TestAPassedCardBreaksWhatWasInferred(t *testing.T) {
	// Seats 1 and 2 show that they have no red. Seat 0 takes the trick with the Juggler.
	const hands, trick = "juggler red_9 blue_4 | blue_1 blue_2 blue_3 | yellow_1 yellow_2 yellow_3", "1 0 0 juggler:red blue_1 yellow_1"
	red := rules.Deck.Suit(rules.Red)
	before := asked(anniversary, hands, "green_5", trick)
	if share := shareHolding(before, 2, red); share != 0 {
		t.Errorf("before the passing, seat 2 holds red %.2f of the time", share)
	}
	after := asked(anniversary, hands, "green_5", trick+" pass:red_9 pass:blue_2 pass:yellow_2")
	if share := shareHolding(after, 2, red); share < 0.1 {
		t.Errorf("after it, seat 2 holds red %.2f of the time", share)
	}
	if share := shareHolding(after, 1, rulestest.Hand("red_9").Classic); share != 1 {
		t.Errorf("seat 1 holds the card that it was passed %.2f of the time", share)
	}
}

func TestTheCardThatTheWerewolfTookIsKnown(t *testing.T) {
	v := asked(anniversary, "red_2 red_3 | werewolf blue_2 | blue_3 blue_4", "yellow_13", "none")
	if share := shareHolding(v, 1, rulestest.Hand("yellow_13").Classic); share != 1 {
		t.Errorf("seat 1 holds it %.2f of the time", share)
	}
}

func TestTheBombMayTakeAnyTrickAway(t *testing.T) {
	bomb := rules.Options{Specials: rulestest.Hand("bomb").Specials}
	v := asked(bomb, "wizard | red_2 | red_3 | red_4 | red_5 | red_6", "green_5", "")
	if got, want := Appraise(&v, []rules.Move{rules.PlaceBid(1)}, 4000, 1, time.Time{})[0].ExactBid, 1-5.0/59; math.Abs(got-want) > 0.03 {
		t.Errorf("a Wizard that leads takes the trick %.3f of the time, want %.3f", got, want)
	}
	classic := asked(rules.Options{}, "wizard | red_2 | red_3 | red_4 | red_5 | red_6", "green_5", "")
	chance := func(v *rules.View) float64 {
		return (&estimator{w: &TunedWeights, v: v, trump: v.Trump, unseen: unseen(v)}).chance(rules.Wizard, 1)
	}
	if share := chance(&v) / chance(&classic); share > 0.95 || share < 0.88 {
		t.Errorf("the heuristic counts a Wizard as %.2f of what it is worth without the Bomb", share)
	}
}

func TestTheHeuristicBeatsChanceWithAllSevenCards(t *testing.T) {
	const games = 40
	rng, wins := rand.New(rand.NewPCG(1, 1)), 0
	for range games {
		if g := playGame(t, []Agent{Heuristic{}, Random{}, Random{}, Random{}}, anniversary, rng); g.Place(0) == 1 {
			wins++
		}
	}
	if wins < games*9/10 {
		t.Errorf("it wins %d of %d", wins, games)
	}
}
