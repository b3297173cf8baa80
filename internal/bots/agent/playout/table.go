// Package playout plays a round to its end, quickly enough for a search to do so thousands of times.
//
// A Table holds every hand, but a Model decides for each seat from that seat's hand and the public
// cards alone. So a playout is a round among players who cannot see each other's cards. Nothing here
// allocates, and nothing checks that a move is legal.
package playout

import "github.com/wizard/wizard/internal/play/rules"

// Hands go by seat.
type Hands = [rules.MaxSeats]rules.Hand

// Table is one round. Copy it to try a move.
type Table struct {
	Hands Hands
	Bids  [rules.MaxSeats]int8 // NoBid until made
	Need  [rules.MaxSeats]int8 // the bid less the tricks taken
	Trump rules.Suit
	Turn  int // who plays the next card; during the bids, who will lead
	Left  int // tricks, the one on the table included
	// Due holds the Juggler or the Cloud while its effect has yet to follow the last trick.
	Due rules.Specials

	Seats, Cards int
	specials     int // how many the deck has
	HiddenBids   bool
	UnevenBids   bool
	Canadian     bool // that rule binds the dealer in this round

	open             rules.Classic              // suit cards that were neither turned nor played
	openSpecials     rules.Specials             // the same
	wizards, jesters int                        // how many were neither turned nor played
	voids            [rules.MaxSeats]uint8      // a bit for each suit that the seat is known to lack
	picked           [rules.MaxSeats]rules.Card // to be passed

	// The trick on the table.
	trick      rules.Trick
	inTrick    rules.Specials
	winner     int
	beaters    rules.Classic // the cards with which the seat in turn would gain a trick
	overtakers rules.Classic // with a special card in the trick: those that would be its best, gain or not
	follow     rules.Suit
	settled    bool // a card that does not lead like a Jester has been played, so follow is final
}

// NewTable returns a round before its bids, with empty hands.
func NewTable(seats, cards, dealer int, turned rules.Card, options rules.Options) Table {
	t := Table{
		Seats: seats, Cards: cards, specials: options.DeckFor(cards).Specials.Len(), Left: cards, Turn: (dealer + 1) % seats, Trump: turned.Suit(),
		HiddenBids: options.HiddenBids || options.SecretBids, UnevenBids: options.UnevenBids,
		open: rules.SuitCards &^ (1 << turned), openSpecials: options.DeckFor(cards).Specials.Without(turned), beaters: rules.Deck,
		wizards: rules.Copies - bit(turned == rules.Wizard), jesters: rules.Copies - bit(turned == rules.Jester),
	}
	t.trick.Leader = t.Turn
	for seat := range t.Bids {
		t.Bids[seat], t.Need[seat] = rules.NoBid, rules.NoBid
	}
	return t
}

// Bid places a seat's bid, or replaces it. The tricks that the seat has taken stay its own.
func (t *Table) Bid(seat, tricks int) {
	t.Need[seat] += int8(tricks) - t.Bids[seat]
	t.Bids[seat] = int8(tricks)
}

// Legal returns the cards that the seat in turn may play, with one Wizard and one Jester at most.
func (t *Table) Legal() rules.Hand { return t.Hands[t.Turn].Playable(t.follow).Distinct() }

// Lacks returns the cards that a seat has shown it does not hold.
func (t *Table) Lacks(seat int) (cards rules.Classic) {
	for _, s := range rules.Suits {
		if t.voids[seat]&(1<<s) != 0 {
			cards |= rules.Deck.Suit(s)
		}
	}
	return cards
}

// Play plays a card or a face for the seat in turn.
func (t *Table) Play(c rules.Card) {
	seat, suit, like := t.Turn, c.Suit(), c
	if hand := &t.Hands[seat]; c >= rules.Dragon {
		hand.Specials, t.openSpecials = hand.Specials.Without(c), t.openSpecials.Without(c)
		t.inTrick, like = t.inTrick.With(c), Like(c, t.Trump)
	} else {
		hand.Classic = hand.Classic.Without(c)
		t.open &^= 1 << (c & 63)
		t.wizards -= bit(c == rules.Wizard)
		t.jesters -= bit(c == rules.Jester)
		if t.settled && suit != t.follow && suit != rules.NoSuit {
			t.voids[seat] |= 1 << (t.follow & 7) &^ 1
		}
	}
	if !t.settled {
		t.follow, t.settled = suit, like != rules.Jester
	}
	if t.trick.Add(c); t.inTrick != 0 {
		t.judgeByRules()
	} else if t.beaters&(1<<(c&63)) != 0 {
		t.winner, t.beaters = seat, beaters[t.Trump&7][c&63]
	}
	if t.trick.Len < t.Seats {
		t.Turn = t.after(seat)
		return
	}
	t.Need[t.winner]--
	t.Left--
	t.Turn, t.trick.Leader, t.trick.Len = t.winner, t.winner, 0
	t.beaters, t.follow, t.settled = rules.Deck, rules.NoSuit, false
	if t.inTrick != 0 {
		t.noteEffects()
	}
}

// Apply makes a move of any phase.
func (t *Table) Apply(seat int, m rules.Move) {
	switch {
	case m.Phase == rules.Playing:
		t.Play(m.Face())
	case m.Phase == rules.ChoosingTrump:
		t.Trump = m.Suit
	case m.Phase == rules.Passing:
		t.pick(seat, m.Card)
	case t.Due.Has(rules.Cloud):
		t.ChangeBid(m.Bid - int(t.Bids[seat]))
	default:
		t.Bid(seat, m.Bid)
	}
}

// Score returns what a seat has earned in a finished round.
func (t *Table) Score(seat int) int {
	return rules.Score(int(t.Bids[seat]), int(t.Bids[seat]-t.Need[seat]))
}

func (t *Table) after(seat int) int {
	if seat+1 == t.Seats {
		return 0
	}
	return seat + 1
}

// beaters is rules.Beaters, by trump and card.
var beaters = func() (table [8][64]rules.Classic) {
	for trump := rules.NoSuit; trump <= rules.Yellow; trump++ {
		for c := range rules.Deck.All() {
			table[trump][c] = rules.Beaters(c, trump)
		}
	}
	return table
}()
