package actors

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	// tablePatience is how long a table may stay silent before the connection looks for it again.
	tablePatience = 2 * time.Second
	// giveUpAfter is how long it keeps looking. Then the client is told "busy", and comes back.
	giveUpAfter = time.Minute
)

// Connection returns the ConnectionActor for one socket.
func Connection(env *Env, s socket.Socket) supervision.Spec {
	c := &connection{env: env, socket: s}
	return supervision.Spec{Kind: "connection", Policy: supervision.Stop,
		New: func() actor.Actor { return c }, Cleanup: c.release}
}

// connection speaks for one client.
//
// It owns the handshake and knows the client's table. It deals with the client's messages one at a
// time, in order, so a table never holds more than one from each client. It is never restarted: a
// panic closes the socket, and the client returns with its token.
type connection struct {
	env    *Env
	socket socket.Socket
	self   *actor.PID
	alarm  alarm

	inbox  []proto.Message // at most socket.MaxUnhandled
	closed bool

	// Set by hello.
	token, player string
	welcomed      time.Time
	status        *messages.ServerStatus

	table place
	// graceEnds is when a client without a table may be sent away from a crowd.
	graceEnds time.Time
	// Nothing is taken from the inbox while one of these is open.
	finding, entering, request question
	// Nor before gameDue, which is set while the lobby has given its part of an answer and the game has not.
	gameDue time.Time
}

func (c *connection) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		c.start(ctx)
	case *actor.Stopping:
		c.forgetTable(ctx)
		return
	case *actor.Stopped:
		return
	case *messages.ClientMessage:
		c.inbox = append(c.inbox, msg)
	case *messages.Error:
		c.inbox = append(c.inbox, msg)
	case *messages.SocketClosed:
		c.closed = true
	case *messages.SeatFound:
		c.seatFound(ctx, msg)
	case *messages.ServerStatus:
		c.tellStatus(msg)
	case *messages.Replaced:
		c.end(ctx, socket.Replaced)
	case *messages.Unreachable:
		c.end(ctx, socket.Unreachable)
	case *messages.Relink:
		if c.table.lobby.GetAddress() == msg.Address {
			c.lobbyGone(ctx)
		}
	case *messages.Attached:
		c.attached(ctx, msg)
	case *messages.Deliver:
		c.deliver(ctx, msg)
	case *messages.Dismissed:
		c.dismissed(ctx, msg)
	case *actor.Terminated:
		c.terminated(ctx, msg.Who)
	case *messages.Alarm:
		c.checkDeadlines(ctx)
	}
	c.proceed(ctx)
}

func (c *connection) start(ctx actor.Context) {
	root, self := ctx.ActorSystem().Root, ctx.Self()
	c.self = self
	c.socket.Listen(func(message proto.Message) { root.Send(self, message) })
}

// release runs however the actor has ended.
func (c *connection) release() {
	c.alarm.stop()
	c.socket.Close(socket.Crashed)
	c.env.clients.remove(c.player, c.self)
}

func (c *connection) end(ctx actor.Context, reason socket.Reason) {
	c.socket.Close(reason)
	c.closed, c.inbox = true, nil
	ctx.Stop(ctx.Self())
}

func (c *connection) waiting() bool {
	return c.finding.open() || c.entering.open() || c.request.open() || !c.gameDue.IsZero()
}

func (c *connection) proceed(ctx actor.Context) {
	for len(c.inbox) > 0 && !c.waiting() {
		message := c.inbox[0]
		c.inbox = slices.Delete(c.inbox, 0, 1)
		c.socket.Handled()
		c.handle(ctx, message)
	}
	// What a client sent before it closed still counts, its leave_lobby above all.
	if c.closed && len(c.inbox) == 0 {
		ctx.Stop(ctx.Self())
		return
	}
	c.alarm.set(ctx, c.finding.again, c.entering.again, c.request.again, c.gameDue, c.checkCrowd(ctx))
	supervision.Hurry(ctx, c.table.asked)
}

func (c *connection) handle(ctx actor.Context, message proto.Message) {
	if unreadable, ok := message.(*messages.Error); ok {
		c.refuse(unreadable)
		return
	}
	m := message.(*messages.ClientMessage)
	if c.welcomed.IsZero() && m.GetHello() == nil {
		c.refuse(notAllowed("Send hello first."))
		return
	}
	switch kind := m.Kind.(type) {
	case *messages.ClientMessage_Hello:
		c.hello(ctx, kind.Hello)
	case *messages.ClientMessage_Ping:
		c.socket.Send(pong)
	case *messages.ClientMessage_CreateLobby:
		c.create(ctx, kind.CreateLobby)
	case *messages.ClientMessage_JoinLobby:
		c.visit(ctx, &messages.Enter{Code: kind.JoinLobby.Code, Purpose: &messages.Enter_Join{Join: kind.JoinLobby}})
	case *messages.ClientMessage_WatchLobby:
		c.visit(ctx, &messages.Enter{Code: kind.WatchLobby.Code, Purpose: &messages.Enter_Watch{Watch: kind.WatchLobby}})
	default:
		c.askTable(ctx, m)
	}
}

var pong = &messages.ServerMessage{Kind: &messages.ServerMessage_Pong{Pong: &messages.Pong{}}}

func (c *connection) refuse(why *messages.Error) { c.socket.Send(errorMessage(why)) }

func (c *connection) checkDeadlines(ctx actor.Context) {
	now := time.Now()
	if due(c.gameDue, now) {
		c.gameDue = time.Time{}
	}
	if !due(earliest(c.finding.again, c.entering.again, c.request.again), now) {
		return
	}
	if c.closed || due(earliest(c.finding.olderThan(giveUpAfter), c.entering.olderThan(giveUpAfter)), now) {
		c.end(ctx, socket.Unanswered)
		return
	}
	c.answerPings()
	c.finding.repeatIfDue(ctx, now)
	if c.returning() {
		c.entering.to = c.doorBack()
	}
	c.entering.repeatIfDue(ctx, now)
	if due(c.request.again, now) {
		// Not every request is harmless twice. Entering again is, and brings the table's whole state.
		c.request.close()
		c.returnToTable(ctx)
	}
}

// answerPings lets pings overtake a request that is stuck, or the client would take its socket for dead.
func (c *connection) answerPings() {
	c.inbox = slices.DeleteFunc(c.inbox, func(message proto.Message) bool {
		m, _ := message.(*messages.ClientMessage)
		if m.GetPing() == nil {
			return false
		}
		c.socket.Handled()
		c.socket.Send(pong)
		return true
	})
}
