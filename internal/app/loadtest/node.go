package loadtest

import (
	"context"
	"maps"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	nodeName = "loadnode"
	maxRuns  = 8 // on one node at a time
)

// ServeNode is a load node until ctx ends. It plays the runs that coordinators with the secret send it.
func ServeNode(ctx context.Context, settings config.Remote, log zerolog.Logger) error {
	system := supervision.NewSystem(supervision.Options{Log: log})
	endpoint, err := system.StartRemote(settings)
	if err != nil {
		return err
	}
	defer endpoint.Shutdown(false)
	spawnNode(system, log, true)
	<-ctx.Done()
	return stopSystem(system)
}

func stopSystem(system *supervision.System) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return system.Stop(ctx)
}

// node spawns a crew for each run that it is sent, and passes the run's orders on. Unlike the library's
// activator it takes a plan with the request, and a repeated request spawns nothing. It resumes after a
// panic, since a restart would stop its crews.
type node struct {
	system *supervision.System
	log    zerolog.Logger
	leased bool
	crews  map[string]*actor.PID // by run
}

func spawnNode(system *supervision.System, log zerolog.Logger, leased bool) *actor.PID {
	n := &node{system: system, log: log, leased: leased, crews: map[string]*actor.PID{}}
	return system.Spawn(supervision.Spec{Kind: nodeName, Policy: supervision.Resume, New: func() actor.Actor { return n }})
}

func (n *node) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *messages.LoadtestOrder:
		if ctx.Sender() != nil {
			n.take(ctx, msg)
		}
	case *actor.Terminated:
		maps.DeleteFunc(n.crews, func(_ string, crew *actor.PID) bool { return crew.Equal(msg.Who) })
	}
}

func (n *node) take(ctx actor.Context, order *messages.LoadtestOrder) {
	refusal := ""
	switch {
	case order.Run == "" || n.crews[order.Run] != nil:
	case order.Plan == nil:
		refusal = "it no longer has this run"
	case len(n.crews) >= maxRuns:
		refusal = "it is busy with other runs"
	default:
		refusal = n.spawnCrew(ctx, order)
	}
	if crew := n.crews[order.Run]; crew != nil {
		ctx.Send(crew, order)
		return
	}
	ctx.Respond(&messages.LoadtestNews{Node: order.Node, Refusal: refusal})
}

func (n *node) spawnCrew(ctx actor.Context, order *messages.LoadtestOrder) (refusal string) {
	plan, err := readPlan(order.Plan)
	if err != nil {
		return err.Error()
	}
	c := &crew{system: n.system, log: n.log.With().Str("run", order.Run).Logger(), plan: plan, node: order.Node, leased: n.leased, coordinator: ctx.Sender()}
	n.crews[order.Run] = n.system.SpawnChild(ctx, supervision.Spec{Kind: "crew", Policy: supervision.Stop, New: func() actor.Actor { return c }})
	return ""
}
