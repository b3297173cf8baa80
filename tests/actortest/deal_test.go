package actortest

import (
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

func TestAnyRoundCanBeDealt(t *testing.T) {
	var whole [3][]string
	for i, card := range rules.Deck.Cards() {
		whole[i%3] = append(whole[i%3], card.String())
	}
	for round, deal := range map[int32]Deal{
		2:  {Dealer: 2, Hands: []string{"red_7 wizard", "red_1 red_2", "blue_2 jester"}, Turned: "green_5"},
		20: {Dealer: 2, Hands: []string{strings.Join(whole[0], " "), strings.Join(whole[1], " "), strings.Join(whole[2], " ")}},
	} {
		Run(t, nil, func(t *testing.T, k *Kit) {
			ann := k.Probe("ann")
			k.Game(deal, ann, nil, nil)
			if state := Expect[*messages.GameState](ann); state.Round != round || len(state.Hand) != int(round) || len(state.LegalBids) == 0 {
				t.Errorf("round %d begins as %v", round, state)
			}
		})
	}
}

func TestAWrongDealSaysWhy(t *testing.T) {
	one := func(card messages.Card) *messages.Hand { return &messages.Hand{Cards: []messages.Card{card}} }
	red1, red2, red3 := one(messages.Card_CARD_RED_1), one(messages.Card_CARD_RED_2), one(messages.Card_CARD_RED_3)
	turned := new(messages.Card_CARD_WIZARD)
	for why, deal := range map[string]*messages.Deal{
		"one must be turned": {Hands: []*messages.Hand{red1, red2, red3}},
		"red_1":              {Hands: []*messages.Hand{red1, red1, red3}, Turned: turned},
		"3 to 6 seats":       {Hands: []*messages.Hand{red1, red2}, Turned: turned},
		"hands of 0 cards":   {Hands: []*messages.Hand{{}, red2, red3}, Turned: turned},
	} {
		if _, err := leadUpTo(deal, nil); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%v: %v, want %q", deal, err, why)
		}
	}
}
