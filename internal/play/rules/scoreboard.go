package rules

// result is a finished round, kept small because every live game holds room for twenty.
type result struct {
	cards        int8
	bids, tricks [MaxSeats]int8
	// The Cloud's change, which bids include. It is by 0 if there was none.
	changedSeat, changedBy int8
}

// RoundScore is one line of the scoreboard. The lists go by seat, and Scores are for this round alone.
type RoundScore struct {
	Cards                int
	Bids, Tricks, Scores []int
	BidChange            BidChange // which Bids include
}

// RoundsFinished counts the lines of the scoreboard.
func (g *Game) RoundsFinished() int { return g.finished }

// Scoreboard lists the finished rounds. Anyone may see it.
func (g *Game) Scoreboard() []RoundScore {
	board := make([]RoundScore, g.finished)
	for i, r := range g.results[:g.finished] {
		line := RoundScore{Cards: int(r.cards), Bids: make([]int, g.seats), Tricks: make([]int, g.seats), Scores: make([]int, g.seats)}
		for seat := range g.seats {
			line.Bids[seat], line.Tricks[seat] = int(r.bids[seat]), int(r.tricks[seat])
			line.Scores[seat] = Score(line.Bids[seat], line.Tricks[seat])
		}
		line.BidChange = BidChange{Made: r.changedBy != 0, Seat: int(r.changedSeat), By: int(r.changedBy)}
		board[i] = line
	}
	return board
}

// Total returns the sum of a seat's scores.
func (g *Game) Total(seat int) int { return int(g.totals[seat]) }

// ExactBids counts the rounds in which a seat has made its bid.
func (g *Game) ExactBids(seat int) int { return int(g.exactBids[seat]) }

// Place is View.Place.
func (g *Game) Place(seat int) int {
	v := g.View(Nobody)
	return v.Place(seat)
}

// Place ranks a seat by its total, from 1. Equal totals share the place, but in a tournament the seat with
// more exact bids comes first.
func (v *View) Place(seat int) int {
	place := 1
	for other, total := range v.Scores[:v.Seats] {
		winsTie := v.ExactBids[other] > v.ExactBids[seat]
		if total > v.Scores[seat] || total == v.Scores[seat] && winsTie {
			place++
		}
	}
	return place
}
