package gateway

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

// reason is why a socket closes, and all that follows from that.
type reason struct {
	name  string        // in the log, the counter, the close frame and the error's cause
	code  uint16        // 0 cuts the connection off without a close frame
	level zerolog.Level // of the line in the log

	// The error that the client gets first, if any, and the least time that it is told to wait.
	refusal messages.ErrorCode
	text    string
	wait    time.Duration
}

const (
	closeNormal        = 1000
	closeProtocolError = 1002
	closeInvalidText   = 1007
	closePolicy        = 1008
	closeTooLarge      = 1009
	closeInternalError = 1011
	closeRestart       = 1012
	closeTryLater      = 1013
	closeReplaced      = 4001
	closeNotReading    = 4002

	busy = messages.ErrorCode_ERROR_CODE_BUSY
)

// Every way in which a socket ends.
var (
	clientClosed = &reason{name: "client_closed", code: closeNormal, level: zerolog.DebugLevel}
	lost         = &reason{name: "lost", level: zerolog.DebugLevel}
	silent       = &reason{name: "silent", code: closeNotReading, level: zerolog.DebugLevel}
	slowReader   = &reason{name: "slow_reader", level: zerolog.InfoLevel}
	overBudget   = &reason{name: "output_budget", level: zerolog.WarnLevel}
	brokenFrame  = &reason{name: "broken_frame", code: closeProtocolError, level: zerolog.InfoLevel}
	invalidText  = &reason{name: "invalid_utf8", code: closeInvalidText, level: zerolog.InfoLevel}
	tooLarge     = &reason{name: "too_large", code: closeTooLarge, level: zerolog.InfoLevel}
	crashed      = &reason{name: "crashed", code: closeInternalError, level: zerolog.WarnLevel}
	unreachable  = &reason{name: "unreachable", code: closeInternalError, level: zerolog.WarnLevel}

	noHello = &reason{name: "no_hello", code: closePolicy, level: zerolog.InfoLevel,
		refusal: messages.ErrorCode_ERROR_CODE_NOT_ALLOWED, text: "Send hello first, within 10 seconds."}
	flood = &reason{name: "flood", code: closePolicy, level: zerolog.WarnLevel,
		refusal: messages.ErrorCode_ERROR_CODE_RATE_LIMITED, text: "Far too many messages. Wait a moment, then connect again.", wait: 5 * time.Second}
	banned = &reason{name: "banned", code: closePolicy, level: zerolog.InfoLevel,
		refusal: messages.ErrorCode_ERROR_CODE_NOT_ALLOWED, text: "The operator has banned your address from this server."}
	replaced = &reason{name: "replaced", code: closeReplaced, level: zerolog.DebugLevel,
		refusal: messages.ErrorCode_ERROR_CODE_REPLACED, text: "You have connected from another window or device."}
	restarting = &reason{name: "restarting", code: closeRestart, level: zerolog.DebugLevel,
		refusal: messages.ErrorCode_ERROR_CODE_RESTARTING, text: "The server is restarting, and will be back in a moment.", wait: time.Second}

	serverFull = &reason{name: "max_connections", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "The server is full. Try again in a little while.", wait: 12 * time.Second}
	addressFull = &reason{name: "max_connections_per_ip", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "There are too many connections from your network. Close a tab, or try again in a little while.", wait: 12 * time.Second}
	unseatedInCrowd = &reason{name: "bystander", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "The server is full. Try again in a little while.", wait: 30 * time.Second}
	// These three may befall a seated player, so the wait is short.
	crowdedOut = &reason{name: "crowded_out", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "Too many are connecting at once. Try again in a moment.", wait: time.Second}
	noActor = &reason{name: "no_actor", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "Too many are connecting at once. Try again in a moment.", wait: time.Second}
	unanswered = &reason{name: "unanswered", code: closeTryLater, level: zerolog.WarnLevel,
		refusal: busy, text: "The server is busy. Try again in a moment.", wait: time.Second}
)

func reasonOf(given socket.Reason) *reason {
	switch given {
	case socket.Replaced:
		return replaced
	case socket.Unanswered:
		return unanswered
	case socket.Unreachable:
		return unreachable
	case socket.InTheWay:
		return unseatedInCrowd
	default:
		return crashed
	}
}

// jittered is a little more than wait, so that those who are refused together do not return together.
func jittered(wait time.Duration) time.Duration { return between(wait, wait+wait/2) }

func between(least, most time.Duration) time.Duration { return least + rand.N(most-least+1) }

func refusal(code messages.ErrorCode, cause, text string, wait time.Duration) *messages.ServerMessage {
	ms := min((wait + time.Millisecond - 1).Milliseconds(), math.MaxInt32)
	return &messages.ServerMessage{Kind: &messages.ServerMessage_Error{
		Error: &messages.Error{Code: code, Cause: &cause, Message: text, RetryAfterMs: int32(ms)},
	}}
}
