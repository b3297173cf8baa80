package rules

import "fmt"

// Reason is the code of a Refusal.
type Reason string

// The reasons. Of those for a move, NotYourTurn is checked first.
const (
	NotYourTurn     Reason = "not_your_turn" // also between rounds and after the game
	WrongPhase      Reason = "wrong_phase"   // a card where a bid is due, say
	NoSuchSuit      Reason = "no_such_suit"
	BidOutOfRange   Reason = "bid_out_of_range"
	BidsAddUp       Reason = "bids_add_up"
	CardNotHeld     Reason = "card_not_held"
	MustFollow      Reason = "must_follow_suit"
	BadChoice       Reason = "bad_choice" // what a card is played as is missing, or does not fit it
	NotByOne        Reason = "not_by_one" // the Cloud's change of a bid
	BadDeal         Reason = "bad_deal"
	BadOptions      Reason = "bad_options"
	OptionsExclude  Reason = "options_exclude"
	OptionsTogether Reason = "options_together"
)

// Refusal is the error for anything that the rules do not allow.
type Refusal struct {
	Reason Reason
	// Message gives the rule, written for the player who was refused. It can give away something of
	// that player's hand, so logs and other seats get the Reason alone.
	Message string
	// Options names the two that are at fault, with OptionsExclude and OptionsTogether.
	Options []string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func dealtTooOften(c Card) error {
	if c == Wizard || c == Jester {
		return refuse(BadDeal, "%s is dealt more than %d times.", c, Copies)
	}
	return refuse(BadDeal, "%s is dealt twice.", c)
}
