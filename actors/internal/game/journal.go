package game

import (
	"fmt"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/messages"
)

// slowCommit is when the table is told that it waits. SQLite's backlog takes over before that.
const slowCommit = 3 * time.Second

// cause is what has led to a commit: a player's request, or a bot's move.
type cause struct {
	connection *actor.PID
	id         uint64
	receipt    uint32
	mover      turn.Mover
}

func (g *game) replay(ctx actor.Context, loaded *messages.GameLoaded, now time.Time) {
	err := g.state.apply(loaded.Events, now)
	switch {
	case loaded.Damage != "":
		g.halt(ctx, &messages.GameBroken{Reason: loaded.Damage})
	case err != nil:
		g.halt(ctx, &messages.GameBroken{Reason: err.Error()})
	case g.state.events > 0 && g.state.rules.Seats() != g.Seats:
		g.halt(ctx, &messages.GameBroken{Reason: fmt.Sprintf("dealt to %d seats, not %d", g.state.rules.Seats(), g.Seats)})
	default:
		var elapsed time.Duration
		if int(g.Idle.GetSeq()) == g.state.rules.Seq() {
			elapsed = time.Duration(g.Idle.GetTurnElapsedMs()) * time.Millisecond
		}
		g.state.clock.Restore(elapsed, now)
		g.tellIfFinished(ctx)
	}
}

func (g *game) deal(ctx actor.Context) {
	next := g.state.rules
	var events []*messages.Event
	if g.state.events == 0 {
		options, err := convert.FromOptions(g.Options)
		if err == nil {
			next, err = rules.NewGame(g.Seats, options)
		}
		if err != nil {
			g.halt(ctx, &messages.GameBroken{Reason: err.Error()})
			return
		}
		events = append(events, convert.BeganEvent(&next))
	}
	g.commit(ctx, cause{}, append(events, convert.DealEvent(next.NextDeal(rules.SecureRand())))...)
}

// commitMove stores a move, with the next deal if it ends a round, and with the result if it ends the game.
// Its error is the rules' refusal.
func (g *game) commitMove(ctx actor.Context, by cause, seat int, move rules.Move) error {
	next := g.state.rules
	if err := next.Apply(seat, move); err != nil {
		return err
	}
	events := []*messages.Event{convert.MoveEvent(seat, move)}
	events[0].GetMove().ByStandIn = by.mover == turn.StandIn || by.mover == turn.Timeout
	switch {
	case next.NeedsDeal():
		events = append(events, convert.DealEvent(next.NextDeal(rules.SecureRand())))
	case next.Finished():
		events[0].Result = g.resultOf(&next)
	}
	g.commit(ctx, by, events...)
	return nil
}

func (g *game) commit(ctx actor.Context, by cause, events ...*messages.Event) {
	events[0].Receipt = by.receipt
	// A bot's answer is void, whether it has come or not: it was for the game as it was.
	g.phase, g.cause, g.bot = storing, by, bot{}
	g.journalCall = ask.Start(ctx, g.Journal,
		&messages.Commit{Id: ask.NewID(), Code: g.Code, Epoch: g.Epoch, Game: g.Number, First: g.state.events, Events: events})
}

func (g *game) committed(ctx actor.Context, committed *messages.Committed, now time.Time) {
	call := g.journalCall
	if !g.journalCall.AnsweredBy(committed) {
		return
	}
	if committed.Fenced {
		// The lobby has a newer owner, and nothing was stored.
		g.halt(ctx, &messages.Evict{})
		return
	}
	events, rounds := call.Message.(*messages.Commit).Events, g.state.rules.RoundsFinished()
	if late, timed := g.state.clock.BotLateness(now); timed && g.cause.mover == turn.Bot {
		g.Metrics.BotLateness(late)
	}
	if err := g.state.apply(events, now); err != nil {
		panic(err)
	}
	g.phase = ready
	// The lobby hears first, so that it knows by the time that a player asks for a rematch.
	g.tellIfFinished(ctx)
	g.showStored(ctx, events[0], g.state.rules.RoundsFinished() > rounds, now)
	if events[0].GetMove() != nil {
		g.Metrics.MoveLatency(time.Since(call.Started))
	}
}

// waitsForStore is true once a commit has taken so long that the table is told.
func (g *game) waitsForStore() bool {
	return g.phase == storing && time.Since(g.journalCall.Started) >= slowCommit
}

// tellIfFinished need not repeat itself: a lobby that drops the message restarts, and this actor with it.
func (g *game) tellIfFinished(ctx actor.Context) {
	if g.state.rules.Finished() {
		ctx.Request(g.Lobby, &messages.GameFinished{Receipts: slices.Clone(g.state.receipts[:g.Seats]), Result: g.state.result})
	}
}
