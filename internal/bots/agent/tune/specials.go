package main

import (
	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// specialDeck returns options with all the special cards, or now and then with some. It leaves out the
// Werewolf, which is never played.
func (tr *trainer) specialDeck() rules.Options {
	for {
		options := rules.Options{Specials: rules.AllSpecials.Without(rules.Werewolf)}
		if tr.rng.IntN(4) == 0 {
			options.Specials &= rules.Specials(tr.rng.Uint32())
		}
		if options.Specials != 0 && options.Validate() == nil {
			return options
		}
	}
}

// settle makes the moves that the Juggler and the Cloud call for, and appends the passes to turns.
func (tr *trainer) settle(t *playout.Table, turns []turnTaken) []turnTaken {
	for seat := 0; t.Due.Has(rules.Juggler); seat++ {
		turns = turns[:len(turns)+1]
		turn := &turns[len(turns)-1]
		turn.table, turn.choices.Training = *t, true
		turn.table.Turn = seat
		tr.model.RatePasses(t, seat, &turn.choices)
		t.Apply(seat, rules.PassCard(tr.pick(turn)))
	}
	if t.Due.Has(rules.Cloud) {
		t.ChangeBid(tr.model.BidChange(t, &tr.scratch))
	}
	return turns
}
