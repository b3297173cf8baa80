package lobby

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
)

// A change goes through up to three calls, in this order: to admission (for a new lobby or game), to load
// (for a new lobby), and to store.

func (l *lobby) beginChange(ctx actor.Context, now time.Time) {
	switch id, address := ask.NewID(), l.change.Address; l.change.Needs {
	case table.NewLobby:
		l.phase, l.call = admitting, ask.Start(ctx, l.Admission, &messages.AdmitLobby{Id: id, Address: address})
	case table.NewGame:
		l.phase, l.call = admitting, ask.Start(ctx, l.Admission, &messages.AdmitGame{Id: id, Address: address})
	default:
		l.store(ctx, now)
	}
}

// load enters the phase loading or reserving.
func (l *lobby) load(ctx actor.Context, next phase) {
	l.phase, l.call = next, ask.Start(ctx, l.Journal, &messages.LoadLobby{Id: ask.NewID(), Code: l.code, Create: next == reserving})
}

func (l *lobby) store(ctx actor.Context, now time.Time) {
	if failure := l.table.Failure(); failure != "" {
		setup, _ := l.table.Game()
		l.Log.Error().Str("lobby", l.code).Uint64("game", setup.Number).Str("cause", failure).Msg("game failed")
	}
	l.table.Storing(l.change, now)
	commit := &messages.Commit{Id: ask.NewID(), Code: l.code, Epoch: l.epoch, Lobby: l.change.Record, DeleteLobby: l.change.Record == nil}
	l.phase, l.call = storing, ask.Start(ctx, l.Journal, commit)
}

// readGame fetches the last game's events, for a client that wants to download them.
func (l *lobby) readGame(ctx actor.Context) {
	setup, _ := l.table.Game()
	l.phase, l.call = readingGame, ask.Start(ctx, l.Journal, &messages.LoadGame{Id: ask.NewID(), Code: l.code, Game: setup.Number})
}

// chaseAnswer repeats a call whose answer is late. Only admission is not waited for: new work that
// does not fit gets a prompt "busy", and the next report takes back a yes that comes too late.
func (l *lobby) chaseAnswer(ctx actor.Context, now time.Time) {
	if l.phase == admitting && deadline.Due(l.call.Again, now) {
		l.Metrics.Refused("admission_away")
		l.call.End()
		l.admitted(ctx, refuse.For(2*time.Second, refuse.Busy, "admission_away", "The server is busy. Try again in a moment."), now)
		return
	}
	l.call.RepeatIfDue(ctx, now)
}

func (l *lobby) answered(ctx actor.Context, answer any, now time.Time) {
	switch msg := answer.(type) {
	case *messages.Verdict:
		l.admitted(ctx, msg.Refusal, now)
	case *messages.LobbyLoaded:
		l.loaded(ctx, msg, now)
	case *messages.Committed:
		l.stored(ctx, msg, now)
	case *messages.GameLoaded:
		l.table.RecordRead(msg.Events)
		l.serve(ctx, l.endRequest(), now)
	}
}

// endRequest ends the work on the current request, and returns it.
func (l *lobby) endRequest() inbox.Item {
	current := l.current
	l.phase, l.current, l.change = ready, inbox.Item{}, nil
	return current
}

func (l *lobby) admitted(ctx actor.Context, refusal *messages.Error, now time.Time) {
	// Admission has counted what it allowed, so its entry for this lobby is no longer the last report.
	l.reported = nil
	switch change := l.change; {
	case refusal != nil:
		l.endRequest()
		l.carryOut(ctx, l.table.Refuse(change, refusal, now), now)
		if change.Needs == table.NewLobby {
			l.retire(ctx)
		}
	case change.Needs == table.NewLobby:
		l.load(ctx, reserving)
	default:
		l.store(ctx, now)
	}
}

func (l *lobby) loaded(ctx actor.Context, loaded *messages.LobbyLoaded, now time.Time) {
	if loaded.Fenced {
		l.retire(ctx)
		return
	}
	damaged := loaded.Damage != ""
	if damaged {
		l.Log.Error().Str("lobby", l.code).Str("damage", loaded.Damage).Msg("lobby cannot be read")
	}
	l.epoch = loaded.Epoch
	l.carryOut(ctx, l.table.Loaded(loaded.Lobby, damaged, now), now)
	switch {
	case l.phase == loading:
		l.endRequest()
	case loaded.Lobby == nil && !damaged:
		l.store(ctx, now)
	default:
		// The code for the new lobby is in use. Now that the table knows, it says so.
		l.serve(ctx, l.endRequest(), now)
	}
}

func (l *lobby) stored(ctx actor.Context, committed *messages.Committed, now time.Time) {
	if committed.Fenced {
		// The lobby has a newer owner, and nothing was stored.
		l.retire(ctx)
		return
	}
	change := l.change
	request := l.endRequest()
	if _, closes := request.Message.(*messages.CloseLobby); closes {
		l.tellOperator(ctx, request, true)
	}
	l.carryOut(ctx, l.table.Stored(change, now), now)
}
