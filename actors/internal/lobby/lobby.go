// Package lobby is the LobbyActor: the owner of one table.
//
// What a table does is decided by table.Table. This actor does what that cannot: it asks admission,
// reads and writes the journal, runs the game's actor, and sends. It stores one change at a time, and
// tells of it only afterwards. Requests that come meanwhile wait in a queue, in order, except those
// that store nothing.
//
// A panic loses the queue and the change in progress, and stops the game. The table's memory of who
// is connected survives. The new instance reads the record again, sends everybody the state, and has
// the connections repeat their requests; see package request.
package lobby

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what all lobbies of a node are given.
type Deps struct {
	Admission, Journal, Lobbies, Directory, Listing *actor.PID

	Settings table.Settings
	// SpawnGame starts a game's actor as a child of the calling lobby.
	SpawnGame func(ctx actor.Context, code string, epoch uint64, setup table.GameSetup) *actor.PID
	// Route returns a route that leads a socket to this node.
	Route   func() int32
	Log     zerolog.Logger
	Metrics *metrics.Metrics
}

// phase says what the lobby waits for. In all but unread and ready, that is the answer to its call.
type phase uint8

const (
	// unread: nobody has asked for the record yet.
	unread phase = iota
	// loading: the journal reads the table's stored record, and makes this node its owner.
	loading
	// ready: the next request is taken from the queue.
	ready
	// admitting: admission decides whether the change may be made.
	admitting
	// reserving: the journal reserves the code of a new lobby.
	reserving
	// storing: the journal commits the change.
	storing
	// readingGame: the journal reads the last game, for a client's get_record.
	readingGame
	// retiring: `lobbies` is to stop this actor. It stores and answers nothing more.
	retiring
)

// memory outlives restarts.
type memory struct {
	*Deps
	code  string
	phase phase
	epoch uint64
	table *table.Table
}

type lobby struct {
	*memory
	alarm ask.Alarm
	call  ask.Call

	queue inbox.Queue
	// current is the request, and change the change, for which the call was made.
	current inbox.Item
	change  *table.Change

	game     child
	reported *messages.TableReport
	listing  listing
}

// Spec returns the actor for a code. If failure is not empty, it first ends the table's game for that reason.
func Spec(deps *Deps, code, failure string) supervision.Spec {
	m := &memory{Deps: deps, code: code, table: table.New(code, &deps.Settings, time.Now())}
	if failure != "" {
		m.phase = loading
		m.table.GameFailed(failure)
	}
	return supervision.Spec{Kind: "lobby", Name: code, Policy: supervision.RestartWithinBudget,
		New: func() actor.Actor { return &lobby{memory: m} }}
}

func (l *lobby) Receive(ctx actor.Context) {
	now := time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		l.start(ctx)
	case *actor.Restarting, *actor.Stopped:
		l.alarm.Stop()
		return
	case *actor.Stopping:
		l.stop(ctx)
		return

	case *messages.Enter:
		l.accept(ctx, inbox.Item{From: ctx.Sender(), Message: msg}, now)
	case *messages.Request:
		// Seat numbers may change while the request waits, so it is made to name its seat by id.
		l.accept(ctx, inbox.Item{From: ctx.Sender(), Message: l.table.PinSeat(msg)}, now)
	case *messages.CloseLobby:
		l.accept(ctx, inbox.Item{From: ctx.Sender(), Message: msg}, now)
	case *messages.StoreAgain:
		// The wall clock has stepped, so the stored times of expiry are wrong.
		l.accept(ctx, inbox.Item{From: ctx.Self(), Message: msg}, now)

	case *messages.Verdict, *messages.LobbyLoaded, *messages.Committed, *messages.GameLoaded:
		if l.call.AnsweredBy(msg.(ask.Identified)) {
			l.answered(ctx, msg, now)
		}
	case *messages.GetRoster, *messages.GameFinished, *messages.GameIdle, *messages.GameActive, *messages.GameBroken:
		l.hearGame(ctx, now)
	case *actor.Terminated:
		if !l.takeGameTerminated(msg.Who) && l.phase != retiring {
			l.carryOut(ctx, l.table.Disconnected(connOf(msg.Who), now), now)
		}

	case *messages.RollCall:
		l.answerRecount(ctx)
	case *messages.Evict:
		l.retire(ctx)
	case *messages.Relink:
		// A link to another node has broken, and the watches on its connections with it.
		l.watchAll(ctx)
	}
	l.proceed(ctx, now)
}

func (l *lobby) start(ctx actor.Context) {
	switch l.phase {
	case unread:
	case retiring:
		l.retire(ctx)
	default:
		// Watching again also reports those who went during the restart.
		l.watchAll(ctx)
		l.load(ctx, loading)
	}
}

func (l *lobby) stop(ctx actor.Context) {
	for _, conn := range l.table.Conns() {
		ctx.Unwatch(pidOf(conn))
	}
	l.list(ctx, nil, time.Now())
	if l.table.Exists() {
		// Any node may wake the lobby now. If this is lost, it wakes on this one.
		ctx.Send(l.Journal, &messages.Commit{Id: ask.NewID(), Code: l.code, Epoch: l.epoch, Release: true})
	}
}

// proceed does whatever is due, and then brings the game, admission, the listing and the alarm in line with the result.
func (l *lobby) proceed(ctx actor.Context, now time.Time) {
	l.chaseAnswer(ctx, now)
	if l.phase != retiring {
		l.carryOut(ctx, l.table.Tick(now), now)
	}
	for l.phase == unread || l.phase == ready {
		if !l.takeNext(ctx, now) {
			break
		}
	}
	if l.phase == retiring {
		l.stopGame(ctx)
		l.alarm.Set(ctx, l.call.Again)
		return
	}
	l.tendGame(ctx, now)
	l.report(ctx)
	l.list(ctx, l.table.Listing(), now)
	next := l.call.Again
	if !l.call.Pending() {
		next = l.table.NextDue(now)
	}
	l.alarm.Set(ctx, next, l.table.NextTick(), l.listing.again)
}

// retire has `lobbies` stop this actor. Whoever comes for the code from now on gets a new one.
func (l *lobby) retire(ctx actor.Context) {
	l.phase = retiring
	l.call = ask.Start(ctx, l.Lobbies, &messages.Retire{Code: l.code})
	l.handBack(ctx, l.current)
	l.current = inbox.Item{}
	for len(l.queue) > 0 {
		l.handBack(ctx, l.queue.Pop())
	}
}
