package actors_test

import (
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/actors"
	"github.com/wizard/wizard/internal/network/cluster"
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

func TestWithoutTheDatabaseAConnectionIsLedToTheLobbyThatItKnows(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		c, lobby := seated(k)
		c.Send(&messages.AddBot{})
		k.Advance(2 * time.Second)
		enter := actortest.Expect[*messages.Enter](k.Lobbies)

		directory := k.Spawn(actors.Directory(&cluster.Node{}))
		k.Lobbies.Send(directory, enter)
		actortest.ExpectNone[*messages.Enter](lobby)
		k.Admission.Send(directory, &messages.NodeStatus{StorageDegraded: true})
		k.Lobbies.Send(directory, enter)
		actortest.Expect[*messages.Enter](lobby)
	})
}

func TestAPanicInLobbiesCannotDropAnEviction(t *testing.T) {
	actortest.Run(t, nil, func(_ *testing.T, k *actortest.Kit) {
		k.Env.Lobbies = k.Spawn(actors.Lobbies(k.Env))
		k.Probe("player").Send(k.Env.Lobbies, &messages.Enter{Id: 1, Code: actortest.Code, Player: "ann"})
		k.Crash("lobbies")
		actors.ClusterHost(k.Env).LobbiesLost()
		// The lobby was made to know the kit's probe as its parent.
		actortest.ExpectNone[*messages.Retire](k.Lobbies)
		k.Advance(time.Second)
		actortest.Expect[*messages.Retire](k.Lobbies)
	})
}
