package playout

import (
	"math"

	"github.com/wizard/wizard/internal/play/rules"
)

// The terms of a bid, for one deal: the cards of the seat that leads, the cards of any other seat, and
// what has been bid before each place in the order.
const (
	cardClasses = 3*rules.Ranks + 2 // by rank: plain, trump, in a round without trump; Wizard; Jester
	claims      = 10                // from four tricks under the earlier seats' share to four over; hidden
	bidTerms    = 2*cardClasses + rules.MaxSeats*claims
	// The supplement's terms follow those of all deals: one for each kind of card, by seats and size of hand.
	specialBidTerms = (rules.MaxSeats - rules.MinSeats + 1) * stages * kinds
)

// Bidder is a seat's situation when it bids. It wants the sum of Model.Bid at Term and at each CardTerm.
type Bidder struct {
	Term   int
	Barred int // the bid that uneven bids or the Canadian rule forbid, or NoBid

	cardTerms    int
	specialTerms int // 0 without special cards
	trump        rules.Suit
	cards        int
	share        float32 // of its usual tricks, that a card takes from this deck
}

// specialsToll is the share of a card's tricks that each special card in the deck costs it, for each seat:
// the others take tricks of their own, and the Bomb takes one away.
const specialsToll = 0.005

// Bidder needs a table on which no card has been played, and the bids before the seat unless they are hidden.
func (t *Table) Bidder(seat int) Bidder {
	place, claimed := 0, 0
	for s := t.Turn; s != seat; s = t.after(s) {
		place++
		claimed += int(t.Bids[s])
	}
	claim := claims - 1
	if !t.HiddenBids {
		claim = 4 + min(max(claimed-(place*t.Cards+t.Seats/2)/t.Seats, -4), 4)
	}
	first := dealIndex(t.Seats, t.Cards) * bidTerms
	b := Bidder{
		Term: first + 2*cardClasses + place*claims + claim, Barred: rules.NoBid,
		cardTerms: first + min(place, 1)*cardClasses, trump: t.Trump, cards: t.Cards,
		share: 1 - specialsToll*float32(t.specials*t.Seats),
	}
	if t.specials > 0 {
		b.specialTerms = deals*bidTerms + ((t.Seats-rules.MinSeats)*stages+int(stageOf[t.Cards]))*kinds
	}
	if place == t.Seats-1 && (t.UnevenBids || t.Canadian && claimed < t.Cards) {
		b.Barred = max(t.Cards-claimed, rules.NoBid)
	}
	return b
}

// CardTerm returns the place in Model.Bid of what a classic card adds to the bid.
func (b *Bidder) CardTerm(c rules.Card) int { return b.cardTerms + int(cardClass[b.trump&7][c&63]) }

// SpecialTerm returns the place in Model.Bid of what the supplement adds for a card.
func (b *Bidder) SpecialTerm(c rules.Card) int { return b.specialTerms + kindOf(c) }

var cardClass = func() (table [8][64]uint8) {
	for trump := rules.NoSuit; trump <= rules.Yellow; trump++ {
		table[trump][rules.Wizard], table[trump][rules.Jester] = cardClasses-2, cardClasses-1
		for c := range rules.SuitCards.All() {
			group := 2*bit(trump == rules.NoSuit) + bit(trump == c.Suit())
			table[trump][c] = uint8(group*rules.Ranks + c.Rank() - 1)
		}
	}
	return table
}()

// Adds returns what a card adds to Wanted.
func (m *Model) Adds(b *Bidder, c rules.Card) float32 {
	if b.specialTerms == 0 {
		return m.Bid[b.CardTerm(c)]
	}
	return b.share*Reliance(c)*m.Bid[b.CardTerm(Like(c, b.trump))] + m.Bid[b.SpecialTerm(c)]
}

// Wanted returns the tricks that the bidder would bid on that hand, if a bid could be a fraction.
func (m *Model) Wanted(b *Bidder, hand rules.Hand) float32 {
	sum := m.Bid[b.Term]
	for c := range hand.All() {
		sum += m.Adds(b, c)
	}
	return sum
}

// Nearest returns the legal bid that is closest to wanted.
func (b *Bidder) Nearest(wanted float32) int { return NearestBid(float64(wanted), b.cards, b.Barred) }

// NearestBid returns the bid from 0 to cards that is closest to wanted, and is not barred.
func NearestBid(wanted float64, cards, barred int) int {
	bid := min(max(int(math.Floor(wanted+0.5)), 0), cards)
	switch {
	case bid != barred:
		return bid
	case bid == 0 || (bid < cards && wanted > float64(bid)):
		return bid + 1
	}
	return bid - 1
}

func (m *Model) finishBids(t *Table) {
	for i, seat := 0, t.Turn; i < t.Seats; i, seat = i+1, t.after(seat) {
		if t.Bids[seat] == rules.NoBid {
			b := t.Bidder(seat)
			t.Bid(seat, b.Nearest(m.Wanted(&b, t.Hands[seat])))
		}
	}
}
