package actors_test

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestOnlyAnOverloadedServerWithACrowdSendsBystandersAway(t *testing.T) {
	for _, test := range []struct {
		load        messages.Load
		connections int64
		sentAway    bool
	}{{messages.Load_LOAD_OVERLOADED, 6001, true}, {messages.Load_LOAD_OVERLOADED, 6000, false}, {messages.Load_LOAD_BUSY, 20_000, false}} {
		actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
			k.Env.Board.Load.Store(int32(test.load))
			k.Env.Board.Connections.Store(test.connections)
			k.Env.Board.Sessions.Store(5000)
			player, _ := seated(k)
			idle, _ := greeted(k)
			refused, _ := greeted(k)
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
