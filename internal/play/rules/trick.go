package rules

import "slices"

// Trick is the cards on the table, in the order played.
type Trick struct {
	Leader int // the seat that played, or will play, the first card
	Len    int
	Cards  [MaxSeats]Card
}

// Add plays a card to a trick that is not full.
func (t *Trick) Add(c Card) {
	t.Cards[t.Len] = c
	t.Len++
}

// Seat returns who played the card at that index, at a table of that many seats.
func (t *Trick) Seat(index, seats int) int { return (t.Leader + index) % seats }

// Has reports whether that card is in the trick, whatever it was played as.
func (t *Trick) Has(held Card) bool { return indexOf(held, t.Cards[:t.Len]) >= 0 }

func indexOf(held Card, played []Card) int {
	return slices.IndexFunc(played, func(c Card) bool { return c.Held() == held })
}

// Suit returns the suit to follow: that of the first card with a suit, unless a Wizard or the Dragon came before it.
func (t *Trick) Suit() Suit {
	for _, c := range t.Cards[:t.Len] {
		if faces[c].strength > jesterStrength {
			return c.Suit()
		}
	}
	return NoSuit
}

// Denies returns the cards that a seat shows it does not hold by playing c to this trick.
func (t *Trick) Denies(c Card) Classic {
	if follow := t.Suit(); SuitCards.Has(c) && c.Suit() != follow {
		return Deck.Suit(follow)
	}
	return 0
}

// strength ranks the cards of a trick. Of equal ones, the first is the best.
type strength uint8

// The strengths, weakest first.
const (
	powerless strength = iota // a card that is neither trump nor of the suit to follow, and the Bomb
	fairyStrength
	jesterStrength

	perRank        = 4 // for a card with a suit, which leaves room for 7½ and 9¾
	trumpBonus     = Ranks * perRank
	wizardStrength = 2*trumpBonus + 1
	dragonStrength = wizardStrength + 1
)

func (c Card) strength(trump, follow Suit) strength {
	switch f := &faces[c]; {
	case f.suit != NoSuit && f.suit == trump:
		return f.strength + trumpBonus
	case f.suit == NoSuit || f.suit == follow:
		return f.strength
	}
	return powerless
}

// Winning returns the index of the best card of the trick as it stands.
func (t *Trick) Winning(trump Suit) int {
	best, most, follow := 0, powerless, t.Suit()
	for i, c := range t.Cards[:t.Len] {
		if s := c.strength(trump, follow); s > most {
			best, most = i, s
		}
	}
	if t.Cards[best] == Dragon && t.Has(Fairy) {
		return indexOf(Fairy, t.Cards[:t.Len])
	}
	return best
}

// Beaters is Winning for a search among the sixty cards. It returns those that would take a trick away
// from best, the one of them that holds it so far.
func Beaters(best Card, trump Suit) Classic {
	switch best {
	case Wizard:
		return 0
	case Jester:
		return SuitCards | Wizards
	}
	beaters := Wizards | Deck.Suit(best.Suit())&^(2<<best-1)
	if best.Suit() != trump {
		beaters |= Deck.Suit(trump)
	}
	return beaters
}

// Score is what a seat earns in a round.
func Score(bid, tricks int) int {
	if bid == tricks {
		return 20 + 10*tricks
	}
	return -10 * max(bid-tricks, tricks-bid)
}
