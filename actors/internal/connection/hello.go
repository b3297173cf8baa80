package connection

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
)

// client is who has said hello.
type client struct {
	player string
	socket table.Socket
	// removedFrom is the table that does not know yet whether the client has heard of its removal.
	removedFrom string
}

// processStart anchors a time that never steps, by which this node's sockets are ordered.
var processStart = time.Now()

func (c *connection) hello(ctx actor.Context, hello *messages.Hello) *messages.Error {
	if c.phase != awaitingHello {
		return refuse.With(refuse.NotAllowed, "", "You have said hello already.")
	}
	now := time.Now()
	c.client.socket = table.Socket{HelloAt: now, HelloNs: processStart.Add(now.Sub(processStart)).UnixNano(),
		Device: hello.GetDevice(), Automatic: hello.Automatic}
	player, _, signed := c.Tokens.Check(hello.GetToken())
	if !signed {
		c.welcome(ctx, "", &messages.SeatFound{})
		return nil
	}
	c.client.player = player
	c.wait(findingSeat)
	c.findSeat(ctx)
	return nil
}

// findSeat sends the same id each time, so that the journal knows a repeat.
func (c *connection) findSeat(ctx actor.Context) {
	if c.waiting.find == nil {
		c.waiting.find = &messages.FindSeat{Id: ask.NewID(), Player: c.client.player}
	}
	c.send(ctx, c.Journal, c.waiting.find)
}

// seatFound ends the handshake. A token lasts for as long as it holds a seat, and SESSION_TTL at least.
func (c *connection) seatFound(ctx actor.Context, found *messages.SeatFound) {
	if c.phase != findingSeat || found.Id != c.waiting.find.Id {
		return
	}
	token := c.current.GetHello().GetToken()
	if _, issued, _ := c.Tokens.Check(token); found.Code == "" && found.RemovedFrom == "" && time.Since(issued) >= c.SessionTTL {
		token = ""
	}
	c.welcome(ctx, token, found)
}

// welcome takes the token that the client keeps, or "" to give it a new one.
func (c *connection) welcome(ctx actor.Context, token string, found *messages.SeatFound) {
	if !c.socket.Admit(found.Code != "") {
		c.end(ctx, socket.Unanswered)
		return
	}
	welcome := &messages.Welcome{Token: token, Resumed: token != "", Version: c.Version, NeedsPassword: c.Password != "",
		Chat: c.Chat, OpenTables: c.OpenTables, Cluster: c.Cluster}
	if token == "" {
		welcome.Token, c.client.player = c.Tokens.Issue(time.Now())
	}
	if found.Code != "" {
		welcome.Code = &found.Code
	}
	switch loser := c.Clients.Add(c.client.player, c.self, &c.client.socket); loser {
	case nil:
	case c.self:
		c.end(ctx, socket.Replaced)
		return
	default:
		ctx.Send(loser, &messages.Replaced{})
	}
	c.Clients.NoteRoute(socket.RouteOf(c.socket))
	c.phase, c.status = ready, c.Clients.Retained()
	greeting := []*messages.ServerMessage{{Kind: &messages.ServerMessage_Welcome{Welcome: welcome}}, statusMessage(c.status.Status)}
	// A player who was removed goes back too, to hear it from the lobby.
	if code := found.Code + found.RemovedFrom; code != "" {
		c.show(greeting)
		c.table = place{code: code, seated: true}
		c.returnToTable(ctx)
		return
	}
	c.finish(nil, greeting...)
}

func (c *connection) takeStatus(status *messages.NodeStatus) {
	if c.status == nil {
		return
	}
	if !proto.Equal(status.Status, c.status.Status) {
		c.socket.Send(statusMessage(status.Status))
	}
	c.status = status
}

func statusMessage(status *messages.ServerStatus) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_ServerStatus{ServerStatus: status}}
}
