package actors_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestOnlyACrowdedServerSendsUnseatedClientsAway(t *testing.T) {
	for _, test := range []struct{ sentAway bool }{{true}, {false}} {
		actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
			player, _ := seated(k)
			idle, _ := greeted(k)
			refused, _ := greeted(k)
			for _, c := range []*actortest.Client{player, idle, refused} {
				k.Admission.Send(c.Connection, &messages.NodeStatus{Crowded: test.sentAway, Status: &messages.ServerStatus{Load: messages.Load_LOAD_OVERLOADED}})
			}
			refused.Send(&messages.CreateLobby{Name: "Eve"})
			refuseEntry(k, messages.ErrorCode_ERROR_CODE_BUSY)

			k.Advance(14 * time.Second)
			if refused.Closed() != test.sentAway || idle.Closed() {
				t.Errorf("%+v: closed the refused: %v, the idle: %v", test, refused.Closed(), idle.Closed())
			}
			idle.Send(&messages.WatchLobby{Code: actortest.Code})
			refuseEntry(k, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
			k.Advance(time.Second)
			if idle.Closed() != test.sentAway || player.Closed() {
				t.Errorf("%+v: closed the idle: %v, the player: %v", test, idle.Closed(), player.Closed())
			}
		})
	}
}

func TestAServerIsCrowdedWhenOverloadedWithOverAThousandUnseatedClients(t *testing.T) {
	withAdmission(t, nil, func(t *testing.T, d *admissionDesk) {
		crowded := func() bool {
			client := d.welcome(1)[0]
			d.tell(messages.Load_LOAD_BUSY)
			d.Advance(5 * time.Second)
			if actortest.Expect[*messages.NodeStatus](client).Crowded {
				t.Error("a server that is only busy is crowded")
			}
			d.tell(messages.Load_LOAD_OVERLOADED)
			d.Advance(5 * time.Second)
			return actortest.Expect[*messages.NodeStatus](client).Crowded
		}
		d.woken("a", false) // with two seats
		d.welcome(1001)
		if at1000, at1001 := crowded(), crowded(); at1000 || !at1001 {
			t.Errorf("crowded with 1,000: %v, with 1,001: %v", at1000, at1001)
		}
	})
}
