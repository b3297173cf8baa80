// Package connection is the ConnectionActor, which speaks for one client.
//
// It owns the handshake and knows the client's table. It deals with the client's messages one at a
// time, in order, and repeats each to the table until that has answered; see package request.
//
// It is never restarted: a panic closes the socket, and the client returns with its token.
package connection

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/actors/internal/clients"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/ops/metrics"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/protect/guess"
	"github.com/wizard/wizard/internal/protect/token"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Deps is what all connections of a node are given.
type Deps struct {
	// Directory takes a message to the lobby whose code it names.
	Directory, Journal, Listing *actor.PID

	Tokens     token.Signer
	SessionTTL time.Duration
	// Password is needed to create a lobby, unless it is empty.
	Password         string
	Version          string
	Chat, OpenTables bool
	// Cluster says that this server is one node of several.
	Cluster bool

	Clients *clients.List
	Guesses *guess.Limiter
	Metrics *metrics.Metrics
}

// phase says what the connection waits for. The client's next message is taken only in the first
// two, except for pings that have waited long, and during a claim.
type phase uint8

const (
	// awaitingHello: the client's hello.
	awaitingHello phase = iota
	// ready: the client's next message.
	ready
	// findingSeat: the journal's word on where the token sits.
	findingSeat
	// entering: a lobby's answer to creating, joining, watching, peeking or claiming.
	entering
	// claiming: the table's yes or no to a claim, which may take minutes. Other messages are refused meanwhile.
	claiming
	// requesting: the table's answer to a request.
	requesting
	// returning: the lobby's answer to entering it again, after hello or because it has stopped or is
	// silent. A request that was under way is repeated afterwards.
	returning
)

type connection struct {
	*Deps
	socket socket.Socket
	self   *actor.PID
	phase  phase
	alarm  ask.Alarm

	inbox []proto.Message // at most socket.MaxUnhandled
	// hungUp says that the socket has closed. What the client had sent before is still passed on, but not repeated.
	hungUp bool
	// current is the client's message that is being dealt with, and waiting what is done about it.
	current *messages.ClientMessage
	waiting waiting
	hints   []*pendingHint

	client  client
	table   place
	guesser *guess.Guesser // nil until the first code or password
	status  *messages.NodeStatus
	// graceEnds is when a client without a table may be sent away from a crowd.
	graceEnds time.Time
}

// Spec returns the actor for one socket.
func Spec(deps *Deps, s socket.Socket) supervision.Spec {
	c := &connection{Deps: deps, socket: s}
	return supervision.Spec{Kind: "connection", Policy: supervision.Stop, New: func() actor.Actor { return c }, Cleanup: c.release}
}

func (c *connection) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		root, self := ctx.ActorSystem().Root, ctx.Self()
		c.self = self
		c.socket.Listen(func(message proto.Message) { root.Send(self, message) })
	case *actor.Stopping:
		c.forgetTable(ctx)
		return
	case *actor.Stopped:
		return

	case *messages.ClientMessage:
		c.confirmRemoval(ctx)
		c.inbox = append(c.inbox, msg)
	case *messages.Error:
		// The gateway could not read a message. Its refusal waits its turn, so that answers keep their order.
		c.inbox = append(c.inbox, msg)
	case *messages.SocketClosed:
		c.hungUp = true

	case *messages.SeatFound:
		c.seatFound(ctx, msg)
	case *messages.Attached:
		c.attached(ctx, msg)
	case *messages.Deliver:
		c.deliver(ctx, msg)
	case *messages.Dismissed:
		c.dismissed(ctx, msg)
	case *actor.Terminated:
		c.terminated(ctx, msg.Who)
	case *messages.Relink:
		if c.table.lobby.GetAddress() == msg.Address {
			c.lobbyGone(ctx)
		}
	case *messages.Alarm:
		c.chaseAnswer(ctx, time.Now())

	case *messages.NodeStatus:
		c.takeStatus(msg)
	case *messages.ServerStatus:
		c.takeStatus(&messages.NodeStatus{Status: msg})
	case *messages.Notice:
		c.socket.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Notice{Notice: msg}})
	case *messages.Replaced:
		c.end(ctx, socket.Replaced)
	case *messages.Unreachable:
		c.end(ctx, socket.Unreachable)
	}
	c.proceed(ctx)
}

