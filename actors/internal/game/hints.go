package game

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

// mostHintAskers is more than one connection has waiting. A player who keeps changing sockets can reach it.
const mostHintAskers = 8

// hint is the coach's work for the present turn, which is done once however often the player asks. It is
// never stored, and the game does not wait for it. The game repeats nothing by itself: each copy of the
// player's request repeats the question to the bridge.
type hint struct {
	seq      int
	question uint64
	askers   []cause
	answer   *messages.ServerMessage // nil until the bridge has answered
}

func (g *game) askHint(ctx actor.Context, by cause, seat, seq int, now time.Time) *messages.Error {
	switch {
	case g.amongPeople(seat) && !g.roster.Hints:
		return refuse.With(refuse.NotAllowed, "hints_off", "With other people at the table, the host must allow hints.")
	case seq != g.state.rules.Seq():
		return staleHint()
	case g.state.paused:
		return refuse.With(refuse.NotYourTurn, "paused", "The game is paused.")
	case seat != g.state.rules.Turn() || !g.state.clock.Asked(now):
		return refuse.With(refuse.NotYourTurn, "", "A hint is for your own turn.")
	}
	if g.hint == nil {
		g.hint = &hint{seq: seq, question: ask.NewID()}
	}
	h := g.hint
	if h.answer != nil {
		g.sendHint(ctx, by)
		return nil
	}
	if !slices.ContainsFunc(h.askers, func(asker cause) bool { return asker.id == by.id }) {
		if len(h.askers) >= mostHintAskers {
			return refuse.CoachBusy()
		}
		h.askers = append(h.askers, by)
	}
	ctx.Request(g.Bridge, &messages.Analyse{Id: h.question, View: convert.BotView(g.state.rules.View(seat))})
	return nil
}

func (g *game) amongPeople(seat int) bool {
	for other, entry := range g.roster.Seats {
		if other != seat && entry.Player != "" {
			return true
		}
	}
	return false
}

func (g *game) takeHint(ctx actor.Context, analysed *messages.Analysed) {
	h := g.hint
	if h == nil || h.question != analysed.Id || h.answer != nil {
		return
	}
	if analysed.Outcome != messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE {
		g.endHint(ctx, refuse.CoachBusy())
		return
	}
	answer := &messages.Hint{Seq: int32(h.seq)}
	for _, move := range analysed.Moves {
		answer.Moves = append(answer.Moves, &messages.HintedMove{Move: move.Move, Points: move.Points, Chance: move.Chance})
	}
	h.answer = &messages.ServerMessage{Kind: &messages.ServerMessage_Hint{Hint: answer}}
	if seat := g.state.rules.Turn(); g.amongPeople(seat) {
		for i := range g.audience.viewers {
			v := &g.audience.viewers[i]
			notice := g.notice(seatNotice{messages.NoticeKind_NOTICE_KIND_HINT, seat}, v)
			g.send(ctx, v.connection, &messages.Deliver{Code: g.Code, Messages: []*messages.ServerMessage{notice}})
		}
	}
	for _, by := range h.askers {
		g.sendHint(ctx, by)
	}
	h.askers = nil
}

func (g *game) sendHint(ctx actor.Context, to cause) {
	g.send(ctx, to.connection, &messages.Deliver{Answers: to.id, Code: g.Code, Messages: []*messages.ServerMessage{g.hint.answer}})
}

// dropStaleHint forgets the hint once its move has been made.
func (g *game) dropStaleHint(ctx actor.Context) {
	if g.hint != nil && g.hint.seq != g.state.rules.Seq() {
		g.endHint(ctx, staleHint())
	}
}

func (g *game) endHint(ctx actor.Context, why *messages.Error) {
	for _, by := range g.hint.askers {
		g.send(ctx, by.connection, request.Refusal(g.Code, by.id, why))
	}
	g.hint = nil
}

func staleHint() *messages.Error {
	return refuse.With(refuse.Stale, "", "The game has moved on. A hint is for the seq of the latest state.")
}
