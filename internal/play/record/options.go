package record

import (
	"bytes"

	"github.com/wizard/wizard/internal/play/rules"
)

// options are a line's house rules, under the names of set_options.
type options struct {
	Rounds       whole    `json:"rounds,omitempty"`
	Quick        bool     `json:"quick,omitempty"`
	UnevenBids   bool     `json:"uneven_bids,omitempty"`
	HiddenBids   bool     `json:"hidden_bids,omitempty"`
	SecretBids   bool     `json:"secret_bids,omitempty"`
	Canadian     bool     `json:"canadian,omitempty"`
	Forehead     bool     `json:"forehead,omitempty"`
	Tournament   bool     `json:"tournament,omitempty"`
	FirstGame    bool     `json:"first_game,omitempty"`
	SpecialCards []string `json:"special_cards,omitempty"`
}

// writtenOptions is nil for the standard game, however many rounds that has.
func writtenOptions(o rules.Options) *options {
	if o == (rules.Options{Rounds: o.Rounds, TurnSeconds: o.TurnSeconds}) {
		return nil
	}
	return &options{
		Rounds: whole(o.Rounds), Quick: o.Quick, UnevenBids: o.UnevenBids, HiddenBids: o.HiddenBids, SecretBids: o.SecretBids,
		Canadian: o.Canadian, Forehead: o.Forehead, Tournament: o.Tournament, FirstGame: o.FirstGame,
		SpecialCards: names(rules.Hand{Specials: o.Specials}.Cards()),
	}
}

func (f *fields) options() rules.Options {
	if !bytes.HasPrefix(f.raw["options"], []byte("{")) {
		return rules.Options{} // other keys are allowed, so only an object counts
	}
	o := read[options](f, "options", `as in set_options, such as {"forehead":true,"special_cards":["bomb"]}`)
	specials, err := rules.NewSpecials(f.heldCards("special_cards", o.SpecialCards...)...)
	if err != nil {
		f.fail("%w", err)
	}
	return rules.Options{
		Rounds: int(o.Rounds), Quick: o.Quick, UnevenBids: o.UnevenBids, HiddenBids: o.HiddenBids, SecretBids: o.SecretBids,
		Canadian: o.Canadian, Forehead: o.Forehead, Tournament: o.Tournament, FirstGame: o.FirstGame, Specials: specials,
	}
}
