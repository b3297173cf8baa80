package loadtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/ops/config"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	orderInterval = 500 * time.Millisecond
	// overtime is how long after the duration a node may take to finish, besides its players' leaving.
	overtime = time.Minute
)

// Surroundings are what a run needs besides its options.
type Surroundings struct {
	// Remote describes the coordinator's own endpoint, which it opens only with Options.Nodes.
	Remote config.Remote
	Log    zerolog.Logger
	// Progress, if set, is called with each second of the run, in order.
	Progress func(Point)
}

// Run plays a run to its end, or ends it in good order when ctx does. It returns an error only if the
// run could not begin: what goes wrong afterwards is in the report.
func Run(ctx context.Context, options Options, with Surroundings) (*Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	plan, _ := readPlan(options.plans()[0])
	probe, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", hostPort(plan.target))
	if err != nil {
		return nil, fmt.Errorf("no server answers at %s: %w", plan.target, err)
	}
	_ = probe.Close()

	system := supervision.NewSystem(supervision.Options{Log: with.Log})
	if len(options.Nodes) > 0 {
		endpoint, err := system.StartRemote(with.Remote)
		if err != nil {
			return nil, err
		}
		defer endpoint.Shutdown(false)
	}
	defer func() { _ = stopSystem(system) }()

	c := newCoordinator(system, options, with)
	if err := c.rollCall(ctx); err != nil {
		return nil, err
	}
	health, stop := watchHealth(plan.target)
	defer stop()
	c.ledger = newLedger(options, plan, health, with.Progress)
	c.conduct(ctx, plan.ramp()+options.Duration+overtime+time.Duration((options.Games+options.crowd())*options.Humans)*leaveSpacing)
	return c.ledger.report(c.shares, ctx.Err() != nil), nil
}

// coordinator sends the orders and collects the ticks. It belongs to Run's goroutine, and its actor
// only passes messages on.
type coordinator struct {
	system *supervision.System
	log    zerolog.Logger
	self   *actor.PID
	inbox  chan any
	remote bool
	run    string
	shares []*share
	ledger *ledger
}

// share is one node's part in the run.
type share struct {
	NodeReport
	pid   *actor.PID
	plan  *messages.LoadtestPlan
	heard time.Time // zero until the node has answered
	next  int32     // the first tick that has not arrived
	queue []*messages.LoadtestTick
	done  bool // it has finished, or is lost
	usage usage
}

func newCoordinator(system *supervision.System, options Options, with Surroundings) *coordinator {
	c := &coordinator{system: system, log: with.Log, remote: len(options.Nodes) > 0, inbox: make(chan any, 1024)}
	for i, plan := range options.plans() {
		s := &share{plan: plan, NodeReport: NodeReport{Address: "local", Games: int(plan.Games)}, usage: usage{lag: newHistogram()}}
		if c.remote {
			s.Address, s.pid = options.Nodes[i], actor.NewPID(options.Nodes[i], nodeName)
		} else {
			s.pid = spawnNode(system, with.Log, false)
		}
		c.shares = append(c.shares, s)
	}
	// The name is new for each run, so that an earlier run's nodes cannot reach this one.
	c.self = system.Spawn(supervision.Spec{Kind: "coordinator", Name: "coordinator-" + rand.Text(), Policy: supervision.Resume,
		New: func() actor.Actor { return relay{c.inbox} }})
	return c
}

type relay struct{ inbox chan<- any }

func (r relay) Receive(ctx actor.Context) {
	switch msg := ctx.Message().(type) {
	case *actor.PID:
		ctx.Watch(msg)
	case *messages.LoadtestNews, *actor.Terminated:
		select {
		case r.inbox <- msg:
		default: // ticks are sent until they are confirmed, and a dead node falls silent
		}
	}
}

// rollCall waits for every node to answer, so that a run starts everywhere at once or not at all.
func (c *coordinator) rollCall(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lease)
	defer cancel()
	again := time.NewTicker(orderInterval)
	defer again.Stop()
	absent := slices.Clone(c.shares)
	for c.order(false); len(absent) > 0; {
		select {
		case msg := <-c.inbox:
			if s := c.sender(msg); s != nil {
				absent = slices.DeleteFunc(absent, func(other *share) bool { return other == s })
			}
		case <-again.C:
			c.order(false)
		case <-ctx.Done():
			if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return errors.New("interrupted")
			}
			var names []string
			for _, s := range absent {
				names = append(names, s.Address)
			}
			return fmt.Errorf("no load node answers at %s: check that it runs, has the same AI_SHARED_SECRET, and can reach %s",
				strings.Join(names, ", "), c.system.Address())
		}
	}
	return nil
}

func (c *coordinator) sender(msg any) *share {
	if news, ok := msg.(*messages.LoadtestNews); ok && news.Node >= 0 && int(news.Node) < len(c.shares) {
		return c.shares[news.Node]
	}
	return nil
}

func (c *coordinator) order(stop bool) {
	for i, s := range c.shares {
		if !s.done {
			c.orderOne(i, stop)
		}
	}
}

func (c *coordinator) orderOne(node int, stop bool) {
	s := c.shares[node]
	order := &messages.LoadtestOrder{Run: c.run, Node: int32(node), NextTick: s.next, Stop: stop}
	if c.run != "" && s.next == 0 {
		order.Plan = s.plan
	}
	c.system.Root.RequestWithCustomSender(s.pid, order, c.self)
}

// conduct returns when every node has finished or is lost.
func (c *coordinator) conduct(ctx context.Context, longest time.Duration) {
	c.run = rand.Text()
	start := time.Now()
	for _, s := range c.shares {
		s.heard = start
		c.system.Root.Send(c.self, s.pid)
	}
	again := time.NewTicker(orderInterval)
	defer again.Stop()
	for c.order(false); slices.ContainsFunc(c.shares, func(s *share) bool { return !s.done }); c.ledger.collect(c.shares) {
		select {
		case msg := <-c.inbox:
			c.hear(msg, time.Since(start))
		case <-again.C:
			c.order(ctx.Err() != nil)
			for _, s := range c.shares {
				if c.remote && time.Since(s.heard) > lease {
					c.lose(s, time.Since(start), "it has stopped answering")
				} else if c.remote && time.Since(start) > longest {
					c.lose(s, time.Since(start), "it has not finished")
				}
			}
		}
	}
}

func (c *coordinator) hear(msg any, at time.Duration) {
	if gone, ok := msg.(*actor.Terminated); ok {
		for _, s := range c.shares {
			if s.pid.Equal(gone.Who) {
				c.lose(s, at, "its connection has ended")
			}
		}
	}
	s := c.sender(msg)
	if s == nil || s.done {
		return
	}
	news := msg.(*messages.LoadtestNews)
	if news.Refusal != "" {
		c.lose(s, at, printable(news.Refusal))
	}
	s.heard = time.Now()
	for _, tick := range news.Ticks {
		if tick.Index == s.next && !s.done {
			s.next, s.queue, s.done = s.next+1, append(s.queue, tick), tick.Last
		}
	}
	if s.done && s.Lost == "" {
		c.orderOne(int(news.Node), true) // confirms the last tick
	}
}

func (c *coordinator) lose(s *share, at time.Duration, why string) {
	if !s.done {
		s.done, s.Lost = true, fmt.Sprintf("after %.0f s: %s", at.Seconds(), why)
		c.log.Warn().Str("node", s.Address).Int("games", s.Games).Str("why", why).Msg("a load node is lost")
	}
}
