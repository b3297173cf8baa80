// Package convert translates between the rules and the protobuf messages.
//
// X makes a message from the rules' value and cannot fail. FromX reads a message from anywhere, nil
// included, and fails on whatever is out of range, naming the field.
package convert

import (
	"errors"
	"fmt"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// Card gives CARD_UNSPECIFIED for NoCard.
func Card(c rules.Card) messages.Card {
	if c == rules.Jester {
		return messages.Card_CARD_JESTER
	}
	return messages.Card(c)
}

// FromCard accepts the cards of the deck.
func FromCard(c messages.Card) (rules.Card, error) {
	switch {
	case c == messages.Card_CARD_JESTER:
		return rules.Jester, nil
	case c >= messages.Card_CARD_RED_1 && c <= messages.Card_CARD_WIZARD:
		return rules.Card(c), nil
	}
	return rules.NoCard, errors.New("card is missing or unknown")
}

// Suit gives SUIT_UNSPECIFIED for NoSuit.
func Suit(s rules.Suit) messages.Suit { return messages.Suit(s) }

// FromSuit accepts the four colours.
func FromSuit(s messages.Suit) (rules.Suit, error) {
	if s < messages.Suit_SUIT_RED || s > messages.Suit_SUIT_YELLOW {
		return rules.NoSuit, errors.New("suit is missing or unknown")
	}
	return rules.Suit(s), nil
}

func trump(s rules.Suit) messages.Trump {
	if s == rules.NoSuit {
		return messages.Trump_TRUMP_NONE
	}
	return messages.Trump(s)
}

func fromTrump(t *messages.Trump) (rules.Suit, error) {
	switch {
	case t == nil || *t == messages.Trump_TRUMP_NONE:
		return rules.NoSuit, nil
	case *t >= messages.Trump_TRUMP_RED && *t <= messages.Trump_TRUMP_YELLOW:
		return rules.Suit(*t), nil
	}
	return rules.NoSuit, errors.New("trump is unknown")
}

var phases = [...]messages.Phase{
	rules.Dealing:       messages.Phase_PHASE_UNSPECIFIED,
	rules.ChoosingTrump: messages.Phase_PHASE_CHOOSING_TRUMP,
	rules.Bidding:       messages.Phase_PHASE_BIDDING,
	rules.Playing:       messages.Phase_PHASE_PLAYING,
	rules.Finished:      messages.Phase_PHASE_FINISHED,
}

func fromPhase(p messages.Phase) (rules.Phase, error) {
	for phase := rules.ChoosingTrump; phase <= rules.Finished; phase++ {
		if phases[phase] == p {
			return phase, nil
		}
	}
	return rules.Dealing, errors.New("phase is missing or unknown")
}

func turned(c rules.Card) *messages.Card {
	if c == rules.NoCard {
		return nil
	}
	return Card(c).Enum()
}

func fromTurned(c *messages.Card) (rules.Card, error) {
	if c == nil {
		return rules.NoCard, nil
	}
	card, err := FromCard(*c)
	return card, inField("turned", err)
}

func appendHand(cards []messages.Card, h rules.Hand) []messages.Card {
	for c := range h.All() {
		cards = append(cards, Card(c))
	}
	return cards
}

func hand(h rules.Hand) []messages.Card { return appendHand(make([]messages.Card, 0, h.Len()), h) }

// fromHand names no card in its errors, since they may be logged.
func fromHand(cards []messages.Card) (rules.Hand, error) {
	var h rules.Hand
	for i, m := range cards {
		c, err := FromCard(m)
		if err != nil {
			return 0, inField("hand", err)
		}
		if h = h.With(c); h.Len() != i+1 {
			return 0, errors.New("hand: a card appears too often")
		}
	}
	return h, nil
}

func inField(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Options converts the house rules.
func Options(o rules.Options) *messages.Options {
	return &messages.Options{
		Rounds: int32(o.Rounds), Quick: o.Quick, UnevenBids: o.UnevenBids, HiddenBids: o.HiddenBids, TurnSeconds: int32(o.TurnSeconds),
	}
}

// FromOptions reads nil as the standard game. Its error is a *rules.Refusal, written for a player.
func FromOptions(m *messages.Options) (rules.Options, error) {
	o := rules.Options{
		Rounds: int(m.GetRounds()), Quick: m.GetQuick(), UnevenBids: m.GetUnevenBids(), HiddenBids: m.GetHiddenBids(),
		TurnSeconds: int(m.GetTurnSeconds()),
	}
	return o, o.Validate()
}

// Move gives a message of no kind for the zero Move.
func Move(m rules.Move) *messages.Move {
	switch m.Phase {
	case rules.ChoosingTrump:
		return &messages.Move{Kind: &messages.Move_Trump{Trump: Suit(m.Suit)}}
	case rules.Bidding:
		return &messages.Move{Kind: &messages.Move_Bid{Bid: int32(m.Bid)}}
	case rules.Playing:
		return &messages.Move{Kind: &messages.Move_Card{Card: Card(m.Card)}}
	default:
		return &messages.Move{}
	}
}

// FromMove accepts any move that is legal in some game.
func FromMove(m *messages.Move) (rules.Move, error) {
	switch kind := m.GetKind().(type) {
	case *messages.Move_Trump:
		s, err := FromSuit(kind.Trump)
		return rules.ChooseTrump(s), err
	case *messages.Move_Bid:
		if kind.Bid < 0 || int(kind.Bid) > rules.MaxCards {
			return rules.Move{}, fmt.Errorf("bid must be from 0 to %d", rules.MaxCards)
		}
		return rules.PlaceBid(int(kind.Bid)), nil
	case *messages.Move_Card:
		c, err := FromCard(kind.Card)
		return rules.PlayCard(c), err
	}
	return rules.Move{}, errors.New("move is missing")
}

// Deal holds every hand, so it is for the journal alone.
func Deal(d rules.Deal) *messages.Deal {
	m := &messages.Deal{Dealer: int32(d.Dealer), Turned: turned(d.Turned)}
	for _, h := range d.Hands {
		if h != 0 {
			m.Hands = append(m.Hands, &messages.Hand{Cards: hand(h)})
		}
	}
	return m
}

// FromDeal reads the cards. Whether they fit the game is for Game.Deal to say.
func FromDeal(m *messages.Deal) (d rules.Deal, err error) {
	if m == nil || len(m.Hands) > rules.MaxSeats {
		return d, errors.New("deal is missing, or has too many hands")
	}
	d.Dealer = int(m.Dealer)
	for seat, h := range m.Hands {
		if d.Hands[seat], err = fromHand(h.GetCards()); err != nil {
			return rules.Deal{}, err
		}
	}
	d.Turned, err = fromTurned(m.Turned)
	return d, err
}
