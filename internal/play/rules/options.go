package rules

// The sizes of a table and a game.
const (
	MinSeats       = 3
	MaxSeats       = 6
	MaxCards       = DeckSize / MinSeats // in a hand; also the most rounds and the highest bid
	MaxTurnSeconds = 3600
)

// Options are the house rules. The zero value is the standard game.
type Options struct {
	Rounds      int  // stop after this many; 0, or more than the deck allows, means all
	Quick       bool // every second hand size, ending on the largest
	UnevenBids  bool // the dealer may not make the bids add up to the tricks
	HiddenBids  bool // bids stay secret until all are in
	TurnSeconds int  // carried for whoever keeps the clock; 0 means no limit
}

// Validate returns a *Refusal that names the option at fault.
func (o Options) Validate() error {
	switch {
	case o.Rounds < 0 || o.Rounds > MaxCards:
		return refuse(BadOptions, "rounds must be from 0 (all) to %d.", MaxCards)
	case o.TurnSeconds < 0 || o.TurnSeconds > MaxTurnSeconds:
		return refuse(BadOptions, "turn_seconds must be from 0 (no limit) to %d.", MaxTurnSeconds)
	case o.UnevenBids && o.HiddenBids:
		return refuse(BadOptions, "hidden_bids and uneven_bids exclude each other: the dealer must see the bids to make them uneven.")
	}
	return nil
}

// RoundsFor returns how many rounds a table of that many seats plays.
func (o Options) RoundsFor(seats int) int {
	all := DeckSize / seats
	if o.Quick {
		all = (all + 1) / 2
	}
	if o.Rounds > 0 {
		return min(o.Rounds, all)
	}
	return all
}

// CardsFor returns the size of a hand in that round, counted from 1.
func (o Options) CardsFor(seats, round int) int {
	if o.Quick {
		return 2*round - DeckSize/seats%2
	}
	return round
}

func checkSeats(seats int) error {
	if seats < MinSeats || seats > MaxSeats {
		return refuse(BadOptions, "Wizard is played by %d to %d seats, not %d.", MinSeats, MaxSeats, seats)
	}
	return nil
}
