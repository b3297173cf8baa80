package actors_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestAnnouncementsGoOutInSlicesOnceAndInOrder(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		operator, asker := k.Spawn(actors.Operator(k.Env)), k.Probe("asker")
		clients := make([]*actortest.Probe, 500)
		for i := range clients {
			clients[i] = k.Probe("client")
			actors.CountAsClient(k.Env, clients[i].PID)
		}
		heard := make([]string, len(clients))
		listen := func() (count int) {
			for i, client := range clients {
				for _, notice := range actortest.All[*messages.Notice](client) {
					heard[i] += notice.GetText()
					count++
				}
			}
			return count
		}
		announceNine := func() (confirmed int) {
			for id := range 9 {
				asker.Send(operator, &messages.Deliver{Answers: uint64(id), Messages: []*messages.ServerMessage{
					{Kind: &messages.ServerMessage_Notice{Notice: &messages.Notice{Text: new(strconv.Itoa(id))}}}}})
			}
			return len(actortest.All[*messages.Announced](asker))
		}

		if confirmed, sent := announceNine(), listen(); confirmed != 8 || sent != 200 {
			t.Errorf("%d were taken and %d sent at once, want 8 and one slice", confirmed, sent)
		}
		k.Advance(time.Second)
		if confirmed := announceNine(); confirmed != 9 {
			t.Errorf("%d repeats were confirmed", confirmed)
		}
		k.Advance(time.Second)
		listen()
		for _, got := range heard {
			if got != "012345678" {
				t.Fatalf("a client has heard %q", got)
			}
		}
	})
}
