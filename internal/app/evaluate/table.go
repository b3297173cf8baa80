package evaluate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/wizard/wizard/internal/ops/cputime"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// table plays one game after another.
type table struct {
	plan *Plan
	pool *pool // nil without programs
	// loaded has the programs that have answered.
	loaded map[string]bool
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
	t := &table{plan: p, loaded: map[string]bool{}}
	if len(p.Programs) > 0 {
		t.pool = startPool(p)
	}
	return t
}

// close ends the programs.
func (t *table) close() {
	if t.pool != nil {
		t.pool.stop()
	}
}

func (t *table) play(ctx context.Context, number int) (*result, error) {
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
		var move rules.Move
		if move, err = t.decide(ctx, entrant, &v, seed, r); err != nil {
			return nil, err
		}
		if err = g.Apply(seat, move); err != nil {
			err = fmt.Errorf("game %d, round %d: %s made an illegal move (%s): %w", number+1, g.Round(), entrant.Name, move, err)
		} else if p.Record != nil {
			r.events = append(r.events, convert.MoveEvent(seat, move))
		}
	}
	return r, err
}

// decide asks the entrant for a move, and counts it in r.
func (t *table) decide(ctx context.Context, e Entrant, v *rules.View, seed uint64, r *result) (rules.Move, error) {
	r.names[v.Seat] = e.Name
	r.moves[v.Seat]++
	if e.Agent != nil {
		runtime.LockOSThread() // for the thread's clock
		defer runtime.UnlockOSThread()
		start := cputime.Thread()
		move := e.Agent.Decide(v, seed, time.Time{})
		r.times[v.Seat] = append(r.times[v.Seat], cputime.Thread()-start)
		return move, ctx.Err()
	}
	start := time.Now()
	move, fellBack, err := t.pool.decide(ctx, e.Name, v, seed)
	switch {
	case fellBack:
		r.fallbacks[v.Seat]++
	case t.loaded[e.Name]:
		r.times[v.Seat] = append(r.times[v.Seat], time.Since(start))
	default:
		t.loaded[e.Name] = true // the first answer's time is mostly loading, and is left out
	}
	return move, err
}
