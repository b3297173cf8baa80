package actors

import (
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// idleAfter is how long a game may go without a human's move before it is parked.
const idleAfter = 10 * time.Minute

// turn is the wait for one move. Its times are readings of the game's stopwatch.
type turn struct {
	askedAt time.Duration
	// asked is false during the pause after a trick.
	asked bool
	// covered outlasts the seat's being taken back, or its player could void the bot's answer for ever.
	covered bool

	bot     question
	decided bool
	move    rules.Move
}

// forgetBot makes a bot's answer void, whether it has come or not.
func (t *turn) forgetBot() {
	t.bot.close()
	t.decided = false
}

func (g *game) beginTurn(now time.Time) {
	g.turn, g.turnElapsed = turn{askedAt: g.clock.read(now)}, 0
	if g.rules.TrickJustEnded() && !g.rules.Finished() {
		g.turn.askedAt += g.env.Config.TrickPause
	}
}

func (g *game) turnTime(now time.Time) time.Duration { return g.clock.read(now) - g.turn.askedAt }

// tick brings the clocks up to date, and reports whether that has changed what the table sees.
func (g *game) tick(now time.Time) (changed bool) {
	if slow := due(g.journal.olderThan(slowCommit), now); slow && !g.waiting {
		g.waiting, changed = true, true
	}
	g.clock.run(now, !g.paused && !g.parked && !g.waiting && !g.rules.Finished() && g.anyPlayerPresent())
	if !g.turn.asked && g.turnTime(now) >= 0 {
		g.turn.asked, changed = true, true
	}
	for i := range g.seats {
		s := &g.seats[i]
		standIn := s.player != "" && (g.covered[i] || s.away() && g.clock.read(now) >= g.standInAt(s))
		changed = changed || standIn != s.standIn
		s.standIn = standIn
	}
	return changed
}

func (g *game) standInAt(s *seat) time.Duration { return s.awayAt + g.env.Config.StandInAfter }

// botTimes says from when a bot thinks for the seat in turn, and when it may move.
func (g *game) botTimes() (think, move time.Duration, ever bool) {
	if !g.clock.running() {
		return 0, 0, false
	}
	if s := &g.seats[g.rules.Turn()]; s.player == "" || s.standIn || g.turn.covered {
		return 0, g.turn.askedAt + g.env.Config.AIMoveDelay, true
	}
	limit := time.Duration(g.rules.Options().TurnSeconds) * time.Second
	return g.turn.askedAt + limit, g.turn.askedAt + limit, limit > 0
}

func (g *game) moveBot(ctx actor.Context, now time.Time) {
	think, move, ever := g.botTimes()
	if !ever || g.clock.read(now) < think {
		g.turn.forgetBot()
		return
	}
	seat := g.rules.Turn()
	switch {
	case g.turn.decided:
	case !g.turn.bot.open():
		id := newID()
		g.turn.bot = ask(ctx, g.env.Bridge, id,
			&messages.DecideMove{Id: id, Code: g.Code, Agent: g.seats[seat].agent, View: convert.BotView(g.rules.View(seat))}, askAgainAfter)
	case due(g.turn.bot.olderThan(g.env.Config.AIDecisionTimeout+askAgainAfter), now):
		g.decideAlone("bridge_silent")
	default:
		g.turn.bot.repeatIfDue(ctx, now)
	}
	if g.turn.decided && g.turn.asked && g.clock.read(now) >= move {
		if g.commitMove(ctx, asker{}, seat, g.turn.move) != nil {
			panic("the rules refuse a bot's checked move")
		}
	}
}

func (g *game) decided(answer *messages.MoveDecided) {
	if !g.turn.bot.answeredBy(answer.Id) {
		return
	}
	move, err := convert.FromMove(answer.Move)
	if err != nil || g.rules.Check(g.rules.Turn(), move) != nil {
		g.decideAlone("illegal")
		return
	}
	g.turn.decided, g.turn.move = true, move
}

// decideAlone keeps the game going when even the bridge has failed it.
func (g *game) decideAlone(why string) {
	g.env.Metrics.Decision(agent.HeuristicName, why)
	g.env.fallbacks().Log(why, func(e *zerolog.Event) { e.Str("reason", why).Str("agent", agent.HeuristicName).Str("lobby", g.Code) })
	view := g.rules.View(g.rules.Turn())
	g.turn.bot.close()
	g.turn.decided, g.turn.move = true, agent.Heuristic{}.Decide(&view, rand.Uint64(), time.Time{})
}

// idleAt is when the game should be parked. That waits for a moment at which a player who is there
// can wake it: by a move, by resuming it, or by taking the seat back.
func (g *game) idleAt() time.Time {
	if g.parked || g.rules.Finished() || g.lobby.open() {
		return time.Time{}
	}
	anyActive := false
	for i := range g.seats {
		anyActive = anyActive || g.seats[i].active()
	}
	if g.paused || !anyActive || g.turn.asked && g.seats[g.rules.Turn()].active() {
		return g.lastHuman.Add(idleAfter)
	}
	return time.Time{}
}

func (g *game) parkIfIdle(ctx actor.Context, now time.Time) {
	if !g.journal.open() && due(g.idleAt(), now) {
		g.lobby = ask(ctx, g.Lobby, 0, &messages.GameIdle{TurnElapsedMs: max(g.turnTime(now), 0).Milliseconds()}, askAgainAfter)
	}
}

// nextDeadline is when the clocks next call for something.
func (g *game) nextDeadline() time.Time {
	if !g.loaded || g.seats == nil || !g.dealt() {
		return time.Time{}
	}
	if g.journal.open() || g.lobby.open() {
		// The repeats wake the actor often enough.
		return time.Time{}
	}
	next := earliest(g.idleAt(), g.turn.bot.again)
	if !g.turn.asked {
		next = earliest(next, g.clock.when(g.turn.askedAt))
	}
	for i := range g.seats {
		if s := &g.seats[i]; s.away() && !s.standIn {
			next = earliest(next, g.clock.when(g.standInAt(s)))
		}
	}
	switch think, move, ever := g.botTimes(); {
	case ever && g.turn.decided:
		next = earliest(next, g.clock.when(move))
	case ever && !g.turn.bot.open():
		next = earliest(next, g.clock.when(think))
	}
	return next
}

// stopwatch measures a game's own time, which stands still during a pause and while no player is there.
type stopwatch struct {
	elapsed time.Duration
	since   time.Time // zero while it stands still
}

func (s *stopwatch) running() bool { return !s.since.IsZero() }

func (s *stopwatch) read(now time.Time) time.Duration {
	if !s.running() {
		return s.elapsed
	}
	return s.elapsed + now.Sub(s.since)
}

func (s *stopwatch) run(now time.Time, on bool) {
	if on == s.running() {
		return
	}
	*s = stopwatch{elapsed: s.read(now)}
	if on {
		s.since = now
	}
}

// when is the time at which it will show that reading, and zero while it stands still.
func (s *stopwatch) when(reading time.Duration) time.Time {
	if !s.running() {
		return time.Time{}
	}
	return s.since.Add(reading - s.elapsed)
}
