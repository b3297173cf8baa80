package gateway

import (
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
)

const (
	// closeGrace is how long a closing socket has to take its last bytes and hang up.
	closeGrace = 2 * time.Second
	// maxDiscard bounds what is read and thrown away in that time.
	maxDiscard = 16 << 20
)

// past is a deadline that ends a read or write at once.
var past = time.Unix(1, 0)

// conn is one websocket, and implements socket.Socket.
//
// It has one goroutine of its own, run, which reads. Anybody may begin to close it, and that never waits: run
// is woken and does the rest.
type conn struct {
	g       *Gateway
	ip      netip.Addr
	address string
	binary  bool
	route   int32
	born    time.Time

	// Touched by run alone, or by the shared goroutine that has its short message.
	short     shortcut
	in        inbound
	meter     meter
	delivered int64 // the age at the last message that went to the actor

	out     outbox
	heard   atomic.Int64 // the age at the last whole message or control frame
	closing atomic.Bool  // set under mu

	// What the messages to the client have said so far.
	seated    atomic.Bool
	askedMove atomic.Uint32 // moveAt(seq), or noMove

	mu          sync.Mutex
	changed     sync.Cond // wakes run while it waits for the actor
	deliver     func(proto.Message)
	unhandled   int
	ended       bool   // run delivers nothing more
	owesConnect bool   // the address has paid for an upgrade that offered token, and is repaid if that holds a seat
	token       string // from the upgrade and then from the hello, until Admit
	clock       clock
}

func newConn(g *Gateway, netConn net.Conn, address string, binary bool) *conn {
	c := &conn{g: g, address: address, binary: binary, born: time.Now(), meter: newMeter(g.limits.Load())}
	c.in = inbound{Conn: netConn, owner: c}
	c.in.direct.init(netConn)
	c.out.init(c)
	c.changed.L = &c.mu
	c.short.init(c)
	return c
}

func (c *conn) Address() string { return c.address }

func (c *conn) Route() int32 { return c.route }

func (c *conn) Listen(deliver func(proto.Message)) {
	c.mu.Lock()
	missedEnd := c.ended && c.deliver == nil
	if c.deliver == nil {
		c.deliver = deliver
	}
	c.mu.Unlock()
	c.changed.Signal()
	if missedEnd {
		deliver(&messages.SocketClosed{})
	}
}

func (c *conn) Handled() {
	c.mu.Lock()
	c.unhandled = max(c.unhandled-1, 0)
	c.mu.Unlock()
	c.changed.Signal()
}

func (c *conn) Admit(seated bool) bool {
	c.mu.Lock()
	token, repay, repeated := c.token, seated && c.owesConnect, c.clock.admitted()
	c.token, c.clock.overdue = "", nil
	c.mu.Unlock()
	if !repeated {
		if repay {
			c.g.connects.byAddress.Refund(c.address, time.Now())
		}
		refused, older := c.g.limiter.admit(c, seated, token)
		if older != nil {
			older.close(replaced)
		}
		if refused != nil {
			c.close(refused)
		}
	}
	return !c.closing.Load()
}

func (c *conn) Send(all ...*messages.ServerMessage) {
	if c.closing.Load() {
		return
	}
	buffer := buffers.Get().(*[]byte)
	defer recycle(buffer)
	for _, m := range all {
		start := len(*buffer)
		var err error
		if *buffer, err = appendMessage(*buffer, m, c.binary); err != nil {
			c.g.logs.panicked.Log("encode", func(e *zerolog.Event) { e.Err(err) })
			c.close(crashed)
			return
		}
		c.noteSent(m, len(*buffer)-start)
	}
	c.out.write(*buffer, all...)
}

// noteSent learns from a message to the client what the limits need to know. It runs before the write,
// so the client's reply cannot overtake it.
func (c *conn) noteSent(m *messages.ServerMessage, size int) {
	switch kind := m.Kind.(type) {
	case *messages.ServerMessage_GameState:
		if convert.Asked(kind.GameState) {
			c.askedMove.Store(moveAt(kind.GameState.Seq))
		} else {
			c.askedMove.Store(noMove)
		}
	case *messages.ServerMessage_Welcome:
		c.g.limiter.welcomed(c, kind.Welcome.Token)
		c.seated.Store(kind.Welcome.Code != nil)
	case *messages.ServerMessage_LobbyState:
		c.seated.Store(kind.LobbyState.You != nil)
	case *messages.ServerMessage_Left:
		c.seated.Store(false)
		c.askedMove.Store(noMove)
	case *messages.ServerMessage_GameRecord, *messages.ServerMessage_Tables, *messages.ServerMessage_LobbyInfo:
		c.payForAnswer(size)
	}
}

func (c *conn) Close(given socket.Reason) { c.close(reasonOf(given)) }

func (c *conn) close(why *reason) { c.closeWith(why, jittered(why.wait)) }

// closeWith gives the socket's place back at once. Only the first reason counts.
func (c *conn) closeWith(why *reason, wait time.Duration) {
	c.mu.Lock()
	if c.closing.Swap(true) {
		c.mu.Unlock()
		return
	}
	c.clock.stop()
	c.g.limiter.leave(c)
	// Counted before the client can hear of it.
	c.g.options.Metrics.Closed(why.name)
	if why.refusal == busy {
		c.g.options.Metrics.Refused(why.name)
	}
	c.out.finish(c.lastFrames(why, wait))
	_ = c.in.SetReadDeadline(past)
	c.mu.Unlock()
	c.changed.Signal()

	if why == addressFull {
		c.g.hintAtSharedAddress(c.address, why.name)
	}
	c.g.logs.closed[why.level].Log(why.name, func(e *zerolog.Event) {
		c.g.describe(e, why.name, c.address)
		if why == flood {
			e.Int("dropped", c.g.limits.Load().MaxRateViolations)
		}
	})
}

func (c *conn) lastFrames(why *reason, wait time.Duration) (frames []byte) {
	if why.code == 0 {
		return nil
	}
	if why.refusal != 0 {
		frames, _ = appendMessage(nil, refusal(why.refusal, why.name, why.text, wait), c.binary) // a fixed text always encodes
	}
	return appendClose(frames, why)
}

// linger discards input until the client hangs up, because closing with input unread sends a TCP
// reset, which can swallow the close code. Closing sockets hold no place, so they have a bound of
// their own, beyond which they go at once.
func (c *conn) linger() {
	defer c.g.closing.Add(-1)
	hasRoom := c.g.closing.Add(1) <= 2*int64(max(c.g.limits.Load().MaxConnections, 512))
	if hasRoom && !c.out.isCutOff() {
		_ = c.in.SetReadDeadline(time.Now().Add(closeGrace))
		_, _ = io.CopyN(io.Discard, c.in.Conn, maxDiscard)
		c.out.wait()
	}
	_ = c.in.Conn.Close()
}
