package actors

import (
	"cmp"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/messages"
)

// runningGame is a lobby's hold on its GameActor.
type runningGame struct {
	pid    *actor.PID
	number uint64
	// stopping is an actor that may still commit. Its successor must not read the journal before it has gone.
	stopping    *actor.PID
	needsRoster bool
	finished    bool
	// waiting holds the requests that woke the game, at most one for each seat.
	waiting []letter
}

// showGame has the game's whole state sent to a visitor. For a player it also resumes a parked game.
func (l *lobby) showGame(v *visitor) {
	v.visit, l.game.needsRoster = newID(), true
	if v.watching {
		l.awake = true
		return
	}
	l.wake()
}

func (l *lobby) wake() {
	l.awake, l.parkAt, l.idleAmong = true, time.Time{}, 0
	if l.running() && !l.playing {
		l.playing, l.game.needsRoster = true, true
		l.audience.restartAbsence(time.Now())
		l.env.Metrics.Game("woken")
	}
}

func (l *lobby) park() {
	if l.running() && l.playing {
		l.env.Metrics.Game("parked")
		l.env.Log.Debug().Str("lobby", l.code).Msg("game parked")
	}
	l.awake, l.playing, l.parkAt = false, false, time.Time{}
}

// watchForQuiet sets the time at which a table without players is put away.
func (l *lobby) watchForQuiet() {
	if l.question.open() && due(l.parkDeadline(), time.Now()) {
		// A slot comes back even while the journal keeps the lobby waiting.
		l.park()
	}
	players, _ := l.audience.count()
	if l.running() && 0 < players && players < l.idleAmong {
		// The one who has gone may be the one whose move would have woken the game.
		l.wake()
	}
	inUse := players > 0 && (l.playing || !l.running())
	switch {
	case inUse, !l.awake && !l.deserted():
		l.parkAt = time.Time{}
	case l.parkAt.IsZero():
		l.parkAt = time.Now().Add(parkAfter)
	}
}

// parkDeadline is parkAt, as far as it can be met while a question is open.
func (l *lobby) parkDeadline() time.Time {
	if !l.awake {
		return time.Time{}
	}
	return l.parkAt
}

// tendGame starts or stops the game's actor as the record demands, and keeps it informed.
func (l *lobby) tendGame(ctx actor.Context) {
	wanted := l.awake && l.record != nil && l.record.Stage != messages.Stage_STAGE_GATHERING && !l.closing && l.failure == ""
	if !wanted || l.game.number != l.record.Game {
		l.stopGame(ctx)
	}
	if !wanted {
		l.game.waiting = nil
		return
	}
	if l.game.stopping != nil {
		return
	}
	if l.game.pid == nil {
		l.game.number = l.record.Game
		l.game.pid = l.env.System.SpawnChild(ctx, gameSpec(l.env, &gameMemory{turnElapsed: l.turnElapsed, GameSetup: GameSetup{
			Lobby: ctx.Self(), Code: l.code, Number: l.record.Game, Epoch: l.epoch, Seats: int(l.record.GameSeats), Options: l.record.Options}}))
		l.game.needsRoster = true
	}
	if l.playing {
		l.turnElapsed = 0
	}
	if l.game.needsRoster {
		l.game.needsRoster = false
		ctx.Send(l.game.pid, l.roster())
	}
	for _, in := range l.game.waiting {
		ctx.RequestWithCustomSender(l.game.pid, in.message, in.from.connection)
	}
	l.game.waiting = nil
}

func (l *lobby) stopGame(ctx actor.Context) {
	if l.game.pid != nil {
		ctx.Stop(l.game.pid)
		l.game.pid, l.game.stopping = nil, l.game.pid
	}
}

// gameEnded reports whether a Terminated was the game's.
func (l *lobby) gameEnded(who *actor.PID) bool {
	switch {
	case samePID(who, l.game.stopping):
		l.game.stopping = nil
	case samePID(who, l.game.pid):
		l.game.pid, l.failure = nil, "it used up its restarts"
	default:
		return false
	}
	return true
}

func (l *lobby) hearGame(ctx actor.Context) {
	if !samePID(ctx.Sender(), l.game.pid) {
		return
	}
	switch msg := ctx.Message().(type) {
	case *messages.GetRoster:
		l.game.needsRoster = true
	case *messages.GameFinished:
		l.game.finished = l.running()
	case *messages.GameIdle:
		l.turnElapsed = time.Duration(msg.TurnElapsedMs) * time.Millisecond
		l.idleAmong, _ = l.audience.count()
		l.park()
	case *messages.GameBroken:
		l.failure = msg.Reason
	}
}

func (l *lobby) passToGame(from asker, request *messages.Request) *messages.Error {
	if l.record.Stage == messages.Stage_STAGE_GATHERING {
		return notAllowed("No game is under way.")
	}
	l.wake()
	if len(l.game.waiting) < len(l.record.Seats) {
		l.game.waiting = append(l.game.waiting, letter{from, request})
	}
	return nil
}

func (l *lobby) finishGame(ctx actor.Context) {
	l.game.finished = false
	if !l.running() {
		return
	}
	next := l.draft()
	next.Stage = messages.Stage_STAGE_FINISHED
	l.env.Metrics.Game("finished")
	l.env.Log.Debug().Str("lobby", l.code).Msg("game finished")
	l.change(ctx, asker{}, next)
}

// failGame puts the players back in the lobby. The journal keeps the game for the bug report.
func (l *lobby) failGame(ctx actor.Context) {
	if l.record.Stage == messages.Stage_STAGE_GATHERING {
		l.failure = ""
		return
	}
	l.env.Metrics.Game("failed")
	l.env.Log.Error().Str("lobby", l.code).Uint64("game", l.record.Game).Str("cause", l.failure).Msg("game failed")
	next := l.draft()
	gather(next)
	markFailure(next, true)
	for _, v := range l.audience {
		v.knowsOfFailure = false
	}
	l.commit(ctx, next, func() {
		// A player hears with the lobby's state, now or on return.
		for _, v := range l.audience {
			if v.watching {
				asker{connection: v.connection}.refuse(ctx, l.code, gameFailed())
			}
		}
		l.announce(ctx, asker{}, false)
	})
}

func (l *lobby) agentOf(seat *messages.SeatRecord) string {
	return cmp.Or(seat.Agent, l.env.Config.AIAgent)
}

func (l *lobby) roster() *messages.Roster {
	roster := &messages.Roster{Parked: l.running() && !l.playing}
	for _, seat := range l.record.Seats[:l.record.GameSeats] {
		entry := &messages.RosterSeat{}
		if v := l.audience.find(seat.Player); v != nil {
			entry = v.rosterSeat()
		}
		entry.Agent = l.agentOf(seat)
		roster.Seats = append(roster.Seats, entry)
	}
	for _, v := range l.audience {
		// Whoever has joined a finished game looks on like a watcher.
		if v.watching || v.connection != nil && seatOf(l.record, v.player) >= int(l.record.GameSeats) {
			roster.Watchers = append(roster.Watchers, v.rosterSeat())
		}
	}
	return roster
}

func (v *visitor) rosterSeat() *messages.RosterSeat {
	if v.connection == nil {
		return &messages.RosterSeat{Player: v.player, AwayMs: time.Since(v.gone).Milliseconds()}
	}
	return &messages.RosterSeat{Player: v.player, Visit: v.visit, Connection: &messages.ActorRef{Address: v.connection.Address, Id: v.connection.Id}}
}