func (c *connection) proceed(ctx actor.Context) {
	if c.phase == claiming {
		c.answerWhileClaiming(ctx)
	}
	for c.phase == awaitingHello || c.phase == ready {
		if c.table.code != "" && c.table.lobby == nil {
			c.returnSoon()
		} else if len(c.inbox) > 0 {
			c.handle(ctx, c.takeFromInbox(0))
		} else {
			break
		}
	}
	if c.hungUp && len(c.inbox) == 0 {
		ctx.Stop(ctx.Self())
		return
	}
	c.alarm.Set(ctx, c.waiting.retryAt, c.chaseHints(ctx), c.checkCrowd(ctx))
	supervision.Hurry(ctx, c.table.awaitsMove)
}

func (c *connection) takeFromInbox(i int) proto.Message {
	message := c.inbox[i]
	c.inbox = slices.Delete(c.inbox, i, i+1)
	c.socket.Handled()
	return message
}

func (c *connection) handle(ctx actor.Context, message proto.Message) {
	if unreadable, ok := message.(*messages.Error); ok {
		c.socket.Send(refuse.Message(unreadable))
		return
	}
	c.current = message.(*messages.ClientMessage)
	if why := c.dispatch(ctx); why != nil {
		c.finish(why)
	}
}

// dispatch begins the work on the current message, or returns its refusal.
func (c *connection) dispatch(ctx actor.Context) *messages.Error {
	if c.phase == awaitingHello && c.current.GetHello() == nil {
		return refuse.With(refuse.NotAllowed, "no_hello", "Send hello first.")
	}
	switch kind := c.current.Kind.(type) {
	case *messages.ClientMessage_Hello:
		return c.hello(ctx, kind.Hello)
	case *messages.ClientMessage_Ping:
		c.finish(nil, pong)
		return nil
	case *messages.ClientMessage_CreateLobby:
		return c.create(ctx, kind.CreateLobby)
	case *messages.ClientMessage_JoinLobby:
		return c.goTo(ctx, &messages.Enter{Code: kind.JoinLobby.Code, Purpose: &messages.Enter_Join{Join: kind.JoinLobby}})
	case *messages.ClientMessage_WatchLobby:
		return c.goTo(ctx, &messages.Enter{Code: kind.WatchLobby.Code, Purpose: &messages.Enter_Watch{Watch: kind.WatchLobby}})
	case *messages.ClientMessage_ClaimSeat:
		return c.goTo(ctx, &messages.Enter{Code: kind.ClaimSeat.Code, Purpose: &messages.Enter_Claim{Claim: kind.ClaimSeat}})
	case *messages.ClientMessage_PeekLobby:
		return c.tryCode(ctx, &messages.Enter{Code: kind.PeekLobby.Code, Purpose: &messages.Enter_Peek{Peek: kind.PeekLobby}})
	}
	return c.request(ctx)
}

var pong = &messages.ServerMessage{Kind: &messages.ServerMessage_Pong{Pong: &messages.Pong{}}}

// finish answers the current message, if there is one: with what it shows, and then its refusal or its ack.
func (c *connection) finish(refusal *messages.Error, shown ...*messages.ServerMessage) {
	c.answer(c.current, refusal, shown...)
	c.current, c.waiting.request = nil, nil
	// The way back to a table is not the current message's alone, and goes on without it.
	if c.phase != awaitingHello && c.phase != returning {
		c.phase, c.waiting = ready, waiting{}
	}
}

func (c *connection) answer(to *messages.ClientMessage, refusal *messages.Error, shown ...*messages.ServerMessage) {
	number := to.GetRequestId()
	switch {
	case refusal != nil && number != 0:
		refusal = proto.CloneOf(refusal)
		refusal.RequestId = &number
		shown = append(slices.Clip(shown), refuse.Message(refusal))
	case refusal != nil:
		shown = append(slices.Clip(shown), refuse.Message(refusal))
	case number != 0:
		shown = append(slices.Clip(shown), &messages.ServerMessage{Kind: &messages.ServerMessage_Ack{Ack: &messages.Ack{RequestId: number}}})
	}
	c.show(shown)
}

func (c *connection) show(shown []*messages.ServerMessage) {
	if len(shown) > 0 {
		c.socket.Send(shown...)
	}
}

func (c *connection) end(ctx actor.Context, reason socket.Reason) {
	c.socket.Close(reason)
	c.hungUp, c.inbox = true, nil
	ctx.Stop(ctx.Self())
}

// release runs however the actor has ended.
func (c *connection) release() {
	c.alarm.Stop()
	c.socket.Close(socket.Crashed)
	c.Clients.Remove(c.client.player, c.self)
	c.guesser.Close(time.Now())
}
