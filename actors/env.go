// Package actors makes the server's actors. Each lives in a package of its own under internal, whose
// comment says what it owns and what a restart does to it. The functions here return an actor's
// supervision.Spec, and hand it the few things of the Env that it needs.
//
// Actors speak only the protobuf messages of package messages, and never wait. A panic drops a
// message, so whoever needs an answer asks again until it has one.
//
// To drive an actor from a test, use package actortest, which fills in the Env.
package actors

import (
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors/internal/clients"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/ops/steady"
	"github.com/wizard/wizard/internal/protect/guess"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/supervision"
)

// Env is what a node's actors are made from. No actor sees it.
type Env struct {
	System  *supervision.System
	Config  *config.Serve
	Log     zerolog.Logger
	Metrics *metrics.Metrics
	// Board is where actors report their figures. None reads it to decide anything.
	Board  *status.Board
	Tokens token.Signer
	// Version is what clients are welcomed with.
	Version string
	// Steady measures turns. Without it they are measured in ordinary time.
	Steady *steady.Clock
	// WallClock turns a reading of time.Now into wall time. Without it the reading's own is used.
	WallClock func(now time.Time) time.Time
	// InstantInGame lets a game ask the agents that decide in microseconds itself. Without it every bot's
	// move goes through the bridge.
	InstantInGame bool
	// AllUpgraded, if set, says whether every node of the cluster can play the variants.
	AllUpgraded func() bool

	// The shared actors of this node.
	Admission, Journal, Bridge, Lobbies, Connections *actor.PID
	// Directory takes a message to the lobby whose code it names. On one node that is Lobbies.
	Directory *actor.PID

	once  sync.Once
	parts parts
}

// parts are the things of which a node has one, and which several actors are given.
type parts struct {
	clients   *clients.List
	guesses   *guess.Limiter
	fallbacks *logging.Repeats
}

func (e *Env) shared() parts {
	e.once.Do(func() {
		e.parts = parts{&clients.List{}, guess.NewLimiter(), logging.NewRepeats(e.Log, zerolog.WarnLevel, "fallback move")}
	})
	return e.parts
}
