package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// GameSetup says which game a GameActor plays. Seats and Options count only if it has not been dealt.
type GameSetup struct {
	Lobby  *actor.PID
	Code   string
	Number uint64
	Epoch  uint64

	Seats   int
	Options *messages.Options
}

// Game returns the GameActor for one game.
func Game(env *Env, setup GameSetup) supervision.Spec {
	return gameSpec(env, &gameMemory{GameSetup: setup})
}

func gameSpec(env *Env, memory *gameMemory) supervision.Spec {
	return supervision.Spec{Kind: "game", Policy: supervision.RestartWithinBudget,
		New: func() actor.Actor { return &game{env: env, gameMemory: memory} }}
}

// game plays one game.
//
// It owns the cards and the table's clocks. Its state changes only by events that the journal has
// stored, so nobody sees a move that could be lost. A restart replays the journal, asks the lobby who
// is there, and sends every seat the state.
type game struct {
	env *Env
	*gameMemory
	alarm alarm

	// What the journal's events add up to.
	rules  rules.Game
	events uint32
	paused bool
	pauses [rules.MaxSeats]uint8

	loaded  bool
	halted  bool
	afresh  bool
	journal question // LoadGame, or the one Commit on its way
	mover   asker    // whom that Commit answers
	waiting bool     // the table has been told that the Commit is slow
	inbox   []request

	lobby    question // GetRoster, and later GameIdle
	seats    []seat
	watchers []viewer
	parked   bool

	turn      turn
	clock     stopwatch
	lastHuman time.Time
}

// gameMemory outlives restarts.
type gameMemory struct {
	GameSetup
	started bool
	// covered marks the seats that another player has handed to the stand-in, until the visit changes.
	covered [rules.MaxSeats]bool
	visits  [rules.MaxSeats]uint64
	// turnElapsed is how long the seat in turn had been asked before this actor started.
	turnElapsed time.Duration
}

// request is a player's message that waits for the game.
type request struct {
	from asker
	*messages.Request
}

func (g *game) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		g.start(ctx)
	case *actor.Restarting, *actor.Stopping, *actor.Stopped:
		g.alarm.stop()
		return
	case *messages.GameLoaded:
		g.replay(ctx, msg)
	case *messages.Roster:
		g.setRoster(msg)
	case *messages.Request:
		g.accept(request{asker{ctx.Sender(), msg.Id}, msg})
	case *messages.Committed:
		g.committed(ctx, msg)
	case *messages.MoveDecided:
		g.decided(msg)
	}
	g.proceed(ctx)
}

func (g *game) start(ctx actor.Context) {
	g.afresh, g.started, g.lastHuman = g.started, true, time.Now()
	id := newID()
	g.journal = ask(ctx, g.env.Journal, id, &messages.LoadGame{Id: id, Code: g.Code, Game: g.Number}, askAgainAfter)
	g.lobby = ask(ctx, g.Lobby, 0, &messages.GetRoster{}, askAgainAfter)
}

// accept keeps each player's latest request of each kind. A connection sends a second only when the first is overdue.
func (g *game) accept(r request) {
	g.inbox = slices.DeleteFunc(g.inbox, func(old request) bool { return old.Player == r.Player && sameKind(old.Request, r.Request) })
	if len(g.inbox) < maxLetters {
		g.inbox = append(g.inbox, r)
	}
}

// proceed does whatever the state and the time call for, and sets the alarm for what comes next.
func (g *game) proceed(ctx actor.Context) {
	if g.halted {
		g.alarm.stop()
		return
	}
	now := time.Now()
	g.journal.repeatIfDue(ctx, now)
	g.lobby.repeatIfDue(ctx, now)
	if g.loaded && g.seats != nil {
		g.play(ctx, now)
	}
	g.alarm.set(ctx, g.journal.again, g.lobby.again, g.nextDeadline())
	supervision.Hurry(ctx, g.awaitsPerson())
}

// awaitsPerson is true from when a player is asked until their move is stored.
func (g *game) awaitsPerson() bool {
	if g.journal.open() {
		return g.mover.connection != nil
	}
	return g.seats != nil && g.dealt() && !g.rules.Finished() && !g.paused && g.turn.asked && g.seats[g.rules.Turn()].active()
}

func (g *game) play(ctx actor.Context, now time.Time) {
	if !g.dealt() {
		if !g.journal.open() {
			g.deal(ctx)
		}
		return
	}
	if g.tick(now) {
		g.showAll(ctx, asker{}, false)
	}
	g.showNewcomers(ctx)
	if g.lobby.open() {
		// It has asked to be parked, and must stay at a move that wakes it.
		return
	}
	for len(g.inbox) > 0 && !g.journal.open() {
		r := g.inbox[0]
		g.inbox = slices.Delete(g.inbox, 0, 1)
		g.serve(ctx, r, now)
	}
	if !g.journal.open() {
		g.moveBot(ctx, now)
		g.parkIfIdle(ctx, now)
	}
}

func (g *game) dealt() bool { return g.rules.Seats() > 0 && !g.rules.NeedsDeal() }

// halt tells the lobby why this actor cannot go on. The lobby stops it.
func (g *game) halt(ctx actor.Context, why any) {
	g.halted = true
	ctx.Request(g.Lobby, why)
}
