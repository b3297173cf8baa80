package tables

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// losing runs a test in which a lobby panics on the first message of type M.
func losing[M any](t *testing.T, test func(t *testing.T, s *rig.Inside)) {
	t.Helper()
	var lost atomic.Bool
	lose := func(kind string, _ *actor.PID, message any) {
		if _, wanted := message.(M); wanted && kind == "lobby" && !lost.Swap(true) {
			panic("lost")
		}
	}
	rig.Virtual(t, server.Seams{Intercept: lose}, rig.Fast.With(rig.Roomy), test)
	if !lost.Load() {
		t.Errorf("no lobby got a %T", *new(M))
	}
}

func TestALobbyThatPanicsOnAPlayersGoingStillLearnsOfIt(t *testing.T) {
	losing[*actor.Terminated](t, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		ben.Drop()
		wait(31 * time.Second)
		play(theEnd, ann)
		ann.expectTheEnd()
	})
}

func TestALobbyThatPanicsOnTheEndOfItsGameStillLearnsOfIt(t *testing.T) {
	losing[*messages.GameFinished](t, func(t *testing.T, s *rig.Inside) {
		ann, _ := finished(t, s)
		if ann.do(&messages.ReturnToLobby{}); s.Health().ActiveGames != 0 {
			t.Error("the slot has not come back")
		}
	})
}

// stalling runs a test that can make the journal sit on its next commit for a while.
func stalling(t *testing.T, settings rig.Settings, test func(t *testing.T, s *rig.Inside, stall func(time.Duration))) {
	t.Helper()
	var next atomic.Int64
	hold := func(_ string, _ *actor.PID, message any) {
		if _, commit := message.(*messages.Commit); commit {
			time.Sleep(time.Duration(next.Swap(0)))
		}
	}
	rig.Virtual(t, server.Seams{Intercept: hold}, rig.Fast.With(rig.Roomy, settings), func(t *testing.T, s *rig.Inside) {
		test(t, s, func(d time.Duration) { next.Store(int64(d)) })
	})
}

func TestNoRequestToALobbyIsLostWhileACommitStalls(t *testing.T) {
	stalling(t, nil, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
		stall(30 * time.Second)
		ann.do(&messages.AddBot{}, &messages.AddBot{}, &messages.SetOptions{Rounds: new(int32(2))},
			&messages.AddBot{}, &messages.AddBot{}, &messages.AddBot{}, &messages.StartGame{})
		wait(35 * time.Second)
		if game := ann.catchUp().game; len(game.GetSeats()) != 6 || game.Rounds != 2 {
			t.Errorf("the game is %v, at %v", game, ann.lobby)
		}
	})
}

func TestAPlayerWhoseRequestWaitsOutALongStallStaysConnected(t *testing.T) {
	stalling(t, nil, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
		stall(3 * time.Minute)
		ann.do(&messages.AddBot{}, &messages.AddBot{})
		if wait(4 * time.Minute); len(ann.do().names()) != 3 {
			t.Errorf("the lobby is %v", ann.lobby)
		}
	})
}

func TestAResentMoveDoesNotDisplaceAPauseWhileACommitStalls(t *testing.T) {
	stalling(t, nil, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		ann, ben := dealt(t, s, 2)
		play(5, ann, ben)
		mover := ann
		if rig.AnyMove(ann.catchUp().game) == nil {
			mover = ben
		}
		move := rig.AnyMove(mover.catchUp().game)
		stall(12 * time.Second)
		mover.do(move, &messages.PauseGame{}, move)
		if wait(15 * time.Second); !mover.catchUp().game.Paused {
			t.Errorf("the game is %v", mover.game)
		}
	})
}

func TestAMoveWakesAnIdleGameThatIsBeingLookedAt(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		wait(11 * time.Minute)
		arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
		if play(2, ann, ben); s.Health().ActiveGames != 1 {
			t.Error("the game is played without a slot")
		}
	})
}

func TestAnAbsentPlayersSeatExpiresFromTheEndOfTheGame(t *testing.T) {
	virtual(t, rig.Settings{"SESSION_TTL": "2m"}, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		ben.Drop()
		wait(31 * time.Second)
		play(theEnd, ann)
		if wait(time.Minute); ann.catchUp().lobby.Seats[1].Bot {
			t.Fatal("Ben has lost his seat too early")
		}
		if wait(time.Minute); !ann.catchUp().lobby.Seats[1].Bot {
			t.Error("Ben keeps his seat as if the game still ran")
		}
	})
}

func TestALongStayKeepsTheStoredSeatFresh(t *testing.T) {
	virtual(t, rig.Settings{"SESSION_TTL": "1m"}, func(t *testing.T, s *rig.Inside) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
		code := ann.lobby.Code
		if wait(5 * time.Minute); ann.comeBack().GetCode() != code {
			t.Error("the seat has expired under its player")
		}
	})
}
