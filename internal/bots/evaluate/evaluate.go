// Package evaluate plays agents against each other and measures them.
//
// Each sequence of deals is played once for every distinct rotation of the seats, so that luck with the
// cards cancels out. Apart from the decision times, a report depends on its Plan alone, and not on the
// number of cores.
package evaluate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/play/rules"
)

// Entrant is an agent in a seat. Entrants of one name are reported together.
type Entrant struct {
	Name  string
	Agent agent.Agent
}

// yardsticks can be measured against, but no table can ask for them.
var yardsticks = []Entrant{{"simple", agent.Simple{}}, {"random_bidder", agent.RandomBidder{}}}

// ByName returns an agent of agent.Names, or a yardstick.
func ByName(name string) (Entrant, error) {
	known := agent.Names()
	if a, err := agent.ByName(name); err == nil {
		return Entrant{name, a}, nil
	}
	for _, e := range yardsticks {
		if e.Name == name {
			return e, nil
		}
		known = append(known, e.Name)
	}
	return Entrant{}, fmt.Errorf("unknown agent %.24q: choose from %s", name, strings.Join(known, ", "))
}

// Plan says what to play.
type Plan struct {
	Seats   []Entrant
	Options rules.Options
	Games   int // rotations included
	Seed    uint64
}

// Validate returns what is wrong with the plan.
func (p *Plan) Validate() error {
	if p.Games < 1 {
		return fmt.Errorf("the number of games must be 1 or more, not %d", p.Games)
	}
	_, err := rules.NewGame(len(p.Seats), p.Options)
	return err
}

// Rotations counts the games on each sequence of deals. A rotation that leaves every name where it was
// would only repeat a game.
func (p *Plan) Rotations() int {
	sameName := func(a, b Entrant) bool { return a.Name == b.Name }
	for by := 1; ; by++ {
		if slices.EqualFunc(p.Seats, slices.Concat(p.Seats[by:], p.Seats[:by]), sameName) {
			return by
		}
	}
}

// Run plays the plan on every core, and calls progress after each game, from one goroutine at a time.
func Run(ctx context.Context, p Plan, progress func()) (*Report, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		lock    sync.Mutex // guards next, tally and progress
		next    int
		tally   = newTally(&p)
		workers sync.WaitGroup
	)
	take := func() (number int, ok bool) {
		lock.Lock()
		defer lock.Unlock()
		next++
		return next - 1, next <= p.Games && ctx.Err() == nil
	}
	for range min(runtime.GOMAXPROCS(0), p.Games) {
		workers.Go(func() {
			runtime.LockOSThread() // for the thread's clock
			defer runtime.UnlockOSThread()
			for number, ok := take(); ok; number, ok = take() {
				result, err := p.play(number)
				if err != nil {
					stop(err)
					return
				}
				lock.Lock()
				tally.add(result)
				progress()
				lock.Unlock()
			}
		})
	}
	workers.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return tally.report(), nil
}

// result is a finished game. Its arrays go by seat.
type result struct {
	deals int // the number of the sequence of deals
	game  rules.Game
	names [rules.MaxSeats]string
	times [rules.MaxSeats][]time.Duration
}

func (p *Plan) play(number int) (*result, error) {
	seats, rotations := len(p.Seats), p.Rotations()
	r := &result{deals: number / rotations}
	// The tuner draws from stream 0, so no seed gives deals that the agents were tuned on.
	deck := rand.New(rand.NewPCG(p.Seed, 1+uint64(r.deals)))
	// The agents get a seed of their own, since the deck's would tell them every card.
	seed := deck.Uint64()
	var err error
	r.game, err = rules.NewGame(seats, p.Options)
	for g := &r.game; err == nil && !g.Finished(); {
		if g.NeedsDeal() {
			err = g.Deal(g.NextDeal(deck))
			continue
		}
		v := g.View(g.Turn())
		seat, entrant := v.Seat, p.Seats[(v.Seat+number%rotations)%seats]
		start := threadTime()
		move := entrant.Agent.Decide(&v, seed, time.Time{})
		r.names[seat], r.times[seat] = entrant.Name, append(r.times[seat], threadTime()-start)
		if err = g.Apply(seat, move); err != nil {
			err = fmt.Errorf("game %d, round %d: %s made an illegal move (%s): %w", number+1, g.Round(), entrant.Name, move, err)
		}
	}
	return r, err
}
