// Package evaluate plays agents against each other and measures them.
//
// Each sequence of deals is played once for every distinct rotation of the seats, so that luck with the
// cards cancels out. Apart from the decision times, a report depends on its Plan alone, and not on the
// number of cores, as long as its programs answer the same to the same request.
package evaluate

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/agent"
	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/play/record"
	"github.com/wizard/wizard/internal/play/rules"
)

// Entrant is an agent in a seat. Entrants of one name are reported together.
type Entrant struct {
	Name  string
	Agent agent.Agent // nil for one of the plan's Programs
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

	// Programs play the entrants of their names, under a worker pool. The heuristic makes the moves that they fail to.
	Programs []program.Options
	// TimeLeft is what a program is given for each decision.
	TimeLeft time.Duration
	// Log gets the pool's lines.
	Log zerolog.Logger
	// Record, if set, gets the record of each game, in order.
	Record io.Writer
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

// gamesAhead is how many finished games of one table may wait for those of the others.
const gamesAhead = 8

// Run plays the plan on every core, and calls progress after each game.
func Run(ctx context.Context, p Plan, progress func()) (*Report, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	var playing sync.WaitGroup
	defer playing.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	// Each table has its fixed share of the games, so that even a program with a memory sees the same
	// requests in every run, and the games can be taken in order.
	results := make([]chan *result, min(runtime.GOMAXPROCS(0), p.Games))
	for i := range results {
		results[i] = make(chan *result, gamesAhead)
		playing.Go(func() {
			if err := p.playShare(ctx, i, len(results), results[i]); err != nil {
				stop(err)
			}
		})
	}
	tally := newTally(&p)
	for number := range p.Games {
		select {
		case r := <-results[number%len(results)]:
			if err := p.record(r); err != nil {
				return nil, err
			}
			tally.add(r)
			progress()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return tally.report(), nil
}

// playShare plays every step-th game, from the first.
func (p *Plan) playShare(ctx context.Context, first, step int, results chan<- *result) error {
	t := newTable(p)
	defer t.close()
	for number := first; number < p.Games; number += step {
		r, err := t.play(ctx, number)
		if err != nil {
			return err
		}
		select {
		case results <- r:
		case <-ctx.Done():
		}
	}
	return nil
}

func (p *Plan) record(r *result) error {
	if p.Record == nil {
		return nil
	}
	if err := record.WriteNamed(p.Record, r.events, r.names[:len(p.Seats)]); err != nil {
		return fmt.Errorf("writing the record: %w", err)
	}
	return nil
}
