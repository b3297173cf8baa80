package connection

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/deadline"
)

// unseatedGrace is the time to type a name and a code. A crowded server lets everybody in, since they
// may come to join, but keeps nobody for longer who has no table.
const unseatedGrace = 15 * time.Second

func (c *connection) inTheWay() bool { return c.table.code == "" && c.status.GetCrowded() }

// checkCrowd sends an unseated client away if need be, and returns when to look again.
func (c *connection) checkCrowd(ctx actor.Context) time.Time {
	if c.table.code != "" {
		c.graceEnds = time.Time{}
	}
	if c.table.code != "" || c.phase != ready {
		return time.Time{}
	}
	now := time.Now()
	if deadline.Due(c.graceEnds, now) && c.inTheWay() {
		c.end(ctx, socket.InTheWay)
	}
	if !now.Before(c.graceEnds) {
		c.graceEnds = now.Add(unseatedGrace)
	}
	return c.graceEnds
}
