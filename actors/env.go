// Package actors holds the server's actors. Each function named after one returns its
// supervision.Spec; the type behind it says what it owns, what it answers and what a restart does.
//
// Actors speak only the protobuf messages of package messages, and never wait. A panic drops a
// message, so whoever needs an answer asks again until it has one.
//
// To drive an actor from a test, use package actortest, which fills in the Env.
package actors

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Env is what the actors of one node have in common. Its fields do not change once one is spawned.
type Env struct {
	System  *supervision.System
	Config  *config.Serve
	Log     zerolog.Logger
	Metrics *metrics.Metrics
	Board   *status.Board
	Tokens  token.Signer
	// Version is what clients are welcomed with.
	Version string

	// The shared actors of this node.
	Admission, Journal, Bridge, Lobbies, Connections *actor.PID
	// Directory takes a message to the lobby whose code it names. On one node that is Lobbies.
	Directory *actor.PID

	clients clients
	guesses guesses
	// evictions counts the times that the cluster has taken all lobbies from this node.
	evictions atomic.Int64

	fallbacksOnce sync.Once
	fallbackLog   *logging.Repeats
}

// fallbacks logs the bot moves that the agent asked for did not decide.
func (e *Env) fallbacks() *logging.Repeats {
	e.fallbacksOnce.Do(func() { e.fallbackLog = logging.NewRepeats(e.Log, zerolog.WarnLevel, "fallback move") })
	return e.fallbackLog
}

// lastID makes ids unique in the process, so that no instance of an actor takes an answer that was
// meant for the instance before it.
var lastID atomic.Uint64

func newID() uint64 { return lastID.Add(1) }

// refusal is an error that waiting does not cure.
func refusal(code messages.ErrorCode, text string) *messages.Error {
	return &messages.Error{Code: code, Message: text}
}

// refusalFor is an error that waiting cures. It adds up to half of the wait again, so that those
// who were refused together do not come back together.
func refusalFor(wait time.Duration, code messages.ErrorCode, text string) *messages.Error {
	wait = max(wait, 100*time.Millisecond)
	wait += rand.N(wait / 2)
	return &messages.Error{Code: code, Message: text, RetryAfterMs: int32(min(wait, time.Hour).Milliseconds())}
}
