// Package connections is the parent of all connections.
//
// It only spawns and supervises, and resumes after a panic, since a restart would stop its children.
// A socket is no message, so it waits in a queue that any message drains.
package connections

import (
	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/network/socket"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

// maxWaiting sockets have been upgraded and have no actor yet. One more is told "busy".
const maxWaiting = 4096

// Deps is what the actor is given.
type Deps struct {
	Root *actor.RootContext
	// Self is where the actor will be.
	Self *actor.PID
	// SpawnConnection starts a socket's actor as a child of the calling one.
	SpawnConnection func(ctx actor.Context, s socket.Socket)
}

// Spec returns the actor, and the function that hands it a socket.
func Spec(deps Deps) (spec supervision.Spec, accept func(socket.Socket) bool) {
	waiting := make(chan socket.Socket, maxWaiting)
	receive := func(ctx actor.Context) {
		switch msg := ctx.Message().(type) {
		case *actor.Started:
			// Otherwise a crowd that returns after a restart would fill the queue.
			supervision.Hurry(ctx, true)
		case *actor.Stopping, *actor.Stopped:
			return
		case *messages.Probe:
			ctx.Respond(msg)
		}
		for range len(waiting) {
			deps.SpawnConnection(ctx, <-waiting)
		}
	}
	accept = func(s socket.Socket) bool {
		select {
		case waiting <- s:
			deps.Root.Send(deps.Self, &messages.SocketsWaiting{})
			return true
		default:
			return false
		}
	}
	return supervision.Spec{Kind: "connections", Policy: supervision.Resume,
		New: func() actor.Actor { return actor.ReceiveFunc(receive) }}, accept
}
