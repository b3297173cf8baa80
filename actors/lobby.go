package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	// parkAfter is how long a table waits for a player before it gives up its slot and its memory.
	parkAfter = 5 * time.Second
	// maxLetters may wait for a lobby or a game. One more is dropped, and its connection asks again.
	maxLetters = 64
	// With maxLettersEach waiting, a player's connection is held up until they have been read.
	maxLettersEach = 4
)

// Lobby returns the LobbyActor for a code.
func Lobby(env *Env, code string) supervision.Spec { return lobbySpec(env, &table{code: code}) }

func lobbySpec(env *Env, t *table) supervision.Spec {
	return supervision.Spec{Kind: "lobby", Name: t.code, Policy: supervision.RestartWithinBudget,
		New: func() actor.Actor { return &lobby{env: env, table: t} }}
}

// lobby owns one table: its seats, host and options, who is connected, and the life of its game.
//
// It makes one change at a time, and shows it only once it is stored. A restart reads the record from
// the journal again, keeps the table, wakes the game and sends everybody the state.
type lobby struct {
	env *Env
	*table
	alarm alarm

	loaded bool
	epoch  uint64
	// record is what is stored, and nil if there is no such lobby. next is on its way there.
	record, next *messages.LobbyRecord
	damaged      bool
	closing      bool

	// Letters wait in the inbox while a question is open. then goes on once it has its answer.
	inbox    []letter
	question question
	then     func(answer proto.Message)

	game       runningGame
	gameRecord *messages.ServerMessage
	parkAt     time.Time
	// mustReport is set when admission's entry for this lobby may differ from the last report.
	mustReport bool
}

// table is what a lobby knows that is stored nowhere. It outlives restarts.
type table struct {
	code     string
	started  bool
	retired  bool
	audience audience
	// awake says that the game should have an actor, and playing that it holds a slot.
	awake, playing bool
	// turnElapsed is how long the seat in turn had been asked when the game was parked as idle.
	turnElapsed time.Duration
	// idleAmong is how many players were connected then.
	idleAmong int
	// failure is why the game must be ended.
	failure  string
	reported *messages.TableReport
}

// letter is an Enter, a Request or a CloseLobby.
type letter struct {
	from    asker
	message proto.Message
}

// replaces is true where one would do for both. A request to the lobby itself may count twice, as add_bot does.
func (in letter) replaces(old letter) bool {
	if !samePID(old.from.connection, in.from.connection) || proto.MessageName(old.message) != proto.MessageName(in.message) {
		return false
	}
	request, ok := in.message.(*messages.Request)
	return !ok || forGame(request.Message) && sameKind(request, old.message.(*messages.Request))
}

func (l *lobby) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		l.start(ctx)
	case *actor.Restarting, *actor.Stopped:
		l.alarm.stop()
		return
	case *actor.Stopping:
		l.audience.unwatch(ctx)
		l.release(ctx)
		return
	case *messages.Enter:
		l.accept(ctx, letter{asker{ctx.Sender(), msg.Id}, msg})
	case *messages.Request:
		l.accept(ctx, letter{asker{ctx.Sender(), msg.Id}, msg})
	case *messages.CloseLobby:
		l.accept(ctx, letter{asker{connection: ctx.Sender()}, msg})
	case *messages.RollCall:
		l.answerRollCall(ctx)
	case *messages.Evict:
		l.retire(ctx)
	case *messages.Relink:
		l.audience.watch(ctx)
	case *messages.GetRoster, *messages.GameFinished, *messages.GameIdle, *messages.GameBroken:
		l.hearGame(ctx)
	case *actor.Terminated:
		l.terminated(ctx, msg.Who)
	case answer:
		l.answered(msg)
	case *messages.Alarm:
		l.askAgain(ctx)
	}
	l.proceed(ctx)
}

func (l *lobby) start(ctx actor.Context) {
	restarted := l.started
	l.started = true
	switch {
	case l.retired:
		l.retire(ctx)
	case restarted:
		// Watching again also reports those who went during the restart.
		l.audience.watch(ctx)
		l.load(ctx, false, func() {
			l.mustReport = true
			l.announce(ctx, asker{}, true)
		})
	}
}

