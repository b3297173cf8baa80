package supervision

import (
	"time"

	"github.com/asynkron/protoactor-go/actor"
)

// SendAfter sends the calling actor a message after a wait, and again after each Reset of the timer.
//
// The timer's own goroutine only hands over, and allocates nothing. During a collection the runtime
// makes each new goroutine that allocates pay for 64 KB of marking, and thousands a second stall every table.
func SendAfter(ctx actor.Context, wait time.Duration, message any) *time.Timer {
	system, self := ctx.Actor().(*guard).system, ctx.Self()
	send := func() { system.Root.Send(self, message) }
	return time.AfterFunc(wait, func() { system.dispatcher.schedule(send, false) })
}
