package actors

import (
	"cmp"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// answer is what the journal or admission says to a question.
type answer interface {
	proto.Message
	GetId() uint64
}

// await asks a question, and runs then on an answer of type A.
func await[A answer](ctx actor.Context, l *lobby, to *actor.PID, message answer, then func(A)) {
	l.question = ask(ctx, to, message.GetId(), message, askAgainAfter)
	l.then = func(a proto.Message) { then(a.(A)) }
}

func (l *lobby) answered(a answer) {
	if l.question.answeredBy(a.GetId()) {
		then := l.then
		l.then = nil
		then(a)
	}
}

func (l *lobby) askAgain(ctx actor.Context) {
	now := time.Now()
	switch {
	case l.retired && due(l.parkAt, now):
		l.retire(ctx)
	case l.askingAdmission() && due(l.question.again, now):
		// Nobody is kept waiting in line. The next report takes back a yes that comes too late.
		l.env.Metrics.Refused("admission_away")
		l.answered(&messages.Verdict{Id: l.question.id,
			Refusal: refusalFor(2*time.Second, messages.ErrorCode_ERROR_CODE_BUSY, "The server is busy. Try again in a moment.")})
	default:
		l.question.repeatIfDue(ctx, now)
	}
}

func (l *lobby) askingAdmission() bool { return samePID(l.question.to, l.env.Admission) }

// admit asks admission, and runs then on a yes.
func (l *lobby) admit(ctx actor.Context, from asker, request answer, then func()) {
	await(ctx, l, l.env.Admission, request, func(verdict *messages.Verdict) {
		l.mustReport = true
		if verdict.Refusal != nil {
			from.refuse(ctx, l.code, verdict.Refusal)
			return
		}
		then()
	})
}

func (l *lobby) load(ctx actor.Context, create bool, then func()) {
	await(ctx, l, l.env.Journal, &messages.LoadLobby{Id: newID(), Code: l.code, Create: create}, func(loaded *messages.LobbyLoaded) {
		if loaded.Fenced {
			l.retire(ctx)
			return
		}
		if loaded.Damage != "" {
			l.env.Log.Error().Str("lobby", l.code).Str("damage", loaded.Damage).Msg("lobby cannot be read")
		}
		l.loaded, l.epoch, l.damaged = true, loaded.Epoch, loaded.Damage != ""
		l.adopt(ctx, loaded.Lobby)
		then()
	})
}

// commit stores a changed copy of the record, and runs then once it is the record.
func (l *lobby) commit(ctx actor.Context, next *messages.LobbyRecord, then func()) {
	l.stamp(next, time.Now())
	l.audience.noteWhoKnows(next)
	l.next = next
	l.write(ctx, &messages.Commit{Lobby: next}, then)
}

// erase ends the lobby. The journal keeps its last game for GAME_TTL.
func (l *lobby) erase(ctx actor.Context, then func()) {
	l.closing = true
	l.write(ctx, &messages.Commit{DeleteLobby: true}, then)
}

// write runs then before those who have lost their seats are sent away, so that it can tell them why.
func (l *lobby) write(ctx actor.Context, commit *messages.Commit, then func()) {
	commit.Id, commit.Code, commit.Epoch = newID(), l.code, l.epoch
	await(ctx, l, l.env.Journal, commit, func(committed *messages.Committed) {
		if committed.Fenced {
			l.retire(ctx)
			return
		}
		if l.running() != (commit.Lobby.GetStage() == messages.Stage_STAGE_RUNNING) {
			l.audience.keepAbsentUntil(time.Now().Add(l.keepsSeatsFor(commit.Lobby)))
		}
		l.record, l.next, l.closing = commit.Lobby, nil, false
		l.audience.addSeats(l.record, time.Now())
		then()
		l.adopt(ctx, commit.Lobby)
	})
}

// adopt makes the audience fit a stored record.
func (l *lobby) adopt(ctx actor.Context, record *messages.LobbyRecord) {
	l.record = record
	l.audience.addSeats(record, time.Now())
	for _, v := range l.audience.without(record) {
		l.dismiss(ctx, v.player, asker{}, messages.LeftReason_LEFT_REASON_CLOSED)
	}
}

// report tells admission what this lobby holds, if that has changed. While a question to admission is
// open it says nothing, since that would take back a yes that is on its way.
func (l *lobby) report(ctx actor.Context) {
	record := cmp.Or(l.next, l.record)
	if l.askingAdmission() || record == nil {
		return
	}
	report := &messages.TableReport{Exists: true, Creator: record.Creator, Starter: record.Starter, Sessions: int32(humans(record)),
		Playing: l.playing && record.Stage == messages.Stage_STAGE_RUNNING}
	if l.mustReport || !proto.Equal(report, l.reported) {
		l.reported, l.mustReport = report, false
		ctx.Request(l.env.Admission, report)
	}
}

func (l *lobby) answerRollCall(ctx actor.Context) {
	if !l.askingAdmission() {
		ctx.Request(l.env.Admission, cmp.Or(l.reported, &messages.TableReport{}))
	}
}
