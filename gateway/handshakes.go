package gateway

import (
	"crypto/tls"
	"errors"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/ops/cputime"
	"github.com/wizard/wizard/internal/protect/limit"
)

const (
	// handshakeShare is the part of one thread's time that handshakes may compute for, and handshakeBurst
	// is how long they may do so without a break.
	handshakeShare = 0.2
	handshakeBurst = 10 * time.Millisecond
	// longestStep is the most that one step of a handshake is charged. A longer one was not its doing.
	longestStep = 10 * time.Millisecond
	// maxHandshakeWait leaves a second of requestTimeout for the rest of the handshake, and the request.
	maxHandshakeWait = requestTimeout - time.Second
)

var errHandshakeRefused = errors.New("too many handshakes")

// handshakeLimiter keeps TLS handshakes, which cost the server more than their sender, from taking the CPU
// that games need. Each address has a rate. Beyond that, handshakes compute one at a time, in the order of
// their arrival, and within a share of the time. How many wait is bounded by arrivals.
type handshakeLimiter struct {
	g      *Gateway
	config *tls.Config
	// clock counts CPU time. By the wall clock, a busy host would make handshakes look costly, and starve them.
	clock func() time.Duration
	// Who is seated shows only after the handshake, so an address gets the rate of returning players.
	byAddress *limit.Keyed
	turn      chan struct{} // full while a handshake has the turn

	mu     sync.Mutex
	budget limit.Bucket // of microseconds
}

func newHandshakeLimiter(g *Gateway, config *tls.Config) *handshakeLimiter {
	l := &handshakeLimiter{
		g: g, config: config.Clone(), clock: cputime.Thread, byAddress: g.connects.handshakesByAddress, turn: make(chan struct{}, 1),
		budget: limit.NewBucket(handshakeShare*1e6, int(handshakeBurst.Microseconds())),
	}
	l.config.NextProtos = append([]string{"http/1.1"}, config.NextProtos...)
	l.config.DynamicRecordSizingDisabled = true // or a socket's first states would be split into several writes
	// This is called when the client's hello has been read, and before anything is computed.
	l.config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		return nil, hello.Conn.(*wire).handshake.awaitTurn()
	}
	return l
}

// tlsListener makes a tlsConn of each connection.
type tlsListener struct {
	net.Listener
	limiter *handshakeLimiter
}

func (l tlsListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := newTLSConn(conn)
	c.handshake = &tlsHandshake{limiter: l.limiter, closed: c.closed}
	return c, nil
}

// tlsHandshake is one connection's account with the limiter. It belongs to that connection's goroutine.
type tlsHandshake struct {
	limiter *handshakeLimiter
	closed  <-chan struct{}
	address string

	hasTurn bool
	resumed time.Duration // the clock when it last began to compute
}

func (h *tlsHandshake) run(conn *tls.Conn) error {
	g := h.limiter.g
	address, isProxy := peerOf(conn, g.options.Config.TrustedProxies)
	h.address = address
	if !isProxy {
		if ok, _ := h.limiter.byAddress.Take(address, time.Now()); !ok {
			g.refused("handshake_rate", address)
			return errHandshakeRefused
		}
	}
	// net/http has set a deadline for reading only. It sets its own for writing once it has the request.
	_ = conn.SetWriteDeadline(time.Now().Add(requestTimeout))
	h.resume()
	defer h.pause()
	err := conn.Handshake()
	if err != nil { // scanners cause these all day
		g.options.Log.Debug().Err(err).Str("address", address).Msg("a TLS handshake failed")
	}
	return err
}

// awaitTurn returns when the handshakes before this one have computed, and their time is paid for.
func (h *tlsHandshake) awaitTurn() error {
	l := h.limiter
	h.pause()
	defer h.resume()
	timeout := time.NewTimer(maxHandshakeWait)
	defer timeout.Stop()
	select {
	case l.turn <- struct{}{}:
		h.hasTurn = true
	case <-h.closed:
		return net.ErrClosed
	case <-timeout.C:
		l.g.refused("handshake_queue", h.address)
		return errHandshakeRefused
	}
	l.mu.Lock()
	wait := l.budget.Wait(time.Now())
	l.mu.Unlock()
	time.Sleep(min(wait, maxHandshakeWait))
	return nil
}

// resume keeps the goroutine on its thread until pause, since the clock is that thread's.
func (h *tlsHandshake) resume() {
	runtime.LockOSThread()
	h.resumed = h.limiter.clock()
}

// pause comes before each wait for the network. It charges the time since resume and passes the turn on, so
// a slow client holds up nobody. The later steps of a handshake are charged too, but do not queue again.
func (h *tlsHandshake) pause() {
	l := h.limiter
	spent := min(l.clock()-h.resumed, longestStep)
	runtime.UnlockOSThread()
	l.mu.Lock()
	l.budget.Charge(time.Now(), int(spent.Microseconds()))
	l.mu.Unlock()
	if h.hasTurn {
		h.hasTurn = false
		<-l.turn
	}
}
