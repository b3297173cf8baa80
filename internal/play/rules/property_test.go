package rules_test

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/rules/rulestest"
)

type steps = iter.Seq[*rulestest.Step]

func TestEveryCardIsAccountedFor(t *testing.T) {
	rulestest.EveryKindOfGame(t, 3, func(t *testing.T, steps steps) {
		var undealt rules.Hand
		for step := range steps {
			v := step.After.View(rules.Nobody)
			if d := step.Deal; d != nil {
				undealt = v.Deck().Without(d.Turned)
				for _, hand := range d.Hands {
					undealt = undealt.Minus(hand)
				}
			}
			cards := append(undealt.Cards(), v.Played.Cards[:v.Played.Len]...)
			if v.Turned != rules.NoCard {
				cards = append(cards, v.Turned)
			}
			for seat := range v.Seats {
				cards = append(cards, step.After.View(seat).Hand.Cards()...)
				if v.OnForehead() {
					cards = append(cards, step.After.View((seat + 1) % v.Seats).Foreheads[seat])
				}
			}
			if all, err := rules.NewHand(cards...); all != v.Deck() || v.Turned == rules.NoCard && !undealt.Empty() {
				t.Fatalf("after move %d: %d cards, %s turned: %v", v.Seq, len(cards), v.Turned, err)
			}
		}
	})
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func TestTricksAndScoresAddUp(t *testing.T) {
	rulestest.EveryKindOfGame(t, 3, func(t *testing.T, steps steps) {
		var g rules.Game
		var bombs [rules.MaxCards + 1]int // by round
		for step := range steps {
			if g = step.After; step.Move == rules.PlayCard(rules.Bomb) {
				bombs[g.Round()]++
			}
			if v := g.View(0); (sum(v.Tricks[:])+v.VoidTricks())*v.Seats+v.Trick.Len != v.Played.Len {
				t.Fatalf("after move %d: tricks %v from %d cards", v.Seq, v.Tricks, v.Played.Len)
			}
		}
		totals := make([]int, g.Seats())
		for i, round := range g.Scoreboard() {
			if sum(round.Tricks) != round.Cards-bombs[i+1] {
				t.Errorf("round %d: tricks %v from hands of %d", i+1, round.Tricks, round.Cards)
			}
			for seat := range totals {
				totals[seat] += rules.Score(round.Bids[seat], round.Tricks[seat])
			}
		}
		if v := g.View(0); !slices.Equal(v.Scores[:v.Seats], totals) || g.RoundsFinished() != v.Rounds {
			t.Errorf("totals are %v after %d rounds, want %v after %d", v.Scores, g.RoundsFinished(), totals, v.Rounds)
		}
	})
}

func TestTheTurnGoesRound(t *testing.T) {
	rulestest.EveryKindOfGame(t, 3, func(t *testing.T, steps steps) {
		trickEnded := false
		for step := range steps {
			before, v := step.Before.View(0), step.After.View(0)
			if step.Deal == nil {
				trickEnded = step.Move.Phase == rules.Playing && v.Trick.Len == 0
			}
			want := (before.Turn + 1) % v.Seats
			switch {
			case step.Deal != nil && v.Round > 1 && v.Dealer != (before.Dealer+1)%v.Seats:
				t.Fatalf("seat %d deals after seat %d", v.Dealer, before.Dealer)
			case v.Phase == rules.Dealing || v.Phase == rules.Finished:
				want = rules.Nobody
			case v.Phase == rules.ChoosingTrump && v.Swap.Made():
				want = v.Swap.Seat
			case v.Phase == rules.ChoosingTrump:
				want = v.Dealer
			case step.Deal != nil || before.Phase == rules.ChoosingTrump:
				want = (v.Dealer + 1) % v.Seats
			case trickEnded || before.Phase == rules.ChangingBid:
				want = v.LastWinner
			}
			if v.Turn != want || step.After.TrickJustEnded() != trickEnded {
				t.Fatalf("after move %d: turn %d, want %d; trick ended %t, want %t", v.Seq, v.Turn, want, !trickEnded, trickEnded)
			}
		}
	})
}

// anyMoves is every move that a message can hold, and some that it cannot.
func anyMoves() []rules.Move {
	moves := []rules.Move{{}, {Phase: 9}, rules.PlayCard(255), rules.ChooseTrump(255), rules.PlaceBid(256)}
	for c := range rules.Shapeshifter + 1 {
		moves = append(moves, rules.PlayCard(c), rules.PassCard(c))
	}
	for c := range rulestest.Hand("red_1 wizard dragon juggler cloud shapeshifter").All() {
		for as := rules.AsRed; as <= rules.AsJester+1; as++ {
			moves = append(moves, rules.Move{Phase: rules.Playing, Card: c, As: as})
		}
	}
	for n := range 24 {
		moves = append(moves, rules.PlaceBid(n-2), rules.ChooseTrump(rules.Suit(n%6)))
	}
	return moves
}

func TestListedMovesAreAcceptedAndNoOthers(t *testing.T) {
	moves := anyMoves()
	rulestest.EveryKindOfGame(t, 1, func(t *testing.T, steps steps) {
		for step := range steps {
			for seat := -1; seat <= step.After.Seats(); seat++ {
				v := step.After.View(seat)
				listed, tried := v.Moves(), moves
				if (len(listed) > 0) != (seat == v.Turn && seat != rules.Nobody) {
					t.Fatalf("after move %d it is seat %d's turn, and seat %d may play %v", v.Seq, v.Turn, seat, listed)
				} else if len(listed) == 0 {
					inTurn := step.After.View(v.Turn)
					tried = append(inTurn.Moves(), rules.PlaceBid(0))
				}
				g := step.After
				for _, m := range tried {
					err, legal := g.Apply(seat, m), slices.Contains(listed, m)
					if legal != (err == nil) || legal != (reasonOf(err) == "") || reasonOf(err) != reasonOf(v.Check(m)) {
						t.Fatalf("after move %d, seat %d, %s: %v; listed: %v", v.Seq, seat, m, err, listed)
					}
					if legal {
						g = step.After
					}
				}
				if g != step.After {
					t.Fatalf("after move %d, a refusal to seat %d changed the game", v.Seq, seat)
				}
			}
		}
	})
}

// Two games that differ only in what a seat may not know must look the same to it, in every field.
func TestAViewDoesNotDependOnSecrets(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		seats := rules.MinSeats + rng.IntN(4)
		cards, seat := 1+rng.IntN(rules.DeckSize/seats), rng.IntN(seats+1)-1
		deal := rules.Shuffle(rng, seats, cards, rng.IntN(seats))
		other, a, b := deal, (seat+1)%seats, (seat+2)%seats
		other.Hands[a], other.Hands[b] = deal.Hands[b], deal.Hands[a]
		options := rules.Options{HiddenBids: true}
		games := [2]rules.Game{rulestest.Must(rules.NewRound(seats, options, deal)), rulestest.Must(rules.NewRound(seats, options, other))}
		for games[0].Phase() != rules.Playing {
			if one, two := games[0].View(seat), games[1].View(seat); one != two || (seat == rules.Nobody) != one.Hand.Empty() {
				t.Fatalf("seat %d can tell\n%+v from\n%+v", seat, one, two)
			}
			for i := range games {
				move := "red"
				if games[i].Phase() == rules.Bidding {
					move = [...]string{"0", "1"}[i]
					if games[i].Turn() == seat {
						move = "1"
					}
				}
				rulestest.Play(&games[i], move)
			}
		}
	}
}

