package connection

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
)

// suggestRoute tells a player whose table runs on another node how to connect to that one, which saves
// every message of the game a hop. A client that has sent no route would not know what to do with it,
// and a server under load can do without the handshake.
func (c *connection) suggestRoute(lobby *actor.PID, attached *messages.Attached) {
	own := socket.RouteOf(c.socket)
	if !attached.Seated || lobby.Address == c.self.Address || own == 0 || attached.Route == 0 || attached.Route == own ||
		c.status.Status.GetLoad() > messages.Load_LOAD_NORMAL {
		return
	}
	c.socket.Send(&messages.ServerMessage{Kind: &messages.ServerMessage_Reroute{Reroute: &messages.Reroute{Route: attached.Route}}})
}
