package rules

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

// Suit returns the suit to follow: that of the first suit card, unless a Wizard came before it.
func (t *Trick) Suit() Suit {
	for _, c := range t.Cards[:t.Len] {
		if c != Jester {
			return c.Suit()
		}
	}
	return NoSuit
}

// Denies returns the cards that a seat shows it does not hold by playing c to this trick.
func (t *Trick) Denies(c Card) Hand {
	if follow := t.Suit(); c.Suit() != NoSuit && c.Suit() != follow {
		return Deck.Suit(follow)
	}
	return 0
}

// Winning returns the index of the card that takes the trick as it stands.
func (t *Trick) Winning(trump Suit) int {
	best := 0
	for i := 1; i < t.Len; i++ {
		if Beaters(t.Cards[best], trump)&(1<<t.Cards[i]) != 0 {
			best = i
		}
	}
	return best
}

// Beaters returns the cards that would take a trick away from best, the card that holds it so far.
func Beaters(best Card, trump Suit) Hand {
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

// Playable returns the cards of h that may be played when follow is the suit to follow.
func (h Hand) Playable(follow Suit) Hand {
	if held := h.Suit(follow); held != 0 {
		return held | h&(Wizards|Jesters)
	}
	return h
}

// Score is what a seat earns in a round.
func Score(bid, tricks int) int {
	if bid == tricks {
		return 20 + 10*tricks
	}
	return -10 * max(bid-tricks, tricks-bid)
}
