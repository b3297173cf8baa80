package actors

import (
	"cmp"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

func (l *lobby) serve(ctx actor.Context, from asker, request *messages.Request) {
	m, seat := request.Message, seatOf(l.record, request.Player)
	var why *messages.Error
	switch {
	case m.GetLeaveLobby() != nil:
		l.leave(ctx, from, request.Player)
	case m.GetGetRecord() != nil && l.audience.find(request.Player) != nil:
		why = l.sendRecord(ctx, from)
	case seat < 0:
		why = notSeated()
	case forGame(m):
		why = l.passToGame(from, request)
	case m.GetReturnToLobby() != nil:
		why = l.returnToLobby(ctx, from, request.Player)
	case seat != int(l.record.Host):
		why = notAllowed("Only the host can do that.")
	default:
		why = l.obeyHost(ctx, from, request)
	}
	if why != nil {
		from.refuse(ctx, l.code, why)
	}
}

func (l *lobby) obeyHost(ctx actor.Context, from asker, request *messages.Request) *messages.Error {
	m := request.Message
	switch {
	case m.GetRemoveSeat() != nil:
		return l.removeSeat(ctx, from, int(m.GetRemoveSeat().GetSeat()))
	case l.running() && m.GetStartGame() != nil:
		l.showGame(l.audience.find(request.Player))
		from.answer(ctx, l.code)
		return nil
	case l.running():
		return gameUnderWay()
	}
	next := l.draft()
	gather(next)
	switch kind := m.GetKind().(type) {
	case *messages.ClientMessage_StartGame:
		return l.startGame(ctx, from, next, l.audience.find(request.Player).address)
	case *messages.ClientMessage_AddBot:
		if len(next.Seats) == rules.MaxSeats {
			return tableFull()
		}
		seatBot(next, cmp.Or(kind.AddBot.GetAgent(), l.env.Config.AIAgent))
	case *messages.ClientMessage_SetOptions:
		if why := setOptions(next, kind.SetOptions); why != nil {
			return why
		}
	default:
		return notAllowed("A lobby cannot do that.")
	}
	l.change(ctx, from, next)
	return nil
}

func gameUnderWay() *messages.Error { return notAllowed("A game is under way.") }

func (l *lobby) running() bool { return l.record.GetStage() == messages.Stage_STAGE_RUNNING }

// draft is a copy of the record, to be changed and committed.
func (l *lobby) draft() *messages.LobbyRecord { return proto.CloneOf(l.record) }

func (l *lobby) change(ctx actor.Context, by asker, next *messages.LobbyRecord) {
	l.commit(ctx, next, func() { l.announce(ctx, by, false) })
}

func setOptions(next *messages.LobbyRecord, set *messages.SetOptions) *messages.Error {
	old := next.Options
	next.Options = &messages.Options{
		Rounds:      *cmp.Or(set.Rounds, new(old.GetRounds())),
		Quick:       *cmp.Or(set.Quick, new(old.GetQuick())),
		UnevenBids:  *cmp.Or(set.UnevenBids, new(old.GetUnevenBids())),
		HiddenBids:  *cmp.Or(set.HiddenBids, new(old.GetHiddenBids())),
		TurnSeconds: *cmp.Or(set.TurnSeconds, new(old.GetTurnSeconds())),
	}
	if _, err := convert.FromOptions(next.Options); err != nil {
		return refusal(messages.ErrorCode_ERROR_CODE_BAD_MESSAGE, err.Error())
	}
	return nil
}

func (l *lobby) startGame(ctx actor.Context, from asker, next *messages.LobbyRecord, address string) *messages.Error {
	if len(next.Seats) < rules.MinSeats {
		return notAllowed("Wizard needs three seats or more. Add a bot, or invite a friend.")
	}
	l.admit(ctx, from, &messages.AdmitGame{Id: newID(), Address: address}, func() {
		now := time.Now()
		next.Stage, next.Starter, next.GameSeats = messages.Stage_STAGE_RUNNING, address, int32(len(next.Seats))
		markFailure(next, false)
		// The clock keeps numbers rising when a code is used again.
		next.Game = max(next.Game+1, uint64(now.UnixMicro()))
		l.awake, l.playing, l.parkAt = true, true, time.Time{}
		l.turnElapsed, l.gameRecord, l.failure = 0, nil, ""
		l.audience.restartAbsence(now)
		l.commit(ctx, next, func() {
			l.env.Metrics.Game("started")
			l.env.Log.Debug().Str("lobby", l.code).Int("seats", len(next.Seats)).Int("humans", humans(next)).Msg("game started")
			l.announce(ctx, from, false)
		})
	})
	return nil
}

func (l *lobby) returnToLobby(ctx actor.Context, from asker, player string) *messages.Error {
	switch l.record.Stage {
	case messages.Stage_STAGE_RUNNING:
		return gameUnderWay()
	case messages.Stage_STAGE_FINISHED:
		next := l.draft()
		gather(next)
		l.change(ctx, from, next)
	default:
		from.answer(ctx, l.code, l.newsFor(l.audience.find(player), l.seats())...)
	}
	return nil
}

func (l *lobby) removeSeat(ctx actor.Context, from asker, seat int) *messages.Error {
	if seat < 0 || seat >= len(l.record.Seats) {
		return noSuchSeat()
	}
	if seat == int(l.record.Host) {
		return notAllowed("That is your own seat. Leave the lobby to give it up.")
	}
	l.unseat(ctx, from, seat, messages.LeftReason_LEFT_REASON_REMOVED)
	return nil
}

func (l *lobby) leave(ctx actor.Context, from asker, player string) {
	const asked = messages.LeftReason_LEFT_REASON_ASKED
	switch seat := seatOf(l.record, player); {
	case seat >= 0:
		l.unseat(ctx, from, seat, asked)
	case l.audience.find(player) != nil:
		l.dismiss(ctx, player, from, asked)
		l.announce(ctx, asker{}, false)
	default:
		from.dismiss(ctx, l.code, asked)
	}
}

// unseat frees a seat, and ends the lobby if it was the last human's.
func (l *lobby) unseat(ctx actor.Context, by asker, seat int, reason messages.LeftReason) {
	next, player := l.draft(), l.record.Seats[seat].Player
	vacate(next, seat, l.audience.connected)
	if reason == messages.LeftReason_LEFT_REASON_REMOVED && !l.running() {
		// Like the host's other changes, this takes a finished game off the table.
		gather(next)
	}
	then := func() {
		l.dismiss(ctx, player, by, reason)
		l.announce(ctx, by, false)
	}
	if humans(next) == 0 {
		l.erase(ctx, then)
		return
	}
	l.commit(ctx, next, then)
}

func (l *lobby) closeForOperator(ctx actor.Context, operator asker) {
	if l.record == nil && !l.damaged {
		operator.send(ctx, &messages.LobbyClosed{})
		return
	}
	l.erase(ctx, func() {
		l.env.Log.Info().Str("lobby", l.code).Msg("lobby closed by an operator")
		operator.send(ctx, &messages.LobbyClosed{Found: true})
	})
}

// sendRecord reads the last game once, however often it is asked for.
func (l *lobby) sendRecord(ctx actor.Context, from asker) *messages.Error {
	switch {
	case l.running(), l.record.Game == 0:
		return notAllowed("There is a record once a game has finished.")
	case l.gameRecord != nil:
		from.answer(ctx, l.code, l.gameRecord)
		return nil
	}
	await(ctx, l, l.env.Journal, &messages.LoadGame{Id: newID(), Code: l.code, Game: l.record.Game}, func(loaded *messages.GameLoaded) {
		var text strings.Builder
		// The rounds before a fault are still worth having.
		_ = record.Write(&text, loaded.Events)
		l.gameRecord = &messages.ServerMessage{Kind: &messages.ServerMessage_GameRecord{GameRecord: &messages.GameRecord{Text: text.String()}}}
		if text.Len() == 0 {
			l.gameRecord = errorMessage(refusal(messages.ErrorCode_ERROR_CODE_NOT_FOUND, "No round of that game is on record."))
		}
		from.answer(ctx, l.code, l.gameRecord)
	})
	return nil
}
