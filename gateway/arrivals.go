package gateway

import (
	"net"
	"net/http"
	"net/netip"
	"sync"

	"github.com/wizard/wizard/internal/ops/config"
)

// arrivals bounds the connections that are not websockets, or not yet. At a bound the oldest goes and
// the newest stays, so that connections which say nothing keep nobody out.
type arrivals struct {
	proxies []netip.Prefix
	evicted func(address string)

	mu                      sync.Mutex
	maxTotal, maxPerAddress int
	open                    line[net.Conn]
	idle                    map[net.Conn]bool // between two requests, so that closing it refuses nothing
}

func newArrivals(cfg *config.Serve, evicted func(address string)) *arrivals {
	a := &arrivals{proxies: cfg.TrustedProxies, evicted: evicted, idle: map[net.Conn]bool{}}
	a.setLimits(cfg.Limits)
	return a
}

func (a *arrivals) setLimits(limits config.Limits) {
	// Each costs net/http some 30 KB, so the total does not follow MAX_CONNECTIONS all the way up.
	total := 2 * min(max(limits.MaxConnections, 512), 2048)
	// A browser opens up to six to load the page. Half the total is left for the other addresses.
	perAddress := min(6*min(max(limits.MaxConnectionsPerIP, 10), total), total/2)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.maxTotal, a.maxPerAddress = total, perAddress
}

// track is net/http's ConnState hook.
func (a *arrivals) track(c net.Conn, state http.ConnState) {
	if state == http.StateNew {
		a.arrive(c)
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.idle, c)
	switch state {
	case http.StateActive:
		a.open.renew(c)
	case http.StateIdle:
		a.idle[c] = true
	default:
		a.open.remove(c)
	}
}

func (a *arrivals) arrive(c net.Conn) {
	address, isProxy := peerOf(c, a.proxies)
	if oldest, wasIdle := a.add(c, address, isProxy); oldest != nil {
		_ = oldest.Close()
		if !wasIdle {
			a.evicted(address)
		}
	}
}

// add returns the connection that must make room, if any.
func (a *arrivals) add(c net.Conn, address string, isProxy bool) (oldest net.Conn, wasIdle bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case !isProxy && a.open.lenOf(address) >= a.maxPerAddress: // a proxy speaks for many, and has not yet said for whom
		oldest = a.open.oldestOf(address)
	case a.open.len() >= a.maxTotal:
		oldest = a.open.oldest()
	}
	a.open.remove(oldest)
	a.open.add(c, address)
	return oldest, a.idle[oldest]
}
