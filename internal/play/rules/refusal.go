package rules

import "fmt"

// Reason is the code of a Refusal.
type Reason string

// The reasons. Of those for a move, NotYourTurn is checked first.
const (
	NotYourTurn   Reason = "not_your_turn" // also between rounds and after the game
	WrongPhase    Reason = "wrong_phase"   // a card where a bid is due, say
	NoSuchSuit    Reason = "no_such_suit"
	BidOutOfRange Reason = "bid_out_of_range"
	BidsAddUp     Reason = "bids_add_up"
	CardNotHeld   Reason = "card_not_held"
	MustFollow    Reason = "must_follow_suit"
	BadDeal       Reason = "bad_deal"
	BadOptions    Reason = "bad_options"
)

// Refusal is the error for anything that the rules do not allow.
type Refusal struct {
	Reason Reason
	// Message gives the rule, written for the player who was refused. It can give away something of
	// that player's hand, so logs and other seats get the Reason alone.
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(reason Reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func dealtTooOften(c Card) error {
	if c.Suit() == NoSuit {
		return refuse(BadDeal, "%s is dealt more than %d times.", c, Copies)
	}
	return refuse(BadDeal, "%s is dealt twice.", c)
}
