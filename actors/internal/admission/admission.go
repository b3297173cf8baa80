// Package admission is the AdmissionActor. It decides whether a lobby may be made or a game may start,
// and tells the node's clients when that changes.
//
// It owns the load level, the lobby quotas and the ledger of what each lobby holds. A yes is entered in
// the ledger in the same step, so a crowd cannot overshoot. No move passes through it.
//
// A panic may drop a lobby's report, so after a restart it builds the ledger again by a recount, and
// denies until then. Quotas come from the journal when the server starts.
package admission

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors/internal/clients"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/status"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/internal/protect/load"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what the actor is given.
type Deps struct {
	Journal, Lobbies, Bridge *actor.PID
	// Directory is nil outside a cluster.
	Directory *actor.PID

	Limits  config.Limits
	Load    config.Load
	Clients *clients.List
	// Agents are offered to hosts until the bridge knows better.
	Agents       []string
	DefaultAgent string

	Board   *status.Board
	Log     zerolog.Logger
	Metrics *metrics.Metrics
}

// Spec returns the actor.
func Spec(deps Deps) supervision.Spec {
	unmeasured := load.NewHysteresis(deps.Load, load.Normal)
	shareRate, shareBurst := startShare(deps.Limits, deps.Load)
	kept := &memory{
		Deps:    deps,
		level:   unmeasured.Level().Message(),
		agents:  deps.Agents,
		starts:  limit.NewGate(deps.Load.GameStartRate, deps.Load.GameStartBurst(), deps.Load.AdmissionRamp),
		shares:  limit.NewKeyed(shareRate, shareBurst, mostAddresses),
		quotas:  newLobbyQuotas(deps),
		denials: logging.NewRepeats(deps.Log, zerolog.WarnLevel, "new table refused"),
	}
	return supervision.Spec{Kind: "admission", Policy: supervision.Restart, New: func() actor.Actor {
		return &admission{memory: kept, ledger: newLedger(kept.Limits.MaxLobbiesPerIP, kept.Limits.MaxGamesPerIP)}
	}}
}

// memory outlives a restart, so that none hands out tokens, skips a ramp or ends a drain.
type memory struct {
	Deps
	// What others have last said.
	level                                    messages.Load
	draining, storageDegraded, roomElsewhere bool
	agents                                   []string

	starts  *limit.Gate
	shares  *limit.Keyed
	quotas  *lobbyQuotas
	denials *logging.Repeats

	// What was last made known.
	published *messages.NodeStatus
	breaker   limit.State
}

type admission struct {
	*memory
	ledger    *ledger
	recount   recount
	announcer announcer
	alarm     ask.Alarm
	// nextPublish bounds the wait for the next look at the status, which also changes with time alone.
	nextPublish time.Time
}

func (a *admission) Receive(ctx actor.Context) {
	now := time.Now()
	var answer any
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		a.recount.begin(ctx, a.Lobbies)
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
		a.recount.reached(int(msg.Lobbies), a.ledger, now)
	case *messages.QuotasLoaded:
		a.quotas.restore(msg.Quotas, now)
	case *messages.LoadMeasured:
		a.level = msg.Level
	case *messages.StorageStatus:
		a.storageDegraded = msg.Degraded
	case *messages.RoomElsewhere:
		a.roomElsewhere = msg.Found
	case *messages.AgentsOffered:
		a.agents = msg.Agents
	case *messages.Drain:
		a.draining = msg.On
		answer = &messages.ServerStatus{Load: a.level, AcceptingGames: a.accepting(now)}
	case *messages.SetLimits:
		a.setLimits(msg, now)
		answer = msg
	case *messages.Probe:
		answer = msg
	case *actor.Restarting, *actor.Stopping, *actor.Stopped:
		a.alarm.Stop()
		return
	}
	// The figures come first, so that whoever hears the answer finds it in /health too.
	a.proceed(ctx, now)
	if answer != nil && ctx.Sender() != nil {
		ctx.Respond(answer)
	}
}

// enter records what the sender holds, until it says otherwise or stops.
func (a *admission) enter(ctx actor.Context, h holding) {
	if lobby := ctx.Sender(); lobby != nil && a.ledger.set(lobby, h, a.recount.round) {
		ctx.Watch(lobby)
	}
}

// proceed does whatever the last message, or the time, has made due.
func (a *admission) proceed(ctx actor.Context, now time.Time) {
	a.recount.proceed(ctx, a.ledger, a.Log, now)
	a.quotas.proceed(ctx, now)
	a.starts.Shed(a.level == messages.Load_LOAD_OVERLOADED, now)
	a.publish(ctx, now)
	a.announcer.proceed(ctx, a.Clients, now)
	a.alarm.Set(ctx, a.nextPublish, a.recount.deadline(), a.quotas.deadline(), a.starts.RampEnd(), a.announcer.deadline())
}

func (a *admission) ready() bool { return a.recount.done() && a.quotas.loaded }
