package loadtest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wizard/wizard/messages"
)

// A node is the limit if it runs out of files or ports, if it has no CPU to spare, or if its own
// lateness is noticeable and makes up half of the latency, or is so great that it cannot keep the pace.
const (
	limitingCPU   = 0.9
	noticeableLag = 10.0 // ms
	greatLag      = 500.0
)

// ledger merges the nodes' ticks into points, phases and totals.
type ledger struct {
	options  Options
	plan     *plan
	level    func() string
	progress func(Point)

	games, crowd                   *counts
	latency, crowdLatency, returns histogram
	second, secondReturns, lag     histogram // of one point
	started                        time.Time
	versions                       []string
	phases                         []*phaseLedger
	problems                       []string
	timeline                       []Point
}

type phaseLedger struct {
	Phase
	latency histogram
}

// usage is what the ledger keeps for each node.
type usage struct {
	running, crowdRunning, away int64
	cpu                         float64 // summed over ticks
	ticks                       int
	lag                         histogram
	exhausted                   bool
}

func newLedger(options Options, plan *plan, level func() string, progress func(Point)) *ledger {
	return &ledger{options: options, plan: plan, level: level, progress: progress, games: newCounts(), crowd: newCounts(),
		latency: newHistogram(), crowdLatency: newHistogram(), returns: newHistogram(),
		second: newHistogram(), secondReturns: newHistogram(), lag: newHistogram(), started: time.Now().Truncate(time.Second)}
}

// collect makes a point of each tick that every node has either sent or will never send.
func (l *ledger) collect(shares []*share) {
	for slices.ContainsFunc(shares, func(s *share) bool { return len(s.queue) > 0 }) &&
		!slices.ContainsFunc(shares, func(s *share) bool { return len(s.queue) == 0 && !s.done }) {
		l.addPoint(shares)
	}
}

func (l *ledger) addPoint(shares []*share) {
	point := Point{Level: l.level()}
	point.Phase, point.At = l.plan.tick(len(l.timeline))
	phase := l.phaseOf(point)
	l.second.Reset()
	l.secondReturns.Reset()
	l.lag.Reset()
	for _, s := range shares {
		if len(s.queue) > 0 {
			l.addTick(s, s.queue[0], phase, &point)
			s.queue = s.queue[1:]
		}
	}
	point.Latency, point.Lag = l.second.latency(), l.lag.latency().P99
	point.Returns, point.ReturnTime = l.secondReturns.TotalCount(), l.secondReturns.latency()
	phase.Moves += point.Moves
	phase.TableMoves += point.TableMoves
	l.timeline = append(l.timeline, point)
	if l.progress != nil {
		l.progress(point)
	}
}

func (l *ledger) phaseOf(point Point) *phaseLedger {
	if n := len(l.phases); n == 0 || l.phases[n-1].Name != point.Phase && point.Phase != PhaseLeaving {
		l.phases = append(l.phases, &phaseLedger{Phase: Phase{Name: point.Phase}, latency: newHistogram()})
	}
	phase := l.phases[len(l.phases)-1]
	if point.Phase != PhaseLeaving {
		var before time.Duration
		if n := len(l.timeline); n > 0 {
			before = l.timeline[n-1].At
		}
		phase.Seconds = round(phase.Seconds+(point.At-before).Seconds(), 3)
	}
	return phase
}

func (l *ledger) addTick(s *share, tick *messages.LoadtestTick, phase *phaseLedger, point *Point) {
	games, crowd, use := tick.GetGames(), tick.GetCrowd(), &s.usage
	addCounts(l.games, games)
	addCounts(l.crowd, crowd)
	err := errors.Join(merge(games.GetLatency(), l.latency, l.second, phase.latency), merge(crowd.GetLatency(), l.crowdLatency),
		merge(games.GetReturns(), l.returns, l.secondReturns), merge(tick.Lag, l.lag, use.lag))
	if err != nil {
		l.fail(kindGenerator, s.Address+": "+err.Error())
	}
	for _, problem := range tick.Problems[:min(len(tick.Problems), max(0, maxProblems-len(l.problems)))] {
		l.problems = append(l.problems, printable(problem))
	}
	l.noteVersion(printable(games.GetServerVersion()))

	s.Players, s.Moves = max(s.Players, int(tick.Players)), s.Moves+games.GetMoves()
	use.running, use.crowdRunning, use.away = use.running+games.GetRunning(), use.crowdRunning+crowd.GetRunning(), use.away+games.GetAway()
	use.exhausted = use.exhausted || games.GetErrors()[kindGenerator]+crowd.GetErrors()[kindGenerator] > 0
	if point.Phase != PhaseLeaving && !tick.Last {
		use.cpu, use.ticks = use.cpu+tick.Cpu, use.ticks+1
	}

	point.Running, point.CrowdRunning, point.Away = point.Running+use.running, point.CrowdRunning+use.crowdRunning, point.Away+use.away
	point.Moves, point.TableMoves = point.Moves+games.GetMoves(), point.TableMoves+games.GetTableMoves()
	point.ReturnsFailed += games.GetReturnsFailed()
	point.Refusals += sum(games.GetRefusals()) + sum(crowd.GetRefusals())
	point.Errors += sum(games.GetErrors()) + sum(crowd.GetErrors())
}

