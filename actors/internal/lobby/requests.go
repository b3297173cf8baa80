package lobby

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/inbox"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
)

// accept takes in an Enter, a Request, a CloseLobby or a StoreAgain.
func (l *lobby) accept(ctx actor.Context, item inbox.Item, now time.Time) {
	switch {
	case l.phase == retiring:
		l.handBack(ctx, item)
	case l.phase != loading && l.table.IsImmediate(item.Message):
		l.serve(ctx, item, now)
	default:
		l.queue.Push(item)
	}
}

// handBack sends on what has come by way of the code, so that this lobby's successor gets it. A Request
// is dropped: its connection sees this actor stop, enters again, and then repeats it.
func (l *lobby) handBack(ctx actor.Context, item inbox.Item) {
	switch item.Message.(type) {
	case *messages.Enter, *messages.CloseLobby:
		// If `lobbies` has missed the Retire, it would send the message straight back here.
		l.call.Repeat(ctx, time.Now())
		ctx.RequestWithCustomSender(l.Directory, item.Message, item.From)
	}
}

// takeNext begins the next piece of work, and reports whether there was any. What time or the game has
// made due comes before requests, so that a request for a rematch finds the game finished.
func (l *lobby) takeNext(ctx actor.Context, now time.Time) bool {
	l.current = inbox.Item{}
	if due := l.table.Due(now); due.Next != table.Nothing {
		l.carryOut(ctx, due, now)
		return true
	}
	switch {
	case len(l.queue) == 0 && l.phase == ready && !l.table.Exists():
		l.retire(ctx)
	case len(l.queue) == 0:
		l.carryOut(ctx, l.table.UnloadIfDeserted(now), now)
		return false
	case l.phase == unread && !creates(l.queue[0]):
		l.load(ctx, loading)
	default:
		l.current = l.queue.Pop()
		l.serve(ctx, l.current, now)
	}
	return true
}

// creates is true of the one request that needs no record. Admission is asked first, so that a refusal costs no read.
func creates(item inbox.Item) bool {
	enter, _ := item.Message.(*messages.Enter)
	return enter.GetCreate() != nil
}

func (l *lobby) serve(ctx actor.Context, item inbox.Item, now time.Time) {
	var result table.Result
	switch msg := item.Message.(type) {
	case *messages.Enter:
		if msg.Inspect {
			ctx.Send(item.From, l.table.Inspect())
			return
		}
		result = l.table.Enter(connOf(item.From), msg, now)
	case *messages.Request:
		if result = l.table.Request(connOf(item.From), msg, now); result.Next == table.PassToGame {
			l.game.waiting.Push(item)
		}
	case *messages.StoreAgain:
		result = l.table.StoreAgain(now)
	case *messages.CloseLobby:
		if result = l.table.Close(now); result.Next == table.Nothing {
			l.tellOperator(ctx, item, false)
		}
	}
	l.carryOut(ctx, result, now)
}

func (l *lobby) tellOperator(ctx actor.Context, request inbox.Item, found bool) {
	if found {
		l.Log.Info().Str("lobby", l.code).Msg("lobby closed by an operator")
	}
	if request.From != nil {
		ctx.Request(request.From, &messages.LobbyClosed{Found: found})
	}
}

// carryOut does what the table has decided. The table asks for more than telling only in answer to a queued
// request or to Due, so no step begins while a call is pending. A lost socket changes only who is
// connected, which a change under way does not overwrite.
func (l *lobby) carryOut(ctx actor.Context, result table.Result, now time.Time) {
	for _, event := range result.Events {
		l.Metrics.Game(string(event))
		l.Log.Debug().Str("lobby", l.code).Msg("game " + string(event))
	}
	for _, message := range result.Tell {
		l.tell(ctx, pidOf(message.To), message.Body)
	}
	switch result.Next {
	case table.Store:
		l.change = result.Change
		l.beginChange(ctx, now)
	case table.ReadRecord:
		l.readGame(ctx)
	case table.Unload:
		l.retire(ctx)
	}
}

// tell sends to a connection, and watches it for as long as it is at the table.
func (l *lobby) tell(ctx actor.Context, to *actor.PID, message any) {
	switch message := message.(type) {
	case *messages.Attached:
		message.Route = l.Route()
		ctx.Watch(to)
	case *messages.Dismissed, *messages.Replaced:
		ctx.Unwatch(to)
	}
	ctx.Request(to, message)
}

func (l *lobby) watchAll(ctx actor.Context) {
	for _, conn := range l.table.Conns() {
		ctx.Watch(pidOf(conn))
	}
}

func connOf(pid *actor.PID) table.Conn { return table.Conn{Node: pid.GetAddress(), ID: pid.GetId()} }

func pidOf(conn table.Conn) *actor.PID { return actor.NewPID(conn.Node, conn.ID) }
