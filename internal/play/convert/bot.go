package convert

import (
	"errors"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// BotView converts the view of the seat in turn.
func BotView(v rules.View) *messages.BotView {
	m := &messages.BotView{
		Seat: int32(v.Seat), Options: Options(v.Options), Phase: phases[v.Phase],
		Round: int32(v.Round), Cards: int32(v.Cards), Dealer: int32(v.Dealer),
		Turned: turned(v.Turned), Hand: hand(v.Hand),
		Bids: int32s(v.Bids[:v.Seats]), Scores: int32s(v.Scores[:v.Seats]),
		Plays: make([]messages.Card, v.Played.Len),
	}
	if v.Phase != rules.ChoosingTrump {
		m.Trump = trump(v.Trump).Enum()
	}
	for i := range m.Plays {
		m.Plays[i] = Card(v.Played.Cards[i])
	}
	return m
}

// FromBotView returns a view that any agent can decide on: its seat is asked and has a legal move.
// Seq, and a last trick of the round before, do not travel. Errors name no card.
func FromBotView(m *messages.BotView) (rules.View, error) {
	if m == nil || len(m.Bids) > rules.MaxSeats || len(m.Scores) != len(m.Bids) || len(m.Plays) > rules.DeckSize {
		return rules.View{}, errors.New("view is missing, or a list has the wrong length")
	}
	v := rules.View{Seat: int(m.Seat), Seats: len(m.Bids), Round: int(m.Round), Cards: int(m.Cards), Dealer: int(m.Dealer)}
	for seat := range v.Seats {
		v.Bids[seat], v.Scores[seat] = int(m.Bids[seat]), int(m.Scores[seat])
	}
	for _, play := range m.Plays {
		c, err := FromCard(play)
		if err != nil {
			return rules.View{}, inField("plays", err)
		}
		v.Played.Add(c)
	}
	var errs [5]error
	v.Options, errs[0] = FromOptions(m.Options)
	v.Phase, errs[1] = fromPhase(m.Phase)
	v.Turned, errs[2] = fromTurned(m.Turned)
	v.Trump, errs[3] = fromTrump(m.Trump)
	v.Hand, errs[4] = fromHand(m.Hand)
	if err := errors.Join(errs[:]...); err != nil {
		return rules.View{}, err
	}
	if err := v.Restore(); err != nil {
		return rules.View{}, err
	}
	return v, nil
}
