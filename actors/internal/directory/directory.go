// Package directory is the actor that takes a message to the node of a cluster that owns its lobby,
// and keeps its sender. No move passes through it.
//
// It owns nothing: a restart loses only the message that caused it, which its sender repeats.
package directory

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/cluster"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Spec returns the actor.
func Spec(node *cluster.Node) supervision.Spec {
	return supervision.Spec{Kind: cluster.DirectoryName, Policy: supervision.Restart, New: func() actor.Actor { return &directory{node: node} }}
}

type directory struct {
	node   *cluster.Node
	status *messages.NodeStatus
}

func (d *directory) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.Enter:
		if last := msg.LastLobby; last != nil && d.status.GetStorageDegraded() {
			// Only the database knows the owner. The lobby where it was can at least say that it waits.
			ctx.Forward(actor.NewPID(last.Address, last.Id))
			return
		}
		d.route(ctx, msg.Code, msg.GetCreate() != nil)
	case *messages.Request:
		d.route(ctx, msg.Code, false)
	case *messages.CloseLobby:
		d.route(ctx, msg.Code, false)
	case *messages.NodeBeat:
		d.node.Hear(msg)
	case *messages.NodeStatus:
		d.status = msg
		d.node.Observe(msg)
	}
}

func (d *directory) route(ctx actor.Context, code string, create bool) {
	root, message, sender := ctx.ActorSystem().Root, ctx.Message(), ctx.Sender()
	d.node.Find(code, create, func(lobbies *actor.PID) {
		if lobbies != nil {
			root.RequestWithCustomSender(lobbies, message, sender)
		} else if sender != nil {
			root.Send(sender, &messages.Unreachable{})
		}
	})
}
