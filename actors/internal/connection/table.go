package connection

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/clean"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

// place is the table at which a client sits or watches. Only the code lasts: the actors behind it
// come and go, on this node or another.
type place struct {
	code        string
	seated      bool
	lobby, game *actor.PID
	// node is where the lobby was last. What comes from another is from an old copy.
	node string
	// awaitsMove gives the actor high priority while its client is asked to move.
	awaitsMove bool
}

func (p *place) hears(code string, sender *actor.PID) bool {
	return code == p.code && (p.node == "" || sender.GetAddress() == p.node)
}

func (c *connection) isLatestEnter(id uint64) bool { return id != 0 && id == c.waiting.enter.GetId() }
func (c *connection) isLatestRequest(id uint64) bool {
	return id != 0 && id == c.waiting.request.GetId()
}

func (c *connection) isLate(id uint64) bool {
	enter, r := c.waiting.enter, c.waiting.request
	return isEarlierCopy(id, enter.GetKey(), enter.GetId()) || c.phase == requesting && isEarlierCopy(id, r.Key, r.Id)
}

func (c *connection) attached(ctx actor.Context, msg *messages.Attached) {
	latest, from := c.isLatestEnter(msg.Answers), ctx.Sender()
	if !latest && !c.table.hears(msg.Code, from) {
		if msg.Code == c.waiting.enter.GetCode() {
			c.answerCameLate()
		} else if msg.Code != c.table.code {
			// An earlier copy has overtaken the latest on the way through the directory, and has succeeded after that failed.
			c.leaveSilently(ctx, from)
		}
		return
	}
	if msg.Code != c.table.code {
		c.leaveSilently(ctx, c.table.lobby)
	}
	if !ask.Same(from, c.table.lobby) {
		c.forgetTable(ctx)
		ctx.Watch(from)
		c.suggestRoute(from, msg)
	}
	c.table.code, c.table.seated, c.table.lobby, c.table.node = msg.Code, msg.Seated, from, from.Address
	switch {
	case latest && !msg.Unfinished:
		c.entered(ctx, msg.Messages...)
		return
	case latest:
		c.waiting.lastProgress, c.waiting.retryAt = time.Now(), time.Now().Add(patience)
	case c.isLate(msg.Answers):
		c.answerCameLate()
	}
	c.show(msg.Messages)
}

// leaveSilently leaves a table without the client hearing of it.
func (c *connection) leaveSilently(ctx actor.Context, lobby *actor.PID) {
	if lobby != nil {
		leave := &messages.ClientMessage{Kind: &messages.ClientMessage_LeaveLobby{LeaveLobby: &messages.LeaveLobby{}}}
		ctx.Request(lobby, &messages.Request{Player: c.client.player, Message: leave})
	}
}

func (c *connection) deliver(ctx actor.Context, msg *messages.Deliver) {
	if c.answerHint(msg) {
		return
	}
	shown, refusal := request.Outcome(msg)
	heard := c.table.hears(msg.Code, ctx.Sender())
	if msg.FromGame && heard {
		c.followGame(ctx, msg.AwaitsMove)
	} else if msg.FromGame {
		shown = nil // the client has left that table
	}
	switch {
	case c.isLatestRequest(msg.Answers):
		c.finish(refusal, shown...)
	case c.isLatestEnter(msg.Answers) && refusal != nil:
		c.turnedAway(ctx, refusal)
	case c.isLatestEnter(msg.Answers) && msg.Unfinished:
		c.claimWaits()
	case c.isLatestEnter(msg.Answers):
		c.entered(ctx, shown...)
	default:
		if heard {
			c.show(shown)
		}
		if c.isLate(msg.Answers) {
			c.answerCameLate()
		}
	}
	if msg.Afresh && heard {
		c.tableRestarted(ctx)
	}
}

func (c *connection) followGame(ctx actor.Context, awaitsMove bool) {
	c.table.awaitsMove = awaitsMove
	if !ask.Same(ctx.Sender(), c.table.game) {
		unwatch(ctx, c.table.game)
		c.table.game = ctx.Sender()
		ctx.Watch(c.table.game)
	}
}

func (c *connection) dismissed(ctx actor.Context, msg *messages.Dismissed) {
	latest := c.isLatestEnter(msg.Answers)
	if enter := c.waiting.enter; latest && enter.GetCreate() != nil {
		// The code is taken.
		c.enter(ctx, &messages.Enter{Code: clean.NewCode(), Purpose: enter.Purpose})
		return
	}
	if !latest && !c.table.hears(msg.Code, ctx.Sender()) {
		return
	}
	wasReturning, leaving := c.phase == returning, c.current.GetLeaveLobby() != nil
	if wasReturning {
		c.phase = ready
	}
	if leaving && msg.Reason == messages.LeftReason_LEFT_REASON_CLOSED {
		// A lobby that has been rebuilt since does not know why the seat is gone.
		c.leaveTable(ctx, messages.LeftReason_LEFT_REASON_ASKED)
	} else {
		c.leaveTable(ctx, msg.Reason)
	}
	if msg.Reason == messages.LeftReason_LEFT_REASON_REMOVED && !latest {
		c.client.removedFrom = msg.Code
	}
	switch {
	case leaving:
		c.finish(nil)
	case !wasReturning:
		// A request that is under way still gets its answer from the table.
	case c.waiting.request != nil:
		c.repeatRequest(ctx)
	case c.current == nil || c.current.GetHello() != nil:
		c.finish(nil)
	default:
		// It asked to create or join while it had the seat. Now it can.
		c.waiting = waiting{}
		c.handle(ctx, c.current)
	}
}

// confirmRemoval follows the client's first message after its removal, which shows that it was there to hear.
// It returns to the table as a new socket would, and so keeps the table from telling the next one again.
func (c *connection) confirmRemoval(ctx actor.Context) {
	if code := c.client.removedFrom; code != "" {
		c.client.removedFrom = ""
		ctx.Request(c.Directory, &messages.Enter{Id: ask.NewID(), Code: code, Player: c.client.player})
	}
}

func (c *connection) leaveTable(ctx actor.Context, reason messages.LeftReason) {
	c.forgetTable(ctx)
	c.socket.Send(leftMessage(reason))
}

func leftMessage(reason messages.LeftReason) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_Left{Left: &messages.Left{Reason: reason}}}
}

func (c *connection) forgetTable(ctx actor.Context) {
	unwatch(ctx, c.table.lobby)
	unwatch(ctx, c.table.game)
	c.table = place{}
}

func unwatch(ctx actor.Context, pid *actor.PID) {
	if pid != nil {
		ctx.Unwatch(pid)
	}
}

func (c *connection) terminated(ctx actor.Context, who *actor.PID) {
	switch {
	case ask.Same(who, c.table.game):
		c.table.game, c.table.awaitsMove = nil, false
		if c.phase == requesting && request.ForGame(c.current) {
			// The game was parked under the request. The lobby starts it again.
			c.repeatRequest(ctx)
		}
	case ask.Same(who, c.table.lobby):
		c.lobbyGone(ctx)
	}
}

// lobbyGone leaves only the code. A connection that is busy with another table returns once it is ready again.
func (c *connection) lobbyGone(ctx actor.Context) {
	unwatch(ctx, c.table.game)
	c.table.lobby, c.table.game, c.table.awaitsMove = nil, nil, false
	if c.phase == requesting || c.phase == returning {
		c.returnSoon()
	}
}
