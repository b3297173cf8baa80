package review

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

// Decision is one move of a seat, with all that the seat could see before it.
type Decision struct {
	View rules.View
	Made rules.Move
	// Position counts the round's earlier moves, by all seats.
	Position int
}

// Game is one seat's part in a game.
type Game struct {
	Seat      int
	Decisions []Decision
}

// FromEvents takes a seat's decisions from a game's journal.
func FromEvents(events []*messages.Event, seat int) (*Game, error) {
	var table rules.Game
	game, dealtAt := &Game{Seat: seat}, 0
	for i, event := range events {
		before := table.View(seat)
		if err := convert.Apply(&table, event); err != nil {
			return nil, convert.JournalError(i, err)
		}
		if event.GetDeal() != nil {
			dealtAt = table.Seq()
		} else if move := event.GetMove(); move != nil && int(move.Seat) == seat {
			made, _ := convert.FromMove(move.Move) // Apply has read it
			game.Decisions = append(game.Decisions, Decision{View: before, Made: made, Position: before.Seq - dealtAt})
		}
	}
	return game, checkSeat(seat, table.Seats())
}

func checkSeat(seat, seats int) error {
	if seat < 0 || seat >= seats {
		return fmt.Errorf("there is no seat %d: this game has the seats 0 to %d", seat, seats-1)
	}
	return nil
}

// Judge gives every legal move of a decision, best first, as Analysis does.
type Judge func(context.Context, *Decision) ([]*messages.JudgedMove, error)

// Here is the Judge that does the work itself.
func Here(seed uint64) Judge {
	return func(_ context.Context, d *Decision) ([]*messages.JudgedMove, error) {
		analysis, err := NewAnalysis(d.View, d.Made, seed)
		if err != nil {
			return nil, err
		}
		return analysis.Finish(), nil
	}
}

// Review has each decision that was not forced judged, atOnce at a time. After each, progress is told the share
// of the work that is done, by one goroutine at a time; it may be nil. The first error or panic ends the review.
func (g *Game) Review(ctx context.Context, judge Judge, atOnce int, progress func(float64) error) (*messages.Review, error) {
	var done, total int
	var counting sync.Mutex
	for i := range g.Decisions {
		total += g.Decisions[i].work()
	}
	review := &messages.Review{Seat: int32(g.Seat), Decisions: make([]*messages.ReviewedDecision, len(g.Decisions))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range g.Decisions {
		group.Go(func() (err error) {
			defer func() {
				if reason := recover(); reason != nil {
					err = fmt.Errorf("panic: %v\n%s", reason, debug.Stack())
				}
			}()
			d := &g.Decisions[i]
			if review.Decisions[i], err = d.review(ctx, judge); err != nil || progress == nil {
				return err
			}
			counting.Lock()
			defer counting.Unlock()
			done += d.work()
			return progress(float64(done) / float64(total))
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return review, nil
}

// work is about how many cards one sample of the decision plays out, and never 0.
func (d *Decision) work() int {
	return 1 + len(d.View.Moves())*(d.View.Seats*d.View.Cards-d.View.Played.Len)
}

func (d *Decision) review(ctx context.Context, judge Judge) (*messages.ReviewedDecision, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	v, made := &d.View, convert.Move(d.Made)
	reviewed := &messages.ReviewedDecision{Round: int32(v.Round), Trick: int32(trick(v)), Seq: int32(v.Seq), Position: int32(d.Position),
		Made: made, Best: made, Verdict: messages.Grade_GRADE_FORCED}
	if len(v.Moves()) == 1 {
		return reviewed, nil
	}
	moves, err := judge(ctx, d)
	if err != nil {
		return nil, fmt.Errorf("round %d, trick %d: %w", reviewed.Round, reviewed.Trick, err)
	}
	reviewed.Moves, reviewed.Best = moves, moves[0].Move
	judged := Made(reviewed)
	reviewed.Cost, reviewed.Verdict = judged.GetCost(), judged.GetVerdict()
	return reviewed, nil
}

// trick is the one that is being played, or that a pass or a change of bid follows. It is 0 before the play.
func trick(v *rules.View) int {
	finished := v.Played.Len / v.Seats
	if v.Phase == rules.Playing {
		return finished + 1
	}
	return finished
}

// Made returns the figures of the move that was made, or nil if it was forced.
func Made(d *messages.ReviewedDecision) *messages.JudgedMove {
	for _, judged := range d.Moves {
		if proto.Equal(judged.Move, d.Made) {
			return judged
		}
	}
	return nil
}
