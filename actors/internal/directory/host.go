package directory

import (
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors/internal/clients"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/messages"
)

// evictWithin bounds the wait for `lobbies`. A copy that outlives it can store nothing, and stops at its next commit.
const evictWithin = time.Minute

// Host passes the cluster's news on to this node's actors.
type Host struct {
	Root               *actor.RootContext
	Lobbies, Admission *actor.PID
	Clients            *clients.List
}

// LobbiesLost stops every lobby on this node. It asks until `lobbies` has heard, since a panic there drops a message.
func (h Host) LobbiesLost() {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), evictWithin)
		defer cancel()
		_, _ = ask.Wait[*messages.Evict](ctx, h.Root, h.Lobbies, &messages.Evict{})
	}()
}

// CutOff sends the clients to other nodes.
func (h Host) CutOff() { h.tellClients(&messages.Unreachable{}) }

// Relink has lobbies and connections renew their watches on that node.
func (h Host) Relink(address string) {
	relink := &messages.Relink{Address: address}
	h.Root.Send(h.Lobbies, relink)
	h.tellClients(relink)
}

// RoomElsewhere lets admission offer games that another node will take.
func (h Host) RoomElsewhere(found bool) {
	h.Root.Send(h.Admission, &messages.RoomElsewhere{Found: found})
}

func (h Host) tellClients(message any) {
	for _, connection := range h.Clients.All() {
		h.Root.Send(connection, message)
	}
}
