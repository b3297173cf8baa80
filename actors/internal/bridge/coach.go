package bridge

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/bots/review"
	"github.com/wizard/wizard/internal/play/convert"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/internal/protect/limit"
	"github.com/wizard/wizard/messages"
)

// class is a kind of the coach's work. Neither kind uses the in-flight budget of bot moves, or counts
// towards a breaker.
type class struct {
	name string
	// refusedFrom is the load level at which it is no longer done.
	refusedFrom messages.Load
	patience    time.Duration
	// perWorker is how many one worker is given at a time.
	perWorker int
}

var (
	hints = &class{name: "hint", refusedFrom: messages.Load_LOAD_OVERLOADED, patience: 4 * time.Second, perWorker: 16}
	// A review's jobs wait behind all other work.
	reviewJobs = &class{name: "review", refusedFrom: messages.Load_LOAD_BUSY, patience: 20 * time.Second, perWorker: 8}
)

// analysis is a hint, or one job of a review.
type analysis struct {
	question *messages.Analyse
	class    *class
	asker    *actor.PID
	worker   *worker
	ends     time.Time
}

func (b *bridge) analyse(ctx actor.Context, question *messages.Analyse) {
	if b.analyses[question.Id] != nil {
		return
	}
	a := &analysis{question: question, class: hints, asker: ctx.Sender()}
	if question.Made != nil {
		a.class = reviewJobs
	}
	if b.load >= a.class.refusedFrom {
		b.refuseAnalysis(ctx, a, "load")
		return
	}
	var whyNot string
	if a.worker, whyNot = b.chooseCoach(a.class); a.worker == nil {
		b.refuseAnalysis(ctx, a, whyNot)
		return
	}
	a.ends = time.Now().Add(a.class.patience)
	b.analyses[question.Id] = a
	// The worker gives up first, so that it does not go on with what nobody waits for.
	job := &messages.Analyse{Id: question.Id, View: question.View, Made: question.Made, TimeLeftUs: (a.class.patience - 500*time.Millisecond).Microseconds()}
	ctx.Request(a.worker.pid, &messages.WorkerEnvelope{Kind: &messages.WorkerEnvelope_Analyse{Analyse: job}})
	b.setAlarm(ctx)
}

// chooseCoach returns the healthy worker with the least to do that has a coach, or else why there is none.
func (b *bridge) chooseCoach(c *class) (best *worker, whyNot string) {
	whyNot = noWorker
	least := 0
	for _, w := range b.workers {
		if !w.reachable || !w.hasCoach || w.shown != limit.Serving {
			continue
		}
		given := 0
		for _, a := range b.analyses {
			if a.worker == w && a.class == c {
				given++
			}
		}
		if given >= c.perWorker {
			whyNot = inflightFull
		} else if best == nil || given+w.inflight < least {
			best, least = w, given+w.inflight
		}
	}
	return best, whyNot
}

func (b *bridge) takeAnalysed(ctx actor.Context, answer *messages.Analysed) {
	a := b.analyses[answer.Id]
	if a == nil {
		return
	}
	switch view, err := convert.FromBotView(a.question.View); {
	case answer.Outcome == messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM:
		b.refuseAnalysis(ctx, a, poolOverload)
	case answer.Outcome == messages.AnalysisOutcome_ANALYSIS_OUTCOME_DONE && err == nil && review.Fits(&view, answer.Moves):
		b.endAnalysis(ctx, a, answer, "ok")
	default:
		b.endAnalysis(ctx, a, &messages.Analysed{Id: answer.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_FAILED}, "failed")
	}
}

// abandonAnalyses gives up on those that are late, or whose worker has gone.
func (b *bridge) abandonAnalyses(ctx actor.Context, now time.Time) {
	for _, a := range b.analyses {
		if !a.worker.reachable {
			b.refuseAnalysis(ctx, a, connectionLost)
		} else if deadline.Due(a.ends, now) {
			b.refuseAnalysis(ctx, a, timedOut)
		}
	}
}

func (b *bridge) nextAnalysisEnds() (next time.Time) {
	for _, a := range b.analyses {
		next = deadline.Earliest(next, a.ends)
	}
	return next
}

func (b *bridge) refuseAnalysis(ctx actor.Context, a *analysis, why string) {
	b.endAnalysis(ctx, a, &messages.Analysed{Id: a.question.Id, Outcome: messages.AnalysisOutcome_ANALYSIS_OUTCOME_NO_ROOM}, why)
}

func (b *bridge) endAnalysis(ctx actor.Context, a *analysis, answer *messages.Analysed, outcome string) {
	delete(b.analyses, answer.Id)
	ctx.Send(a.asker, answer)
	b.Metrics.CoachJob(a.class.name, outcome)

}
