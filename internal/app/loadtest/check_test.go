package loadtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// sight is a state that seat 0 gets, and the move of its own that led to it, if one did.
type sight struct {
	state *messages.GameState
	own   *rules.Move
}

func honestGame(t testing.TB, seed uint64) []sight {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	game, err := rules.NewGame(seats, rules.Options{})
	var sights []sight
	var own *rules.Move
	for err == nil {
		if game.NeedsDeal() {
			err = game.Deal(game.NextDeal(rng))
			continue
		}
		sights = append(sights, sight{convert.GameState(game.View(0)), own})
		if game.Finished() {
			return sights
		}
		view := game.View(game.Turn())
		moves := view.Moves()
		move := moves[rng.IntN(len(moves))]
		if own = nil; game.Turn() == 0 {
			own = &move
		}
		err = game.Apply(game.Turn(), move)
	}
	t.Fatal(err)
	return nil
}

func TestHonestGamesPass(t *testing.T) {
	for seed := range uint64(30) {
		var steady, returning witness
		for i, s := range honestGame(t, seed) {
			faults := []*fault{steady.see(s.state, s.own), steady.see(s.state, nil)}
			if i%7 == 0 {
				returning.mayHaveMissed = true
				faults = append(faults, returning.see(s.state, nil))
			}
			for _, fault := range faults {
				if fault != nil {
					t.Fatalf("seed %d: %+v", seed, fault)
				}
			}
		}
	}
}

func TestWrongStatesAreCaught(t *testing.T) {
	type state = messages.GameState
	asked := func(s sight) bool { return len(s.state.LegalCards) > 0 && len(s.state.LegalCards) < len(s.state.Hand) }
	midTrick := func(s sight) bool { return len(s.state.Trick) == 2 && len(s.state.Hand) > 2 && s.state.GetTurn() != 0 }
	trickEnded := func(s sight) bool { return len(s.state.Trick) == 0 && len(s.state.Hand) == 1 && s.state.Round > 1 }
	ownCard := func(s sight) bool { return s.own != nil && s.own.Phase == rules.Playing && len(s.state.Trick) > 0 }
	ownBid := func(s sight) bool { return s.own != nil && s.own.Phase == rules.Bidding }
	newRound := func(s sight) bool { return s.state.Round == 3 }
	other := func(card messages.Card) messages.Card { return card%50 + 1 }

	for _, c := range []struct {
		name  string
		when  func(sight) bool
		spoil func(*state)
		kind  string
		says  string
	}{
		{"seq goes back", midTrick, func(s *state) { s.Seq -= 2 }, kindMoveLost, "gone back"},
		{"another game at the same seq", midTrick, func(s *state) { s.Seq-- }, kindMoveLost, "not as it was"},
		{"a move is not shown", midTrick, func(s *state) { s.Seq++ }, kindBadState, "no state came"},
		{"a card appears", midTrick, func(s *state) { s.Hand[0] = s.GetTurned() }, kindMoveLost, "come into the hand"},
		{"a card vanishes", midTrick, func(s *state) { s.Hand = s.Hand[1:] }, kindBadState, "should have"},
		{"an illegal card is offered", asked, func(s *state) { s.LegalCards = s.Hand }, kindBadState, "not the legal ones"},
		{"asked out of turn", asked, func(s *state) { s.Turn = new(int32(1)) }, kindBadState, "out of turn"},
		{"the trick is rewritten", midTrick, func(s *state) { s.Trick[0].Card = other(s.Trick[0].Card) }, kindBadState, "not grown"},
		{"the wrong seat takes the trick", trickEnded, func(s *state) { s.LastTrick.Winner = (s.LastTrick.Winner + 1) % seats }, kindBadState, "wrong seat"},
		{"another card is played", ownCard, func(s *state) { p := s.Trick[len(s.Trick)-1]; p.Card = other(p.Card) }, kindBadState, "card played"},
		{"another bid is placed", ownBid, func(s *state) { *s.Seats[0].Bid++ }, kindBadState, "bid or trump"},
		{"a wrong score", newRound, func(s *state) { s.Seats[2].Score += 10 }, kindBadState, "do not add up"},
		{"no seats", midTrick, func(s *state) { s.Seats = nil }, kindBadState, "seats"},
		{"a seat beyond the table", midTrick, func(s *state) { s.You = new(int32(9)) }, kindBadState, "out of range"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var w witness
			for _, s := range honestGame(t, 1) {
				if !c.when(s) {
					w.see(s.state, s.own)
					continue
				}
				spoilt := proto.CloneOf(s.state)
				c.spoil(spoilt)
				if fault := w.see(spoilt, s.own); fault == nil || fault.kind != c.kind || !strings.Contains(fault.problem, c.says) {
					t.Fatalf("got %+v, want %s: %s", fault, c.kind, c.says)
				}
				return
			}
			t.Fatal("the game has no such moment")
		})
	}
}

func TestAReturnDoesNotExcuseALostMove(t *testing.T) {
	game := honestGame(t, 1)
	var w witness
	w.see(game[20].state, nil)
	w.mayHaveMissed = true
	if fault := w.see(game[19].state, nil); fault == nil || fault.kind != kindMoveLost {
		t.Fatalf("got %+v", fault)
	}
}

func BenchmarkCheckState(b *testing.B) {
	game := honestGame(b, 1)
	var w witness
	for i := 0; b.Loop(); i = (i + 1) % len(game) {
		w.seen = i > 0
		if fault := w.see(game[i].state, game[i].own); fault != nil {
			b.Fatal(fault)
		}
	}
}
