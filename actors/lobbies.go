package actors

import (
	"maps"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// brokenFor is how long a code is refused once its lobby has failed twice within that time.
const brokenFor = time.Minute

// Lobbies returns the parent of all lobbies on this node.
func Lobbies(env *Env) supervision.Spec {
	l := &lobbies{env: env, byCode: map[string]*actor.PID{}, codes: map[string]string{}, failures: map[string]failure{}}
	return supervision.Spec{Kind: "lobbies", Policy: supervision.Resume, New: func() actor.Actor { return l }}
}

// lobbies spawns a lobby for any code that is asked for, and passes the question on.
//
// It owns the map from codes to the lobbies in memory, and resumes after a panic, since a restart
// would stop them all. Admission bounds the real lobbies. Those of unknown codes retire at once, and
// no connection asks for two at a time.
type lobbies struct {
	env       *Env
	byCode    map[string]*actor.PID
	codes     map[string]string // by the lobby's id
	failures  map[string]failure
	evictions int64 // as many of Env's as the lobbies have been told of
}

// failure is a lobby that has used up its restarts.
type failure struct {
	at    time.Time
	twice bool
}

func (l *lobbies) Receive(ctx actor.Context) {
	if evictions := l.env.evictions.Load(); evictions != l.evictions {
		l.tellAll(ctx, &messages.Evict{})
		l.evictions = evictions
	}
	switch msg := ctx.Message().(type) {
	case *messages.Enter:
		l.enter(ctx, msg)
	case *messages.CloseLobby:
		ctx.Forward(l.find(ctx, msg.Code))
	case *messages.Retire:
		if samePID(l.byCode[msg.Code], ctx.Sender()) {
			l.forget(msg.Code)
		}
		// Unlike Stop, Poison lets it hand back what is already on its way to it.
		ctx.Poison(ctx.Sender())
	case *actor.Terminated:
		if code, unasked := l.codes[msg.Who.Id]; unasked {
			l.failed(ctx, code)
		}
	case *messages.Relink:
		l.tellAll(ctx, msg)
	case *messages.RollCall:
		l.rollCall(ctx)
	case *messages.Probe:
		ctx.Respond(msg)
	}
}

func (l *lobbies) tellAll(ctx actor.Context, message any) {
	for _, pid := range l.byCode {
		ctx.Send(pid, message)
	}
}

func (l *lobbies) enter(ctx actor.Context, enter *messages.Enter) {
	if f := l.failures[enter.Code]; f.twice && time.Since(f.at) < brokenFor {
		asker{ctx.Sender(), enter.Id}.refuse(ctx, enter.Code, gameFailed())
		return
	}
	ctx.Forward(l.find(ctx, enter.Code))
}

func (l *lobbies) find(ctx actor.Context, code string) *actor.PID {
	l.checkAlive(ctx, code)
	if pid := l.byCode[code]; pid != nil {
		return pid
	}
	return l.spawn(ctx, &table{code: code})
}

// checkAlive makes up for a Terminated that a panic here has dropped.
func (l *lobbies) checkAlive(ctx actor.Context, code string) {
	if pid := l.byCode[code]; pid != nil {
		if _, alive := ctx.ActorSystem().ProcessRegistry.GetLocal(pid.Id); !alive {
			l.failed(ctx, code)
		}
	}
}

func (l *lobbies) spawn(ctx actor.Context, t *table) *actor.PID {
	pid := l.env.System.SpawnChild(ctx, lobbySpec(l.env, t))
	l.byCode[t.code], l.codes[pid.Id] = pid, t.code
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
	l.env.Log.Error().Str("lobby", code).Bool("closed", twice).Msg("lobby failed: it used up its restarts")
	if !twice {
		l.spawn(ctx, &table{code: code, started: true, failure: "its lobby used up its restarts"})
	}
}

func (l *lobbies) rollCall(ctx actor.Context) {
	for code := range l.byCode {
		l.checkAlive(ctx, code)
	}
	for _, pid := range l.byCode {
		ctx.Forward(pid)
	}
	ctx.Respond(&messages.Called{Lobbies: int32(len(l.byCode))})
}
