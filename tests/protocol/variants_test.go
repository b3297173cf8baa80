package protocol

import (
	"strings"
	"testing"
)

func TestOptionsThatDoNotGoTogetherAreBothNamed(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada := s.greet("ada")
		ada.says(`create_lobby "name":"Ada"`, "ada: lobby_state")
		ada.says(`set_options "quick":true`, "ada: lobby_state")
		for fields, want := range map[string]string{
			`"tournament":true`:                  `"cause":"options_exclude","options":["tournament","quick"]`,
			`"secret_bids":true,"canadian":true`: `"cause":"options_exclude","options":["secret_bids","canadian"]`,
			`"special_cards":["fairy","bomb"]`:   `"cause":"options_together","options":["dragon","fairy"]`,
			`"special_cards":["wizard"]`:         `special_cards must be a list out of these: dragon fairy bomb`,
		} {
			ada.isRefused("bad_message", "set_options "+fields)
			s.want(string(ada.client.Frame), strings.Contains(string(ada.client.Frame), want), true)
		}
		ada.says(`set_options "tournament":true,"quick":false`, "ada: lobby_state")
	})
}

func TestTheListOfSpecialCardsStaysUntilAnotherIsSet(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada := s.greet("ada")
		ada.says(`create_lobby "name":"Ada"`, "ada: lobby_state")
		for _, c := range [][2]string{
			{`"special_cards":["cloud","bomb","cloud"]`, "[CARD_BOMB CARD_CLOUD]"},
			{`"forehead":true,"special_cards":null`, "[CARD_BOMB CARD_CLOUD]"},
			{`"special_cards":["juggler"]`, "[CARD_JUGGLER]"},
			{`"special_cards":[]`, "[]"},
		} {
			ada.says("set_options "+c[0], "ada: lobby_state")
			s.want(c[0], ada.lobby.Options.SpecialCards, c[1])
		}
	})
}

func TestDuringAGameHintsMayChangeAndTheVariantsMayNot(t *testing.T) {
	onStage(t, nil, func(s *stage) {
		ada, _, _ := s.table()
		ada.says(`start_game`, "ada bob cy: lobby_state game_state")
		ada.isRefused("not_allowed", `set_options "special_cards":[]`)
		ada.isRefused("not_allowed", `set_options "secret_bids":true`)
		ada.says(`set_options "hints":true`, "ada bob cy: lobby_state")
		s.want("hints", ada.lobby.Options.Hints, true)
	})
}
