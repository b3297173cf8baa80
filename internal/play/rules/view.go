package rules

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

	Turned    Card           // NoCard when none was left
	Trump     Suit           // NoSuit for no trump, and until it is named
	Hand      Hand           // empty while it is on the seat's forehead
	Foreheads [MaxSeats]Card // the other seats' cards, for as long

	Bids      [MaxSeats]int // NoBid while not made, or hidden
	Tricks    [MaxSeats]int
	Scores    [MaxSeats]int  // totals
	ExactBids [MaxSeats]int8 // counted only in a tournament

	Trick      Trick
	LastTrick  Trick  // empty until the game's first trick ends; stays across the end of a round
	LastWinner int    // or Nobody
	Played     Played // this round's cards, those of Trick included

	// What the special cards have done in this round.
	Passed    Card // stays in Hand until all have picked, and then goes to the next seat
	Received  Card // from the seat before
	Swap      Swap
	BidChange BidChange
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
func (g *Game) View(seat int) (v View) {
	v.Seat, v.Seats, v.Options, v.Seq = Nobody, g.seats, g.options, g.seq
	v.Phase, v.Round, v.Rounds, v.Cards, v.Dealer, v.Turn = g.phase, g.round, g.rounds, g.cards, g.dealer, g.turn
	v.Turned, v.Trump = g.turned, g.trump
	v.Trick, v.LastTrick, v.LastWinner, v.Played = g.trick, g.lastTrick, g.lastWinner, g.played
	v.Swap, v.BidChange = g.swap, g.bidChange
	if seat >= 0 && seat < g.seats {
		v.Seat, v.Asked = seat, seat == g.turn
		g.showCards(&v)
	}
	for s := range g.seats {
		v.Bids[s], v.Tricks[s], v.Scores[s] = int(g.bids[s]), int(g.tricks[s]), int(g.totals[s])
	}
	if g.options.Tournament {
		v.ExactBids = g.exactBids
	}
	if v.bidsAreHidden() {
		v.hideOthersBids()
	}
	return v
}

// showCards adds the cards that only the view's seat may see.
func (g *Game) showCards(v *View) {
	if v.OnForehead() {
		for seat := range g.seats {
			v.Foreheads[seat] = g.hands[seat].First()
		}
		v.Foreheads[v.Seat] = NoCard
		return
	}
	v.Hand, v.Passed = g.hands[v.Seat], g.passed[v.Seat]
	if v.Passed != NoCard && g.phase != Passing {
		v.Received = g.passed[(v.Seat+g.seats-1)%g.seats]
	}
}

func (v *View) hideOthersBids() {
	for seat := range v.Seats {
		if seat != v.Seat {
			v.Bids[seat] = NoBid
		}
	}
	if v.BidChange.Seat != v.Seat {
		v.BidChange.By = 0
	}
}

// Deck returns the cards from which this round was dealt.
func (v *View) Deck() Hand { return v.Options.DeckFor(v.Cards) }

// HasBid reports whether a seat has made its bid, be it hidden or not.
func (v *View) HasBid(seat int) bool {
	if v.Phase == Bidding {
		return v.hadItsTurn(seat, v.Dealer+1)
	}
	return v.Phase != ChoosingTrump && v.Round > 0
}

// hadItsTurn reports whether the turn has passed seat, in a phase that goes once round the table from first.
func (v *View) hadItsTurn(seat, first int) bool {
	return (seat-first+v.Seats)%v.Seats < (v.Turn-first+v.Seats)%v.Seats
}
