package gateway

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"time"

	"github.com/lxzan/gws"
	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

const (
	// maxFraming bounds the frame headers of one message, to about a thousand fragments. gws counts
	// only payload, and would take empty fragments for ever.
	maxFraming = 8 << 10
	// shortHeader is two bytes and the mask: the header of a client's control frame or short message.
	shortHeader = 6
	// quietAfter is how long an answer may take before a pong may overtake it.
	quietAfter = 2 * time.Second
	// noticeClose is how long a reader that pauses may take to see that its socket closes.
	noticeClose = 100 * time.Millisecond
)

// run reads until the socket closes, and then tells the actor and waits for the client to hang up. It reads the first message before the
// actor listens, so that a hello is never late through the server's own delay.
func (c *conn) run(ws *gws.Conn) {
	defer c.g.running.Done()
	c.guarded(ws.ReadLoop)
	c.short.wait()
	c.close(lost)

	c.mu.Lock()
	c.ended = true
	deliver := c.deliver
	c.mu.Unlock()
	if deliver != nil {
		c.in.handling = true
		c.guarded(func() { deliver(&messages.SocketClosed{}) })
	}
	c.linger()
}

// guarded keeps a panic to this socket. gws itself panics on a frame whose length has the top bit
// set, and its Recovery option does not cover that.
func (c *conn) guarded(work func()) {
	defer func() {
		switch cause := recover(); {
		case cause == nil:
		case !c.in.handling:
			c.close(brokenFrame)
		default:
			c.crash(cause)
		}
	}()
	work()
}

func (c *conn) crash(cause any) {
	c.g.logs.panicked.Log("panic", func(e *zerolog.Event) {
		e.Str("panic", fmt.Sprint(cause)).Bytes("stack", debug.Stack())
	})
	c.close(crashed)
}

// actorHasRoom needs mu.
func (c *conn) actorHasRoom() bool { return c.deliver != nil && c.unhandled < socket.MaxUnhandled }

// awaitActor pauses reading until the actor can take a message, and returns nil if the socket closes first.
func (c *conn) awaitActor() func(proto.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for !c.actorHasRoom() {
		if c.closing.Load() {
			return nil
		}
		c.changed.Wait()
	}
	return c.deliver
}

func (c *conn) onMessage(opcode gws.Opcode, payload []byte) {
	if framing := c.in.endMessage() - len(payload); framing > maxFraming {
		c.close(tooLarge)
	}
	if p := c.pay(len(payload) <= maxMoveBytes); p != dropped && c.payForBulk(len(payload)) {
		c.pass(payload, opcode == gws.OpcodeBinary, p)
	}
}

// pass decodes a message and gives it to the actor.
func (c *conn) pass(payload []byte, binaryFrame bool, p payment) {
	m, refused := decode(payload, binaryFrame, c.binary)
	if refused != nil {
		m = &messages.ClientMessage{RequestId: refused.RequestId} // a refusal for the rate must name it too
	}
	if !c.settle(m, p) {
		return
	}
	if hello := m.GetHello(); hello != nil {
		c.noteHello(hello.GetToken())
	}
	if m.GetPing() != nil && m.RequestId == nil && c.isQuiet() {
		c.Send(pong)
		return
	}
	deliver := c.awaitActor()
	if deliver == nil {
		return
	}
	c.delivered = c.heard.Load()
	c.mu.Lock()
	c.unhandled++
	c.mu.Unlock()
	if refused != nil {
		deliver(refused)
	} else {
		deliver(m)
	}
}

var pong = &messages.ServerMessage{Kind: &messages.ServerMessage_Pong{Pong: &messages.Pong{}}}

// isQuiet says whether a ping can be answered without waking the actor, as nearly all of a browser's
// can. Any other goes the long way, so that its pong follows the answers to what came before it.
func (c *conn) isQuiet() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.clock.admitted() && c.unhandled == 0 && time.Duration(c.heard.Load()-c.delivered) >= quietAfter
}

// events passes what gws reads to the socket that it belongs to.
type events struct{}

func inboundOf(ws *gws.Conn) *inbound { return ws.NetConn().(*inbound) }

func (events) OnOpen(*gws.Conn) {}

func (events) OnMessage(ws *gws.Conn, message *gws.Message) {
	in := inboundOf(ws)
	in.owner.short.wait()
	in.handling = true
	in.owner.onMessage(message.Opcode, message.Bytes())
	in.handling = false
	_ = message.Close()
}

// OnPing answers with the ping's payload, as RFC 6455 asks.
func (events) OnPing(ws *gws.Conn, payload []byte) {
	in := inboundOf(ws)
	if in.endControl(payload) {
		in.owner.out.write(appendControl(nil, gws.OpcodePong, payload))
	}
}

func (events) OnPong(ws *gws.Conn, payload []byte) { inboundOf(ws).endControl(payload) }

func (events) OnClose(ws *gws.Conn, err error) {
	in := inboundOf(ws)
	in.owner.short.wait() // what came before a close still counts
	var fromClient *gws.CloseError
	switch {
	case in.verdict == closeProtocolError:
		in.owner.close(brokenFrame)
	case in.verdict == closeInvalidText:
		in.owner.close(invalidText)
	case in.verdict == closeTooLarge:
		in.owner.close(tooLarge)
	case errors.As(err, &fromClient):
		in.owner.close(clientClosed)
	}
}

// inbound is the connection as gws sees it. gws may read and shake hands, but not write or close:
// its writes block or queue without bound, and its close loses what is queued and resets the peer.
type inbound struct {
	net.Conn
	owner  *conn
	direct directReader
	buffer *bufio.Reader
	early  []byte // what net/http had read beyond the request

	taken    int    // bytes read since the last whole message, without control frames
	verdict  uint16 // the code with which gws meant to close
	upgraded bool
	handling bool // the goroutine is in our code, not in gws's parser
}

func (in *inbound) Read(p []byte) (n int, err error) {
	if in.taken > maxMessageBytes+maxFraming {
		in.owner.close(tooLarge)
	}
	for !in.owner.closing.Load() {
		if len(in.early) > 0 {
			n = copy(p, in.early)
			in.early = in.early[n:]
		} else {
			n, err = in.direct.read(p)
		}
		if betweenMessages := in.taken == 0; err != nil || !betweenMessages || !in.owner.short.take(p[:n]) {
			in.taken += n
			return n, err
		}
	}
	return 0, net.ErrClosed
}

// endMessage returns how many bytes the message took on the wire.
func (in *inbound) endMessage() int {
	size := in.taken - in.buffer.Buffered()
	in.taken -= size
	return size
}

// endControl counts a ping or pong frame, and reports whether it is within the message rate.
func (in *inbound) endControl(payload []byte) bool {
	in.taken -= shortHeader + len(payload)
	in.owner.short.wait()
	return in.owner.pay(false) == paid
}

// Write gets the answer to the handshake, and after that at most a close frame.
func (in *inbound) Write(p []byte) (int, error) {
	if !in.upgraded {
		in.owner.out.hold(p) // until the socket is counted
	} else if len(p) >= 4 {
		in.verdict = binary.BigEndian.Uint16(p[2:])
	}
	return len(p), nil
}

func (*inbound) Close() error                { return nil }
func (*inbound) SetDeadline(time.Time) error { return nil }
