// Package clients is the list of a node's welcomed connections. It keeps each token on one socket,
// and lets admission and the cluster send a message to all.
//
// It is no actor, so that no crash can lose it and no hello queues behind another. The connection
// limits bound it.
package clients

import (
	"sync"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/play/table"
	"github.com/wizard/wizard/messages"
)

// List is safe for concurrent use, and its zero value is empty.
type List struct {
	mu       sync.Mutex
	byPlayer map[string]client
	status   *messages.NodeStatus
	route    atomic.Int32
}

type client struct {
	connection *actor.PID
	socket     *table.Socket
}

// Add makes a connection the player's, if it replaces the one that the player has. It returns
// whichever of the two has lost, if any. The socket must not change afterwards.
func (l *List) Add(player string, connection *actor.PID, socket *table.Socket) (loser *actor.PID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	holder, held := l.byPlayer[player]
	if held && !socket.Replaces(*holder.socket) {
		return connection
	}
	if l.byPlayer == nil {
		l.byPlayer = map[string]client{}
	}
	l.byPlayer[player] = client{connection, socket}
	return holder.connection
}

// Remove forgets a connection, unless another has replaced it.
func (l *List) Remove(player string, connection *actor.PID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byPlayer[player].connection == connection {
		delete(l.byPlayer, player)
	}
}

// Len is the number of connections.
func (l *List) Len() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.byPlayer)
}

// All returns the connections.
func (l *List) All() []*actor.PID {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := make([]*actor.PID, 0, len(l.byPlayer))
	for _, c := range l.byPlayer {
		all = append(all, c.connection)
	}
	return all
}

// Retain keeps the status that admission is about to send to all, for those who come later.
func (l *List) Retain(status *messages.NodeStatus) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.status = status
}

// Retained returns it. Called after Add, it lets no change be missed.
func (l *List) Retained() *messages.NodeStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.status == nil {
		return &messages.NodeStatus{Status: &messages.ServerStatus{Load: messages.Load_LOAD_NORMAL}}
	}
	return l.status
}

// NoteRoute takes the route by which a client has come. A node learns in this way how the load balancer
// reaches it, and keeps the latest, since that changes as nodes come and go.
func (l *List) NoteRoute(route int32) {
	if route != 0 {
		l.route.Store(route)
	}
}

// Route returns a route that leads to this node, or 0. A node under load gives none: players who have
// left it for being slow would be sent straight back.
func (l *List) Route() int32 {
	if l.Retained().Status.GetLoad() > messages.Load_LOAD_NORMAL {
		return 0
	}
	return l.route.Load()
}
