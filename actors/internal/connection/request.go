package connection

import (
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/refuse"
	"github.com/wizard/wizard/internal/play/request"
	"github.com/wizard/wizard/messages"
)

// After this many restarts of its table, a request may be their cause, so its copies only ask whether it was done.
const mostRestarts = 2

// request passes the current message on. A move goes past the lobby once the game is known.
func (c *connection) request(ctx actor.Context) *messages.Error {
	m := c.current
	if m.GetLeaveLobby() != nil && c.table.code == "" {
		c.finish(nil, leftMessage(messages.LeftReason_LEFT_REASON_ASKED))
		return nil
	}
	if why := c.whyNot(m); why != nil {
		return why
	}
	if m.GetGetHint() != nil {
		return c.askHint(ctx)
	}
	to := c.route()
	if c.table.game != nil && request.ForGame(m) {
		to = c.table.game
	}
	c.sendRequest(ctx, to, &messages.Request{Code: c.table.code, Player: c.client.player, Message: m})
	return nil
}

// whyNot refuses what the connection can tell by itself.
func (c *connection) whyNot(m *messages.ClientMessage) *messages.Error {
	switch {
	case m.GetListTables() != nil && !c.OpenTables:
		return refuse.With(refuse.NotAllowed, "open_tables_off", "This server has no list of open tables.")
	case m.GetListTables() != nil:
	case m.GetAddBot().GetAgent() != "" && !slices.Contains(c.agents(), m.GetAddBot().GetAgent()):
		return refuse.With(messages.ErrorCode_ERROR_CODE_BAD_MESSAGE, "no_such_agent", "agent must be one of "+strings.Join(c.agents(), ", "))
	case m.GetChat() != nil && !c.Chat:
		return refuse.With(refuse.NotAllowed, "chat_off", "This server has no chat.")
	case c.table.code == "", !c.table.seated && m.GetLeaveLobby() == nil && m.GetGetRecord() == nil:
		return refuse.NotSeated()
	case m.GetChat() != nil && c.status.Status.GetLoad() == messages.Load_LOAD_OVERLOADED:
		return refuse.For(5*time.Second, refuse.Busy, "overloaded", "The server is too busy for chat. Try again shortly.")
	}
	return nil
}

// agents are the names that the client has been offered. Before admission's first status, those are the built-in ones.
func (c *connection) agents() []string {
	if offered := c.status.Status.GetAgents(); len(offered) > 0 {
		return offered
	}
	return agent.Names()
}

// route is where the current message's copies go. They all take one way, so that they keep their order.
func (c *connection) route() *actor.PID {
	switch {
	case c.current.GetListTables() != nil:
		return c.Listing
	case c.table.lobby == nil:
		// The client has been sent away since. The table still knows whether the request was done.
		return c.Directory
	}
	return c.table.lobby
}

func (c *connection) repeatRequest(ctx actor.Context) {
	last := c.waiting.request
	next := &messages.Request{Key: last.Key, Code: last.Code, Player: last.Player, Message: last.Message}
	if c.waiting.restarts >= mostRestarts {
		next.Message = nil
	}
	c.sendRequest(ctx, c.route(), next)
}

func (c *connection) sendRequest(ctx actor.Context, to *actor.PID, r *messages.Request) {
	if c.phase != requesting {
		c.wait(requesting)
	}
	nextCopy(&r.Key, &r.Id)
	c.waiting.request = r
	c.send(ctx, to, r)
}

// tableRestarted repeats what the table has lost.
func (c *connection) tableRestarted(ctx actor.Context) {
	c.hintsLost()
	if c.waiting.request != nil {
		c.waiting.restarts++
	}
	if c.phase == requesting {
		c.repeatRequest(ctx)
	}
}
