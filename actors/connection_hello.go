package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

func (c *connection) hello(ctx actor.Context, hello *messages.Hello) {
	if !c.welcomed.IsZero() {
		c.refuse(notAllowed("You have said hello already."))
		return
	}
	player, _, ok := c.env.Tokens.Check(hello.GetToken())
	if !ok {
		c.welcome(ctx, false, "")
		return
	}
	c.token, c.player = hello.GetToken(), player
	id := newID()
	c.finding = ask(ctx, c.env.Journal, id, &messages.FindSeat{Id: id, Player: player}, tablePatience)
}

// seatFound ends the handshake. A token lasts for as long as it holds a seat, and SESSION_TTL at least.
func (c *connection) seatFound(ctx actor.Context, found *messages.SeatFound) {
	if !c.finding.answeredBy(found.Id) {
		return
	}
	_, issued, _ := c.env.Tokens.Check(c.token)
	c.welcome(ctx, found.Code != "" || time.Since(issued) < c.env.Config.SessionTTL, found.Code)
}

func (c *connection) welcome(ctx actor.Context, resumed bool, code string) {
	if !c.socket.Admit(code != "") {
		c.end(ctx, socket.Unanswered)
		return
	}
	c.welcomed = time.Now()
	if !resumed {
		c.token, c.player = c.env.Tokens.Issue(c.welcomed)
	}
	if replaced := c.env.clients.add(c.player, c.self); replaced != nil {
		ctx.Send(replaced, &messages.Replaced{})
	}
	welcome := &messages.Welcome{Token: c.token, Resumed: resumed, Version: c.env.Version, NeedsPassword: c.env.Config.CreatePassword != ""}
	if code != "" {
		welcome.Code = &code
		c.table = place{code: code, seated: true}
		c.returnToTable(ctx)
	}
	// Read only now: admission writes the board before it tells the clients, so no change is missed.
	c.status = &messages.ServerStatus{
		Load:           max(messages.Load(c.env.Board.Load.Load()), messages.Load_LOAD_NORMAL),
		AcceptingGames: c.env.Board.OffersGames(),
	}
	c.socket.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Welcome{Welcome: welcome}}, statusMessage(c.status))
}

func (c *connection) tellStatus(status *messages.ServerStatus) {
	if c.status == nil || status.Load == c.status.Load && status.AcceptingGames == c.status.AcceptingGames {
		return
	}
	c.status = status
	c.socket.Send(statusMessage(status))
}

func statusMessage(status *messages.ServerStatus) *messages.ServerMessage {
	return &messages.ServerMessage{Kind: &messages.ServerMessage_ServerStatus{ServerStatus: status}}
}
