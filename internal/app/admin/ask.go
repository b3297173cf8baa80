package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"
)

const (
	askAgainAfter = time.Second
	askTimeout    = 15 * time.Second
)

// ask sends a request until an answer of type A comes, since an actor that panics drops its message.
// It does not use Proto.Actor's futures, in which an answer and the timeout have a data race.
func ask[A proto.Message](ctx context.Context, root *actor.RootContext, to *actor.PID, request proto.Message) (none A, err error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()

	answers := make(chan A, 1)
	listener := root.Spawn(actor.PropsFromFunc(func(c actor.Context) {
		if answer, ok := c.Message().(A); ok && len(answers) == 0 {
			answers <- answer
		}
	}))
	defer root.Stop(listener)

	for {
		root.RequestWithCustomSender(to, request, listener)
		select {
		case answer := <-answers:
			return answer, nil
		case <-time.After(askAgainAfter):
		case <-ctx.Done():
			return none, fmt.Errorf("the server's %s did not answer within %v: see its log", to.Id, askTimeout)
		}
	}
}
