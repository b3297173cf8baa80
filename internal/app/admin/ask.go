package admin

import (
	"context"
	"fmt"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/network/ask"
)

const askTimeout = 15 * time.Second

// askActor returns an actor's answer of type A, or an error that an operator can act on.
func askActor[A proto.Message](ctx context.Context, root *actor.RootContext, to *actor.PID, request proto.Message) (A, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	answer, err := ask.Wait[A](ctx, root, to, request)
	if err != nil {
		err = fmt.Errorf("the server's %s did not answer within %v: see its log", to.Id, askTimeout)
	}
	return answer, err
}
