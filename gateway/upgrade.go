package gateway

import (
	"bufio"
	"bytes"
	"iter"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/lxzan/gws"
)

const (
	protoSubprotocol = "wizard.v1.proto"
	jsonSubprotocol  = "wizard.v1.json"

	maxMessageBytes = 64 << 10
	// readBufferBytes holds a few moves. A longer message is read past the buffer.
	readBufferBytes = 256
)

// newUpgraders makes one for each subprotocol and one for none, since an upgrader that knows a
// subprotocol refuses every client that does not offer it.
//
// ParallelEnabled stays off, since it loses the order of messages, and so does compression, which
// costs 17 MB and saves little on messages this short.
func newUpgraders() map[string]*gws.Upgrader {
	upgraders := map[string]*gws.Upgrader{}
	for _, name := range []string{protoSubprotocol, jsonSubprotocol, ""} {
		upgraders[name] = gws.NewUpgrader(events{}, &gws.ServerOption{
			SubProtocols:       strings.Fields(name),
			ReadMaxPayloadSize: maxMessageBytes,
			CheckUtf8Enabled:   true,
			NewSession:         func() gws.SessionStorage { return nil },
		})
	}
	return upgraders
}

// upgrade returns as soon as the socket runs, so that net/http's buffers and deep stack are freed.
func (g *Gateway) upgrade(w http.ResponseWriter, r *http.Request) {
	ip, address := g.client(r)
	if g.isBanned(ip) {
		g.refuseUpgrade(w, address, banned.name, http.StatusForbidden, banned.text, 0)
		return
	}
	if !g.mayUpgrade(w, r, address) {
		return
	}
	// This comes last, so that a foreign page cannot spend the connect rate of those who open it.
	lentTo, wait := g.chargeUpgrade(r, address)
	if wait > 0 {
		g.hintAtSharedAddress(address, "connect_rate")
		g.refuseUpgrade(w, address, "connect_rate", http.StatusTooManyRequests, "Too many new connections from your network.", wait)
		return
	}
	netConn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "a websocket needs HTTP/1.1", http.StatusHTTPVersionNotSupported)
		return
	}
	subprotocol := chooseSubprotocol(r.Header)
	c := newConn(g, netConn, address, subprotocol == protoSubprotocol)
	c.ip, c.route = ip, routeOf(r)
	c.token, c.owesConnect = lentTo, lentTo != ""
	if early, _ := buffered.Peek(buffered.Reader.Buffered()); len(early) > 0 {
		c.in.early = bytes.Clone(early)
	}
	c.in.buffer = bufio.NewReaderSize(&c.in, readBufferBytes)

	// gws looks at only the first line of each header.
	r.Header.Set("Connection", "Upgrade")
	r.Header.Set("Upgrade", "websocket")
	r.Header.Set("Sec-Websocket-Protocol", subprotocol)
	ws, err := g.upgraders[subprotocol].UpgradeFromConn(&c.in, c.in.buffer, r)
	if err != nil {
		_ = netConn.Close()
		return
	}
	c.in.upgraded = true
	g.start(c, ws)
}

// mayUpgrade answers the request itself if not.
func (g *Gateway) mayUpgrade(w http.ResponseWriter, r *http.Request, address string) bool {
	refuse := func(reason string, status int, text string, wait time.Duration) bool {
		g.refuseUpgrade(w, address, reason, status, text, wait)
		return false
	}
	if !isHandshake(r) {
		w.Header().Set("Upgrade", "websocket")
		w.Header().Set("Sec-WebSocket-Version", "13")
		return refuse("not_websocket", http.StatusUpgradeRequired,
			"This is a websocket. A proxy in front must pass on the Upgrade and Connection headers.", 0)
	}
	if !allowsOrigin(g.options.Config.AllowedOrigins, r) {
		g.hintAtChangedHost(r)
		return refuse("origin", http.StatusForbidden,
			"Pages of this origin may not connect. List it in ALLOWED_ORIGINS, or have the proxy pass on the Host header.", 0)
	}
	switch {
	case g.limiter.isShut():
		return refuse(restarting.name, http.StatusServiceUnavailable, restarting.text, restarting.wait)
	case g.limiter.isFull():
		return refuse(serverFull.name, http.StatusServiceUnavailable, serverFull.text, serverFull.wait)
	}
	return true
}

func (g *Gateway) refuseUpgrade(w http.ResponseWriter, address, reason string, status int, text string, wait time.Duration) {
	g.refused(reason, address)
	if wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(jittered(wait).Seconds()))))
	}
	w.Header().Set("Connection", "close")
	http.Error(w, text, status)
}

func (g *Gateway) start(c *conn, ws *gws.Conn) {
	e := g.limiter.enter(c, func() { g.running.Add(1) })
	if e.refused != nil { // the server has filled up or begun to stop since mayUpgrade
		c.close(e.refused)
		c.linger()
		return
	}
	if e.evicted != nil {
		e.evicted.close(crowdedOut)
	}
	c.startClock(e.over)
	c.out.write(nil)
	go c.run(ws)
	if g.isBanned(c.ip) { // since the check of its upgrade, and too early for SetBans to find it
		c.close(banned)
	}
	if !g.options.Accept(c) {
		c.close(noActor)
	}
}

// routeOf returns 0 unless the query is exactly "route=N". A load balancer hashes the text, so a client that
// came by "007" says nothing about where "7" leads.
func routeOf(r *http.Request) int32 {
	route, _ := strconv.ParseUint(strings.TrimPrefix(r.URL.RawQuery, "route="), 10, 31)
	if r.URL.RawQuery != "route="+strconv.FormatUint(route, 10) {
		return 0
	}
	return int32(route)
}

func isHandshake(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Sec-Websocket-Version") == "13" && r.Header.Get("Sec-Websocket-Key") != "" &&
		lists(r.Header, "Connection", "upgrade") && lists(r.Header, "Upgrade", "websocket")
}

func chooseSubprotocol(header http.Header) string {
	for _, name := range []string{protoSubprotocol, jsonSubprotocol} {
		if lists(header, "Sec-Websocket-Protocol", name) {
			return name
		}
	}
	return ""
}

func lists(header http.Header, key, wanted string) bool {
	for value := range listed(header, key) {
		if strings.EqualFold(value, wanted) {
			return true
		}
	}
	return false
}

// listed yields the values of a header that is a list, which may take several lines.
func listed(header http.Header, key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range header.Values(key) {
			for value := range strings.SplitSeq(line, ",") {
				if !yield(strings.TrimSpace(value)) {
					return
				}
			}
		}
	}
}
