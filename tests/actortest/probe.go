package actortest

import (
	"fmt"
	"slices"
	"sync"
	"testing/synctest"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/tests/internal/envelope"
)

// Probe stands in for an actor, and keeps what it is sent. What a message holds for a client is kept
// unwrapped as well, so a test can expect a *messages.GameState.
type Probe struct {
	PID *actor.PID
	// Sender sent the message that Expect or All returned last.
	Sender *actor.PID

	kit      *Kit
	name     string
	requests uint64

	mu    sync.Mutex
	inbox []received
}

type received struct {
	message proto.Message
	sender  *actor.PID
}

// Probe returns a new probe. Failures call it by that name.
func (k *Kit) Probe(name string) *Probe {
	p := &Probe{kit: k, name: name}
	p.PID = k.Spawn(supervision.Spec{Kind: "probe-" + name, New: func() actor.Actor {
		return actor.ReceiveFunc(func(ctx actor.Context) {
			if message, ok := ctx.Message().(proto.Message); ok {
				p.keep(message, ctx.Sender())
			}
		})
	}})
	return p
}

// Send sends a message with the probe as its sender.
func (p *Probe) Send(to *actor.PID, message proto.Message) {
	p.kit.Env.System.Root.RequestWithCustomSender(to, message, p.PID)
	synctest.Wait()
}

// Request sends a client's message, such as &messages.PlaceBid{…}, as a connection would. The probe's
// name is the player. It returns the request's id.
func (p *Probe) Request(to *actor.PID, message proto.Message) uint64 {
	p.requests++
	p.Send(to, &messages.Request{Id: p.requests, Player: p.name, Message: envelope.Wrap(message)})
	return p.requests
}

// Reply answers the message that Expect returned last.
func (p *Probe) Reply(message proto.Message) {
	p.kit.t.Helper()
	if p.Sender == nil {
		p.kit.t.Fatalf("%s has nobody to reply to", p.name)
	}
	p.Send(p.Sender, message)
}

// Stop ends the probe, as if its actor had stopped.
func (p *Probe) Stop() {
	p.kit.Env.System.Root.Stop(p.PID)
	synctest.Wait()
}

// Ref is the probe's address, as a Roster names it.
func (p *Probe) Ref() *messages.ActorRef {
	return &messages.ActorRef{Address: p.PID.Address, Id: p.PID.Id}
}

// Clear forgets all that the probe has got so far.
func (p *Probe) Clear() { All[proto.Message](p) }

// Expect takes the oldest message of type M out of the probe, and fails the test if there is none.
func Expect[M proto.Message](p *Probe) M {
	p.kit.t.Helper()
	found := take[M](p, 1)
	if len(found) == 0 {
		var want M
		p.kit.t.Fatalf("%s got no %T; it has %s", p.name, want, p.describe())
	}
	return found[0]
}

// ExpectNone fails the test if the probe has a message of type M.
func ExpectNone[M proto.Message](p *Probe) {
	p.kit.t.Helper()
	if found := take[M](p, 1); len(found) > 0 {
		p.kit.t.Fatalf("%s got an unexpected %T: %v", p.name, found[0], found[0])
	}
}

// All takes every message of type M out of the probe, oldest first.
func All[M proto.Message](p *Probe) []M { return take[M](p, -1) }

func take[M proto.Message](p *Probe, most int) []M {
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	var found []M
	p.inbox = slices.DeleteFunc(p.inbox, func(r received) bool {
		message, ok := r.message.(M)
		if !ok || len(found) == most {
			return false
		}
		found, p.Sender = append(found, message), r.sender
		return true
	})
	return found
}

func (p *Probe) keep(message proto.Message, sender *actor.PID) {
	p.mu.Lock()
	p.inbox = append(p.inbox, received{message, sender})
	p.mu.Unlock()

	switch wrapper := message.(type) {
	case interface {
		GetMessages() []*messages.ServerMessage
	}:
		for _, inner := range wrapper.GetMessages() {
			p.keep(inner, sender)
		}
	case *messages.ServerMessage:
		p.keep(envelope.Unwrap(wrapper), sender)
	}
}

func (p *Probe) describe() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	types := make([]string, len(p.inbox))
	for i, r := range p.inbox {
		types[i] = fmt.Sprintf("%T", r.message)
	}
	return fmt.Sprint(types)
}
