package rules

import "slices"

// View is all that one seat, or a watcher, may know. Arrays go by seat and are filled up to Seats.
type View struct {
	Seat    int // Nobody for a watcher
	Seats   int
	Options Options
	Seq     int

	Phase  Phase
	Round  int // the ordinal, from 1
	Rounds int
	Cards  int // the size of the deal
	Dealer int
	Turn   int // Nobody between rounds and after the game
	// Asked says that Seat is to move. Clearing it, as during a pause, empties the legal moves.
	Asked bool

	Turned Card // NoCard when none was left
	Trump  Suit // NoSuit for no trump, and while the dealer chooses
	Hand   Hand

	Bids   [MaxSeats]int // NoBid while not made, or hidden
	Tricks [MaxSeats]int
	Scores [MaxSeats]int // totals

	Trick      Trick
	LastTrick  Trick  // empty until the game's first trick ends; stays across the end of a round
	LastWinner int    // or Nobody
	Played     Played // this round's cards, those of Trick included
}

// Played is the cards of a round in the order played. Who played each follows from dealer and trump.
type Played struct {
	Len   int
	Cards [DeckSize]Card
}

// Add appends a card.
func (p *Played) Add(c Card) {
	p.Cards[p.Len] = c
	p.Len++
}

// View returns what seat may know. Any number that is not a seat gives the view of a watcher.
func (g *Game) View(seat int) View {
	v := View{
		Seat: Nobody, Seats: g.seats, Options: g.options, Seq: g.seq,
		Phase: g.phase, Round: g.round, Rounds: g.rounds, Cards: g.cards, Dealer: g.dealer, Turn: g.turn,
		Turned: g.turned, Trump: g.trump,
		Trick: g.trick, LastTrick: g.lastTrick, LastWinner: g.lastWinner, Played: g.played,
	}
	if seat >= 0 && seat < g.seats {
		v.Seat, v.Hand, v.Asked = seat, g.hands[seat], seat == g.turn
	}
	hidden := g.options.HiddenBids && g.phase == Bidding
	for s := range g.seats {
		v.Bids[s], v.Tricks[s], v.Scores[s] = int(g.bids[s]), int(g.tricks[s]), int(g.totals[s])
		if hidden && s != v.Seat {
			v.Bids[s] = NoBid
		}
	}
	return v
}

// BarredBid returns the bid that uneven bids forbid this seat, or NoBid.
func (v *View) BarredBid() int {
	if v.Phase != Bidding || !v.Options.UnevenBids || v.Seat != v.Dealer {
		return NoBid
	}
	return max(evenBid(v.Cards, v.Bids[:v.Seats]), NoBid)
}

// LegalSuits is empty unless the seat is asked to name trump.
func (v *View) LegalSuits() []Suit {
	if !v.Asked || v.Phase != ChoosingTrump {
		return nil
	}
	return slices.Clone(Suits[:])
}

// LegalBids is empty unless the seat is asked to bid.
func (v *View) LegalBids() []int {
	if !v.Asked || v.Phase != Bidding {
		return nil
	}
	bids, barred := make([]int, 0, v.Cards+1), v.BarredBid()
	for bid := range v.Cards + 1 {
		if bid != barred {
			bids = append(bids, bid)
		}
	}
	return bids
}

// LegalCards is empty unless the seat is asked to play. It keeps every Wizard and Jester of the hand.
func (v *View) LegalCards() Hand {
	if !v.Asked || v.Phase != Playing {
		return 0
	}
	return v.Hand.Playable(v.Trick.Suit())
}

// Moves lists each legal move once.
func (v *View) Moves() []Move {
	var moves []Move
	for _, s := range v.LegalSuits() {
		moves = append(moves, ChooseTrump(s))
	}
	for _, bid := range v.LegalBids() {
		moves = append(moves, PlaceBid(bid))
	}
	for c := range v.LegalCards().Distinct().All() {
		moves = append(moves, PlayCard(c))
	}
	return moves
}

// Check returns the *Refusal that the game would give this seat for m, or nil.
func (v *View) Check(m Move) error {
	if !v.Asked || v.Phase == Dealing || v.Phase >= Finished {
		return notYourTurn(v.Phase)
	}
	return choice{phase: v.Phase, cards: v.Cards, barredBid: v.BarredBid(), hand: v.Hand, follow: v.Trick.Suit()}.check(m)
}
