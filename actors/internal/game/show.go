package game

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/internal/play/turn"
	"github.com/wizard/wizard/messages"
)

// status is the part of what the table sees that can change without an event.
type status struct {
	asked, waiting bool
	standIns       [rules.MaxSeats]bool
}

// readClock first starts or stops the clock, as things stand now.
func (g *game) readClock(now time.Time) status {
	clock := &g.state.clock
	s := status{waiting: g.waitsForStore()}
	clock.Limit = time.Duration(g.state.rules.Options().TurnSeconds) * time.Second
	clock.Run(g.state.dealt() && g.state.underWay() && !g.roster.Parked && !s.waiting && clock.Present() > 0, now)
	s.asked = g.state.underWay() && clock.Asked(now)
	for seat := range g.roster.Seats {
		s.standIns[seat] = clock.HasStandIn(seat, now)
	}
	return s
}

// news is what goes to everybody along with the state.
type news struct {
	// began says that the game has just been dealt, and scoreboard that a round has ended.
	began, scoreboard bool
	notices           []seatNotice
	// answers is settled for whichever viewer has sent it.
	answers cause
}

type seatNotice struct {
	kind messages.NoticeKind
	seat int
}

// showChanges sends the state to all if time or the roster has changed it, and otherwise to those who lack it.
func (g *game) showChanges(ctx actor.Context, now time.Time) {
	if g.readClock(now) != g.audience.shown {
		g.showAll(ctx, news{}, now)
		return
	}
	for i := range g.audience.viewers {
		switch v := &g.audience.viewers[i]; {
		case v.needsAll():
			g.show(ctx, v, news{}, now)
		case v.owed() != 0:
			g.settleOwed(ctx, v)
		}
	}
}

// showStored tells everybody of the event that has just been stored.
func (g *game) showStored(ctx actor.Context, event *messages.Event, roundEnded bool, now time.Time) {
	n := news{began: event.GetBegan() != nil, scoreboard: roundEnded, answers: g.cause}
	switch pause := event.GetPause(); {
	case event.StandIn != nil:
	case pause.GetPaused():
		n.notices = []seatNotice{{messages.NoticeKind_NOTICE_KIND_PAUSED, int(pause.Seat)}}
	case pause != nil:
		n.notices = []seatNotice{{messages.NoticeKind_NOTICE_KIND_RESUMED, int(pause.Seat)}}
	case g.cause.mover == turn.Timeout:
		seat := int(event.GetMove().Seat)
		g.state.clock.NoteTimeout(seat)
		n.notices = []seatNotice{{messages.NoticeKind_NOTICE_KIND_TIMED_OUT, seat}}
	}
	g.showAll(ctx, n, now)
}

func (g *game) showAll(ctx actor.Context, n news, now time.Time) {
	before := g.audience.shown
	g.audience.shown = g.readClock(now)
	for seat, entry := range g.roster.Seats {
		switch was, is := before.standIns[seat], g.audience.shown.standIns[seat]; {
		case is && !was:
			n.notices = append(n.notices, seatNotice{messages.NoticeKind_NOTICE_KIND_COVERED, seat})
		case was && !is && entry.Player != "":
			n.notices = append(n.notices, seatNotice{messages.NoticeKind_NOTICE_KIND_RETURNED, seat})
		}
	}
	for i := range g.audience.viewers {
		g.show(ctx, &g.audience.viewers[i], n, now)
	}
}

func (g *game) show(ctx actor.Context, v *viewer, n news, now time.Time) {
	// Afresh has the connection repeat the request that a panic may have lost.
	deliver := &messages.Deliver{Code: g.Code, FromGame: true, Afresh: g.starts > 1 && v.seen == nil}
	if ask.Same(n.answers.connection, v.connection) {
		deliver.Answers = n.answers.id
	}
	// Those who see the game begin are spared the empty scoreboard.
	if n.scoreboard || v.needsAll() && !n.began {
		deliver.Messages = append(deliver.Messages, &messages.ServerMessage{Kind: &messages.ServerMessage_Scoreboard{Scoreboard: convert.Scoreboard(&g.state.rules)}})
	}
	state := g.stateFor(v.seat, now)
	deliver.Messages, deliver.AwaitsMove = append(deliver.Messages, state), convert.Asked(state.GetGameState())
	for _, notice := range n.notices {
		deliver.Messages = append(deliver.Messages, g.notice(notice, v))
	}
	if _, untold := g.state.botMoves[v.seat]; untold && !g.audience.shown.standIns[v.seat] && v.needsAll() {
		// The player has come back to a game that was parked or rebuilt since the stand-in played.
		deliver.Messages = append(deliver.Messages, g.notice(seatNotice{messages.NoticeKind_NOTICE_KIND_RETURNED, v.seat}, v))
	}
	ctx.Request(v.connection, deliver)
	g.settleOwed(ctx, v)
}

// settleOwed follows the state, since a request is answered after the states that it has caused.
func (g *game) settleOwed(ctx actor.Context, v *viewer) {
	if id := v.owed(); id != 0 {
		ctx.Request(v.connection, &messages.Deliver{Answers: id, Code: g.Code})
	}
	v.seen = v.RosterSeat
}

// notice words an event for one viewer. Only the seat's own player hears what a bot has done, since a bid may be secret.
func (g *game) notice(n seatNotice, to *viewer) *messages.ServerMessage {
	entry := g.roster.Seats[n.seat]
	notice := &messages.Notice{Kind: n.kind, SeatId: &entry.SeatId, Name: &entry.Name}
	if n.seat == to.seat && (n.kind == messages.NoticeKind_NOTICE_KIND_RETURNED || n.kind == messages.NoticeKind_NOTICE_KIND_TIMED_OUT) {
		made := g.state.botMoves[n.seat]
		notice.BotMoveCount, notice.BotMoves = made.count, made.latest
		delete(g.state.botMoves, n.seat)
	}
	return &messages.ServerMessage{Kind: &messages.ServerMessage_Notice{Notice: notice}}
}

// stateFor is the rules' view for a seat, with what the rules do not know.
func (g *game) stateFor(seat int, now time.Time) *messages.ServerMessage {
	view, shown := g.state.rules.View(seat), &g.audience.shown
	view.Asked = view.Asked && shown.asked
	state := convert.GameState(view)
	state.Paused, state.Waiting = g.state.paused, shown.waiting
	if g.state.result != nil {
		state.Result = &g.state.result.Id
	}
	if shown.asked {
		state.TurnElapsedMs = new(int32(min(g.state.clock.Elapsed(now), 24*time.Hour).Milliseconds()))
	}
	if seat != rules.Nobody {
		state.PausesLeft = pausesPerSeat - int32(g.state.pauses[seat])
	}
	for i, entry := range state.Seats {
		entry.StandIn = shown.standIns[i]
	}
	return &messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: state}}
}
