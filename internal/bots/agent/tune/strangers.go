package main

import (
	"log"
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// strangers are the seats of a round that the heuristic plays. Among copies of itself a model settles on
// habits that work only if everyone shares them, and strangers cure it of those.
type strangers struct {
	seats uint64     // a bit for each
	game  rules.Game // follows the round, to give them their views
}

// join takes about three seats in four, and never all. Seat 0 has dealt.
func (s *strangers) join(t *playout.Table, turned rules.Card, rng *rand.Rand) {
	s.seats = (rng.Uint64() | rng.Uint64()) &^ (1 << rng.IntN(t.Seats))
	options := rules.Options{HiddenBids: t.HiddenBids, UnevenBids: t.UnevenBids}
	var err error
	if s.game, err = rules.NewRound(t.Seats, options, rules.Deal{Hands: t.Hands, Turned: turned}); err != nil {
		log.Fatal(err)
	}
	if turned == rules.Wizard {
		s.see(rules.ChooseTrump(t.Trump))
	}
}

func (s *strangers) hold(seat int) bool { return s.seats>>seat&1 != 0 }

func (s *strangers) decide() rules.Move {
	v := s.game.View(s.game.Turn())
	return agent.Heuristic{}.Decide(&v, 0, time.Time{})
}

func (s *strangers) see(m rules.Move) {
	if s.seats == 0 {
		return
	}
	if err := s.game.Apply(s.game.Turn(), m); err != nil {
		log.Fatal(err)
	}
}
