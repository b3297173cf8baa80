package loadtest

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/messages"
)

const (
	// A player who is sent on again within this time is behind a load balancer that ignores routes, and stays.
	minRerouteInterval = 5 * time.Second
	// silentNodeAfter is how long the browser waits for a pong from a node of a cluster.
	silentNodeAfter = 1500 * time.Millisecond
)

// routing is how a player finds its table's node in a cluster, in the same way as the browser.
type routing struct {
	inCluster bool
	// suggested is the route to the table's node, until there is a good moment to take it.
	suggested  int32
	reroutedAt time.Time
	// dropOld closes the old socket after a reroute. It is called once the new one is welcomed, because
	// the table would show a player with no socket as away.
	dropOld context.CancelFunc
	// silentAt is when a node that has not answered a ping is given up.
	silentAt time.Time
}

func anyRoute() int32 { return 1 + rand.Int32N(math.MaxInt32) }

func (p *player) onReroute(reroute *messages.Reroute) {
	if p.now.Sub(p.reroutedAt) >= minRerouteInterval {
		p.suggested = reroute.Route
	}
}

// rerouteIfAtRest waits for a moment in which the server owes the player nothing, and asks nothing of it.
func (p *player) rerouteIfAtRest() {
	if p.suggested == 0 || p.lobby == nil || p.request != "" || p.move != nil || !p.awaySince.IsZero() || !p.leaveAt.IsZero() {
		return
	}
	route, dropOld := p.suggested, p.forget
	p.socket = nil // so that it stays open
	p.disconnect()
	p.reroutedAt, p.dropOld = p.now, dropOld
	p.dial(route)
}

func (p *player) dropOldSocket() {
	if p.dropOld != nil {
		p.dropOld()
		p.dropOld = nil
	}
}

func (p *player) leaveSilentNode() {
	p.tally.count(func(c *counts) { c.ConnectionsLost++ })
	p.lose(p.afterLoss(0))
}
