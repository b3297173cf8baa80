package loadtest

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/wizard/wizard/messages"
)

const (
	// A route that is suggested this soon after the last was taken shows a load balancer that ignores routes.
	routeSettles = 5 * time.Second
	// silentNodeAfter is how long the browser waits for a pong from a node of a cluster.
	silentNodeAfter = 1500 * time.Millisecond
)

// routing is how a player finds its table's node in a cluster, in the same way as the browser.
type routing struct {
	inCluster bool
	// suggested is the route to the table's node, until there is a good moment to take it.
	suggested  int32
	reroutedAt time.Time
	// dropOld cuts the socket that a rerouted one replaces. Before the welcome that would show the player as away.
	dropOld context.CancelFunc
	// silentAt is when a node that has not answered a ping is given up.
	silentAt time.Time
}

func anyRoute() int32 { return 1 + rand.Int32N(math.MaxInt32) }

func (p *player) onReroute(reroute *messages.Reroute) {
	if p.now.Sub(p.reroutedAt) >= routeSettles {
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
