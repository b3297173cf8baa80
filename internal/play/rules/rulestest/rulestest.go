// Package rulestest sets up games for tests, in the notation that players read.
package rulestest

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
)

// Must returns the value, and panics on an error: the test's own notation is wrong.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Hand reads cards such as "red_7 wizard".
func Hand(cards string) rules.Hand { return Must(rules.ParseHand(cards)) }

// Trick reads cards in the order played, led by seat 0.
func Trick(cards string) (t rules.Trick) {
	for _, c := range Must(rules.ParseCards(cards)) {
		t.Add(c)
	}
	return t
}

// Move reads a suit or "none", a bid, a card such as "red_7" or "cloud:red", or "pass:red_7".
func Move(word string) rules.Move {
	if card, ok := strings.CutPrefix(word, "pass:"); ok {
		return rules.PassCard(Must(rules.ParseCard(card)))
	}
	if bid, err := strconv.Atoi(word); err == nil {
		return rules.PlaceBid(bid)
	}
	if suit, err := rules.ParseSuit(word); err == nil {
		return rules.ChooseTrump(suit)
	}
	return rules.PlayCard(Must(rules.ParseCard(word)))
}

// Deal reads hands that are separated by "|". The last seat deals, so seat 0 bids and leads first.
func Deal(hands, turned string) (d rules.Deal) {
	for seat, hand := range strings.Split(hands, "|") {
		d.Hands[seat], d.Dealer = Hand(hand), seat
	}
	if turned != "" {
		d.Turned = Must(rules.ParseCard(turned))
	}
	return d
}

// Round returns a game of that one Deal, after those moves.
func Round(options rules.Options, hands, turned, moves string) *rules.Game {
	d := Deal(hands, turned)
	g := Must(rules.NewRound(d.Dealer+1, options, d))
	Play(&g, moves)
	return &g
}

// Play makes each move for the seat in turn.
func Play(g *rules.Game, moves string) {
	for word := range strings.FieldsSeq(moves) {
		if err := g.Apply(g.Turn(), Move(word)); err != nil {
			panic(fmt.Sprintf("%s: %v", word, err))
		}
	}
}

// Step is a deal or a move, with the game before and after it.
type Step struct {
	Before, After rules.Game
	Deal          *rules.Deal // nil for a move
	Move          rules.Move  // by Before.Turn()
}

// Steps plays a game of random moves.
func Steps(seats int, options rules.Options, seed uint64) iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		rng := rand.New(rand.NewPCG(seed, 1))
		for g := Must(rules.NewGame(seats, options)); !g.Finished(); {
			step := Step{Before: g}
			var err error
			if g.NeedsDeal() {
				step.Deal = new(g.NextDeal(rng))
				err = g.Deal(*step.Deal)
			} else {
				v := g.View(g.Turn())
				moves := v.Moves()
				step.Move = moves[rng.IntN(len(moves))]
				err = g.Apply(v.Seat, step.Move)
			}
			if step.After = Must(g, err); !yield(&step) {
				return
			}
		}
	}
}

// EachGame runs a subtest on a random game for each table size and house rule, and each of that many seeds.
func EachGame(t *testing.T, seeds uint64, test func(t *testing.T, steps iter.Seq[*Step])) {
	t.Helper()
	houseRules := []struct {
		name    string
		options rules.Options
	}{
		{"standard", rules.Options{}},
		{"uneven", rules.Options{UnevenBids: true, Rounds: 7}},
		{"quick hidden", rules.Options{HiddenBids: true, Quick: true, TurnSeconds: 30}},
	}
	seed := uint64(0)
	for seats := rules.MinSeats; seats <= rules.MaxSeats; seats++ {
		for _, house := range houseRules {
			for range seeds {
				seed++
				t.Run(fmt.Sprintf("%d seats %s seed %d", seats, house.name, seed), func(t *testing.T) {
					test(t, Steps(seats, house.options, seed))
				})
			}
		}
	}
}

// RandomOptions returns a set of options that may be combined. Many have all seven special cards.
func RandomOptions(rng *rand.Rand) rules.Options {
	oneIn := func(n int) bool { return rng.IntN(n) == 0 }
	for {
		o := rules.Options{
			Quick: oneIn(3), UnevenBids: oneIn(4), HiddenBids: oneIn(4), SecretBids: oneIn(2), Canadian: oneIn(3),
			Forehead: oneIn(2), Tournament: oneIn(3), FirstGame: oneIn(6), Specials: rules.AllSpecials,
		}
		if oneIn(4) {
			o.Rounds = 1 + rng.IntN(rules.MaxCards)
		}
		if oneIn(2) {
			o.Specials &= rules.Specials(rng.Uint32())
		}
		if o.FirstGame {
			o.Specials = 0
		}
		if o.Validate() == nil {
			return o
		}
	}
}

// EachVariantGame runs a subtest on each of that many random games, with random options and table sizes.
func EachVariantGame(t *testing.T, games uint64, test func(t *testing.T, steps iter.Seq[*Step])) {
	t.Helper()
	for seed := range games {
		seats, options := rules.MinSeats+int(seed%4), RandomOptions(rand.New(rand.NewPCG(seed, 2)))
		t.Run(fmt.Sprintf("variants seed %d", seed), func(t *testing.T) {
			t.Logf("%d seats, %+v", seats, options)
			test(t, Steps(seats, options, seed))
		})
	}
}

// EveryKindOfGame is EachGame, and a dozen variant games for each seed.
func EveryKindOfGame(t *testing.T, seeds uint64, test func(t *testing.T, steps iter.Seq[*Step])) {
	t.Helper()
	EachGame(t, seeds, test)
	EachVariantGame(t, 12*seeds, test)
}
