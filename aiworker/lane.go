package aiworker

import (
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/bots/program"
	"github.com/wizard/wizard/internal/play/deadline"
	"github.com/wizard/wizard/messages"
)

// lane is a queue, and the AI_WORKERS slots that serve it. The built-in agents share one lane. Each
// program has its own, so that one that hangs delays only the tables that chose it.
type lane struct {
	program string // empty for the built-in agents
	waiting []*job // oldest first
	slots   []*slot
}

type job struct {
	*messages.WorkerJob
	agent    string // never empty, unlike the WorkerJob's
	from     *actor.PID
	deadline time.Time
}

// slot is one thinker, and the job that it has, if any.
type slot struct {
	thinker        *actor.PID
	runner         *program.Runner // nil for the built-in agents
	job            *job
	since, overdue time.Time
}

// freeSlot returns a slot that can start a job now, or nil.
func (l *lane) freeSlot() *slot {
	for _, s := range l.slots {
		// A runner may still be occupied with an abandoned job, or wait for its restart.
		if s.job == nil && (s.runner == nil || s.runner.Idle()) {
			return s
		}
	}
	return nil
}

// onBudget reports whether a job's time counts towards the pool's share of a server's CPU. A program's
// does only while the server is busy, since it may well be spent waiting for a GPU or a network.
func (l *lane) onBudget(j *job) bool { return l.program == "" || j.ServerBusy }

func (l *lane) computing() (n int) {
	for _, s := range l.slots {
		if s.job != nil {
			n++
		}
	}
	return n
}

// removeExpired takes the jobs whose time has run out from the queue.
func (l *lane) removeExpired(now time.Time) (expired []*job) {
	l.waiting = slices.DeleteFunc(l.waiting, func(j *job) bool {
		if now.Before(j.deadline) {
			return false
		}
		expired = append(expired, j)
		return true
	})
	return expired
}

// nextDeadline is when a waiting job expires or a running one is overdue, or zero.
func (l *lane) nextDeadline() (next time.Time) {
	for _, j := range l.waiting {
		next = deadline.Earliest(next, j.deadline)
	}
	for _, s := range l.slots {
		if s.job != nil {
			next = deadline.Earliest(next, s.overdue)
		}
	}
	return next
}
