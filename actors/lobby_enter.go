package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

func (l *lobby) enter(ctx actor.Context, from asker, enter *messages.Enter) {
	switch {
	case seatOf(l.record, enter.Player) >= 0:
		l.attach(ctx, from, enter)
	case enter.GetCreate() != nil && l.record == nil && !l.damaged:
		l.create(ctx, from, enter)
	case enter.GetCreate() == nil && l.damaged:
		from.refuse(ctx, l.code, gameFailed())
	case enter.GetCreate() != nil, enter.Purpose == nil:
		from.dismiss(ctx, l.code, messages.LeftReason_LEFT_REASON_CLOSED)
	case l.record == nil:
		from.refuse(ctx, l.code, refusal(messages.ErrorCode_ERROR_CODE_NOT_FOUND, "There is no lobby with that code. It may have expired."))
	case enter.GetJoin() != nil:
		l.join(ctx, from, enter)
	default:
		l.watch(ctx, from, enter)
	}
}

// create asks admission before the journal, so that a refusal costs no storage.
func (l *lobby) create(ctx actor.Context, from asker, enter *messages.Enter) {
	l.admit(ctx, from, &messages.AdmitLobby{Id: newID(), Address: enter.Address}, func() {
		record := &messages.LobbyRecord{Code: l.code, Options: &messages.Options{}, Stage: messages.Stage_STAGE_GATHERING, Creator: enter.Address}
		seatPlayer(record, enter.Player, enter.GetCreate().Name, time.Now())
		l.next = record
		l.load(ctx, true, func() {
			if l.next = nil; l.record != nil || l.damaged {
				l.enter(ctx, from, enter)
				return
			}
			l.commit(ctx, record, func() { l.attach(ctx, from, enter) })
		})
	})
}

func (l *lobby) join(ctx actor.Context, from asker, enter *messages.Enter) {
	if l.running() {
		from.refuse(ctx, l.code, notAllowed("A game is under way at this table. You can watch it."))
		return
	}
	next := l.draft()
	if len(next.Seats) == rules.MaxSeats {
		gather(next)
	}
	if len(next.Seats) == rules.MaxSeats {
		from.refuse(ctx, l.code, tableFull())
		return
	}
	seatPlayer(next, enter.Player, enter.GetJoin().Name, time.Now())
	l.commit(ctx, next, func() { l.attach(ctx, from, enter) })
}

func (l *lobby) watch(ctx actor.Context, from asker, enter *messages.Enter) {
	if l.audience.find(enter.Player) == nil {
		if _, watchers := l.audience.count(); watchers == maxWatchers {
			from.refuse(ctx, l.code, refusal(messages.ErrorCode_ERROR_CODE_LOBBY_FULL, "Eight people are watching this table already."))
			return
		}
		l.audience = append(l.audience, &visitor{player: enter.Player, watching: true})
	}
	l.attach(ctx, from, enter)
}

// attach makes the asking connection its visitor's, and has it sent the whole state.
func (l *lobby) attach(ctx actor.Context, from asker, enter *messages.Enter) {
	v := l.audience.find(enter.Player)
	news := !samePID(v.connection, from.connection) || enter.GetJoin() != nil
	if v.connection != nil && !samePID(v.connection, from.connection) {
		if enter.ConnectedNs < v.connectedNs {
			from.send(ctx, &messages.Replaced{})
			return
		}
		ctx.Unwatch(v.connection)
		ctx.Send(v.connection, &messages.Replaced{})
	}
	ctx.Watch(from.connection)
	v.connection, v.address, v.connectedNs = from.connection, enter.Address, enter.ConnectedNs
	l.showGame(v)

	from.send(ctx, &messages.Attached{Answers: from.id, Code: l.code, Seated: !v.watching, Messages: l.newsFor(v, l.seats())})
	if news {
		l.announceExcept(ctx, v, asker{}, false)
	}
}

// dismiss sends a visitor away.
func (l *lobby) dismiss(ctx actor.Context, player string, by asker, reason messages.LeftReason) {
	v := l.audience.find(player)
	if v == nil {
		return
	}
	l.audience.remove(v)
	unwatch(ctx, v.connection)
	asker{v.connection, by.answersFor(v.connection)}.dismiss(ctx, l.code, reason)
}

// announce sends everybody the lobby's state, which also answers whoever asked for the change.
func (l *lobby) announce(ctx actor.Context, by asker, afresh bool) {
	l.announceExcept(ctx, nil, by, afresh)
}

func (l *lobby) announceExcept(ctx actor.Context, except *visitor, by asker, afresh bool) {
	if l.record == nil {
		return
	}
	l.game.needsRoster = true
	seats := l.seats()
	for _, v := range l.audience {
		if v.connection != nil && v != except {
			ctx.Request(v.connection, &messages.Deliver{Answers: by.answersFor(v.connection), Code: l.code, Afresh: afresh, Messages: l.newsFor(v, seats)})
		}
	}
}

func (l *lobby) seats() []*messages.LobbySeat {
	seats := make([]*messages.LobbySeat, len(l.record.Seats))
	for i, seat := range l.record.Seats {
		bot := seat.Player == ""
		seats[i] = &messages.LobbySeat{Name: seat.Name, Bot: bot, Connected: bot || l.audience.connected(seat.Player)}
		if bot {
			seats[i].Agent = new(l.agentOf(seat))
		}
	}
	return seats
}

func (l *lobby) newsFor(v *visitor, seats []*messages.LobbySeat) []*messages.ServerMessage {
	_, watchers := l.audience.count()
	state := &messages.LobbyState{Code: l.code, Host: l.record.Host, Seats: seats, Options: l.record.Options, Stage: l.record.Stage, Watchers: int32(watchers)}
	seat := seatOf(l.record, v.player)
	if seat >= 0 {
		state.You = new(int32(seat))
	}
	news := &messages.ServerMessage{Kind: &messages.ServerMessage_LobbyState{LobbyState: state}}
	if seat >= 0 && l.record.Seats[seat].GameFailed && !v.knowsOfFailure {
		v.knowsOfFailure = true
		return []*messages.ServerMessage{errorMessage(gameFailed()), news}
	}
	return []*messages.ServerMessage{news}
}
