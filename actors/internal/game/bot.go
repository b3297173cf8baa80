package game

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// bot is a bot's work on the present turn: first the call to the bridge, then the move. The zero value is none.
type bot struct {
	call ask.Call
	move rules.Move
}

func (b *bot) hasMove() bool { return b.move != rules.Move{} }

// driveBot has a bot decide for the seat in turn, and makes its move when the clock says so.
func (g *game) driveBot(ctx actor.Context, now time.Time) {
	clock, seat := &g.state.clock, g.state.rules.Turn()
	switch {
	case !clock.BotThinks(now):
		g.bot = bot{}
	case g.bot.hasMove():
	case g.InstantInGame && agent.IsInstant(g.roster.Seats[seat].Agent):
		g.decideInstantly(seat)
	case !g.bot.call.Pending():
		g.bot.call = ask.Start(ctx, g.Bridge, &messages.DecideMove{Id: ask.NewID(), Code: g.Code,
			Agent: g.roster.Seats[seat].Agent, View: convert.BotView(g.state.rules.View(seat))})
	case time.Since(g.bot.call.Started) >= g.DecisionTimeout+ask.AgainAfter:
		g.decideAlone("bridge_silent")
	default:
		g.bot.call.RepeatIfDue(ctx, time.Now())
	}
	if g.bot.hasMove() && clock.BotMoves(now) {
		if g.commitMove(ctx, cause{mover: clock.Mover(now)}, seat, g.bot.move) != nil {
			panic("the rules refuse a bot's checked move")
		}
	}
}

func (g *game) decided(answer *messages.MoveDecided) {
	if !g.bot.call.AnsweredBy(answer) {
		return
	}
	move, err := convert.FromMove(answer.Move)
	if err != nil || g.state.rules.Check(g.state.rules.Turn(), move) != nil {
		g.decideAlone("illegal")
		return
	}
	g.bot.move = move
}

// decideInstantly saves four messages and a copy of the view, which cost several times as much as the decision.
func (g *game) decideInstantly(seat int) {
	began, view := time.Now(), g.state.rules.View(seat)
	move, name := agent.Fallback(g.roster.Seats[seat].Agent, &view)
	if name != g.roster.Seats[seat].Agent {
		g.decideAlone("crashed")
		return
	}
	g.bot = bot{move: move}
	took := time.Since(began)
	g.Metrics.Decision(name, "ok")
	g.Metrics.DecisionLatency(took)
	if line := g.Log.Debug(); line.Enabled() {
		line.Str("lobby", g.Code).Int("seat", seat).Str("agent", name).Str("outcome", "ok").Stringer("took", took).Msg("bot move decided")
	}
}

// decideAlone keeps the game going when even the bridge has failed it.
func (g *game) decideAlone(why string) {
	view := g.state.rules.View(g.state.rules.Turn())
	move, name := agent.Fallback(agent.HeuristicName, &view)
	g.bot = bot{move: move}
	g.Metrics.Decision(name, why)
	g.Fallbacks.Log(why, func(e *zerolog.Event) { e.Str("reason", why).Str("agent", name).Str("lobby", g.Code) })
}
