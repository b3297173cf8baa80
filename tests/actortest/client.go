package actortest

import (
	"sync/atomic"
	"testing/synctest"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/envelope"
)

// Client is the far end of a ConnectionActor's socket.
type Client struct {
	// Got holds what the client has been sent.
	Got *Probe
	// Connection is the actor under test.
	Connection *actor.PID

	deliver func(proto.Message)
	closed  atomic.Bool
}

// Connection starts a ConnectionActor.
func (k *Kit) Connection() *Client {
	c := &Client{Got: k.Probe("client")}
	c.Connection = k.Spawn(actors.Connection(k.Env, nearEnd{c}))
	return c
}

// Send sends a client's message, such as &messages.Hello{}.
func (c *Client) Send(message proto.Message) {
	c.deliver(envelope.Wrap(message))
	synctest.Wait()
}

// SendNumbered sends a client's message with a request_id.
func (c *Client) SendNumbered(requestID int32, message proto.Message) {
	numbered := envelope.Wrap(message)
	numbered.RequestId = &requestID
	c.deliver(numbered)
	synctest.Wait()
}

// Close closes the socket from the client's side.
func (c *Client) Close() {
	c.deliver(&messages.SocketClosed{})
	synctest.Wait()
}

// Closed reports whether the actor has closed the socket.
func (c *Client) Closed() bool { return c.closed.Load() }

type nearEnd struct{ client *Client }

func (nearEnd) Address() string                      { return "127.0.0.1" }
func (nearEnd) Handled()                             {}
func (nearEnd) Admit(bool) bool                      { return true }
func (s nearEnd) Listen(deliver func(proto.Message)) { s.client.deliver = deliver }
func (s nearEnd) Close(socket.Reason)                { s.client.closed.Store(true) }

func (s nearEnd) Send(all ...*messages.ServerMessage) {
	for _, message := range all {
		s.client.Got.keep(message, nil)
	}
}
