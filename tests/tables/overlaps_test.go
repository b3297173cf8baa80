package tables

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/server"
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
