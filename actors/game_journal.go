package actors

import (
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// slowCommit is when the table is told that it waits. SQLite's backlog takes over before that.
const slowCommit = 3 * time.Second

func (g *game) replay(ctx actor.Context, loaded *messages.GameLoaded) {
	if !g.journal.answeredBy(loaded.Id) {
		return
	}
	err := g.apply(loaded.Events)
	switch {
	case loaded.Damage != "":
		g.halt(ctx, &messages.GameBroken{Reason: loaded.Damage})
	case err != nil:
		g.halt(ctx, &messages.GameBroken{Reason: err.Error()})
	case g.events > 0 && g.rules.Seats() != g.Seats:
		g.halt(ctx, &messages.GameBroken{Reason: fmt.Sprintf("dealt to %d seats, not %d", g.rules.Seats(), g.Seats)})
	default:
		g.loaded = true
		g.turn = turn{asked: true, askedAt: -g.turnElapsed}
		g.tellIfFinished(ctx)
	}
}

// apply is the only way in which the game changes, live and in a replay.
func (g *game) apply(events []*messages.Event) error {
	for _, event := range events {
		if err := convert.Apply(&g.rules, event); err != nil {
			return convert.JournalError(int(g.events), err)
		}
		if pause := event.GetPause(); pause != nil {
			if pause.Seat < 0 || int(pause.Seat) >= g.rules.Seats() {
				return fmt.Errorf("event %d: no such seat", g.events)
			}
			if g.paused = pause.Paused; g.paused {
				g.pauses[pause.Seat]++
			}
		}
		g.events++
	}
	return nil
}

func (g *game) deal(ctx actor.Context) {
	next := g.rules
	var events []*messages.Event
	if g.events == 0 {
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
	g.commit(ctx, asker{}, append(events, convert.DealEvent(next.NextDeal(rules.SecureRand())))...)
}

// commitMove stores a move, together with the next deal if it ends a round. Its error is the rules' refusal.
func (g *game) commitMove(ctx actor.Context, by asker, seat int, move rules.Move) error {
	next := g.rules
	if err := next.Apply(seat, move); err != nil {
		return err
	}
	events := []*messages.Event{convert.MoveEvent(seat, move)}
	if next.NeedsDeal() {
		events = append(events, convert.DealEvent(next.NextDeal(rules.SecureRand())))
	}
	g.commit(ctx, by, events...)
	return nil
}

func (g *game) commit(ctx actor.Context, by asker, events ...*messages.Event) {
	g.turn.forgetBot()
	g.mover = by
	id := newID()
	g.journal = ask(ctx, g.env.Journal, id,
		&messages.Commit{Id: id, Code: g.Code, Epoch: g.Epoch, Game: g.Number, First: g.events, Events: events}, askAgainAfter)
}

func (g *game) committed(ctx actor.Context, committed *messages.Committed) {
	commit, since := g.journal.message, g.journal.since
	if !g.journal.answeredBy(committed.Id) {
		return
	}
	if committed.Fenced {
		g.halt(ctx, &messages.Evict{})
		return
	}
	events, rounds := commit.(*messages.Commit).Events, g.rules.RoundsFinished()
	if err := g.apply(events); err != nil {
		panic(err)
	}
	now := time.Now()
	g.waiting = false
	if events[0].GetPause() == nil {
		g.beginTurn(now)
	}
	g.tick(now)
	if events[0].GetBegan() != nil {
		g.everybodyIsUpToDate()
	}
	// The lobby hears first, so that it knows by the time that a player asks for a rematch.
	g.tellIfFinished(ctx)
	g.showAll(ctx, g.mover, g.rules.RoundsFinished() > rounds)
	if events[0].GetMove() != nil {
		g.env.Metrics.MoveLatency(time.Since(since))
	}
}

// tellIfFinished need not repeat itself: a lobby that drops the message restarts, and this actor with it.
func (g *game) tellIfFinished(ctx actor.Context) {
	if g.rules.Finished() {
		ctx.Request(g.Lobby, &messages.GameFinished{})
	}
}
