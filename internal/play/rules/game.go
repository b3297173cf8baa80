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

	lastTrick  Trick
	lastWinner int
	finished   int // rounds
	results    [MaxCards]result
	totals     [MaxSeats]int16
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
func (g *Game) TrickJustEnded() bool {
	switch g.phase {
	case Playing:
		return g.played.Len > 0 && g.trick.Len == 0
	case Bidding:
		return g.finished > 0 && g.bids == noBids && g.turned != Wizard
	default:
		return g.finished > 0
	}
}

// Check returns the *Refusal that Apply would, without making the move.
func (g *Game) Check(seat int, m Move) error {
	if g.phase == Dealing || g.phase == Finished || seat != g.turn {
		return notYourTurn(g.phase)
	}
	c := choice{phase: g.phase, cards: g.cards, barredBid: NoBid, hand: g.hands[seat], follow: g.trick.Suit()}
	if g.phase == Bidding && g.options.UnevenBids && seat == g.dealer {
		c.barredBid = evenBid(g.cards, g.bids[:g.seats])
	}
	return c.check(m)
}

func notYourTurn(phase Phase) error {
	if phase == Finished {
		return refuse(NotYourTurn, "The game is over.")
	}
	return refuse(NotYourTurn, "It is not your turn.")
}

// evenBid returns the bid that would make the bids add up. It is negative when they are already over.
func evenBid[T int | int8](cards int, bids []T) int {
	for _, bid := range bids {
		cards -= int(max(bid, 0))
	}
	return cards
}

// Apply makes a move, or returns a *Refusal and changes nothing.
func (g *Game) Apply(seat int, m Move) error {
	if err := g.Check(seat, m); err != nil {
		return err
	}
	g.seq++
	g.turn = g.after(seat)
	switch m.Phase {
	case ChoosingTrump:
		g.trump, g.phase = m.Suit, Bidding
	case Bidding:
		g.bids[seat] = int8(m.Bid)
		if seat == g.dealer {
			g.phase = Playing
		}
	default:
		g.play(seat, m.Card)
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
	g.tricks[winner]++
	g.lastTrick, g.lastWinner = g.trick, winner
	g.trick, g.turn = Trick{Leader: winner}, winner
	if g.hands[winner] == 0 {
		g.endRound()
	}
}

func (g *Game) endRound() {
	g.results[g.finished] = result{cards: int8(g.cards), bids: g.bids, tricks: g.tricks}
	g.finished++
	for seat := range g.seats {
		g.totals[seat] += int16(Score(int(g.bids[seat]), int(g.tricks[seat])))
	}
	g.phase, g.turn = Dealing, Nobody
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
