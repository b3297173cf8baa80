package actors

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/cluster"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// Directory is the actor behind Env.Directory on a node of a cluster.
func Directory(node *cluster.Node) supervision.Spec {
	return supervision.Spec{Kind: cluster.DirectoryName, Policy: supervision.Restart, New: func() actor.Actor { return directory{node} }}
}

// directory takes a message to the node that owns the lobby, and keeps its sender. No move passes through it.
//
// It owns nothing: a restart loses only the message that caused it, which its sender repeats.
type directory struct{ node *cluster.Node }

func (d directory) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.Enter:
		d.route(ctx, msg.Code, msg.GetCreate() != nil)
	case *messages.CloseLobby:
		d.route(ctx, msg.Code, false)
	case *messages.NodeBeat:
		d.node.Hear(msg)
	}
}

func (d directory) route(ctx actor.Context, code string, create bool) {
	root, message, sender := ctx.ActorSystem().Root, ctx.Message(), ctx.Sender()
	d.node.Find(code, create, func(lobbies *actor.PID) {
		if lobbies != nil {
			root.RequestWithCustomSender(lobbies, message, sender)
		} else if sender != nil {
			root.Send(sender, &messages.Unreachable{})
		}
	})
}

// ClusterHost passes the cluster's news on to this node's actors.
func ClusterHost(env *Env) cluster.Host { return clusterHost{env} }

type clusterHost struct{ env *Env }

func (h clusterHost) LobbiesLost() {
	// `lobbies` compares the count on every message, so a panic there cannot drop the news.
	h.env.evictions.Add(1)
	h.env.System.Root.Send(h.env.Lobbies, ring)
}

func (h clusterHost) CutOff() { h.tellClients(&messages.Unreachable{}) }

func (h clusterHost) Relink(address string) {
	relink := &messages.Relink{Address: address}
	h.env.System.Root.Send(h.env.Lobbies, relink)
	h.tellClients(relink)
}

func (h clusterHost) tellClients(message any) {
	for _, connection := range h.env.clients.all() {
		h.env.System.Root.Send(connection, message)
	}
}
