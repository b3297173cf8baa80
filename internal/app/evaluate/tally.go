package evaluate

import (
	"math"
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/wizard/wizard/internal/play/rules"
)

// tally sums games, which it is given in order.
type tally struct {
	plan   *Plan
	agents []*agentTally
	// rotations holds the games so far on the current sequence of deals.
	rotations []*result
}

type agentTally struct {
	name               string
	seats              int
	moves, fallbacks   int
	wins, score, exact mean
	exactByRound       []mean
	times              *hdrhistogram.Histogram
	time               time.Duration
}

// wholeWin can be shared among any number of seats.
const wholeWin = 60

func newTally(p *Plan) *tally {
	t := &tally{plan: p}
	for _, e := range p.Seats {
		i := slices.IndexFunc(t.agents, func(a *agentTally) bool { return a.name == e.Name })
		if i < 0 {
			i = len(t.agents)
			t.agents = append(t.agents, &agentTally{
				name: e.Name, exactByRound: make([]mean, p.Options.RoundsFor(len(p.Seats))),
				times: hdrhistogram.New(1, int64(time.Minute), 3),
			})
		}
		t.agents[i].seats++
	}
	return t
}

func (t *tally) add(r *result) {
	rotations := t.plan.Rotations()
	t.rotations = append(t.rotations, r)
	if len(t.rotations) == min(rotations, t.plan.Games-r.deals*rotations) {
		for _, a := range t.agents {
			a.add(t.rotations)
		}
		t.rotations = nil
	}
}

// add takes all the games on one sequence of deals. They are one sample, since they share their luck.
func (a *agentTally) add(games []*result) {
	var wins, score, exact int
	var exactByRound [rules.MaxCards]int
	for _, r := range games {
		board := r.game.Scoreboard()
		for seat, name := range r.names[:r.game.Seats()] {
			if name != a.name {
				continue
			}
			a.moves += r.moves[seat]
			a.fallbacks += r.fallbacks[seat]
			wins += shareOfWin(&r.game, seat)
			score += r.game.Total(seat)
			for round, line := range board {
				if line.Bids[seat] == line.Tricks[seat] {
					exact++
					exactByRound[round]++
				}
			}
			for _, took := range r.times[seat] {
				a.time += took
				_ = a.times.RecordValue(int64(min(max(took, 0), time.Minute))) // in range, so it cannot fail
			}
		}
	}
	played := len(games) * a.seats
	a.wins.add(wins, played*wholeWin)
	a.score.add(score, played)
	a.exact.add(exact, played*len(a.exactByRound))
	for round := range a.exactByRound {
		a.exactByRound[round].add(exactByRound[round], played)
	}
}

func shareOfWin(g *rules.Game, seat int) int {
	if g.Place(seat) != 1 {
		return 0
	}
	winners := 0
	for other := range g.Seats() {
		if g.Place(other) == 1 {
			winners++
		}
	}
	return wholeWin / winners
}

// mean is the ratio of two sums over independent samples.
type mean struct{ samples, x, n, xx, xn, nn int64 }

func (m *mean) add(sum, count int) {
	x, n := int64(sum), int64(count)
	*m = mean{m.samples + 1, m.x + x, m.n + n, m.xx + x*x, m.xn + x*n, m.nn + n*n}
}

func (m *mean) value() float64 { return float64(m.x) / float64(m.n) }

// margin is half the width of the 95 % confidence interval, or nil for a single sample.
func (m *mean) margin() *float64 {
	if m.samples < 2 {
		return nil
	}
	ratio, k := m.value(), float64(m.samples)
	squares := float64(m.xx) - 2*ratio*float64(m.xn) + ratio*ratio*float64(m.nn)
	return new(student(m.samples-1) * math.Sqrt(max(squares, 0)*k/(k-1)) / float64(m.n))
}

// student is the 97.5th percentile of Student's t, within 1 %.
func student(freedom int64) float64 {
	if few := [...]float64{1: 12.706, 2: 4.303, 3: 3.182}; freedom < int64(len(few)) {
		return few[freedom]
	}
	f := float64(freedom)
	return 1.96 + 2.372/f + 2.823/(f*f) + 2.556/(f*f*f)
}
