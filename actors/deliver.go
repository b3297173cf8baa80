package actors

import (
	"reflect"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

// asker is who waits for an answer to a Request or an Enter. The zero value is nobody.
type asker struct {
	connection *actor.PID
	id         uint64
}

// answersFor is what a Deliver to that connection settles.
func (a asker) answersFor(connection *actor.PID) uint64 {
	if samePID(a.connection, connection) {
		return a.id
	}
	return 0
}

func (a asker) send(ctx actor.Context, message any) {
	if a.connection != nil {
		ctx.Request(a.connection, message)
	}
}

func (a asker) answer(ctx actor.Context, code string, answers ...*messages.ServerMessage) {
	a.send(ctx, &messages.Deliver{Answers: a.id, Code: code, Messages: answers})
}

func (a asker) refuse(ctx actor.Context, code string, why *messages.Error) {
	a.answer(ctx, code, errorMessage(why))
}

func (a asker) dismiss(ctx actor.Context, code string, reason messages.LeftReason) {
	a.send(ctx, &messages.Dismissed{Answers: a.id, Code: code, Reason: reason})
}

func samePID(a, b *actor.PID) bool { return a != nil && b != nil && a.Equal(b) }

func errorMessage(e *messages.Error) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_Error{Error: e}}
}

func notAllowed(text string) *messages.Error {
	return refusal(messages.ErrorCode_ERROR_CODE_NOT_ALLOWED, text)
}

func gameFailed() *messages.Error {
	return refusal(messages.ErrorCode_ERROR_CODE_GAME_FAILED, "The game could not be recovered. We are sorry.")
}

func notSeated() *messages.Error { return notAllowed("You have no seat at a table.") }

func noSuchSeat() *messages.Error {
	return refusal(messages.ErrorCode_ERROR_CODE_BAD_MESSAGE, "seat: this table has no such seat.")
}

func sameKind(a, b *messages.Request) bool {
	return reflect.TypeOf(a.Message.GetKind()) == reflect.TypeOf(b.Message.GetKind())
}

// forGame reports whether a message is the game's business rather than the lobby's.
func forGame(m *messages.ClientMessage) bool {
	switch m.GetKind().(type) {
	case *messages.ClientMessage_ChooseTrump, *messages.ClientMessage_PlaceBid, *messages.ClientMessage_PlayCard,
		*messages.ClientMessage_PauseGame, *messages.ClientMessage_ResumeGame,
		*messages.ClientMessage_CoverSeat, *messages.ClientMessage_ReclaimSeat:
		return true
	}
	return false
}
