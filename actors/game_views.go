package actors

import (
	"iter"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// viewer is somebody to whom the game is shown.
type viewer struct {
	player     string
	connection *actor.PID // nil for a bot, and while the player is away
	// While shown is not visit, the connection needs the scoreboard too.
	visit, shown uint64
}

type seat struct {
	viewer
	agent   string
	awayAt  time.Duration // on the game's stopwatch
	standIn bool
}

func (s *seat) away() bool { return s.player != "" && s.connection == nil }

// active is true of a player who is there and makes their own moves.
func (s *seat) active() bool { return s.connection != nil && !s.standIn }

func (g *game) anyPlayerPresent() bool {
	return slices.ContainsFunc(g.seats, func(s seat) bool { return s.connection != nil })
}

func (g *game) setRoster(roster *messages.Roster) {
	now, first := time.Now(), g.seats == nil
	if first {
		g.seats = make([]seat, len(roster.Seats))
		g.lobby.close()
	}
	if g.parked && !roster.Parked {
		first, g.lastHuman = true, now
	}
	g.parked = roster.Parked
	for i, entry := range roster.Seats {
		s := &g.seats[i]
		if first || !s.away() {
			s.awayAt = g.clock.read(now) - time.Duration(entry.AwayMs)*time.Millisecond
		}
		s.viewer, s.agent = newViewer(entry, s.shown), entry.Agent
		if entry.Connection != nil && entry.Visit != g.visits[i] {
			// A return takes the seat back.
			g.visits[i], g.covered[i], g.lastHuman = entry.Visit, false, now
		}
	}
	watchers := make([]viewer, len(roster.Watchers))
	for i, entry := range roster.Watchers {
		watchers[i] = newViewer(entry, 0)
		if slices.ContainsFunc(g.watchers, func(old viewer) bool { return old.shown == entry.Visit }) {
			watchers[i].shown = entry.Visit
		}
	}
	g.watchers = watchers
}

func newViewer(entry *messages.RosterSeat, shown uint64) viewer {
	v := viewer{player: entry.Player, visit: entry.Visit, shown: shown}
	if ref := entry.Connection; ref != nil {
		v.connection = actor.NewPID(ref.Address, ref.Id)
	}
	return v
}

// viewers yields all who are connected, each with its seat, or rules.Nobody for a watcher.
func (g *game) viewers() iter.Seq2[int, *viewer] {
	return func(yield func(int, *viewer) bool) {
		for i := range g.seats {
			if v := &g.seats[i].viewer; v.connection != nil && !yield(i, v) {
				return
			}
		}
		for i := range g.watchers {
			if !yield(rules.Nobody, &g.watchers[i]) {
				return
			}
		}
	}
}

// everybodyIsUpToDate spares a new game the empty scoreboard.
func (g *game) everybodyIsUpToDate() {
	for _, v := range g.viewers() {
		v.shown = v.visit
	}
}

func (g *game) showAll(ctx actor.Context, by asker, roundEnded bool) {
	for seat, v := range g.viewers() {
		g.show(ctx, seat, v, by.answersFor(v.connection), roundEnded)
	}
	g.afresh = false
}

func (g *game) showNewcomers(ctx actor.Context) {
	for seat, v := range g.viewers() {
		if v.shown != v.visit {
			g.show(ctx, seat, v, 0, false)
		}
	}
	g.afresh = false
}

// showSeat answers a request that has changed nothing.
func (g *game) showSeat(ctx actor.Context, to asker, seat int) {
	to.answer(ctx, g.Code, g.stateFor(seat))
}

func (g *game) show(ctx actor.Context, seat int, v *viewer, answers uint64, roundEnded bool) {
	// A parked game takes no moves: they must pass the lobby, which takes the slot back.
	deliver := &messages.Deliver{Answers: answers, Code: g.Code, FromGame: !g.parked, Afresh: g.afresh}
	if roundEnded || v.shown != v.visit {
		v.shown = v.visit
		deliver.Messages = append(deliver.Messages, &messages.ServerMessage{Kind: &messages.ServerMessage_Scoreboard{Scoreboard: convert.Scoreboard(&g.rules)}})
	}
	deliver.Messages = append(deliver.Messages, g.stateFor(seat))
	ctx.Request(v.connection, deliver)
}

// stateFor is the rules' view for a seat, with what the rules do not know.
func (g *game) stateFor(seat int) *messages.ServerMessage {
	view, asked := g.rules.View(seat), g.turn.asked && !g.paused && !g.rules.Finished()
	view.Asked = view.Asked && asked
	state := convert.GameState(view)
	state.Paused, state.Waiting = g.paused, g.waiting
	if asked {
		state.TurnElapsedMs = new(int32(min(g.turnTime(time.Now()), 24*time.Hour).Milliseconds()))
	}
	if seat != rules.Nobody {
		state.PausesLeft = pausesPerSeat - int32(g.pauses[seat])
	}
	for i := range g.seats {
		state.Seats[i].StandIn = g.seats[i].standIn
	}
	return &messages.ServerMessage{Kind: &messages.ServerMessage_GameState{GameState: state}}
}
