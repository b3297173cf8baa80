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
	maxTotal, maxPerAddress int
	proxies                 []netip.Prefix
	evicted                 func(address string)

	mu   sync.Mutex
	open line[net.Conn]
	idle map[net.Conn]bool // between two requests, so that closing it refuses nothing
}

func newArrivals(cfg *config.Serve, evicted func(address string)) *arrivals {
	// Each costs net/http some 30 KB, so the total does not follow MAX_CONNECTIONS all the way up.
	total := 2 * min(max(cfg.MaxConnections, 512), 2048)
	// A browser opens up to six to load the page. Half the total is left for the other addresses.
	perAddress := min(6*min(max(cfg.MaxConnectionsPerIP, 10), total), total/2)
	return &arrivals{
		maxTotal: total, maxPerAddress: perAddress, proxies: cfg.TrustedProxies, evicted: evicted,
		idle: map[net.Conn]bool{},
	}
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
	maxOwn := a.maxPerAddress
	address, isProxy := peerOf(c, a.proxies)
	if isProxy { // it speaks for many, and has not yet said for whom
		maxOwn = a.maxTotal
	}
	if oldest, wasIdle := a.add(c, address, maxOwn); oldest != nil {
		_ = oldest.Close()
		if !wasIdle {
			a.evicted(address)
		}
	}
}

// add returns the connection that must make room, if any.
func (a *arrivals) add(c net.Conn, address string, maxOwn int) (oldest net.Conn, wasIdle bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.open.lenOf(address) >= maxOwn:
		oldest = a.open.oldestOf(address)
	case a.open.len() >= a.maxTotal:
		oldest = a.open.oldest()
	}
	a.open.remove(oldest)
	a.open.add(c, address)
	return oldest, a.idle[oldest]
}
