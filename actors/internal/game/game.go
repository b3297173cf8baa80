// Package game is the GameActor, which plays one game.
//
// It owns the cards (rules.Game) and the table's clocks (turn.Clock). The cards change only by events
// that the journal has confirmed, so nobody sees a move before that. The clocks also follow the time
// and the lobby's roster. It stores one commit at a time, and requests that come meanwhile wait in a queue.
//
// A panic loses the queue. The new instance replays the journal, which also has the pauses and the
// covered seats, asks the lobby who is there, and sends every seat the state. The turn's clock starts
// again, from where the game was last parked in this turn. The connections then repeat their requests; see package request.
package game

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/logging"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/ops/steady"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what all games of a node are given.
type Deps struct {
	Journal, Bridge *actor.PID
	// InstantInGame has the game itself decide for agents that need less time than a message to the bridge.
	InstantInGame bool

	Times turn.Times
	// DecisionTimeout is how long the bridge may take.
	DecisionTimeout time.Duration
	// Steady is the time by which turns are measured.
	Steady    *steady.Clock
	Log       zerolog.Logger
	Metrics   *metrics.Metrics
	Fallbacks *logging.Repeats
	// Tokens names results.
	Tokens token.Signer
}

// Setup says which game to play. Seats and Options count only if it has not been dealt.
type Setup struct {
	table.GameSetup
	Lobby *actor.PID
	Code  string
	Epoch uint64
}

// phase says what the game waits for.
type phase uint8

const (
	// loading: the journal's events, and the lobby's roster.
	loading phase = iota
	// ready: a request, a bot or a clock. A paused or finished game is ready too.
	ready
	// storing: the journal's answer to a commit.
	storing
	// parking: to be stopped, having told the lobby that it is idle. The lobby never says no. A move now
	// could leave the game parked on a bot's turn, with nobody asked for the move that would wake it. So
	// requests are not served, and their connections repeat them through the lobby.
	parking
	// halted: to be stopped, having told the lobby that it cannot go on.
	halted
)

// memory outlives restarts.
type memory struct {
	*Deps
	Setup
	// starts counts the instances, so that one can tell that it follows a panic.
	starts int
}

type game struct {
	*memory
	phase phase
	alarm ask.Alarm
	// journalCall loads or commits. lobbyCall asks for a roster, for parking or for a slot.
	journalCall, lobbyCall ask.Call

	state state
	queue inbox.Queue
	// cause is the request or the timeout that the commit under way is for.
	cause cause
	bot   bot
	hint  *hint // nil until one is asked for in this turn

	// roster says who is there, and audience what each of them has been shown.
	roster   *messages.Roster
	audience audience
}

// Spec returns the actor for one game.
func Spec(deps *Deps, setup Setup) supervision.Spec {
	m := &memory{Deps: deps, Setup: setup}
	return supervision.Spec{Kind: "game", Policy: supervision.RestartWithinBudget,
		New: func() actor.Actor { return &game{memory: m} }}
}

func (g *game) Receive(ctx actor.Context) {
	now := g.Steady.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		g.starts++
		g.journalCall = ask.Start(ctx, g.Journal, &messages.LoadGame{Id: ask.NewID(), Code: g.Code, Game: g.Number})
		g.lobbyCall = ask.Start(ctx, g.Lobby, &messages.GetRoster{})
	case *actor.Restarting, *actor.Stopping, *actor.Stopped:
		g.alarm.Stop()
		return
	case *messages.GameLoaded:
		if g.journalCall.AnsweredBy(msg) {
			g.replay(ctx, msg, now)
		}
	case *messages.Roster:
		g.takeRoster(msg, now)
	case *messages.Request:
		g.queue.Push(inbox.Item{From: ctx.Sender(), Message: msg})
	case *messages.Committed:
		g.committed(ctx, msg, now)
	case *messages.MoveDecided:
		g.decided(msg)
	case *messages.Analysed:
		g.takeHint(ctx, msg)
	}
	g.proceed(ctx, now)
}

// proceed does whatever the state and the time call for, and sets the alarm for what comes next.
func (g *game) proceed(ctx actor.Context, now time.Time) {
	if g.phase == loading && !g.journalCall.Pending() && g.roster != nil {
		g.begin(ctx, now)
	}
	if g.phase == halted {
		g.alarm.Stop()
		return
	}
	g.journalCall.RepeatIfDue(ctx, time.Now())
	g.lobbyCall.RepeatIfDue(ctx, time.Now())
	if g.phase != loading && g.state.dealt() {
		g.showChanges(ctx, now)
	}
	g.dropStaleHint(ctx)
	for g.phase == ready && len(g.queue) > 0 {
		g.serve(ctx, g.queue.Pop(), now)
	}
	if g.phase == ready {
		g.driveBot(ctx, now)
	}
	if g.phase == ready {
		g.parkOrWake(ctx, now)
	}
	// In the other phases, the repeats of a call wake the actor often enough.
	var next time.Time
	if g.phase == ready {
		next = deadline.Earliest(g.state.clock.Next(now), g.parkAt(now))
	}
	g.alarm.Set(ctx, g.Steady.Ordinary(next), g.journalCall.Again, g.lobbyCall.Again, g.bot.call.Again)
	supervision.Hurry(ctx, g.personWaits(now))
}

// begin ends the loading.
func (g *game) begin(ctx actor.Context, now time.Time) {
	g.phase = ready
	g.seatPeople(now)
	if g.roster.Parked {
		g.state.clock.NoteParked()
	} else {
		g.state.clock.NoteActivity(now)
	}
	g.audience.shown = g.readClock(now)
	if !g.state.dealt() {
		g.deal(ctx)
	}
}

// personWaits is true from when a player is asked until their move is stored.
func (g *game) personWaits(now time.Time) bool {
	if g.phase == storing {
		return g.cause.connection != nil
	}
	return g.phase == ready && g.state.underWay() && g.state.clock.AwaitsPlayer(now)
}

// halt tells the lobby why this actor cannot go on.
func (g *game) halt(ctx actor.Context, why any) {
	g.phase = halted
	ctx.Request(g.Lobby, why)
}

// idleAt is when a game that has no use for its slot should give it up.
func (g *game) idleAt(now time.Time) time.Time {
	if g.state.rules.Finished() {
		return time.Time{}
	}
	return g.state.clock.IdleAt(g.state.paused, now)
}

func (g *game) parkAt(now time.Time) time.Time {
	if g.roster.Parked {
		return time.Time{}
	}
	return g.idleAt(now)
}

// parkOrWake asks the lobby to park a game that has become idle, and to wake one that has something to do again.
func (g *game) parkOrWake(ctx actor.Context, now time.Time) {
	clock := &g.state.clock
	switch idle := deadline.Due(g.idleAt(now), now); {
	case idle && !g.roster.Parked:
		g.phase = parking
		g.bot = bot{}
		g.lobbyCall = ask.Start(ctx, g.Lobby, &messages.GameIdle{TurnElapsedMs: max(clock.Elapsed(now), 0).Milliseconds(),
			Seq: int32(g.state.rules.Seq()), Players: int32(clock.Present())})
	case !idle && g.roster.Parked && clock.Present() > 0 && !g.state.rules.Finished() && !g.lobbyCall.Pending():
		g.lobbyCall = ask.Start(ctx, g.Lobby, &messages.GameActive{})
	}
}
