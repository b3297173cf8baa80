// Package request states how a client's request travels between connection, lobby and game, and
// holds the few functions on which the three must agree.
//
// # The contract
//
// Every request is done or refused, exactly once. Any message between actors can be lost, to a panic,
// to parking or to a lobby's move to another node. Four rules make up for that:
//
//  1. A connection has one request under way at a time, and sends copies of it until it is answered.
//     All copies have one key, and each has an id of its own.
//  2. Only the answer to the latest copy counts. Copies reach a table in the order sent, so by then no
//     other is on its way, and a refusal is final.
//  3. Lobby and game store the request's receipt in the same commit as its effect. A later copy whose
//     receipt they find is answered as done, and is not done again.
//  4. If the table has panicked twice while a request was under way, the request may be the cause.
//     Further copies leave out the client's message, and only ask whether it was done.
//
// Entering a table needs no receipt: the seat shows that it was done. Nor does a hint, which changes nothing:
// it waits beside the request under way, and the first answer to any of its copies counts.
package request

import (
	"slices"

	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/messages"
)

// Receipt is what is stored with a request's effect. 32 bits are enough, since it is only ever
// compared with the few that one table holds.
func Receipt(r *messages.Request) uint32 { return uint32(r.Key) }

// IsRepeat reports whether an earlier copy of the request may have been done.
func IsRepeat(r *messages.Request) bool { return r.Key != 0 && r.Key != r.Id }

// Done reports whether one of the receipts is that of an earlier copy.
func Done(r *messages.Request, receipts ...uint32) bool {
	return IsRepeat(r) && slices.Contains(receipts, Receipt(r))
}

// ForGame reports whether a message is the game's business rather than the lobby's.
func ForGame(m *messages.ClientMessage) bool {
	switch m.GetKind().(type) {
	case *messages.ClientMessage_ChooseTrump, *messages.ClientMessage_PlaceBid, *messages.ClientMessage_PlayCard,
		*messages.ClientMessage_PassCard, *messages.ClientMessage_PauseGame, *messages.ClientMessage_ResumeGame,
		*messages.ClientMessage_CoverSeat, *messages.ClientMessage_ReclaimSeat, *messages.ClientMessage_GetHint:
		return true
	}
	return false
}

// Move returns the move that a message makes, and the seq that it answers. Any other message gives nil.
func Move(m *messages.ClientMessage) (move *messages.Move, seq int) {
	switch kind := m.GetKind().(type) {
	case *messages.ClientMessage_ChooseTrump:
		return &messages.Move{Kind: &messages.Move_Trump{Trump: kind.ChooseTrump.Suit}}, int(kind.ChooseTrump.GetSeq())
	case *messages.ClientMessage_PlaceBid:
		return &messages.Move{Kind: &messages.Move_Bid{Bid: kind.PlaceBid.GetBid()}}, int(kind.PlaceBid.GetSeq())
	case *messages.ClientMessage_PlayCard:
		return &messages.Move{Kind: &messages.Move_Card{Card: kind.PlayCard.Card}, As: kind.PlayCard.As}, int(kind.PlayCard.GetSeq())
	case *messages.ClientMessage_PassCard:
		return &messages.Move{Kind: &messages.Move_Pass{Pass: kind.PassCard.Card}}, int(kind.PassCard.GetSeq())
	}
	return nil, 0
}

// Seat finds the seat that a client has named, by its id or else by its number.
func Seat[S any](seats []S, idOf func(S) string, id *string, number int32) (int, *messages.Error) {
	if id == nil {
		if number < 0 || int(number) >= len(seats) {
			return 0, refuse.With(refuse.BadMessage, "no_such_seat", "seat: this table has no such seat.")
		}
		return int(number), nil
	}
	seat := slices.IndexFunc(seats, func(s S) bool { return idOf(s) == *id })
	if seat < 0 {
		return 0, refuse.With(refuse.NotFound, "no_such_seat", "That seat is no longer at this table.")
	}
	return seat, nil
}

// Refusal is the Deliver that refuses the Request or Enter with that id.
func Refusal(code string, id uint64, why *messages.Error) *messages.Deliver {
	return &messages.Deliver{Answers: id, Code: code, Messages: []*messages.ServerMessage{refuse.Message(why)}}
}

// Outcome splits a Deliver into what the client is shown and the refusal, if it is one.
func Outcome(d *messages.Deliver) (shown []*messages.ServerMessage, refusal *messages.Error) {
	if last := len(d.Messages) - 1; d.Answers != 0 && last >= 0 && d.Messages[last].GetError() != nil {
		return d.Messages[:last], d.Messages[last].GetError()
	}
	return d.Messages, nil
}
