// Package lobbies is the parent of all lobbies on a node. It spawns one for any code that is asked
// for, and passes the message on.
//
// It owns the map from codes to the lobbies in memory, and resumes after a panic, since a restart
// would stop them all. Admission bounds the real lobbies. Those of unknown codes retire at once, and
// no connection asks for two at a time.
package lobbies

import (
	"maps"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// brokenFor is how long a code is refused once its lobby has failed twice within that time.
const brokenFor = time.Minute

// Deps is what the actor is given.
type Deps struct {
	// SpawnLobby starts a lobby as a child of the calling actor. With a failure, that ends its game first.
	SpawnLobby func(ctx actor.Context, code, failure string) *actor.PID
	Log        zerolog.Logger
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	l := &lobbies{Deps: deps, byCode: map[string]*actor.PID{}, codes: map[string]string{}, failures: map[string]failure{}}
	return supervision.Spec{Kind: "lobbies", Policy: supervision.Resume, New: func() actor.Actor { return l }}
}

type lobbies struct {
	Deps
	byCode   map[string]*actor.PID
	codes    map[string]string // by the lobby's id
	failures map[string]failure
}

// failure is a lobby that has used up its restarts.
type failure struct {
	at    time.Time
	twice bool
}

func (l *lobbies) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.Enter:
		l.forward(ctx, msg.Code, msg.Id)
	case *messages.Request:
		l.forward(ctx, msg.Code, msg.Id)
	case *messages.CloseLobby:
		ctx.Forward(l.find(ctx, msg.Code))
	case *messages.Retire:
		if ask.Same(l.byCode[msg.Code], ctx.Sender()) {
			l.forget(msg.Code)
		}
		// Unlike Stop, Poison lets it hand back what is already on its way to it.
		ctx.Poison(ctx.Sender())
	case *actor.Terminated:
		if code, unasked := l.codes[msg.Who.Id]; unasked {
			l.failed(ctx, code)
		}
	case *messages.Relink, *messages.Evict, *messages.StoreAgain:
		for _, pid := range l.byCode {
			ctx.Send(pid, msg)
		}
		if ctx.Sender() != nil {
			ctx.Respond(msg)
		}
	case *messages.RollCall:
		l.recount(ctx)
	case *messages.Probe:
		ctx.Respond(msg)
	}
}

func (l *lobbies) forward(ctx actor.Context, code string, id uint64) {
	if f := l.failures[code]; f.twice && time.Since(f.at) < brokenFor {
		ctx.Request(ctx.Sender(), request.Refusal(code, id, refuse.GameFailed()))
		return
	}
	ctx.Forward(l.find(ctx, code))
}

func (l *lobbies) find(ctx actor.Context, code string) *actor.PID {
	l.checkAlive(ctx, code)
	if pid := l.byCode[code]; pid != nil {
		return pid
	}
	return l.spawn(ctx, code, "")
}

// checkAlive makes up for a Terminated that a panic here has dropped.
func (l *lobbies) checkAlive(ctx actor.Context, code string) {
	if pid := l.byCode[code]; pid != nil {
		if _, alive := ctx.ActorSystem().ProcessRegistry.GetLocal(pid.Id); !alive {
			l.failed(ctx, code)
		}
	}
}

func (l *lobbies) spawn(ctx actor.Context, code, failure string) *actor.PID {
	pid := l.SpawnLobby(ctx, code, failure)
	l.byCode[code], l.codes[pid.Id] = pid, code
	return pid
}

func (l *lobbies) forget(code string) {
	delete(l.codes, l.byCode[code].Id)
	delete(l.byCode, code)
}

// failed gives a lobby one successor, which ends its game: the game may be what the lobby died of.
func (l *lobbies) failed(ctx actor.Context, code string) {
	l.forget(code)
	now := time.Now()
	maps.DeleteFunc(l.failures, func(_ string, f failure) bool { return now.Sub(f.at) >= brokenFor })
	_, twice := l.failures[code]
	l.failures[code] = failure{at: now, twice: twice}
	l.Log.Error().Str("lobby", code).Bool("closed", twice).Msg("lobby failed: it used up its restarts")
	if !twice {
		l.spawn(ctx, code, "its lobby used up its restarts")
	}
}

// recount has every lobby report to admission, and says how many there are.
func (l *lobbies) recount(ctx actor.Context) {
	for code := range l.byCode {
		l.checkAlive(ctx, code)
	}
	for _, pid := range l.byCode {
		ctx.Forward(pid)
	}
	ctx.Respond(&messages.Called{Lobbies: int32(len(l.byCode))})
}
