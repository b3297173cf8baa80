package evaluate

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// table plays one game after another, with a process of its own for each program.
type table struct {
	plan     *Plan
	programs map[string]*seatedProgram
}

type seatedProgram struct {
	*program.Runner
	asked bool
}

// result is a finished game. Its arrays go by seat.
type result struct {
	deals     int // the number of the sequence of deals
	game      rules.Game
	events    []*messages.Event // only for a record
	names     [rules.MaxSeats]string
	times     [rules.MaxSeats][]time.Duration
	moves     [rules.MaxSeats]int
	fallbacks [rules.MaxSeats]int
}

func newTable(p *Plan) *table {
	t := &table{plan: p, programs: map[string]*seatedProgram{}}
	for _, e := range p.Seats {
		if options, ok := p.Programs[e.Name]; ok && t.programs[e.Name] == nil {
			t.programs[e.Name] = &seatedProgram{Runner: program.Start(options)}
		}
	}
	return t
}

// close ends the programs. It is safe while a game is being played, and twice.
func (t *table) close() {
	var closing sync.WaitGroup
	for _, p := range t.programs {
		closing.Go(p.Close)
	}
	closing.Wait()
}

func (t *table) play(number int) (*result, error) {
	p := t.plan
	seats, rotations := len(p.Seats), p.Rotations()
	r := &result{deals: number / rotations}
	// The tuner draws from stream 0, so no seed gives deals that the agents were tuned on.
	deck := rand.New(rand.NewPCG(p.Seed, 1+uint64(r.deals)))
	// The agents get a seed of their own, since the deck's would tell them every card.
	seed := deck.Uint64()
	var err error
	r.game, err = rules.NewGame(seats, p.Options)
	if p.Record != nil {
		r.events = append(r.events, convert.BeganEvent(&r.game))
	}
	for g := &r.game; err == nil && !g.Finished(); {
		if g.NeedsDeal() {
			deal := g.NextDeal(deck)
			if err = g.Deal(deal); p.Record != nil {
				r.events = append(r.events, convert.DealEvent(deal))
			}
			continue
		}
		v := g.View(g.Turn())
		seat, entrant := v.Seat, p.Seats[(v.Seat+number%rotations)%seats]
		move := t.decide(entrant, &v, seed, r)
		if err = g.Apply(seat, move); err != nil {
			err = fmt.Errorf("game %d, round %d: %s made an illegal move (%s): %w", number+1, g.Round(), entrant.Name, move, err)
		} else if p.Record != nil {
			r.events = append(r.events, convert.MoveEvent(seat, move))
		}
	}
	return r, err
}

// decide asks the entrant for a move, and counts it in r.
func (t *table) decide(e Entrant, v *rules.View, seed uint64, r *result) rules.Move {
	r.names[v.Seat] = e.Name
	r.moves[v.Seat]++
	p := t.programs[e.Name]
	if p == nil {
		runtime.LockOSThread() // for the thread's clock
		defer runtime.UnlockOSThread()
		start := threadTime()
		move := e.Agent.Decide(v, seed, time.Time{})
		r.times[v.Seat] = append(r.times[v.Seat], threadTime()-start)
		return move
	}
	start := time.Now()
	move, err := p.Decide(v, seed, t.plan.TimeLeft)
	if err != nil {
		r.fallbacks[v.Seat]++
		// Unlike agent.Fallback, this takes the game's seed.
		return agent.Heuristic{}.Decide(v, seed, time.Time{})
	}
	if p.asked { // the first answer's time is mostly loading
		r.times[v.Seat] = append(r.times[v.Seat], time.Since(start))
	}
	p.asked = true
	return move
}
