// Package ask lets an actor wait for an answer, or for a time, without blocking.
//
// A panic drops the message that caused it. So whoever needs an answer asks again until it has one,
// and every question must be harmless to repeat.
package ask

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/play/deadline"
)

// AgainAfter is how long an answer from a shared actor may take before the message is repeated.
const AgainAfter = time.Second

// Ids start at random, so that those of two processes do not meet either.
var (
	firstID = rand.Uint64N(1 << 48)
	ids     atomic.Uint64
)

// NewID is higher than all before it, so that no instance of an actor takes an answer that was
// meant for the instance before it.
func NewID() uint64 { return firstID + ids.Add(1) }

// Call is a message that is repeated until it is answered. The zero value is no call.
type Call struct {
	To      *actor.PID
	Message proto.Message
	// Started is when it was first sent, and Again when it is next due.
	Started, Again time.Time

	wait time.Duration
}

// Start sends a message, and returns the pending call.
func Start(ctx actor.Context, to *actor.PID, message proto.Message) Call {
	return StartEager(ctx, to, message, AgainAfter)
}

// StartEager is Start with a shorter first wait, which doubles up to AgainAfter. It is for questions
// to an actor that may be starting too.
func StartEager(ctx actor.Context, to *actor.PID, message proto.Message, wait time.Duration) Call {
	now := time.Now()
	c := Call{To: to, Message: message, Started: now, wait: wait}
	c.Repeat(ctx, now)
	return c
}

// Pending reports whether there is a call.
func (c *Call) Pending() bool { return c.Message != nil }

// End stops the repeats.
func (c *Call) End() { *c = Call{} }

// Identified is a message with an id, which its answer repeats.
type Identified interface{ GetId() uint64 }

// AnsweredBy ends the call if this is its answer.
func (c *Call) AnsweredBy(answer Identified) bool {
	if question, ok := c.Message.(Identified); !ok || question.GetId() != answer.GetId() {
		return false
	}
	c.End()
	return true
}

// Repeat sends the message again now.
func (c *Call) Repeat(ctx actor.Context, now time.Time) {
	c.Again, c.wait = now.Add(c.wait), min(2*c.wait, AgainAfter)
	ctx.Request(c.To, c.Message)
}

// RepeatIfDue sends the message again if its answer is late.
func (c *Call) RepeatIfDue(ctx actor.Context, now time.Time) {
	if deadline.Due(c.Again, now) {
		c.Repeat(ctx, now)
	}
}

// Wait is a Call for a goroutine that is no actor. It returns the first answer of type A, or the
// context's error. It uses no future: Proto.Actor's race with their own timeout.
func Wait[A proto.Message](ctx context.Context, root *actor.RootContext, to *actor.PID, message proto.Message) (none A, err error) {
	answers := make(chan A, 1)
	listener := root.Spawn(actor.PropsFromFunc(func(c actor.Context) {
		if answer, ok := c.Message().(A); ok && len(answers) == 0 {
			answers <- answer
		}
	}))
	defer root.Stop(listener)

	for {
		root.RequestWithCustomSender(to, message, listener)
		select {
		case answer := <-answers:
			return answer, nil
		case <-time.After(AgainAfter):
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}

// Same reports whether two PIDs name one actor. nil names none.
func Same(a, b *actor.PID) bool { return a != nil && b != nil && a.Equal(b) }
