package gateway

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// Addresses that exist only on the tests' pipes.
const (
	home     = "192.0.2.1"
	stranger = "198.51.100.1"
)

// client speaks raw frames, so that it can do what no library would. It reads only when asked to.
type client struct {
	testing.TB
	conn   net.Conn
	reader *bufio.Reader

	status int
	header http.Header
	body   string
}

func handshake(headers ...string) string {
	return "GET /ws HTTP/1.1\r\nHost: wizard.example\r\nConnection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n" +
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n" + strings.Join(append(headers, "\r\n"), "\r\n")
}

func (r *rig) request(from, text string) *client {
	r.Helper()
	c := &client{TB: r.TB, conn: r.dial(from)}
	c.reader = bufio.NewReaderSize(c.conn, 16)
	r.Cleanup(func() { _ = c.conn.Close() })
	c.write([]byte(text))
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	c.status, c.header, c.body = response.StatusCode, response.Header, string(body)
	return c
}

func (r *rig) get(path string) *client {
	return r.request(home, "GET "+path+" HTTP/1.1\r\nHost: wizard.example\r\n\r\n")
}

// open returns a socket that has said nothing yet.
func (r *rig) open(from string, headers ...string) *client {
	r.Helper()
	c := r.request(from, handshake(headers...))
	equal(r, "status of the upgrade", c.status, http.StatusSwitchingProtocols)
	return c
}

// enter returns a socket that has been welcomed.
func (r *rig) enter(from, token string, headers ...string) *client {
	r.Helper()
	c := r.open(from, headers...).hello(token)
	if m := c.next(); m.GetWelcome() == nil {
		r.Fatalf("got %v, want welcome", m)
	}
	return c
}

func frame(first byte, payload []byte) []byte {
	out := []byte{first}
	switch n := len(payload); {
	case n < 126:
		out = append(out, 0x80|byte(n))
	case n < 1<<16:
		out = binary.BigEndian.AppendUint16(append(out, 0x80|126), uint16(n))
	default:
		out = binary.BigEndian.AppendUint64(append(out, 0x80|127), uint64(n))
	}
	return append(append(out, 0, 0, 0, 0), payload...) // a mask of zeros
}

func whole(opcode gws.Opcode, payload string) []byte {
	return frame(0x80|byte(opcode), []byte(payload))
}

var pingMessage = whole(gws.OpcodeText, `{"type":"ping"}`)

func (c *client) write(bytes []byte) {
	c.Helper()
	_ = c.conn.SetDeadline(time.Now().Add(patience))
	if _, err := c.conn.Write(bytes); err != nil {
		c.Fatal(err)
	}
}

func (c *client) isBinary() bool { return c.header.Get("Sec-WebSocket-Protocol") == protoSubprotocol }

func (c *client) hello(token string) *client {
	c.Helper()
	if c.isBinary() {
		payload, _ := proto.Marshal(&messages.ClientMessage{Kind: &messages.ClientMessage_Hello{Hello: &messages.Hello{Token: &token}}})
		c.write(whole(gws.OpcodeBinary, string(payload)))
	} else {
		c.write(whole(gws.OpcodeText, fmt.Sprintf(`{"type":"hello","token":%q}`, token)))
	}
	return c
}

// say sends a message that is given in JSON, in the socket's own encoding.
func (c *client) say(format string, args ...any) {
	c.Helper()
	text := fmt.Sprintf(format, args...)
	if !c.isBinary() {
		c.write(whole(gws.OpcodeText, text))
		return
	}
	m := &messages.ClientMessage{}
	if err := messages.UnmarshalJSON([]byte(text), m); err != nil {
		c.Fatal(err)
	}
	payload, _ := proto.Marshal(m)
	c.write(whole(gws.OpcodeBinary, string(payload)))
}

func (c *client) readFrame() (gws.Opcode, []byte) {
	c.Helper()
	_ = c.conn.SetDeadline(time.Now().Add(patience))
	read := func(n int) []byte {
		c.Helper()
		bytes := make([]byte, n)
		if _, err := io.ReadFull(c.reader, bytes); err != nil {
			c.Fatalf("reading a frame: %v", err)
		}
		return bytes
	}
	header := read(2)
	length, least := int(header[1]), 0
	switch length {
	case 126:
		length, least = int(binary.BigEndian.Uint16(read(2))), 126
	case 127:
		length, least = int(binary.BigEndian.Uint64(read(8))), 1<<16
	}
	if header[0]&0xf0 != 0x80 || length < least {
		c.Fatalf("a browser would refuse the header %x with length %d", header, length)
	}
	return gws.Opcode(header[0] & 15), read(length)
}

// nextFrame answers pings, as a browser does.
func (c *client) nextFrame() (gws.Opcode, []byte) {
	c.Helper()
	for {
		opcode, payload := c.readFrame()
		if opcode != gws.OpcodePing {
			return opcode, payload
		}
		c.write(whole(gws.OpcodePong, string(payload)))
	}
}

func (c *client) next() *messages.ServerMessage {
	c.Helper()
	m := &messages.ServerMessage{}
	opcode, payload := c.nextFrame()
	err := fmt.Errorf("got the frame %d %q, want a message", opcode, payload)
	if opcode == gws.OpcodeBinary && c.isBinary() {
		err = proto.Unmarshal(payload, m)
	} else if opcode == gws.OpcodeText && !c.isBinary() {
		err = messages.UnmarshalJSON(payload, m)
	}
	if err != nil {
		c.Fatal(err)
	}
	return m
}

func (c *client) wantPong() {
	c.Helper()
	if m := c.next(); m.GetPong() == nil {
		c.Fatalf("got %v, want pong", m)
	}
}

func (c *client) wantAlive() {
	c.Helper()
	c.write(pingMessage)
	c.wantPong()
}

func (c *client) wantError(code string) *messages.Error {
	c.Helper()
	m := c.next()
	equal(c, "the error in "+m.String(), m.GetError().GetCode().String(), "ERROR_CODE_"+strings.ToUpper(code))
	return m.GetError()
}

// wantClose takes the code and the text of the close frame, such as "1008 flood".
func (c *client) wantClose(want string) {
	c.Helper()
	opcode, payload := c.nextFrame()
	if opcode != gws.OpcodeCloseConnection {
		c.Fatalf("got the frame %d %q, want the close %s", opcode, payload, want)
	}
	equal(c, "close", fmt.Sprintf("%d %s", binary.BigEndian.Uint16(payload), payload[2:]), want)
}

func (c *client) wantBusy(reason string) {
	c.Helper()
	refusal := c.wantError("busy")
	if refusal.RetryAfterMs <= 0 {
		c.Fatal("busy does not say how long to wait")
	}
	equal(c, "cause", refusal.GetCause(), reason)
	c.wantClose("1013 " + reason)
}
