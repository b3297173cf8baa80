package lobby

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/messages"
)

// childState is where the game's actor is in its life.
type childState uint8

const (
	absent childState = iota
	running
	// stopping: it may still commit, so its successor must not read the journal before it has gone.
	stopping
)

// child is the lobby's hold on the game's actor.
type child struct {
	state  childState
	pid    *actor.PID
	number uint64
	// rosterSent is the version of the roster that it was last sent, or 0 if it needs one in any case.
	rosterSent uint64
	// waiting holds the requests for the game until it is running.
	waiting inbox.Queue
}

// tendGame starts or stops the game's actor as the table wants, and keeps it informed.
func (l *lobby) tendGame(ctx actor.Context, now time.Time) {
	setup, wanted := l.table.Game()
	// A game needs the epoch that loading brings, and has no use once the table is being deleted.
	wanted = wanted && l.phase != loading && (l.change == nil || l.change.Record != nil)
	if !wanted || l.game.number != setup.Number {
		l.stopGame(ctx)
	}
	if !wanted {
		l.game.waiting = nil // their connections repeat them
		return
	}
	switch l.game.state {
	case stopping:
		return
	case absent:
		l.game = child{state: running, pid: l.SpawnGame(ctx, l.code, l.epoch, setup), number: setup.Number, waiting: l.game.waiting}
	}
	if version := l.table.RosterVersion(); version != l.game.rosterSent {
		l.game.rosterSent = version
		ctx.Send(l.game.pid, l.table.Roster(now))
	}
	for _, item := range l.game.waiting {
		ctx.RequestWithCustomSender(l.game.pid, item.Message, item.From)
	}
	l.game.waiting = nil
}

func (l *lobby) stopGame(ctx actor.Context) {
	if l.game.state == running {
		l.game.state = stopping
		ctx.Stop(l.game.pid)
	}
}

// takeGameTerminated reports whether a Terminated was the game's. A game that stops unasked has failed.
func (l *lobby) takeGameTerminated(who *actor.PID) bool {
	if !ask.Same(who, l.game.pid) {
		return false
	}
	if l.game.state == running {
		l.table.GameFailed("it used up its restarts")
	}
	l.game.state, l.game.pid = absent, nil
	return true
}

func (l *lobby) hearGame(ctx actor.Context, now time.Time) {
	// An actor that is being stopped may just have stored a move. Its successor must then go on from there.
	_, active := ctx.Message().(*messages.GameActive)
	if !ask.Same(ctx.Sender(), l.game.pid) || l.game.state != running && !active {
		return
	}
	switch msg := ctx.Message().(type) {
	case *messages.GetRoster:
		l.game.rosterSent = 0
	case *messages.GameFinished:
		l.table.GameFinished(msg)
	case *messages.GameBroken:
		l.table.GameFailed(msg.Reason)
	case *messages.GameIdle:
		// An actor that has asked to be parked takes no more moves, so it goes even if the table wakes again at once.
		l.stopGame(ctx)
		l.carryOut(ctx, l.table.GameIdle(msg, now), now)
	case *messages.GameActive:
		l.carryOut(ctx, l.table.GameActive(now), now)
	}
}
