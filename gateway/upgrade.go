package gateway

import (
	"bufio"
	"bytes"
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
	address := g.clientAddress(r)
	if !g.mayUpgrade(w, r, address) {
		return
	}
	netConn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "a websocket needs HTTP/1.1", http.StatusHTTPVersionNotSupported)
		return
	}
	subprotocol := chooseSubprotocol(r.Header)
	c := newConn(g, netConn, address, subprotocol == protoSubprotocol)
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

// mayUpgrade answers the request itself if not. A foreign page is refused before the connect rate is
// looked at, so that it cannot spend its visitor's tokens.
func (g *Gateway) mayUpgrade(w http.ResponseWriter, r *http.Request, address string) bool {
	refuse := func(reason string, status int, text string, wait time.Duration) bool {
		g.refused(reason, address)
		if wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(jittered(wait).Seconds()))))
		}
		w.Header().Set("Connection", "close")
		http.Error(w, text, status)
		return false
	}
	if !isHandshake(r) {
		w.Header().Set("Upgrade", "websocket")
		w.Header().Set("Sec-WebSocket-Version", "13")
		return refuse("not_websocket", http.StatusUpgradeRequired,
			"This is a websocket. A proxy in front must pass on the Upgrade and Connection headers.", 0)
	}
	if !allowsOrigin(g.options.Config.AllowedOrigins, r) {
		return refuse("origin", http.StatusForbidden,
			"Pages of this origin may not connect. List it in ALLOWED_ORIGINS, or have the proxy pass on the Host header.", 0)
	}
	switch {
	case g.door.isShut():
		return refuse(restarting.name, http.StatusServiceUnavailable, restarting.text, restarting.wait)
	case g.door.isFull():
		return refuse(serverFull.name, http.StatusServiceUnavailable, serverFull.text, serverFull.wait)
	}
	if ok, wait := g.connects.Take(address, time.Now()); !ok {
		return refuse("connect_rate", http.StatusTooManyRequests, "Too many new connections from your network.", wait)
	}
	return true
}

func (g *Gateway) start(c *conn, ws *gws.Conn) {
	e := g.door.enter(c, func() { g.running.Add(1) })
	if e.refused != nil { // the door has changed since mayUpgrade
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
	if !g.options.Accept(c) {
		c.close(noActor)
	}
}

func isHandshake(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Sec-Websocket-Version") == "13" && r.Header.Get("Sec-Websocket-Key") != "" &&
		hasToken(r.Header, "Connection", "upgrade") && hasToken(r.Header, "Upgrade", "websocket")
}

func chooseSubprotocol(header http.Header) string {
	for _, name := range []string{protoSubprotocol, jsonSubprotocol} {
		if hasToken(header, "Sec-Websocket-Protocol", name) {
			return name
		}
	}
	return ""
}

func hasToken(header http.Header, key, token string) bool {
	for _, line := range header.Values(key) {
		for offered := range strings.SplitSeq(line, ",") {
			if strings.EqualFold(strings.TrimSpace(offered), token) {
				return true
			}
		}
	}
	return false
}
