package loadtest

import (
	"context"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
)

const (
	// lease is how long a node and its coordinator go on without hearing from each other.
	lease = 10 * time.Second
	// leaveSpacing is the average time between two players leaving at the end.
	leaveSpacing = 500 * time.Microsecond
	// crowdArrival is the time over which an overload's games are offered.
	crowdArrival = 2 * time.Second
	// shortestTable keeps a table that fails at once from being replaced in a tight loop.
	shortestTable = time.Second
)

// crew is one run on one node. It spawns the players over the ramp, replaces tables that end, starts
// the disturbance, and cuts the ticks. It ends the run when its time is up, when told to, or when the
// coordinator is gone. It is never restarted: after a panic the coordinator reports the node as lost.
type crew struct {
	system *supervision.System
	log    zerolog.Logger
	plan   *plan
	node   int32
	// leased is false where the coordinator is in the same process, and cannot die alone.
	leased bool

	ctx         actor.Context
	now, start  time.Time
	alarm       alarm
	coordinator *actor.PID // nil once it is gone
	heard       time.Time

	games, crowd *tally
	meter        *meter
	waves        []*wave
	vacant       []*slot            // in the order in which they may be filled
	players      map[string]*slot   // by actor ID
	calm         context.CancelFunc // ends a storm or flood

	phase  string
	tick   int                      // the index of the one being counted
	unsent []*messages.LoadtestTick // not yet confirmed; the lease bounds them
	over   bool                     // the last tick has been cut
}

// wave opens a number of tables at even intervals.
type wave struct {
	tally         *tally
	from          sources
	first         int
	count, opened int
	start         time.Time
	length        time.Duration
}

func (w *wave) next() time.Time {
	if w.opened == w.count {
		return time.Time{}
	}
	return w.start.Add(w.length / time.Duration(w.count) * time.Duration(w.opened))
}

// slot is a place for one table at a time.
type slot struct {
	wave    *wave
	number  int
	players []*actor.PID
	alive   int
	// fillAt is the earliest time for the next table.
	fillAt time.Time
}

func (c *crew) Receive(ctx actor.Context) {
	c.ctx, c.now = ctx, time.Now()
	switch msg := ctx.Message().(type) {
	case *actor.Started:
		c.begin()
	case *actor.Stopping:
		c.alarm.timer.Stop()
		c.calm()
		c.meter.stop()
		return
	case *messages.LoadtestOrder:
		c.obey(msg)
	case *actor.Terminated:
		c.onTerminated(msg.Who)
	case *messages.Alarm:
	default:
		return
	}
	c.act()
}

func (c *crew) begin() {
	root, self := c.system.Root, c.ctx.Self()
	c.alarm = newAlarm(func() { root.Send(self, &messages.Alarm{}) })
	c.start, c.heard, c.calm = c.now, c.now, func() {}
	c.games, c.crowd, c.players = newTally(), newTally(), map[string]*slot{}
	c.meter = startMeter(c.games)
	c.waves = []*wave{{tally: c.games, from: c.plan.from, first: int(c.plan.FirstGame), count: int(c.plan.Games), start: c.now, length: c.plan.ramp()}}
	c.phase, _ = c.plan.tick(0)
	c.ctx.Watch(c.coordinator)
	c.log.Info().Stringer("url", c.plan.target).Str("scenario", c.plan.Scenario).Int32("games", c.plan.Games).Msg("run started")
}

func (c *crew) obey(order *messages.LoadtestOrder) {
	c.heard = c.now
	for len(c.unsent) > 0 && c.unsent[0].Index < order.NextTick {
		c.unsent = c.unsent[1:]
	}
	if order.Stop {
		c.enter(PhaseLeaving)
	}
	c.report()
}

func (c *crew) report() {
	if c.coordinator != nil {
		c.ctx.Send(c.coordinator, &messages.LoadtestNews{Node: c.node, Ticks: c.unsent})
	}
}

// act does whatever is due, and sets the alarm for the rest.
func (c *crew) act() {
	if c.leased && c.now.Sub(c.heard) > lease {
		c.loseCoordinator()
	}
	deadlines := c.openTables()
	for !c.over {
		_, end := c.plan.tick(c.tick)
		c.over = c.phase == PhaseLeaving && len(c.players) == 0
		if !c.over && !due(c.start.Add(end), c.now) {
			deadlines = append(deadlines, c.start.Add(end))
			break
		}
		c.cut()
		phase, _ := c.plan.tick(c.tick)
		c.enter(phase)
	}
	if c.over && (len(c.unsent) == 0 || c.coordinator == nil) {
		c.log.Info().Msg("run ended")
		c.ctx.Stop(c.ctx.Self())
	}
	c.alarm.set(c.now, append(deadlines, c.now.Add(time.Second))...)
}

