package loadtest

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

const (
	binaryProtocol = "wizard.v1.proto"
	jsonProtocol   = "wizard.v1.json"
	tokenProtocol  = "wizard.token."
	connectTimeout = 10 * time.Second
	closeFlood     = 1008
	closeTryLater  = 1013
)

// socket is one attempt to connect, and the connection if it succeeds. run and the callbacks belong to
// one goroutine; send and cut are for any.
type socket struct {
	gws.BuiltinEventHandler
	plan *plan
	// deliver may block, which pauses reading.
	deliver func(*messages.ServerMessage)

	ctx  context.Context
	cut  context.CancelFunc // hangs up without a word, as a lost network does
	conn atomic.Pointer[gws.Conn]

	closed *messages.LoadtestSocketClosed
}

func newSocket(ctx context.Context, plan *plan, deliver func(*messages.ServerMessage)) *socket {
	s := &socket{plan: plan, deliver: deliver}
	s.ctx, s.cut = context.WithCancel(ctx)
	return s
}

// run connects, says hello, and delivers messages until the socket ends. It returns how it did.
func (s *socket) run(from netip.Addr, token string, route int32) (closed *messages.LoadtestSocketClosed) {
	defer s.cut()
	defer func() {
		// gws panics on a frame whose length is negative.
		if reason := recover(); reason != nil {
			closed = &messages.LoadtestSocketClosed{Problem: fmt.Sprint(reason), Unreadable: true}
		}
	}()
	conn, response, err := s.connect(from, token, route) //nolint:bodyclose // the body is the socket
	if err != nil {
		return failedToConnect(response, err)
	}
	s.conn.Store(conn)
	hello := &messages.Hello{}
	if token != "" {
		hello.Token = &token
	}
	s.send(&messages.ClientMessage{Kind: &messages.ClientMessage_Hello{Hello: hello}})
	conn.ReadLoop()
	return s.closed
}

func (s *socket) connect(from netip.Addr, token string, route int32) (*gws.Conn, *http.Response, error) {
	dialer := net.Dialer{Timeout: connectTimeout, KeepAlive: -1}
	if from.IsValid() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(from, 0))
	}
	target := s.plan.target
	raw, err := dialer.DialContext(s.ctx, "tcp", hostPort(target))
	if err != nil {
		return nil, nil, err
	}
	// A reset leaves no port waiting for a minute, so that a storm does not run out of them.
	_ = raw.(*net.TCPConn).SetLinger(0)
	context.AfterFunc(s.ctx, func() { _ = raw.Close() })

	conn := raw
	if target.Scheme == "wss" {
		conn = tls.Client(raw, &tls.Config{ServerName: target.Hostname()})
	}
	option := &gws.ClientOption{Addr: fmt.Sprintf("%s?route=%d", target, route), HandshakeTimeout: connectTimeout, ReadBufferSize: 1024, ReadMaxPayloadSize: 1 << 20}
	option.RequestHeader = http.Header{}
	option.RequestHeader.Set("Sec-WebSocket-Protocol", s.subprotocols(token))
	return gws.NewClientFromConn(s, option, conn)
}

// subprotocols offers the token too, as the browser does, so that a seated player's return is not
// charged to the address.
func (s *socket) subprotocols(token string) string {
	offered := binaryProtocol
	if s.plan.Json {
		offered = jsonProtocol
	}
	if token != "" {
		offered += ", " + tokenProtocol + token
	}
	return offered
}

func hostPort(target *url.URL) string {
	if target.Scheme == "wss" {
		return net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), "443"))
	}
	return net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), "80"))
}

func failedToConnect(response *http.Response, err error) *messages.LoadtestSocketClosed {
	closed := &messages.LoadtestSocketClosed{Problem: printable(err.Error())}
	if response != nil {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		closed.Code, closed.RetryAfterMs = int32(response.StatusCode), int32(min(max(seconds, 0), 3600)*1000)
	}
	for _, lack := range []error{syscall.EMFILE, syscall.ENFILE, syscall.EADDRNOTAVAIL, syscall.EADDRINUSE} {
		closed.Exhausted = closed.Exhausted || errors.Is(err, lack)
	}
	return closed
}

// printable makes the server's words safe for a terminal and for protobuf.
func printable(text string) string {
	quoted := strconv.Quote(fmt.Sprintf("%.200s", text))
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

// send reports whether the message was written. It does not wait as long as the caller has only a few
// messages unanswered, since those fit in the kernel's buffer.
func (s *socket) send(m *messages.ClientMessage) bool {
	conn := s.conn.Load()
	if conn == nil {
		return false
	}
	if s.plan.Json {
		data, err := messages.AppendJSON(nil, m)
		return err == nil && conn.WriteMessage(gws.OpcodeText, data) == nil
	}
	data, err := proto.Marshal(m)
	return err == nil && conn.WriteMessage(gws.OpcodeBinary, data) == nil
}

func (s *socket) OnMessage(_ *gws.Conn, frame *gws.Message) {
	decode := proto.Unmarshal
	if s.plan.Json {
		decode = messages.UnmarshalJSON
	}
	m := &messages.ServerMessage{}
	err := decode(frame.Bytes(), m)
	_ = frame.Close()
	if err != nil {
		s.closed = &messages.LoadtestSocketClosed{Problem: printable(err.Error()), Unreadable: true}
		s.cut()
		return
	}
	s.deliver(m)
}

func (s *socket) OnPing(conn *gws.Conn, payload []byte) { _ = conn.WritePong(payload) }

func (s *socket) OnClose(_ *gws.Conn, err error) {
	if s.closed != nil {
		return
	}
	s.closed = &messages.LoadtestSocketClosed{Problem: printable(err.Error())}
	if frame, ok := errors.AsType[*gws.CloseError](err); ok {
		s.closed.Code = int32(frame.Code)
	}
}

// upgradeRefusal names the refusal if an upgrade was turned away for now, and is empty otherwise.
func upgradeRefusal(closed *messages.LoadtestSocketClosed) string {
	if closed.Code == http.StatusTooManyRequests || closed.Code == http.StatusServiceUnavailable {
		return "http_" + strconv.Itoa(int(closed.Code))
	}
	return ""
}

func codeName(code messages.ErrorCode) string {
	return strings.ToLower(strings.TrimPrefix(code.String(), "ERROR_CODE_"))
}