// maxVersions is enough for a cluster that is upgraded during the run.
const maxVersions = 4

func (l *ledger) noteVersion(version string) {
	if version != "" && len(l.versions) < maxVersions && !slices.Contains(l.versions, version) {
		l.versions = append(l.versions, version)
	}
}

func (l *ledger) fail(kind, problem string) {
	bump(l.games.Errors, kind, 1)
	l.problems = slices.Insert(l.problems[:min(len(l.problems), maxProblems-1)], 0, kind+": "+problem)
}

func (l *ledger) report(shares []*share, interrupted bool) *Report {
	r := &Report{
		URL: l.plan.target.String(), Scenario: l.options.Scenario, Load: l.options.load(), StartedAt: l.started,
		ServerVersion: strings.Join(l.versions, ", "), Timeline: append([]Point{}, l.timeline...), Interrupted: interrupted,
		Moves: l.games.Moves, TableMoves: l.games.TableMoves, Latency: l.latency.latency(), Phases: []Phase{},
		Returns: l.returns.TotalCount(), ReturnsFailed: l.games.ReturnsFailed, ReturnTime: l.returns.latency(),
	}
	for _, s := range shares {
		if s.Lost != "" {
			l.fail(kindNodeLost, fmt.Sprintf("%s, with %d of the games, %s", s.Address, s.Games, s.Lost))
		}
		node := s.NodeReport
		node.CPU, node.Lag = round(s.usage.cpu/float64(max(1, s.usage.ticks)), 3), s.usage.lag.latency()
		node.Limit = limitOf(node, s.usage.exhausted, r.Latency)
		r.Nodes, r.GeneratorLimited = append(r.Nodes, node), r.GeneratorLimited || node.Limit != ""
	}
	for _, phase := range l.phases {
		phase.Latency = phase.latency.latency()
		r.Phases = append(r.Phases, phase.Phase)
	}
	all := newCounts()
	addCounts(all, l.games)
	addCounts(all, l.crowd)
	r.GamesStarted, r.GamesRefused, r.GamesFinished, r.ConnectionsLost = all.GamesStarted, all.GamesRefused, all.GamesFinished, all.ConnectionsLost
	r.Pings, r.MovesPerSecond, r.LongestStandstill = all.Pings, movesPerSecond(r.Phases), l.games.LongestStandstillMs
	r.Refusals, r.ErrorKinds, r.Errors, r.Problems = all.Refusals, all.Errors, sum(all.Errors), append([]string{}, l.problems...)
	if size := l.options.crowd(); size > 0 {
		r.Crowd = &Crowd{Size: size, GamesStarted: l.crowd.GamesStarted, GamesRefused: l.crowd.GamesRefused, Moves: l.crowd.Moves,
			Latency: l.crowdLatency.latency(), Connections: l.crowd.Connections, FloodMessages: l.crowd.FloodMessages, Refusals: l.crowd.Refusals}
	}
	r.Verdict = judge(r, l.options.Thresholds)
	return r
}

func limitOf(node NodeReport, exhausted bool, latency Latency) string {
	switch {
	case exhausted:
		return "it ran out of files, ports or source addresses"
	case node.CPU >= limitingCPU:
		return fmt.Sprintf("it used %.0f %% of its CPU", 100*node.CPU)
	case node.Games > 0 && node.Lag.P99 >= min(max(noticeableLag, latency.P99/2), greatLag):
		return fmt.Sprintf("it was itself %.0f ms late at p99", node.Lag.P99)
	}
	return ""
}
