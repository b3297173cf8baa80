package actors_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func (d *admissionDesk) welcome(count int) []*actortest.Probe {
	clients := make([]*actortest.Probe, count)
	for i := range clients {
		clients[i] = d.Probe("client")
		actors.CountAsClient(d.Env, clients[i].PID)
	}
	return clients
}

func TestClientsHearOfAChangeAtOnceAndOfNothingElse(t *testing.T) {
	withAdmission(t, actortest.Settings{"MAX_ACTIVE_GAMES": "2"}, func(t *testing.T, d *admissionDesk) {
		client := d.welcome(1)[0]
		hears := func(level messages.Load, accepting bool) {
			t.Helper()
			if got := actortest.Expect[*messages.NodeStatus](client).Status; got.Load != level || got.AcceptingGames != accepting {
				t.Errorf("heard %v, want %v and accepting %v", got, level, accepting)
			}
			d.Advance(time.Minute)
			actortest.ExpectNone[*messages.NodeStatus](client)
		}
		d.admitted(d.newGame("a"))
		d.tell(messages.Load_LOAD_NORMAL)
		actortest.ExpectNone[*messages.NodeStatus](client)

		d.tell(messages.Load_LOAD_BUSY)
		hears(messages.Load_LOAD_BUSY, true)
		last := d.admitted(d.newGame("b"))
		hears(messages.Load_LOAD_BUSY, false)
		last.Stop()
		hears(messages.Load_LOAD_BUSY, true)
	})
}

func TestAFlappingLimitMakesNoStormAmongTenThousandClients(t *testing.T) {
	settings := actortest.Settings{"MAX_ACTIVE_GAMES": "1", "GAME_START_RATE": "1000"}
	withAdmission(t, settings, func(t *testing.T, d *admissionDesk) {
		clients := d.welcome(10_000)
		lobby := d.admitted(d.newGame("a"))
		heard := 0
		for _, client := range clients {
			heard += len(actortest.All[*messages.NodeStatus](client))
		}
		if heard == 0 || heard > 200 {
			t.Errorf("%d clients were told in one go, want a slice of at most 200", heard)
		}

		for range 900 {
			d.Advance(5 * time.Millisecond)
			d.report(lobby, "a", false)
			d.Advance(5 * time.Millisecond)
			d.admitted(lobby, d.start(lobby, "a"))
		}
		lobby.Stop()
		d.Advance(6 * time.Second)
		for _, client := range clients {
			statuses := actortest.All[*messages.NodeStatus](client)
			if len(statuses) == 0 || len(statuses) > 3 || !statuses[len(statuses)-1].Status.AcceptingGames {
				t.Fatalf("after 1,800 changes in 9 s a client heard %v, want at most 3 that end in accepting", statuses)
			}
		}
	})
}

func TestAClientThatCameDuringAShortChangeIsPutRight(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		d.welcome(1)
		d.tell(messages.Load_LOAD_BUSY)
		d.tell(messages.Load_LOAD_OVERLOADED)
		late := d.welcome(1)[0]
		d.tell(messages.Load_LOAD_BUSY)
		d.Advance(time.Second)
		if got := actortest.Expect[*messages.NodeStatus](late).Status; got.Load != messages.Load_LOAD_BUSY || !got.AcceptingGames {
			t.Errorf("heard %v, want busy and accepting", got)
		}
	})
}
