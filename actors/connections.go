package actors

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// maxWaitingSockets have been upgraded and have no actor yet. One more is told "busy".
const maxWaitingSockets = 4096

// Connections returns the parent of all connections, and the function that hands it a socket.
//
// It only spawns and supervises, and resumes after a panic, since a restart would stop its children.
// A socket is no message, so it waits in a queue that any message drains.
func Connections(env *Env) (spec supervision.Spec, accept func(socket.Socket) bool) {
	waiting := make(chan socket.Socket, maxWaitingSockets)
	receive := func(ctx actor.Context) {
		switch msg := ctx.Message().(type) {
		case *actor.Started:
			supervision.Hurry(ctx, true) // or a crowd that returns after a restart would fill the queue
		case *actor.Stopping, *actor.Stopped:
			return
		case *messages.Probe:
			ctx.Respond(msg)
		}
		for range len(waiting) {
			env.System.SpawnChild(ctx, Connection(env, <-waiting))
		}
	}
	accept = func(s socket.Socket) bool {
		select {
		case waiting <- s:
			env.System.Root.Send(env.Connections, &messages.SocketsWaiting{})
			return true
		default:
			return false
		}
	}
	return supervision.Spec{Kind: "connections", Policy: supervision.Resume,
		New: func() actor.Actor { return actor.ReceiveFunc(receive) }}, accept
}
