package reviews

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/review"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/messages"
)

// questionsAtOnce is as many as the bridge gives to one worker.
const questionsAtOnce = 8

var (
	errAbandoned = errors.New("nobody waits for it")
	errElsewhere = errors.New("another node has it")
)

// work computes the queue's reviews until ctx ends.
func (s *Service) work(ctx context.Context) {
	for ctx.Err() == nil {
		if j := s.queue.next(time.Now()); j != nil {
			s.run(ctx, j)
			continue
		}
		select {
		case <-s.queue.added:
		case <-ctx.Done():
		}
	}
}

func (s *Service) run(ctx context.Context, j *job) {
	// No supervisor stands above this goroutine, and a review must not take the running games with it.
	defer func() {
		if reason := recover(); reason != nil {
			s.fail(j, fmt.Errorf("panic: %v\n%s", reason, debug.Stack()))
		}
	}()
	if s.claim(ctx, j.key, 0) != nil {
		s.queue.remove(j)
		return
	}
	s.Metrics.Review("started")
	done, err := s.compute(ctx, j)
	switch {
	case errors.Is(err, errAbandoned), errors.Is(err, errElsewhere), errors.Is(err, context.Canceled):
		s.Metrics.Review("abandoned")
		s.queue.remove(j)
	case err != nil:
		s.fail(j, err)
	default:
		s.Metrics.Review("finished")
		if s.write(ctx, j.key, &messages.StoredReview{Review: done}) == nil {
			s.queue.remove(j)
		} else {
			s.queue.hold(j, standing{state: finished, review: done}, time.Now())
		}
	}
}

func (s *Service) fail(j *job, cause error) {
	s.Metrics.Review("failed")
	s.failures.Log("compute", func(e *zerolog.Event) { e.Err(cause) })
	s.queue.hold(j, standing{state: failed}, time.Now())
}

func (s *Service) compute(ctx context.Context, j *job) (*messages.Review, error) {
	game, err := review.FromEvents(j.events, j.seat)
	if err != nil {
		return nil, err
	}
	judge := func(ctx context.Context, d *review.Decision) ([]*messages.JudgedMove, error) {
		return s.judge(ctx, j, d)
	}
	claimed := time.Now()
	return game.Review(ctx, judge, questionsAtOnce, func(progress float64) error {
		s.queue.noteProgress(j, progress)
		if s.Node == "" || time.Since(claimed) < claimEvery {
			return nil
		}
		claimed = time.Now()
		return s.claim(ctx, j.key, progress)
	})
}

// judge asks the bridge about one decision, and asks again for as long as there is no room and somebody waits.
func (s *Service) judge(ctx context.Context, j *job, d *review.Decision) ([]*messages.JudgedMove, error) {
	question := &messages.Analyse{Id: ask.NewID(), View: convert.BotView(d.View), Made: convert.Move(d.Made)}
	for {
		answer, err := ask.Wait[*messages.Analysed](ctx, s.Root, s.Bridge, question)
		switch {
		case err != nil:
			return nil, err
		case answer.Outcome == messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE:
			s.queue.noteRoom()
			return answer.Moves, nil
		case answer.Outcome != messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM:
			return nil, errors.New("the analysis failed")
		case !s.queue.noteNoRoom(j, time.Now()):
			return nil, errAbandoned
		}
		select {
		case <-time.After(ask.AgainAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
