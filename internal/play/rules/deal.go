package rules

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
)

// Deal is the chance in a round. It is an input, so that a game can be stored and replayed as it was.
type Deal struct {
	Dealer int
	Hands  [MaxSeats]Hand // by seat, before the Werewolf's swap; empty beyond the table
	Turned Card           // NoCard when the hands use up the deck
}

// SecureRand returns a cryptographically strong source (ChaCha8, keyed by the operating system).
// It is cheap enough to make for each deal, and not safe for concurrent use.
func SecureRand() *rand.Rand {
	var key [32]byte
	_, _ = cryptorand.Read(key[:]) // documented never to fail
	return rand.New(rand.NewChaCha8(key))
}

// NextDeal shuffles the deal that g needs, and draws the first dealer by lot. It leaves g as it is,
// and returns the zero Deal if g needs none.
func (g *Game) NextDeal(rng *rand.Rand) Deal {
	if !g.NeedsDeal() {
		return Deal{}
	}
	dealer := g.after(g.dealer)
	if g.round == 0 {
		dealer = rng.IntN(g.seats)
	}
	for {
		d := g.options.Shuffle(rng, g.seats, g.options.CardsFor(g.seats, g.round+1), dealer)
		if !g.options.FirstGame || d.teaches(g.round+1) {
			return d
		}
	}
}

// Shuffle deals that many of the sixty cards to each seat.
func Shuffle(rng *rand.Rand, seats, cards, dealer int) Deal {
	return Options{}.Shuffle(rng, seats, cards, dealer)
}

// Shuffle deals that many cards to each seat. The deck must be large enough.
func (o Options) Shuffle(rng *rand.Rand, seats, cards, dealer int) Deal {
	deck := o.DeckFor(cards).Cards()
	rng.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	d := Deal{Dealer: dealer}
	for i, c := range deck[:seats*cards] {
		d.Hands[i%seats] = d.Hands[i%seats].With(c)
	}
	if seats*cards < len(deck) {
		d.Turned = deck[seats*cards]
	}
	return d
}

// Deal starts the next round, or returns a *Refusal if d could not have been dealt here.
func (g *Game) Deal(d Deal) error {
	if !g.NeedsDeal() {
		return refuse(BadDeal, "No deal is due.")
	}
	if due := g.after(g.dealer); g.round > 0 && d.Dealer != due {
		return refuse(BadDeal, "It is seat %d's turn to deal, not seat %d's.", due, d.Dealer)
	}
	return g.start(d, g.options.CardsFor(g.seats, g.round+1))
}

// NewRound returns a game of that one deal, whose hands may be those of any round.
func NewRound(seats int, options Options, d Deal) (Game, error) {
	g, err := NewGame(seats, options)
	if err != nil {
		return Game{}, err
	}
	cards := max(d.Hands[0].Len(), 1)
	if most := DeckSize / seats; cards > most {
		return Game{}, refuse(BadDeal, "%d seats are dealt %d cards at most, not %d.", seats, most, cards)
	}
	g.rounds = 1
	if err := g.start(d, cards); err != nil {
		return Game{}, err
	}
	return g, nil
}

func (g *Game) start(d Deal, cards int) error {
	if err := d.check(g.seats, cards, g.options.DeckFor(cards)); err != nil {
		return err
	}
	g.round++
	g.cards, g.dealer, g.hands = cards, d.Dealer, d.Hands
	g.bids, g.tricks = noBids, [MaxSeats]int8{}
	g.turned, g.played = d.Turned, Played{}
	g.swap, g.passed, g.bidChange = Swap{}, [MaxSeats]Card{}, BidChange{}
	g.swapWerewolf()
	g.trump, g.trick = g.turned.Suit(), Trick{Leader: g.after(d.Dealer)}
	g.phase, g.turn = Bidding, g.trick.Leader
	if seat := whoNamesTrump(g.turned, g.dealer, g.swap); seat != Nobody {
		g.phase, g.turn = ChoosingTrump, seat
	}
	return nil
}

// whoNamesTrump returns Nobody if trump is the suit of the turned card, or none for want of one.
func whoNamesTrump(turned Card, dealer int, swap Swap) int {
	switch {
	case swap.Made():
		return swap.Seat
	case turned == Wizard || turned.Special() && specialCards[turned.Held()].turned == dealerNamesTrump:
		return dealer
	}
	return Nobody
}

func (d Deal) check(seats, cards int, deck Hand) error {
	if d.Dealer < 0 || d.Dealer >= seats {
		return refuse(BadDeal, "The dealer must be a seat from 0 to %d, not %d.", seats-1, d.Dealer)
	}
	rest := deck
	for seat, hand := range d.Hands {
		due := cards
		if seat >= seats {
			due = 0
		}
		if hand != hand.Plus(Hand{}) {
			return refuse(BadDeal, "The hand of seat %d is not made of cards.", seat)
		}
		if hand.Len() != due {
			return refuse(BadDeal, "The hand of seat %d has size %d, and must have size %d.", seat, hand.Len(), due)
		}
		if extra := hand.Minus(rest); !extra.Empty() {
			return notLeftIn(deck, extra.First())
		}
		rest = rest.Minus(hand)
	}
	switch {
	case d.Turned == NoCard && !rest.Empty():
		return refuse(BadDeal, "Cards are left over, so one must be turned.")
	case d.Turned != d.Turned.Held():
		return refuse(BadDeal, "There is no such card as %s.", d.Turned)
	case d.Turned == NoCard || rest.Has(d.Turned):
		return nil
	}
	return notLeftIn(deck, d.Turned)
}

func notLeftIn(deck Hand, c Card) error {
	if !deck.Has(c) {
		return refuse(BadDeal, "%s is not in this round's deck, which has only the special cards that the options list, and none on foreheads.", c)
	}
	return dealtTooOften(c)
}
