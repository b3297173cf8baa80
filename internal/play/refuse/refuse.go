// Package refuse makes the errors that clients get. Each has a code, a cause that tells it from
// others of that code, and a text for a player.
package refuse

import (
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/messages"
)

// Short names for the codes.
const (
	BadMessage    = messages.ErrorCode_ERROR_CODE_BAD_MESSAGE
	NotAllowed    = messages.ErrorCode_ERROR_CODE_NOT_ALLOWED
	NotFound      = messages.ErrorCode_ERROR_CODE_NOT_FOUND
	LobbyFull     = messages.ErrorCode_ERROR_CODE_LOBBY_FULL
	WrongPassword = messages.ErrorCode_ERROR_CODE_WRONG_PASSWORD
	Stale         = messages.ErrorCode_ERROR_CODE_STALE
	NotYourTurn   = messages.ErrorCode_ERROR_CODE_NOT_YOUR_TURN
	IllegalMove   = messages.ErrorCode_ERROR_CODE_ILLEGAL_MOVE
	RateLimited   = messages.ErrorCode_ERROR_CODE_RATE_LIMITED
	Busy          = messages.ErrorCode_ERROR_CODE_BUSY
)

// With is a refusal that waiting does not cure. Its cause may be empty, where the code says all.
func With(code messages.ErrorCode, cause, text string) *messages.Error {
	refusal := &messages.Error{Code: code, Message: text}
	if cause != "" {
		refusal.Cause = &cause
	}
	return refusal
}

// For is a refusal that waiting cures. It adds up to half of the wait again, so that those who were
// refused together do not come back together.
func For(wait time.Duration, code messages.ErrorCode, cause, text string) *messages.Error {
	wait = max(wait, 100*time.Millisecond)
	wait += rand.N(wait / 2)
	refusal := With(code, cause, text)
	refusal.RetryAfterMs = int32(min(wait, time.Hour).Milliseconds())
	return refusal
}

// Message wraps a refusal for the client.
func Message(refusal *messages.Error) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_Error{Error: refusal}}
}

// GameFailed says that a game could not be recovered.
func GameFailed() *messages.Error {
	return With(messages.ErrorCode_ERROR_CODE_GAME_FAILED, "", "The game could not be recovered. We are sorry.")
}

// NotSeated refuses what only a player may do.
func NotSeated() *messages.Error {
	return With(NotAllowed, "not_seated", "You have no seat at a table.")
}

// Crashed refuses a request that was given up because its table panicked on it.
func Crashed() *messages.Error {
	return For(time.Second, Busy, "crashed", "The server failed at that, and nothing has changed.")
}

// CoachBusy refuses a hint that could not be computed in time.
func CoachBusy() *messages.Error {
	return For(2*time.Second, Busy, "coach_busy", "The coach has no time for a hint now. Try again shortly.")
}
