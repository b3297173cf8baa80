package supervision

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/supervision/internal/scheduler"
)

// messagesPerTurn is Proto.Actor's default: after so many messages a mailbox lets others run.
const messagesPerTurn = 300

// Hurry gives the calling actor high priority, or takes it away. It is for an actor whose next message a
// person waits for: while the CPU is short, it runs before the others. Its timers keep normal priority.
func Hurry(ctx actor.Context, hurry bool) { ctx.Actor().(*guard).highPriority.Store(hurry) }

// Go runs work on the actors' goroutines, with high priority. Nothing catches its panic.
func (s *System) Go(work func()) { s.scheduler.Schedule(work, scheduler.High) }

// SendAfter sends the calling actor a message after a wait, and again after each Reset of the timer.
//
// The timer's own goroutine only hands over, and allocates nothing. During a collection the runtime
// makes each new goroutine that allocates pay for 64 KB of marking, and thousands a second stall every table.
func SendAfter(ctx actor.Context, wait time.Duration, message any) *time.Timer {
	system, self := ctx.Actor().(*guard).system, ctx.Self()
	send := func() { system.Root.Send(self, message) }
	return time.AfterFunc(wait, func() { system.scheduler.Schedule(send, scheduler.Normal) })
}

// Schedule implements actor.Dispatcher. Each actor has a dispatcher of its own, because Proto.Actor does
// not say whose mailbox it hands over, and the priority depends on that.
func (n *node) Schedule(mailbox func()) {
	priority := scheduler.Normal
	if n.highPriority.Load() {
		priority = scheduler.High
	}
	n.system.scheduler.Schedule(mailbox, priority)
}

// Throughput implements actor.Dispatcher.
func (*node) Throughput() int { return messagesPerTurn }
