package rules

// Markers for what is absent.
const (
	Nobody = -1 // as a turn or a winner; as the seat of a View, a watcher
	NoBid  = -1 // not yet made, or hidden
)

var noBids = [MaxSeats]int8{NoBid, NoBid, NoBid, NoBid, NoBid, NoBid}

// Game is the whole truth about one game, hands included. Only a View of it may be shown to anyone.
// Copy it to try a move.
type Game struct {
	options Options
	seats   int
	rounds  int
	seq     int

	phase  Phase
	turned Card
	trump  Suit
	round  int
	cards  int
	dealer int
	turn   int
	hands  [MaxSeats]Hand
	bids   [MaxSeats]int8
	tricks [MaxSeats]int8
	trick  Trick
	played Played

	// What the special cards have done in this round.
	swap      Swap
	passed    [MaxSeats]Card
	bidChange BidChange

	trickEnded bool // by the latest move
	lastTrick  Trick
	lastWinner int
	finished   int // rounds
	results    [MaxCards]result
	totals     [MaxSeats]int16
	exactBids  [MaxSeats]int8
}

// NewGame returns a game that needs its first deal.
func NewGame(seats int, options Options) (Game, error) {
	if err := checkSeats(seats); err != nil {
		return Game{}, err
	}
	if err := options.Validate(); err != nil {
		return Game{}, err
	}
	return Game{
		options: options, seats: seats, rounds: options.RoundsFor(seats),
		turn: Nobody, lastWinner: Nobody, bids: noBids,
	}, nil
}

// Seats returns the size of the table.
func (g *Game) Seats() int { return g.seats }

// Options returns the house rules.
func (g *Game) Options() Options { return g.options }

// Seq counts the moves accepted. Deals do not count.
func (g *Game) Seq() int { return g.seq }

// Phase says what the game waits for.
func (g *Game) Phase() Phase { return g.phase }

// Turn returns the seat that moves next, or Nobody.
func (g *Game) Turn() int { return g.turn }

// Round counts the deals so far.
func (g *Game) Round() int { return g.round }

// NeedsDeal is true at the start, and after each round but the last.
func (g *Game) NeedsDeal() bool { return g.phase == Dealing && g.round < g.rounds }

// Finished reports whether the last round has been scored.
func (g *Game) Finished() bool { return g.phase == Finished }

// TrickJustEnded reports whether the latest move completed a trick, even if a deal has followed it.
func (g *Game) TrickJustEnded() bool { return g.trickEnded }

// Check returns the *Refusal that Apply would, without making the move.
func (g *Game) Check(seat int, m Move) error { return g.check(seat, &m) }

// check takes a pointer, since copying the Move from call to call shows in BenchmarkApply.
func (g *Game) check(seat int, m *Move) error {
	// Cards and plain bids are nearly all moves, and are judged without the cost of a view.
	switch {
	case g.phase == Dealing || g.phase == Finished || seat != g.turn:
		return notYourTurn(g.phase)
	case g.phase == Playing:
		return checkPlay(m, g.hands[seat], g.trick.Suit())
	case g.phase == Bidding && !g.options.UnevenBids && !g.options.Canadian:
		return checkBid(*m, g.cards, NoBid)
	}
	return g.checkByView(seat, *m)
}

func (g *Game) checkByView(seat int, m Move) error {
	v := g.View(seat)
	return v.Check(m)
}

func notYourTurn(phase Phase) error {
	if phase == Finished {
		return refuse(NotYourTurn, "The game is over.")
	}
	return refuse(NotYourTurn, "It is not your turn.")
}

// Apply makes a move, or returns a *Refusal and changes nothing.
func (g *Game) Apply(seat int, m Move) error {
	if err := g.check(seat, &m); err != nil {
		return err
	}
	g.seq++
	g.turn, g.trickEnded = g.after(seat), false
	switch g.phase {
	case ChoosingTrump:
		g.trump, g.phase, g.turn = m.Suit, Bidding, g.trick.Leader
	case Bidding:
		g.bids[seat] = int8(m.Bid)
		if seat == g.dealer {
			g.phase = Playing
		}
	case Passing:
		g.pick(seat, m.Card)
	case ChangingBid:
		g.changeBid(seat, m.Bid)
	default:
		g.play(seat, m.Card.As(m.As))
	}
	return nil
}

func (g *Game) play(seat int, c Card) {
	g.hands[seat] = g.hands[seat].Without(c)
	g.played.Add(c)
	g.trick.Add(c)
	if g.trick.Len < g.seats {
		return
	}
	winner := g.trick.Seat(g.trick.Winning(g.trump), g.seats)
	if g.options.Specials == 0 || !g.trick.Void() {
		g.tricks[winner]++
	}
	g.lastTrick, g.lastWinner, g.trickEnded = g.trick, winner, true
	g.trick = Trick{Leader: winner}
	g.goOnAfter(Playing)
}

// goOnAfter moves on when a trick, or a phase that followed it, is done.
func (g *Game) goOnAfter(done Phase) {
	g.turn = g.lastWinner
	var inTrick Specials
	if g.options.Specials != 0 {
		inTrick = g.lastTrick.specials()
	}
	if g.phase = inTrick.phaseAfter(done, g.hands[g.turn].Empty()); g.phase == Dealing {
		g.endRound()
	}
}

func (g *Game) endRound() {
	g.results[g.finished] = result{
		cards: int8(g.cards), bids: g.bids, tricks: g.tricks,
		changedSeat: int8(g.bidChange.Seat), changedBy: int8(g.bidChange.By),
	}
	g.finished++
	for seat := range g.seats {
		g.totals[seat] += int16(Score(int(g.bids[seat]), int(g.tricks[seat])))
		if g.bids[seat] == g.tricks[seat] {
			g.exactBids[seat]++
		}
	}
	g.turn = Nobody
	if g.finished == g.rounds {
		g.phase = Finished
	}
}

func (g *Game) after(seat int) int {
	if seat+1 == g.seats {
		return 0
	}
	return seat + 1
}
