package playout

import "github.com/wizard/wizard/internal/play/rules"

// judgeByRules follows a card in a trick that holds a special one, where beaters cannot tell the best card.
func (t *Table) judgeByRules() {
	best := t.trick.Winning(t.Trump)
	t.winner, t.overtakers = t.trick.Seat(best, t.Seats), beaters[t.Trump&7][Like(t.trick.Cards[best], t.Trump)&63]
	if t.inTrick.Has(rules.Dragon) {
		t.overtakers = 0 // the best card may be the Fairy
	}
	if t.beaters = t.overtakers; t.countsForNothing(t.after(t.Turn), t.inTrick) {
		t.beaters = 0
	}
}

// countsForNothing reports whether a trick with those cards would bring a seat no nearer to its bid.
// With the Cloud the bid changes, so the trick counts as none or as two.
func (t *Table) countsForNothing(seat int, cards rules.Specials) bool {
	return cards.Has(rules.Bomb) || cards.Has(rules.Cloud) && t.Need[seat] < 2
}

// noteEffects follows a trick that held a special card.
func (t *Table) noteEffects() {
	if t.inTrick.Has(rules.Juggler) && t.Left > 0 {
		t.Due = t.Due.With(rules.Juggler)
	}
	if t.inTrick.Has(rules.Bomb) {
		t.Need[t.winner]++ // it has not taken the trick after all
	} else if t.inTrick.Has(rules.Cloud) {
		t.Due = t.Due.With(rules.Cloud)
	}
	t.inTrick = 0
}

// pick notes the card that a seat passes. Once all have picked, the cards change hands.
func (t *Table) pick(seat int, c rules.Card) {
	t.picked[seat] = c
	for _, picked := range t.picked[:t.Seats] {
		if picked == rules.NoCard {
			return
		}
	}
	for from, passed := range t.picked[:t.Seats] {
		to := t.after(from)
		t.Hands[to] = t.Hands[to].Without(t.picked[to]).With(passed)
	}
	t.EndPassing()
}

// EndPassing forgets who lacks which suit, since any seat may have been passed one.
func (t *Table) EndPassing() { t.Due, t.voids = t.Due.Without(rules.Juggler), [rules.MaxSeats]uint8{} }

// ChangeBid moves the bid of the seat that has taken the Cloud.
func (t *Table) ChangeBid(by int) {
	t.Bid(t.Turn, int(t.Bids[t.Turn])+by)
	t.Due = t.Due.Without(rules.Cloud)
}

// settle makes the moves that are due before the next trick.
func (m *Model) settle(t *Table, ch *Choices) {
	for seat := 0; t.Due.Has(rules.Juggler); seat++ {
		if t.picked[seat] == rules.NoCard {
			m.RatePasses(t, seat, ch)
			t.pick(seat, ch.Cards[ch.Best])
		}
	}
	if t.Due.Has(rules.Cloud) {
		t.ChangeBid(m.BidChange(t, ch))
	}
}

const (
	// PassedWorth is the tricks that a card from the seat before is expected to take.
	PassedWorth = 0.3
	// controlWorth is the worth, in tricks, of keeping a card whose fate its holder decides.
	controlWorth = 0.4
	meritOfTrick = 4
)

// RatePasses lists a seat's cards, rated by how well the rest of the hand would fit its bid.
func (m *Model) RatePasses(table *Table, seat int, ch *Choices) {
	t := *table
	t.Turn = seat
	ch.strength = m.strength(&t, ch)
	t.situation(&ch.Situation, ch.strength, t.rivals())
	surplus := ch.strength + PassedWorth - float32(t.Need[seat])
	ch.Len = 0
	for c := range t.Hands[seat].Distinct().All() {
		gap := surplus - m.worth(&t, ch, c)
		cost := max(gap, -gap) + controlWorth*float32(bit(c.Suit() == rules.NoSuit))
		ch.Cards[ch.Len], ch.Merit[ch.Len] = c, -meritOfTrick*cost
		ch.Len++
	}
	m.supplementPasses(&t, ch)
	ch.findBest()
}

// BidChange returns 1 or -1, for the seat that has taken the Cloud.
func (m *Model) BidChange(t *Table, scratch *Choices) int {
	bid, need := int(t.Bids[t.Turn]), int(t.Need[t.Turn])
	switch {
	case bid == t.Cards:
		return -1
	case need <= 0:
		return 1
	case need >= t.Left || m.strength(t, scratch) < float32(need):
		return -1
	}
	return 1
}
