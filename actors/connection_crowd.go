package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

// Where MAX_CONNECTIONS is far above what the server can carry, those who wait for a table would take
// the memory and CPU of those who have one. So an overloaded server lets everybody in, since they may
// come to join, but keeps only so many who have no table.
const (
	maxBystanders = 1000
	// bystanderGrace is the time to type a name and a code.
	bystanderGrace = 15 * time.Second
)

func (c *connection) inTheWay() bool {
	board := c.env.Board
	return c.table.code == "" && messages.Load(board.Load.Load()) == messages.Load_LOAD_OVERLOADED &&
		board.Connections.Load()-board.Sessions.Load() > maxBystanders
}

// checkCrowd sends a bystander away if need be, and returns when to look again.
func (c *connection) checkCrowd(ctx actor.Context) time.Time {
	if c.table.code != "" {
		c.graceEnds = time.Time{}
	}
	if c.welcomed.IsZero() || c.table.code != "" || c.waiting() {
		return time.Time{}
	}
	now := time.Now()
	if due(c.graceEnds, now) && c.inTheWay() {
		c.end(ctx, socket.InTheWay)
	}
	if !now.Before(c.graceEnds) {
		c.graceEnds = now.Add(bystanderGrace)
	}
	return c.graceEnds
}
