package actors_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/actortest"
)

func TestAnOldCopyOnAnotherNodeIsNotHeard(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		old := []*messages.ServerMessage{{Kind: &messages.ServerMessage_GameState{GameState: &messages.GameState{Seq: 3}}}}
		for _, late := range []any{
			&messages.Attached{Code: actortest.Code, Seated: true, Messages: old},
			&messages.Deliver{Code: actortest.Code, FromGame: true, Messages: old},
			&messages.Dismissed{Code: actortest.Code},
		} {
			k.Env.System.Root.RequestWithCustomSender(c.Connection, late, actor.NewPID("thawed", "lobby"))
		}
		actortest.ExpectNone[*messages.GameState](c.Got)
		actortest.ExpectNone[*messages.Left](c.Got)
		c.Send(&messages.AddBot{})
		actortest.Expect[*messages.Request](lobby)
	})
}

func TestAConnectionEntersAgainWhenTheLinkToItsTableHasBroken(t *testing.T) {
	actortest.Run(t, nil, func(t *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		host := actors.ClusterHost(k.Env)
		host.Relink("another node")
		k.Advance(time.Second)
		actortest.ExpectNone[*messages.Enter](k.Lobbies)
		host.Relink(lobby.PID.Address)
		k.Advance(time.Second)
		actortest.Expect[*messages.Enter](k.Lobbies)

		host.CutOff()
		if k.Advance(0); !c.Closed() {
			t.Error("the client is kept on a node that is cut off")
		}
	})
}

func TestWithoutTheDatabaseAConnectionAsksTheLobbyThatItKnows(t *testing.T) {
	settings := actortest.Settings{"CLUSTER_NAME": "c", "DATABASE_URL": "postgres://unused", "REMOTE_ADDR": "127.0.0.1:0", "AI_SHARED_SECRET": "s"}
	actortest.Run(t, settings, func(_ *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		k.Env.Board.StorageDegraded.Store(true)
		c.Send(&messages.AddBot{})
		k.Advance(3 * time.Second)
		actortest.Expect[*messages.Enter](lobby)
		actortest.ExpectNone[*messages.Enter](k.Lobbies)

		k.Env.Board.StorageDegraded.Store(false)
		k.Advance(2 * time.Second)
		actortest.Expect[*messages.Enter](k.Lobbies)
	})
}

func TestAPanicInLobbiesCannotDropAnEviction(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		lobbies, player := k.Spawn(actors.Lobbies(k.Env)), k.Probe("player")
		player.Send(lobbies, &messages.Enter{Id: 1, Code: actortest.Code, Player: "ann"})
		// The news goes to the kit's probe, and so never reaches the real actor.
		actors.ClusterHost(k.Env).LobbiesLost()
		actortest.ExpectNone[*messages.Retire](k.Lobbies)
		player.Send(lobbies, &messages.Probe{})
		actortest.Expect[*messages.Retire](k.Lobbies)
	})
}
