package actors

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
)

// askAgainAfter is how long an answer from a shared actor may take before the question is repeated.
const askAgainAfter = time.Second

// question is a message that its actor repeats until it has the answer. The zero value is closed.
type question struct {
	id      uint64
	to      *actor.PID
	message proto.Message
	every   time.Duration
	// since is when it was first asked, and again is the deadline for the next time.
	since, again time.Time
}

// ask sends a message that carries id, and returns the open question.
func ask(ctx actor.Context, to *actor.PID, id uint64, message proto.Message, every time.Duration) question {
	now := time.Now()
	ctx.Request(to, message)
	return question{id: id, to: to, message: message, every: every, since: now, again: now.Add(every)}
}

func (q *question) open() bool { return q.message != nil }

func (q *question) close() { *q = question{} }

// answeredBy closes the question if id is its own.
func (q *question) answeredBy(id uint64) bool {
	if !q.open() || id != q.id {
		return false
	}
	q.close()
	return true
}

// olderThan is the time at which an open question has been unanswered for d.
func (q *question) olderThan(d time.Duration) time.Time {
	if !q.open() {
		return time.Time{}
	}
	return q.since.Add(d)
}

func (q *question) repeatIfDue(ctx actor.Context, now time.Time) {
	if due(q.again, now) {
		q.again = now.Add(q.every)
		ctx.Request(q.to, q.message)
	}
}
