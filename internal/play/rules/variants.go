package rules

// bidsAreHidden reports whether each seat sees only its own bid.
func (v *View) bidsAreHidden() bool {
	scored := v.Phase == Dealing || v.Phase == Finished
	return v.Options.HiddenBids && v.Phase == Bidding || v.Options.SecretBids && !scored
}

// BarredBid returns the bid that uneven bids or the Canadian rule forbid this seat, or NoBid.
func (v *View) BarredBid() int {
	if v.Phase != Bidding || v.Seat != v.Dealer {
		return NoBid
	}
	even := v.Cards // the bid that would make the bids add up
	for _, bid := range v.Bids[:v.Seats] {
		even -= max(bid, 0)
	}
	switch {
	case v.Options.UnevenBids && even >= 0:
		return even
	case v.Options.Canadian && even > 0 && v.Round == v.Rounds && v.leadsAlone():
		return even
	}
	return NoBid
}

func (v *View) leadsAlone() bool {
	for seat, total := range v.Scores[:v.Seats] {
		if seat != v.Seat && total >= v.Scores[v.Seat] {
			return false
		}
	}
	return true
}

func (o Options) isForeheadRound(cards int) bool { return o.Forehead && cards == 1 }

// OnForehead reports whether each seat sees every card but its own.
func (v *View) OnForehead() bool {
	return v.Options.isForeheadRound(v.Cards) && (v.Phase == ChoosingTrump || v.Phase == Bidding)
}

const tournamentRounds = 10

// tournamentHands is the size of a hand, by seats and round.
var tournamentHands = [MaxSeats + 1][tournamentRounds]int{
	3: {2, 4, 6, 8, 10, 12, 14, 16, 18, 20},
	4: {1, 3, 5, 7, 9, 11, 12, 13, 14, 15},
	5: {2, 4, 5, 6, 7, 8, 9, 10, 11, 12},
	6: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
}

const (
	firstGameRounds = 3
	// learner is the seat for which a first game is dealt. Whoever makes a table sits there.
	learner = 0
)

// firstGameLessons is all that the learner holds besides suit cards, by round: one new thing at a time.
var firstGameLessons = [firstGameRounds + 1]Classic{2: 1 << Wizard, 3: 1 << Jester}

// teaches reports whether the deal suits that round of a first game.
func (d Deal) teaches(round int) bool {
	return d.Turned.Suit() != NoSuit && d.Hands[learner].Classic&^SuitCards == firstGameLessons[round]
}
