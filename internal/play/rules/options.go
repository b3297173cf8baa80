package rules

import "fmt"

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
	TurnSeconds int  // carried for whoever keeps the clock; 0 means no limit
	Quick       bool // every second hand size, ending on the largest
	UnevenBids  bool // the dealer may not make the bids add up to the tricks
	HiddenBids  bool // bids stay secret until all are in

	// The variants.
	SecretBids bool     // bids stay secret until the round is scored
	Canadian   bool     // uneven bids, but only for a dealer who leads before the last round
	Forehead   bool     // in a round of one card, each seat bids seeing every card but its own
	Tournament bool     // ten rounds, and exact bids decide between equal totals
	FirstGame  bool     // three short rounds, dealt to teach
	Specials   Specials // the cards that are added to the sixty
}

// Classic reports whether none of the variants is set.
func (o Options) Classic() bool {
	return o == Options{Rounds: o.Rounds, TurnSeconds: o.TurnSeconds, Quick: o.Quick, UnevenBids: o.UnevenBids, HiddenBids: o.HiddenBids}
}

// Validate returns a *Refusal that names the option at fault.
func (o Options) Validate() error {
	switch {
	case o.Rounds < 0 || o.Rounds > MaxCards:
		return refuse(BadOptions, "rounds must be from 0 (all) to %d.", MaxCards)
	case o.TurnSeconds < 0 || o.TurnSeconds > MaxTurnSeconds:
		return refuse(BadOptions, "turn_seconds must be from 0 (no limit) to %d.", MaxTurnSeconds)
	case o.Specials&^AllSpecials != 0:
		return notSpecial()
	case o.Specials.Has(Dragon) != o.Specials.Has(Fairy):
		return &Refusal{Reason: OptionsTogether, Options: []string{"dragon", "fairy"},
			Message: "dragon and fairy come together or not at all: only the Fairy can take a trick from the Dragon."}
	}
	return o.checkExclusions()
}

func (o Options) checkExclusions() error {
	const (
		dealerMustSee = "the dealer must see the bids to make them uneven"
		bothSetRounds = "each sets the sizes of the rounds"
	)
	for _, pair := range [...]struct {
		set             bool
		one, other, why string
	}{
		{o.HiddenBids && o.UnevenBids, "hidden_bids", "uneven_bids", dealerMustSee},
		{o.HiddenBids && o.Canadian, "hidden_bids", "canadian", dealerMustSee},
		{o.SecretBids && o.UnevenBids, "secret_bids", "uneven_bids", dealerMustSee},
		{o.SecretBids && o.Canadian, "secret_bids", "canadian", dealerMustSee},
		{o.Tournament && o.Quick, "tournament", "quick", bothSetRounds},
		{o.FirstGame && o.Quick, "first_game", "quick", bothSetRounds},
		{o.FirstGame && o.Tournament, "first_game", "tournament", bothSetRounds},
		{o.FirstGame && o.Specials != 0, "first_game", "special_cards", "a first game teaches the sixty cards"},
	} {
		if pair.set {
			return &Refusal{Reason: OptionsExclude, Options: []string{pair.one, pair.other},
				Message: fmt.Sprintf("%s and %s exclude each other: %s.", pair.one, pair.other, pair.why)}
		}
	}
	return nil
}

// RoundsFor returns how many rounds a table of that many seats plays. Special cards add none.
func (o Options) RoundsFor(seats int) int {
	all := DeckSize / seats
	switch {
	case o.Quick:
		all = (all + 1) / 2
	case o.Tournament:
		all = tournamentRounds
	case o.FirstGame:
		all = firstGameRounds
	}
	if o.Rounds > 0 {
		return min(o.Rounds, all)
	}
	return all
}

// CardsFor returns the size of a hand in that round, counted from 1.
func (o Options) CardsFor(seats, round int) int {
	switch {
	case o.Quick:
		return 2*round - DeckSize/seats%2
	case o.Tournament:
		return tournamentHands[seats][round-1]
	}
	return round
}

// Deck returns all the cards of the game.
func (o Options) Deck() Hand { return Hand{Deck, o.Specials} }

// DeckFor returns the cards from which a round with hands of that size is dealt.
func (o Options) DeckFor(cards int) Hand {
	if o.isForeheadRound(cards) {
		return Hand{Classic: Deck}
	}
	return o.Deck()
}

func checkSeats(seats int) error {
	if seats < MinSeats || seats > MaxSeats {
		return refuse(BadOptions, "Wizard is played by %d to %d seats, not %d.", MinSeats, MaxSeats, seats)
	}
	return nil
}