func (l *lobby) accept(ctx actor.Context, in letter) {
	if l.retired {
		l.handBack(ctx, in)
		return
	}
	if l.overtakes(in) {
		l.open(ctx, in)
		return
	}
	l.inbox = slices.DeleteFunc(l.inbox, in.replaces)
	if len(l.inbox) < maxLetters {
		l.inbox = append(l.inbox, in)
	}
}

// overtakes is true of a seated player's return and moves. They store nothing, and wait for nobody else.
func (l *lobby) overtakes(in letter) bool {
	switch msg := in.message.(type) {
	case *messages.Enter:
		// The answer lets the connection send its next request.
		return seatOf(l.record, msg.Player) >= 0 && l.lettersFrom(in.from.connection) < maxLettersEach
	case *messages.Request:
		return l.record != nil && forGame(msg.Message) && !l.question.open()
	}
	return false
}

func (l *lobby) lettersFrom(connection *actor.PID) (count int) {
	for _, in := range l.inbox {
		if samePID(in.from.connection, connection) {
			count++
		}
	}
	return count
}

// proceed does whatever is due, and then brings the game, admission and the alarm in line with the result.
func (l *lobby) proceed(ctx actor.Context) {
	for !l.retired && !l.question.open() && (l.doChore(ctx) || l.openNext(ctx)) {
		continue
	}
	// There is no such lobby, or admission has refused to let there be one.
	if !l.retired && l.record == nil && !l.question.open() && (l.loaded || l.mustReport) {
		l.retire(ctx)
	}
	if l.retired {
		l.stopGame(ctx)
		l.alarm.set(ctx, l.parkAt)
		return
	}
	l.watchForQuiet()
	l.tendGame(ctx)
	l.report(ctx)
	if l.question.open() {
		l.alarm.set(ctx, l.question.again, l.parkDeadline())
		return
	}
	l.alarm.set(ctx, l.parkAt, l.choreDeadline())
}

func (l *lobby) openNext(ctx actor.Context) bool {
	if len(l.inbox) == 0 {
		return false
	}
	in := l.inbox[0]
	if enter, _ := in.message.(*messages.Enter); !l.loaded && enter.GetCreate() == nil {
		l.load(ctx, false, func() {})
		return true
	}
	l.inbox = slices.Delete(l.inbox, 0, 1)
	l.open(ctx, in)
	return true
}

func (l *lobby) open(ctx actor.Context, in letter) {
	switch msg := in.message.(type) {
	case *messages.Enter:
		l.enter(ctx, in.from, msg)
	case *messages.Request:
		l.serve(ctx, in.from, msg)
	case *messages.CloseLobby:
		l.closeForOperator(ctx, in.from)
	}
}

func (l *lobby) terminated(ctx actor.Context, who *actor.PID) {
	if l.gameEnded(who) {
		return
	}
	if l.audience.disconnect(who, time.Now(), l.keepsSeatsFor(l.record)) {
		l.announce(ctx, asker{}, false)
	}
}

// retire has `lobbies` stop this actor. From now on it writes nothing, and hands all letters back.
func (l *lobby) retire(ctx actor.Context) {
	l.retired, l.inbox = true, nil
	l.question.close()
	l.parkAt = time.Now().Add(askAgainAfter)
	ctx.Request(l.env.Lobbies, &messages.Retire{Code: l.code})
}

// release lets any node wake the lobby. If that is lost, it wakes on this one.
func (l *lobby) release(ctx actor.Context) {
	if l.env.Config.ClusterName != "" && l.record != nil {
		ctx.Send(l.env.Journal, &messages.Commit{Id: newID(), Code: l.code, Epoch: l.epoch, Release: true})
	}
}

func (l *lobby) handBack(ctx actor.Context, in letter) {
	if _, direct := in.message.(*messages.Request); !direct {
		l.retire(ctx)
		ctx.RequestWithCustomSender(l.env.Directory, in.message, in.from.connection)
	}
}
