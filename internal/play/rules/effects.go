package rules

import "slices"

// Swap is the Werewolf's work: its holder has put it in the place of the turned card, for all to see.
type Swap struct {
	Seat int
	Took Card
}

// Made is false in a round in which nobody was dealt the Werewolf.
func (s Swap) Made() bool { return s.Took != NoCard }

// swapWerewolf follows the deal at once, since the holder has no say in it.
func (g *Game) swapWerewolf() {
	for seat, hand := range g.hands {
		if hand.Has(Werewolf) {
			g.swap = Swap{Seat: seat, Took: g.turned}
			g.hands[seat], g.turned = hand.Without(Werewolf).With(g.turned), Werewolf
		}
	}
}

// Void reports whether the Bomb is in the trick, so that nobody gets it.
func (t *Trick) Void() bool { return slices.Contains(t.Cards[:t.Len], Bomb) }

// VoidTricks counts this round's tricks that nobody got.
func (v *View) VoidTricks() int {
	if v.Options.Specials.Has(Bomb) && slices.Contains(v.Played.Cards[:v.Played.Len-v.Trick.Len], Bomb) {
		return 1
	}
	return 0
}

func (t *Trick) specials() (held Specials) {
	for _, c := range t.Cards[:t.Len] {
		held = held.With(c)
	}
	return held
}

// phaseAfter says what follows when a trick with these cards has been played (done is Playing), or one of its
// effects is over. Dealing stands for the end of the round. In each phase, the seat with the best card begins.
func (s Specials) phaseAfter(done Phase, lastOfRound bool) Phase {
	switch {
	case done < Passing && s.Has(Juggler) && !lastOfRound:
		return Passing
	case done < ChangingBid && s.Has(Cloud) && !s.Has(Bomb):
		return ChangingBid
	case lastOfRound:
		return Dealing
	}
	return Playing
}

// pick notes the card that a seat passes on after the Juggler. Once all have picked, all pass at once.
func (g *Game) pick(seat int, c Card) {
	g.passed[seat] = c.Held()
	if g.turn != g.lastWinner {
		return
	}
	for from, passed := range g.passed[:g.seats] {
		to := g.after(from)
		g.hands[to] = g.hands[to].Without(g.passed[to]).With(passed)
	}
	g.goOnAfter(Passing)
}

// HasPicked reports whether a seat has picked its card, while cards are being passed.
func (v *View) HasPicked(seat int) bool {
	return v.Phase == Passing && v.hadItsTurn(seat, v.LastWinner)
}

// PassedAt returns how many cards had been played when cards changed hands, or 0 if none have.
func (v *View) PassedAt() int {
	juggler := indexOf(Juggler, v.Played.Cards[:v.Played.Len-v.Trick.Len])
	if at := (juggler/v.Seats + 1) * v.Seats; juggler >= 0 && v.Phase != Passing && at < v.Seats*v.Cards {
		return at
	}
	return 0
}

// BidChange is the Cloud's work: the seat that took it has changed its bid.
type BidChange struct {
	Made bool
	Seat int
	By   int // 1 or -1, and 0 for those who may not see that bid
}

func (g *Game) changeBid(seat, bid int) {
	g.bidChange = BidChange{Made: true, Seat: seat, By: bid - int(g.bids[seat])}
	g.bids[seat] = int8(bid)
	g.goOnAfter(ChangingBid)
}

// differsByOne is the Cloud's rule for the bid that the seat makes in the place of its first.
func (v *View) differsByOne(bid int) bool {
	return bid == v.Bids[v.Seat]-1 || bid == v.Bids[v.Seat]+1
}
