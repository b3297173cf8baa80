package agent

import (
	"github.com/wizard/wizard/internal/bots/agent/playout"
	"github.com/wizard/wizard/internal/play/rules"
)

// history is the round so far, as one seat has seen it.
type history struct {
	view *rules.View
	// The table with the bids as they were first made, before the latest plays, and now. Only the last has
	// hands, and only the cards that the seat knows to be in them.
	start, earlier, now playout.Table
	// latest never reaches back beyond a passing of cards, since the hands were others then.
	latest             []rules.Card
	latestBy, playedBy playout.Hands
	// tracked is the card that the seat has seen go into another's hand, if it is still there.
	tracked rules.Card
}

func newHistory(v *rules.View) history {
	h := history{view: v, start: playout.NewTable(v.Seats, v.Cards, v.Dealer, v.Turned, v.Options)}
	h.start.Trump, h.start.Canadian = v.Trump, dealerIsBarred(v)
	firstBids := v.Bids
	firstBids[v.BidChange.Seat] -= v.BidChange.By
	for seat, bid := range firstBids[:v.Seats] {
		h.start.Bid(seat, bid)
	}
	h.placeKnownCards(h.replay())
	return h
}

// dealerIsBarred reports whether the Canadian rule binds this round's dealer.
func dealerIsBarred(v *rules.View) bool {
	if !v.Options.Canadian {
		return false
	}
	dealer := *v
	dealer.Seat, dealer.Phase, dealer.Bids = v.Dealer, rules.Bidding, [rules.MaxSeats]int{}
	return dealer.BarredBid() != rules.NoBid
}

// replay returns the cards that each seat has played since it was last given any.
func (h *history) replay() (since playout.Hands) {
	t, plays, passedAt := h.start, h.view.Played.Cards[:h.view.Played.Len], h.view.PassedAt()
	first := max(len(plays)-latestTricks*t.Seats, passedAt)
	h.latest = plays[first:]
	for i, c := range plays {
		if i == first {
			h.earlier = t
		}
		if i >= first {
			h.latestBy[t.Turn] = h.latestBy[t.Turn].With(c)
		}
		if i >= passedAt {
			since[t.Turn] = since[t.Turn].With(c)
		}
		h.playedBy[t.Turn] = h.playedBy[t.Turn].With(c)
		if h.play(&t, c); i+1 == passedAt {
			t.EndPassing()
		}
	}
	h.now = t
	return since
}

// play plays a card of the round again, with the change of bid that it led to.
func (h *history) play(t *playout.Table, c rules.Card) {
	if t.Play(c); t.Due.Has(rules.Cloud) && h.view.BidChange.Made {
		t.ChangeBid(h.view.BidChange.By)
	}
}

// placeKnownCards fills in the seat's own hand, and the cards that it has seen go into others.
func (h *history) placeKnownCards(playedSince playout.Hands) {
	v := h.view
	h.now.Hands[v.Seat] = v.Hand
	for seat, c := range v.Foreheads {
		if c != rules.NoCard {
			h.now.Hands[seat] = h.now.Hands[seat].With(c)
		}
	}
	// The card that was taken for the Werewolf may have been passed on.
	seat, c := v.Swap.Seat, v.Swap.Took
	if v.PassedAt() > 0 {
		seat, c = (v.Seat+1)%v.Seats, v.Passed
	}
	if c != rules.NoCard && seat != v.Seat && !playedSince[seat].Has(c) && h.unknownCards(seat) > 0 && unseen(v).Has(c) {
		h.now.Hands[seat], h.tracked = h.now.Hands[seat].With(c), c
	}
}

// unknownCards counts those in a seat's hand.
func (h *history) unknownCards(seat int) int {
	return h.view.Cards - h.playedBy[seat].Len() - h.now.Hands[seat].Len()
}

// unplaced lists the cards of which the seat does not know where they are.
func (h *history) unplaced() []rules.Card {
	return unseen(h.view).Without(h.tracked).Cards()
}
