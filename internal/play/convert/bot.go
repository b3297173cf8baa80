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
		Plays: make([]messages.Card, v.Played.Len), Seq: int32(v.Seq),
	}
	if v.Played.Len < v.Seats && v.LastTrick.Len > 0 {
		_, last := tricks(&v)
		m.EarlierTrick = &messages.LastTrick{Cards: last, Winner: int32(v.LastWinner), Void: v.LastTrick.Void()}
	}
	if v.Phase != rules.ChoosingTrump {
		m.Trump = trump(v.Trump).Enum()
	}
	for i, c := range v.Played.Cards[:v.Played.Len] {
		if m.Plays[i] = Card(c); c.Choice() != rules.NoChoice {
			m.PlaysAs = append(m.PlaysAs, messages.As(c.Choice()))
		}
	}
	addBotVariants(m, &v)
	return m
}

// FromBotView returns a view that any agent can decide on: its seat is asked and has a legal move.
// Errors name no card.
func FromBotView(m *messages.BotView) (rules.View, error) {
	if m == nil || len(m.Bids) > rules.MaxSeats || len(m.Scores) != len(m.Bids) || len(m.Plays) > rules.DeckSize {
		return rules.View{}, errors.New("view is missing, or a list has the wrong length")
	}
	v := rules.View{Seat: int(m.Seat), Seats: len(m.Bids), Round: int(m.Round), Cards: int(m.Cards), Dealer: int(m.Dealer), Seq: int(m.Seq)}
	for seat := range v.Seats {
		v.Bids[seat], v.Scores[seat] = int(m.Bids[seat]), int(m.Scores[seat])
	}
	var errs [7]error
	v.Options, errs[0] = FromOptions(m.Options)
	v.Phase, errs[1] = fromPhase(m.Phase)
	v.Turned, errs[2] = fromTurned(m.Turned)
	v.Trump, errs[3] = fromTrump(m.Trump)
	v.Hand, errs[4] = fromHand(m.Hand)
	v.Played, errs[5] = fromPlays(m.Plays, m.PlaysAs)
	errs[6] = readBotVariants(&v, m)
	if err := errors.Join(errs[:]...); err != nil {
		return rules.View{}, err
	}
	if err := v.Restore(); err != nil {
		return rules.View{}, err
	}
	if err := addEarlierTrick(&v, m.EarlierTrick); err != nil {
		return rules.View{}, err
	}
	return v, nil
}

// fromPlays gives each card that needs a choice the next of choices.
func fromPlays(cards []messages.Card, choices []messages.As) (played rules.Played, err error) {
	for _, card := range cards {
		c, err := FromCard(card)
		if c.Choices() != nil && len(choices) > 0 {
			c, err = fromFace(card, choices[0])
			choices = choices[1:]
		}
		if err != nil {
			return played, inField("plays", err)
		}
		played.Add(c)
	}
	return played, nil
}

// addEarlierTrick fills in the one trick that does not follow from this round's plays.
func addEarlierTrick(v *rules.View, earlier *messages.LastTrick) error {
	if earlier == nil || v.LastTrick.Len > 0 {
		return nil
	}
	trick, err := fromTrick(earlier.Cards)
	isSeat := func(seat int) bool { return seat >= 0 && seat < v.Seats }
	if err != nil || trick.Len != v.Seats || !isSeat(trick.Leader) || !isSeat(int(earlier.Winner)) {
		return errors.New("the last trick of the round before does not fit the table")
	}
	v.LastTrick, v.LastWinner = trick, int(earlier.Winner)
	return nil
}
