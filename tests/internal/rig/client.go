package rig

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/envelope"
)

// Dialer says how to reach a websocket.
type Dialer struct {
	URL  string
	JSON bool
	// From is the source address, such as "127.0.0.2". Only Linux has them all.
	From   string
	Header http.Header
	// Token, if set, is offered with the upgrade.
	Token string
	// TLS, if set, makes the socket a secure one.
	TLS *tls.Config
	// Wrap, if set, stands between the client and its connection, to slow it down for example.
	Wrap func(net.Conn) net.Conn

	dial func() (net.Conn, error)
}

// StatusError is an upgrade that was refused.
type StatusError struct{ *http.Response }

func (e StatusError) Error() string { return e.Status }

// Try opens a socket.
func (d Dialer) Try() (*Client, error) {
	conn, err := d.connect()
	if err != nil {
		return nil, err
	}
	if d.Wrap != nil {
		conn = d.Wrap(conn)
	}
	if d.TLS != nil {
		conn = tls.Client(conn, d.TLS)
	}
	header := http.Header{}
	if d.Header != nil {
		header = d.Header.Clone()
	}
	if !d.JSON {
		header.Set("Sec-WebSocket-Protocol", "wizard.v1.proto")
	}
	if d.Token != "" {
		header.Set("Sec-WebSocket-Protocol", cmp.Or(header.Get("Sec-WebSocket-Protocol"), "wizard.v1.json")+", wizard.token."+d.Token)
	}
	c := &Client{json: d.JSON, frames: make(chan []byte, 1024), dropped: make(chan struct{})}
	var response *http.Response
	c.Conn, response, err = gws.NewClientFromConn(listener{client: c}, //nolint:bodyclose // the body is the socket
		&gws.ClientOption{Addr: d.URL, RequestHeader: header, HandshakeTimeout: Patience}, conn)
	if err != nil {
		if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			return nil, StatusError{response}
		}
		return nil, err
	}
	go c.Conn.ReadLoop()
	return c, nil
}

func (d Dialer) connect() (net.Conn, error) {
	if d.dial != nil {
		return d.dial()
	}
	target, err := url.Parse(d.URL)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: Patience}
	if d.From != "" {
		dialer.LocalAddr = &net.TCPAddr{IP: net.ParseIP(d.From)}
	}
	return dialer.Dial("tcp", target.Host)
}

// Dial opens a socket that lasts until the end of the test at most.
func (d Dialer) Dial(t testing.TB) *Client {
	t.Helper()
	c, err := d.Try()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Drop)
	return c
}

// Hello opens a socket and says hello, with a token unless that is empty.
func (d Dialer) Hello(t testing.TB, token string) *Client {
	t.Helper()
	c := d.Dial(t)
	c.Send(&messages.Hello{Token: &token})
	c.Welcome = Expect[*messages.Welcome](t, c)
	return c
}

// Client is one socket. It answers pings, and stops reading when 1,024 frames wait for the test.
type Client struct {
	Conn *gws.Conn
	// Welcome is set by Dialer.Hello.
	Welcome *messages.Welcome
	// Frame is the last frame that Next has read.
	Frame []byte

	json    bool
	frames  chan []byte
	ended   error // why frames was closed
	dropped chan struct{}
	drop    sync.Once
}

type listener struct {
	gws.BuiltinEventHandler
	client *Client
}

func (listener) OnPing(conn *gws.Conn, payload []byte) { _ = conn.WritePong(payload) }

func (l listener) OnMessage(_ *gws.Conn, message *gws.Message) {
	defer message.Close()
	select {
	case l.client.frames <- bytes.Clone(message.Bytes()):
	case <-l.client.dropped:
	}
}

func (l listener) OnClose(_ *gws.Conn, err error) {
	l.client.ended = err
	close(l.client.frames)
}

// Drop cuts the connection without a word.
func (c *Client) Drop() {
	c.drop.Do(func() {
		close(c.dropped)
		_ = c.Conn.NetConn().Close()
	})
}

// Send sends a message, such as &messages.Ping{}. A broken socket shows when the test reads from it.
func (c *Client) Send(message proto.Message) { c.write(envelope.Wrap(message)) }

// SendNumbered sends a message with a request_id.
func (c *Client) SendNumbered(requestID int32, message proto.Message) {
	numbered := envelope.Wrap(message)
	numbered.RequestId = &requestID
	c.write(numbered)
}

func (c *Client) write(message *messages.ClientMessage) {
	opcode, encode := gws.OpcodeBinary, proto.Marshal
	if c.json {
		opcode, encode = gws.OpcodeText, func(m proto.Message) ([]byte, error) { return messages.AppendJSON(nil, m) }
	}
	frame, err := encode(message)
	if err != nil {
		panic(err)
	}
	_ = c.Conn.WriteMessage(opcode, frame)
}

// ErrSilent means that nothing came in time.
var ErrSilent = errors.New("the server is silent")

// Next returns the next message, such as a *messages.GameState. When the server closes the socket,
// the error is a *gws.CloseError.
func (c *Client) Next(within time.Duration) (proto.Message, error) {
	timeout := time.NewTimer(within)
	defer timeout.Stop()
	select {
	case frame, open := <-c.frames:
		if !open {
			return nil, c.ended
		}
		c.Frame = frame
	case <-timeout.C:
		return nil, ErrSilent
	}
	decode, wrapper := proto.Unmarshal, &messages.ServerMessage{}
	if c.json {
		decode = messages.UnmarshalJSON
	}
	if err := decode(c.Frame, wrapper); err != nil {
		panic(fmt.Sprintf("the server sent %q: %v", c.Frame, err))
	}
	return envelope.Unwrap(wrapper), nil
}

// Expect skips messages until one has type M and satisfies every condition. An error that is not
// the one expected fails the test.
func Expect[M proto.Message](t testing.TB, c *Client, conditions ...func(M) bool) M {
	t.Helper()
	for {
		message, err := c.Next(Patience)
		if err != nil {
			t.Fatalf("waiting for a %T: %v", *new(M), err)
		}
		found, ok := message.(M)
		for _, holds := range conditions {
			ok = ok && holds(found)
		}
		if ok {
			return found
		}
		if refusal, refused := message.(*messages.Error); refused {
			t.Fatalf("waiting for a %T, got the error %v", found, refusal)
		}
	}
}

// ExpectError skips messages until the next error, which must have that code.
func ExpectError(t testing.TB, c *Client, code messages.ErrorCode) *messages.Error {
	t.Helper()
	return Expect(t, c, func(e *messages.Error) bool { return e.Code == code })
}

// CloseCode skips messages until the socket ends. It returns 0 if that came without a close frame.
func (c *Client) CloseCode(t testing.TB) int {
	t.Helper()
	for {
		_, err := c.Next(Patience)
		if closed, ok := errors.AsType[*gws.CloseError](err); ok {
			return int(closed.Code)
		}
		if errors.Is(err, ErrSilent) {
			t.Fatal("the socket stays open")
		}
		if err != nil {
			return 0
		}
	}
}
