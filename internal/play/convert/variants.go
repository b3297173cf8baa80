package convert

import (
	"errors"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// addVariants fills in the fields of a state that no classic game sets.
func addVariants(s *messages.GameState, v *rules.View) {
	s.Swap, s.Passed, s.Received, s.BidChange = swap(v.Swap), Card(v.Passed), Card(v.Received), bidChange(v.BidChange)
	s.VoidTricks = int32(v.VoidTricks())
	for i, seat := range s.Seats {
		seat.Picked = v.HasPicked(i)
		if c := v.Foreheads[i]; c != rules.NoCard {
			seat.Hand = []messages.Card{Card(c)}
		}
		if v.Options.Tournament {
			seat.Place, seat.ExactBids = int32(v.Place(i)), int32(v.ExactBids[i])
		}
	}
}

func readVariants(v *rules.View, s *messages.GameState) (err error) {
	for i, seat := range s.Seats {
		v.ExactBids[i] = int8(seat.GetExactBids())
		if len(seat.GetHand()) > 0 {
			v.Options.Forehead = true
			if v.Foreheads[i], err = FromCard(seat.Hand[0]); err != nil {
				return inField("seats", err)
			}
		}
	}
	return readEffects(v, s)
}

func addBotVariants(m *messages.BotView, v *rules.View) {
	m.Swap, m.Passed, m.Received, m.BidChange = swap(v.Swap), Card(v.Passed), Card(v.Received), bidChange(v.BidChange)
	for seat := range v.Seats {
		if v.OnForehead() {
			m.Foreheads = append(m.Foreheads, Card(v.Foreheads[seat]))
		}
		if v.Options.Tournament {
			m.ExactBids = append(m.ExactBids, int32(v.ExactBids[seat]))
		}
	}
}

func readBotVariants(v *rules.View, m *messages.BotView) (err error) {
	if len(m.Foreheads) > v.Seats || len(m.ExactBids) > v.Seats {
		return errors.New("foreheads or exact_bids has too many entries")
	}
	for seat, exact := range m.ExactBids {
		v.ExactBids[seat] = int8(exact)
	}
	for seat, c := range m.Foreheads {
		if v.Foreheads[seat], err = fromCardIfAny(c); err != nil {
			return inField("foreheads", err)
		}
	}
	return readEffects(v, m)
}

// effects is what the special cards have done, in a GameState or a BotView.
type effects interface {
	GetSwap() *messages.Swap
	GetPassed() messages.Card
	GetReceived() messages.Card
	GetBidChange() *messages.BidChange
}

func readEffects(v *rules.View, m effects) error {
	if change := m.GetBidChange(); change != nil {
		v.BidChange = rules.BidChange{Made: true, Seat: int(change.Seat), By: int(change.GetBy())}
	}
	var errs [3]error
	v.Swap.Seat = int(m.GetSwap().GetSeat())
	v.Swap.Took, errs[0] = fromCardIfAny(m.GetSwap().GetTook())
	v.Passed, errs[1] = fromCardIfAny(m.GetPassed())
	v.Received, errs[2] = fromCardIfAny(m.GetReceived())
	return inField("swap, passed or received", errors.Join(errs[:]...))
}

func swap(s rules.Swap) *messages.Swap {
	if !s.Made() {
		return nil
	}
	return &messages.Swap{Seat: int32(s.Seat), Took: Card(s.Took)}
}

func bidChange(c rules.BidChange) *messages.BidChange {
	if !c.Made {
		return nil
	}
	return &messages.BidChange{Seat: int32(c.Seat), By: setIf(c.By != 0, new(int32(c.By)))}
}