func TestNobodyCanTellWhichCardWasPickedOrWhatASecretBidIs(t *testing.T) {
	rulestest.EachVariantGame(t, 24, func(t *testing.T, steps steps) {
		for step := range steps {
			v := step.Before.View(step.Before.Turn())
			secretBid := step.Move.Phase == rules.Bidding && v.Options.SecretBids && step.After.RoundsFinished() < v.Round
			if step.Move.Phase != rules.Passing && !secretBid {
				continue
			}
			for _, instead := range v.Moves() {
				other := step.Before
				rulestest.Must(other, other.Apply(v.Seat, instead))
				for seat := rules.Nobody; seat < v.Seats; seat++ {
					gotIt := v.Phase == rules.Passing && other.Phase() != rules.Passing && seat == (v.Seat+1)%v.Seats
					if seat != v.Seat && !gotIt && other.View(seat) != step.After.View(seat) {
						t.Fatalf("at move %d, seat %d can tell %s from %s", v.Seq, seat, step.Move, instead)
					}
				}
			}
		}
	})
}

func TestAMoveAndAViewDoNotAllocate(t *testing.T) {
	for step := range rulestest.Steps(4, rules.Options{Quick: true, Forehead: true, Specials: rules.AllSpecials}, 1) {
		if step.Deal == nil && testing.AllocsPerRun(1, func() {
			g := step.Before
			v := g.View(g.Turn())
			_ = g.Apply(v.Seat, step.Move)
		}) != 0 {
			t.Fatalf("%s allocates", step.Move)
		}
	}
}