func (c *crew) cut() {
	tick := &messages.LoadtestTick{Index: int32(c.tick), Cpu: c.meter.cpu(c.now), Players: int32(len(c.players)), Last: c.over}
	var more []string
	tick.Games, tick.Lag, tick.Problems = c.games.drain()
	tick.Crowd, _, more = c.crowd.drain()
	tick.Problems = append(tick.Problems, more...)
	c.tick++
	c.unsent = append(c.unsent, tick)
	c.report()
}

func (c *crew) enter(phase string) {
	if phase == c.phase || c.phase == PhaseLeaving {
		return
	}
	switch c.phase = phase; phase {
	case PhaseDisturbed:
		c.disturb()
	case PhaseLeaving:
		c.calm()
		c.waves, c.vacant = nil, nil
		c.tellPlayers(&messages.LeaveLobby{})
	}
}

func (c *crew) tellPlayers(message any) {
	for _, player := range c.ctx.Children() {
		c.ctx.Send(player, message)
	}
}

func (c *crew) disturb() {
	var ctx context.Context
	ctx, c.calm = context.WithCancel(context.Background())
	switch c.plan.Scenario {
	case Reconnect:
		c.tellPlayers(&messages.LoadtestHangUp{})
	case Overload:
		c.waves = append(c.waves, &wave{tally: c.crowd, from: c.plan.crowdFrom, count: int(c.plan.Crowd), start: c.now,
			length: min(crowdArrival, millis(c.plan.DurationMs)/3)})
		c.ctx.Send(c.ctx.Self(), &messages.Alarm{})
	case Storm, Flood:
		for i := range int(c.plan.Crowd) {
			r := &rowdy{plan: c.plan, tally: c.crowd, from: c.plan.crowdFrom.pick(i)}
			if c.plan.Scenario == Storm {
				go r.storm(ctx)
			} else {
				go r.flood(ctx)
			}
		}
	}
}

// openTables fills the slots whose time has come, and returns when the next ones do.
func (c *crew) openTables() (next []time.Time) {
	for _, w := range c.waves {
		for ; due(w.next(), c.now); w.opened++ {
			c.fill(&slot{wave: w, number: w.first + w.opened})
		}
		next = append(next, w.next())
	}
	for len(c.vacant) > 0 && due(c.vacant[0].fillAt, c.now) {
		c.fill(c.vacant[0])
		c.vacant = c.vacant[1:]
	}
	if len(c.vacant) > 0 {
		next = append(next, c.vacant[0].fillAt)
	}
	return next
}

func (c *crew) fill(s *slot) {
	t := &table{plan: c.plan, tally: s.wave.tally, from: s.wave.from.pick(s.number),
		leaving: time.Duration(c.plan.Games+c.plan.Crowd) * time.Duration(c.plan.Humans) * leaveSpacing}
	spawn := func(p *player) *actor.PID {
		pid := c.system.SpawnChild(c.ctx, supervision.Spec{Kind: "player", Policy: supervision.Stop, New: func() actor.Actor { return p }})
		c.players[pid.Id] = s
		return pid
	}
	var guests []*actor.PID
	for i := range c.plan.Humans - 1 {
		guests = append(guests, spawn(&player{table: t, name: fmt.Sprint("Guest ", i+1)}))
	}
	host := spawn(&player{table: t, isHost: true, guests: guests})
	s.players, s.alive, s.fillAt = append(guests, host), int(c.plan.Humans), c.now.Add(shortestTable)

	// While a crowd keeps connecting, one seated player keeps proving that it can come back.
	if s.number == 0 && s.wave.tally == c.games && c.plan.Scenario != Steady && c.plan.Scenario != Reconnect {
		c.ctx.Send(host, &messages.LoadtestHangUp{Repeatedly: true})
	}
}

func (c *crew) onTerminated(who *actor.PID) {
	if c.coordinator != nil && who.Equal(c.coordinator) {
		c.loseCoordinator()
		return
	}
	s := c.players[who.Id]
	if s == nil {
		return
	}
	delete(c.players, who.Id)
	s.alive--
	// A table does not go on without one of its players.
	for _, player := range s.players {
		if c.players[player.Id] != nil {
			c.ctx.Send(player, &messages.LeaveLobby{})
		}
	}
	if s.alive == 0 && c.phase != PhaseLeaving {
		c.vacant = append(c.vacant, s)
	}
}

func (c *crew) loseCoordinator() {
	if c.coordinator != nil && !c.over {
		c.log.Warn().Int("players", len(c.players)).Msg("the coordinator is gone: stopping the players")
	}
	c.coordinator = nil
	c.enter(PhaseLeaving)
}
