package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Admission is the AdmissionActor. It sets Board.AdmissionReady once it can say yes for the first time.
func Admission(env *Env) supervision.Spec {
	cfg := env.Config
	unmeasured := load.NewHysteresis(cfg.Load, load.Normal)
	kept := &admissionMemory{
		level:   wireLevels[unmeasured.Level()],
		starts:  limit.NewGate(cfg.GameStartRate, cfg.GameStartBurst(), cfg.AdmissionRamp),
		shares:  newStartShares(cfg),
		quotas:  newLobbyQuotas(env),
		denials: logging.NewRepeats(env.Log, zerolog.WarnLevel, "new table refused"),
	}
	return supervision.Spec{Kind: "admission", Policy: supervision.Restart, New: func() actor.Actor {
		return &admission{env: env, admissionMemory: kept, ledger: newLedger(cfg.MaxLobbiesPerIP, cfg.MaxGamesPerIP)}
	}}
}

// admission decides whether a lobby may be made or a game may start, and tells clients when that changes.
//
// It owns the load level, the lobby quotas and the ledger of what each lobby holds. A yes is entered in
// the ledger in the same step, so a crowd cannot overshoot. No move passes through it.
//
// A panic may drop a lobby's report, so after a restart it builds the ledger again by a roll call, and
// denies until then. Quotas come from the journal when the server starts.
type admission struct {
	env *Env
	*admissionMemory

	ledger    *ledger
	call      rollCall
	announcer announcer
	published messages.Load
	offered   bool // what Board.OffersGames said then
	alarm     alarm
	nextLook  time.Time // at the board, on which the journal says that storage is degraded
}

// admissionMemory outlives a restart, so that none hands out tokens or skips a ramp.
type admissionMemory struct {
	level   messages.Load
	starts  *limit.Gate
	shares  *limit.Keyed
	quotas  *lobbyQuotas
	denials *logging.Repeats
}

const lookAtBoardEvery = time.Second

func (a *admission) Receive(ctx actor.Context) {
	now := time.Now()
	var answer any
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		a.call.begin(now)
		a.announcer.changed() // the last instance may not have reached everybody
	case *messages.AdmitLobby:
		answer = &messages.Verdict{Id: msg.Id, Refusal: a.admitLobby(ctx, msg.Address, now)}
	case *messages.AdmitGame:
		answer = &messages.Verdict{Id: msg.Id, Refusal: a.admitGame(ctx, msg.Address, now)}
	case *messages.TableReport:
		a.enter(ctx, holdingOf(msg))
	case *actor.Terminated:
		a.ledger.remove(msg.Who)
	case *messages.Called:
		a.call.called(int(msg.Lobbies), a.ledger, now)
	case *messages.QuotasLoaded:
		a.quotas.restore(msg.Quotas, now)
	case *messages.LoadMeasured:
		a.level = msg.Level
	case *messages.Drain:
		a.env.Board.Draining.Store(msg.On)
		answer = a.status(now)
	case *messages.Probe:
		answer = msg
	case *actor.Restarting, *actor.Stopping, *actor.Stopped:
		a.alarm.stop()
		return
	}
	// The board comes first, so that whoever hears the answer finds it in /health too.
	a.settle(ctx, now)
	if answer != nil && ctx.Sender() != nil {
		ctx.Respond(answer)
	}
}

// enter records what the sender holds, until it says otherwise or stops.
func (a *admission) enter(ctx actor.Context, h holding) {
	if lobby := ctx.Sender(); lobby != nil && a.ledger.set(lobby, h, a.call.round) {
		ctx.Watch(lobby)
	}
}

// settle does whatever the last message, or the time, has made due.
func (a *admission) settle(ctx actor.Context, now time.Time) {
	a.call.proceed(ctx, a.env, a.ledger, now)
	a.quotas.proceed(ctx, now)
	a.starts.Shed(a.level == messages.Load_LOAD_OVERLOADED, now)
	a.publish(now)
	a.announcer.proceed(ctx, a.env, now)
	if !a.nextLook.After(now) {
		a.nextLook = now.Add(lookAtBoardEvery)
	}
	a.alarm.set(ctx, a.nextLook, a.call.deadline(), a.quotas.deadline(), a.starts.RampEnd(), a.announcer.deadline())
}

func (a *admission) publish(now time.Time) {
	board := a.env.Board
	if state := a.starts.State(now).String(); state != board.Admission.Load() {
		a.env.Log.Info().Str("from", board.Admission.Load()).Msg("admission is " + state)
		board.Admission.Store(state)
	}
	if a.call.done {
		board.Lobbies.Store(int64(a.ledger.lobbies.total))
		board.ActiveGames.Store(int64(a.ledger.games.total))
		board.Sessions.Store(int64(a.ledger.sessions))
	}

	status := a.status(now)
	levelChanged := board.Load.Swap(int32(status.Load)) != int32(status.Load)
	acceptingChanged := board.AcceptingGames.Swap(status.AcceptingGames) != status.AcceptingGames
	// The monitor may have put this status on the board already, and has told nobody.
	if offered := board.OffersGames(); levelChanged || acceptingChanged || status.Load != a.published || offered != a.offered {
		a.published, a.offered = status.Load, offered
		a.announcer.changed()
	}
	if a.ready() {
		board.AdmissionReady.Store(true)
	}
}

func (a *admission) status(now time.Time) *messages.ServerStatus {
	obstacle := a.obstacle()
	accepting := obstacle == nil
	if obstacle == notReady && a.call.brief(now) {
		// A restart is usually over in milliseconds, which is not worth two messages to every client.
		accepting = a.env.Board.AcceptingGames.Load()
	}
	return &messages.ServerStatus{Load: a.level, AcceptingGames: accepting}
}

func (a *admission) ready() bool { return a.call.done && a.quotas.loaded }
