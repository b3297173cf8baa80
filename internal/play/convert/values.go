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

// Card gives the card as it is held, and CARD_UNSPECIFIED for NoCard.
func Card(c rules.Card) messages.Card {
	switch {
	case c <= rules.Wizard:
		return messages.Card(c)
	case c == rules.Jester:
		return messages.Card_CARD_JESTER
	}
	return messages.Card_CARD_DRAGON + messages.Card(c.Held()-rules.Dragon)
}

// FromCard accepts the cards of any deck.
func FromCard(c messages.Card) (rules.Card, error) {
	switch {
	case c == messages.Card_CARD_JESTER:
		return rules.Jester, nil
	case c >= messages.Card_CARD_RED_1 && c <= messages.Card_CARD_WIZARD:
		return rules.Card(c), nil
	case c >= messages.Card_CARD_DRAGON && c <= messages.Card_CARD_SHAPESHIFTER:
		return rules.Dragon + rules.Card(c-messages.Card_CARD_DRAGON), nil
	}
	return rules.NoCard, errors.New("card is missing or unknown")
}

// fromCardIfAny reads CARD_UNSPECIFIED as NoCard.
func fromCardIfAny(c messages.Card) (rules.Card, error) {
	if c == messages.Card_CARD_UNSPECIFIED {
		return rules.NoCard, nil
	}
	return FromCard(c)
}

func fromAs(as messages.As) (rules.As, error) {
	if as < messages.As_AS_UNSPECIFIED || as > messages.As_AS_JESTER {
		return rules.NoChoice, errors.New("as is unknown")
	}
	return rules.As(as), nil
}

// fromFace reads a card that lies on the table.
func fromFace(c messages.Card, as messages.As) (rules.Card, error) {
	move, err := fromCardMove(c, as)
	if err == nil && move.Face() == rules.NoCard {
		err = errors.New("as does not fit the card")
	}
	return move.Face(), err
}

// Suit gives SUIT_NONE for NoSuit.
func Suit(s rules.Suit) messages.Suit {
	if s == rules.NoSuit {
		return messages.Suit_SUIT_NONE
	}
	return messages.Suit(s)
}

// FromSuit accepts the four colours, and none.
func FromSuit(s messages.Suit) (rules.Suit, error) {
	switch {
	case s == messages.Suit_SUIT_NONE:
		return rules.NoSuit, nil
	case s >= messages.Suit_SUIT_RED && s <= messages.Suit_SUIT_YELLOW:
		return rules.Suit(s), nil
	}
	return rules.NoSuit, errors.New("suit is missing or unknown")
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
	rules.Passing:       messages.Phase_PHASE_PASSING,
	rules.ChangingBid:   messages.Phase_PHASE_CHANGING_BID,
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
			return rules.Hand{}, inField("hand", err)
		}
		if h = h.With(c); h.Len() != i+1 {
			return rules.Hand{}, errors.New("hand: a card appears too often")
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
		SecretBids: o.SecretBids, Canadian: o.Canadian, Forehead: o.Forehead, Tournament: o.Tournament, FirstGame: o.FirstGame,
		SpecialCards: appendHand(nil, rules.Hand{Specials: o.Specials}),
	}
}

// FromOptions reads nil as the standard game. Its error is a *rules.Refusal, written for a player.
func FromOptions(m *messages.Options) (rules.Options, error) {
	o := rules.Options{
		Rounds: int(m.GetRounds()), Quick: m.GetQuick(), UnevenBids: m.GetUnevenBids(), HiddenBids: m.GetHiddenBids(),
		TurnSeconds: int(m.GetTurnSeconds()), SecretBids: m.GetSecretBids(), Canadian: m.GetCanadian(), Forehead: m.GetForehead(),
		Tournament: m.GetTournament(), FirstGame: m.GetFirstGame(),
	}
	for _, listed := range m.GetSpecialCards() {
		c, _ := FromCard(listed) // an unknown card is not special either
		special, err := rules.NewSpecials(c)
		if err != nil {
			return o, err
		}
		o.Specials |= special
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
		return &messages.Move{Kind: &messages.Move_Card{Card: Card(m.Card)}, As: messages.As(m.As)}
	case rules.Passing:
		return &messages.Move{Kind: &messages.Move_Pass{Pass: Card(m.Card)}}
	default:
		return &messages.Move{}
	}
}

// FromMove accepts any move that is legal in some game. Whether a choice fits its card is for the rules to say.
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
		return fromCardMove(kind.Card, m.As)
	case *messages.Move_Pass:
		c, err := FromCard(kind.Pass)
		return rules.PassCard(c), err
	}
	return rules.Move{}, errors.New("move is missing")
}

func fromCardMove(c messages.Card, as messages.As) (m rules.Move, err error) {
	m.Phase = rules.Playing
	if m.Card, err = FromCard(c); err == nil {
		m.As, err = fromAs(as)
	}
	return m, err
}

// Deal holds every hand, so it is for the journal alone.
func Deal(d rules.Deal) *messages.Deal {
	m := &messages.Deal{Dealer: int32(d.Dealer), Turned: turned(d.Turned)}
	for _, h := range d.Hands {
		if !h.Empty() {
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
