// Package socket is the contract between the gateway, which owns websockets, and the connection
// actors, which speak through them.
package socket

import (
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
)

// MaxUnhandled is how many messages may wait for a connection's actor before reading pauses.
const MaxUnhandled = 16

// Socket is one client's websocket. No method blocks, all are safe for concurrent use, and all do
// nothing once it is closed.
type Socket interface {
	// Address is the key under which limits count the client: its IPv4 address or IPv6 /56.
	Address() string

	// Listen starts delivery, and only its first call counts. deliver must not wait. In the order
	// sent, it gets a *messages.ClientMessage for each message whose fields are present and in range,
	// with names and codes in their clean form, and a *messages.Error for each other one. Last, however
	// the socket ends, it gets one *messages.SocketClosed. Messages beyond a rate never reach it, nor do
	// the pings without a request_id of an admitted client that has sent nothing else for two seconds.
	Listen(deliver func(proto.Message))

	// Handled says that one delivered ClientMessage or Error has been dealt with.
	Handled()

	// Admit ends the handshake, once it is known whether the hello's token holds a seat. If the
	// connection limits leave no room for such a client, it closes the socket as busy and returns false.
	Admit(seated bool) bool

	// Send queues messages in order. For a client that is behind, a newer state takes the place of one that
	// still waits, and old chat and notices are dropped. A client that stops reading is closed.
	Send(messages ...*messages.ServerMessage)

	// Close sends what is queued, then the reason's error if it has one, and closes.
	Close(Reason)
}

// RouteOf returns the number that a client has put in its socket's URL for a load balancer to hash, or 0.
// Sockets with the same route reach the same node.
func RouteOf(s Socket) int32 {
	if routed, ok := s.(interface{ Route() int32 }); ok {
		return routed.Route()
	}
	return 0
}

// Reason is why an actor closes its socket.
type Reason uint8

const (
	// Replaced means that the same token has connected elsewhere.
	Replaced Reason = iota + 1
	// Crashed means that the connection's actor is gone. The client should return.
	Crashed
	// Unanswered means that the client's seat or table could not be reached in time. It is told "busy".
	Unanswered
	// Unreachable means that this node of a cluster cannot reach the table. The client should return, to any node.
	Unreachable
	// InTheWay means that the server is overloaded, and has too many clients without a table. It is told "busy".
	InTheWay
)
