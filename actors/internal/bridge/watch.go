package bridge

import (
	"context"
	"net"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"

	"github.com/wizard/wizard/internal/network/discover"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

// workerWatch tells the bridge which remote workers there are, which connections broke, and when
// heartbeats are due. Its zero value, for the embedded pool, does nothing.
type workerWatch struct {
	nextBeat time.Time
	cancel   func()
}

func (w *workerWatch) start(deps Deps, bridge *actor.PID) {
	root, events := deps.System.Root, deps.System.EventStream
	subscription := events.Subscribe(func(event any) {
		if lost, ok := event.(*remote.EndpointTerminatedEvent); ok {
			root.Send(bridge, &messages.WorkerLost{Address: lost.Address})
		}
	})
	ctx, cancel := context.WithCancel(context.Background())
	go discover.Watch(ctx, deps.Settings.AIWorkerAddrs, net.DefaultResolver, deps.Log, func(addresses []string) {
		root.Send(bridge, &messages.WorkersFound{Addresses: addresses})
	})
	w.nextBeat = time.Now().Add(heartbeatInterval)
	w.cancel = func() {
		cancel()
		events.Unsubscribe(subscription)
	}
}

// tick reports whether heartbeats are due, and if so takes them as sent.
func (w *workerWatch) tick(now time.Time) bool {
	if !deadline.Due(w.nextBeat, now) {
		return false
	}
	w.nextBeat = now.Add(heartbeatInterval)
	return true
}

func (w *workerWatch) stop() {
	if w.cancel != nil {
		w.cancel()
	}
}
