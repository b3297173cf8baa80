package gateway

import (
	"net/netip"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/internal/protect/ban"
)

// SetBans replaces the bans, and closes the sockets that fall under them. It returns how many those were.
// The set must not change afterwards.
func (g *Gateway) SetBans(bans *ban.Set) (closed int) {
	g.bans.Store(bans)
	now := time.Now()
	for _, c := range g.limiter.all() {
		if bans.Contains(c.ip, now) {
			c.close(banned)
			closed++
		}
	}
	return closed
}

func (g *Gateway) isBanned(ip netip.Addr) bool {
	bans := g.bans.Load()
	return bans != nil && bans.Contains(ip, time.Now())
}

// SetLimits replaces the limits of Options.Config. Open sockets get the new message rate, and none is
// closed for being beyond a new maximum.
func (g *Gateway) SetLimits(limits config.Limits) {
	now := time.Now()
	g.limits.Store(&limits)
	g.connects.setLimits(limits, now)
	g.queries.SetLimit(now, limits.MessageRate, limits.MessageBurst)
	g.output.sizeFor(limits.MaxConnections)
	g.limiter.setLimits(limits)
	g.arrivals.setLimits(limits)
}
