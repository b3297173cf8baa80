package aiworker

import (
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/bots/review"
	"github.com/wizard/wizard/internal/network/ask"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/play/rules"
	"github.com/wizard/wizard/messages"
)

const (
	// slice is how long the coach works before the pool decides again what is most urgent. Left to the
	// runtime, it would keep a server's only thread from the sockets for 10 to 20 ms at a time.
	slice = 500 * time.Microsecond
	// coachShare is the part of a server's CPU that the coach may take, beside the bots' quarter. Reviews stop
	// once the server is busy, so they cannot be what keeps it overloaded.
	coachShare = 0.25
	// mostTasks bounds the hints in a pool, and the jobs of reviews too.
	mostTasks = 32
)

// coachQueue holds the work for hints and reviews. That is done in slices, and only while no bot's move
// needs the thread. It counts towards none of the limits at which bots are degraded.
type coachQueue struct {
	tasks []*task // hints before reviews, and each oldest first
	// restUntil is when the slices so far are within coachShare again.
	restUntil time.Time
}

// task is one position to analyse. While it is running, its analysis belongs to the slice's goroutine.
type task struct {
	*messages.Analyse
	number   uint64 // unlike the id, unique among the tasks of all servers
	from     *actor.PID
	deadline time.Time
	running  bool
	analysis *review.Analysis // nil before the first slice
}

func (t *task) isHint() bool { return t.Made == nil }

func (p *pool) acceptTask(ctx actor.Context, question *messages.Analyse) {
	left := time.Duration(min(question.TimeLeftUs, longestJob.Microseconds())) * time.Microsecond
	t := &task{Analyse: question, number: ask.NewID(), from: ctx.Sender(), deadline: time.Now().Add(left)}
	hints := slices.IndexFunc(p.coach.tasks, func(t *task) bool { return !t.isHint() })
	if hints < 0 {
		hints = len(p.coach.tasks)
	}
	switch reviews := len(p.coach.tasks) - hints; {
	case t.isHint() && hints < mostTasks:
		p.coach.tasks = slices.Insert(p.coach.tasks, hints, t)
	case !t.isHint() && reviews < mostTasks:
		p.coach.tasks = append(p.coach.tasks, t)
	default:
		refuseTask(ctx, t)
	}
	p.advance(ctx)
}

// startSlices gives the threads that the bots leave free to the most urgent tasks, and returns when to look again.
func (p *pool) startSlices(ctx actor.Context, now time.Time) (next time.Time) {
	q := &p.coach
	if len(q.tasks) == 0 {
		return time.Time{}
	}
	free := p.Settings.AIWorkers - p.lanes[0].computing()
	q.tasks = slices.DeleteFunc(q.tasks, func(t *task) bool {
		expired := !t.running && !now.Before(t.deadline)
		if expired {
			refuseTask(ctx, t)
		} else if t.running {
			free--
		}
		return expired
	})
	if now.Before(q.restUntil) {
		free, next = 0, q.restUntil
	}
	for _, t := range q.tasks {
		if !t.running && free > 0 {
			t.running, free = true, free-1
			go p.work(t, ctx.Self())
		}
		if !t.running {
			next = deadline.Earliest(next, t.deadline)
		}
	}
	return next
}

// work does one slice of a task, beside the pool.
func (s *shared) work(t *task, pool *actor.PID) {
	start, ended := time.Now(), &messages.SliceEnded{Task: t.number}
	defer func() {
		if reason := recover(); reason != nil {
			crash := fmt.Sprintf("%v\n%s", reason, debug.Stack())
			s.panicking.Log("coach", func(e *zerolog.Event) { e.Str("agent", "coach").Str("panic", crash) })
			ended.Answer = &messages.Analysed{Id: t.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_FAILED}
		}
		ended.TookUs = time.Since(start).Microseconds()
		s.System.Root.Send(pool, ended)
	}()
	if t.analysis == nil {
		var err error
		if t.analysis, err = newAnalysis(t.Analyse); err != nil {
			ended.Answer = &messages.Analysed{Id: t.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_FAILED}
			return
		}
	}
	for ended.Answer == nil && time.Since(start) < slice {
		if moves := t.analysis.Step(); moves != nil {
			ended.Answer = &messages.Analysed{Id: t.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE, Moves: moves}
		}
	}
}

func newAnalysis(question *messages.Analyse) (*review.Analysis, error) {
	view, err := convert.FromBotView(question.View)
	var made rules.Move
	if err == nil && question.Made != nil {
		made, err = convert.FromMove(question.Made)
	}
	if err != nil {
		return nil, err
	}
	return review.NewAnalysis(view, made, review.Seed)
}

func (p *pool) endSlice(ctx actor.Context, ended *messages.SliceEnded) {
	q := &p.coach
	took := time.Duration(ended.TookUs) * time.Microsecond
	p.Metrics.CoachWorked(took)
	if p.SharedCPUs > 0 {
		q.rest(took, p.SharedCPUs*coachShare, time.Now())
	}
	// The task is gone if the pool has restarted since.
	if i := slices.IndexFunc(q.tasks, func(t *task) bool { return t.number == ended.Task }); i >= 0 {
		q.tasks[i].running = false
		if ended.Answer != nil {
			answerTask(ctx, q.tasks[i], ended.Answer)
			q.tasks = slices.Delete(q.tasks, i, i+1)
		}
	}
	p.advance(ctx)
}

// rest holds the slices to that many cores. Unlike the bots' budget it saves no credit up, since a run of
// slices would keep the sockets waiting as one long slice does.
func (q *coachQueue) rest(took time.Duration, cores float64, now time.Time) {
	// Any more is time in which the process was frozen, or other work ran.
	took = min(took, 4*slice)
	start := now.Add(-took)
	if start.Before(q.restUntil) {
		start = q.restUntil
	}
	q.restUntil = start.Add(time.Duration(float64(took) / cores))
}

func (p *pool) refuseAllTasks(ctx actor.Context) {
	for _, t := range p.coach.tasks {
		refuseTask(ctx, t)
	}
	p.coach.tasks = nil
}

func refuseTask(ctx actor.Context, t *task) {
	answerTask(ctx, t, &messages.Analysed{Id: t.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM})
}

func answerTask(ctx actor.Context, t *task, answer *messages.Analysed) {
	ctx.Send(t.from, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Analysed{Analysed: answer}})
}
