package supervision

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"
)

// node is one actor across its restarts.
type node struct {
	system *System
	spec   Spec
	panics atomic.Int32
	// highPriority is what the actor last told Hurry.
	highPriority atomic.Bool

	// Only the actor itself writes these.
	path     string
	history  history
	stopping bool
}

// guard stands between Proto.Actor and one instance of an actor.
type guard struct {
	*node
	instance actor.Actor
	// Proto.Actor delivers Terminated even to an instance that has panicked, and everything to one that
	// waits for its children to stop. A child spawned then would block the restart or the stop for good.
	retired bool
}

func (g *guard) Receive(ctx actor.Context) {
	switch ctx.Message().(type) {
	case *actor.Started:
		g.start(ctx)
	case *actor.Stopping:
		g.stopping, g.retired = true, true
		g.deliverLast(ctx)
	case *actor.Restarting:
		g.deliverLast(ctx)
	case *actor.Stopped:
		g.deliverLast(ctx)
		g.unregister(ctx)
	default:
		if !g.retired {
			g.deliver(ctx)
		}
	}
}

func (g *guard) start(ctx actor.Context) {
	if g.stopping {
		// A delayed restart has overtaken a stop, and Proto.Actor has revived the actor.
		g.retired = true
		ctx.Stop(ctx.Self())
		return
	}
	if g.path == "" {
		g.system.mu.Lock()
		g.path = ctx.Self().Id
		g.system.nodes[g.node] = struct{}{}
		g.system.mu.Unlock()
	}
	g.deliver(ctx)
}

func (g *guard) deliver(ctx actor.Context) {
	defer func() {
		reason := recover()
		if reason == nil {
			return
		}
		line := g.report(ctx, reason)
		if g.spec.Policy == Resume {
			line.Str("then", "resume").Msg("actor panicked")
			return
		}
		g.retired = true
		delay, restart := g.history.decide(g.spec.Policy, time.Now())
		if restart {
			line.Str("then", "restart").Dur("after", delay).Msg("actor panicked")
		} else {
			line.Str("then", "stop").Msg("actor panicked")
		}
		panic(directive{delay: delay, restart: restart})
	}()
	if g.instance == nil {
		g.instance = g.spec.New()
	}
	g.receive(ctx)
}

// deliverLast delivers one of an instance's last messages. A panic must not reach Proto.Actor here: one in
// Stopping would revive the actor, and after one in Stopped its parent would never be told.
func (g *guard) deliverLast(ctx actor.Context) {
	defer g.ignorePanic(ctx)
	if g.instance != nil {
		g.receive(ctx)
	}
}

func (g *guard) unregister(ctx actor.Context) {
	defer g.ignorePanic(ctx)
	g.system.mu.Lock()
	_, living := g.system.nodes[g.node]
	delete(g.system.nodes, g.node)
	g.system.mu.Unlock()
	if living && g.spec.Cleanup != nil {
		g.spec.Cleanup()
	}
}

func (g *guard) ignorePanic(ctx actor.Context) {
	if reason := recover(); reason != nil {
		g.report(ctx, reason).Str("then", "ignore").Msg("actor panicked")
	}
}

func (g *guard) receive(ctx actor.Context) {
	if intercept := g.system.options.Intercept; intercept != nil {
		intercept(g.spec.Kind, ctx.Self(), ctx.Message())
	}
	g.instance.Receive(ctx)
}

// report counts a panic and begins its log line. That names only the message's type, since the
// message may hold a token or a hand.
func (g *guard) report(ctx actor.Context, reason any) *zerolog.Event {
	count := g.panics.Add(1)
	if onPanic := g.system.options.OnPanic; onPanic != nil {
		onPanic(g.spec.Kind)
	}
	return g.system.options.Log.Error().
		Str("kind", g.spec.Kind).Str("actor", ctx.Self().Id).Type("on", ctx.Message()).
		Str("panic", fmt.Sprint(reason)).Int32("panics", count).Bytes("stack", debug.Stack())
}

// directive is what a guard has decided about a panic. It travels to the parent as the failure's reason.
type directive struct {
	delay   time.Duration
	restart bool
}

// strategy carries directives out. It never escalates: at the top of the tree that ends the process.
type strategy struct{}

func (strategy) HandleFailure(_ *actor.ActorSystem, parent actor.Supervisor, child *actor.PID, _ *actor.RestartStatistics, reason, _ any) {
	if d, _ := reason.(directive); d.restart {
		time.AfterFunc(d.delay, func() { parent.RestartChildren(child) })
		return
	}
	parent.StopChildren(child)
}
