package tables

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/supervision"
	"github.com/wizard/wizard/tests/internal/rig"
)

func living(s *rig.Inside, kind string) int {
	return len(slices.DeleteFunc(s.Env.System.Tree(), func(e supervision.Entry) bool { return e.Kind != kind }))
}

func TestAStandInAndANewHostTakeOverAfterTheSameWait(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		ann.Drop()
		wait(29 * time.Second)
		if ben.catchUp(); ben.lobby.Seats[0].Connected || ben.lobby.Host != 0 || ben.game.Seats[0].StandIn {
			t.Fatalf("after 29 s: %v, %v", ben.lobby, ben.game)
		}
		wait(time.Second)
		if play(20, ben); ben.lobby.Host != 1 || !ben.game.Seats[0].StandIn || ben.game.Seq < 20 {
			t.Fatalf("after 30 s: %v, %v", ben.lobby, ben.game)
		}
		ann.comeBack()
		if play(theEnd, ben); ben.game.Seats[0].StandIn || rig.AnyMove(ann.catchUp().game) == nil {
			t.Errorf("the table does not wait for Ann: %v", ann.game)
		}
	})
}

func TestAParkedGameResumesAtTheSameCardHoursLaterOnAFullServer(t *testing.T) {
	virtual(t, rig.Settings{"MAX_ACTIVE_GAMES": "1", "AI_MOVE_DELAY": "0.01"}, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 3)
		play(12, ann, ben)
		before := ann.catchUp().game
		ann.Drop()
		ben.Drop()
		wait(10 * time.Second)
		if health := s.Health(); health.ActiveGames != 0 || living(s, "game")+living(s, "lobby") > 0 {
			t.Fatalf("not parked: %+v", health)
		}

		wait(3 * time.Hour)
		dealt(t, s, 0)
		arrive(t, s).refused(&messages.CreateLobby{Name: "Late"}, busy)
		if ann.comeBack(); !sameCards(ann.game, before) || s.Health().ActiveGames != 2 {
			t.Fatalf("parked at %v, resumed at %v", before, ann.game)
		}
		wait(29 * time.Second)
		if ann.catchUp().game.Seats[1].StandIn {
			t.Error("Ben's absence was counted from before the game woke")
		}
		wait(time.Second)
		play(theEnd, ann)
		ann.expectTheEnd()
	})
}

func TestWatchersKeepNoGameAwake(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		watch := &messages.WatchLobby{Code: ann.lobby.Code}
		eve := arrive(t, s).do(watch)
		ann.Drop()
		ben.Drop()
		wait(10 * time.Second)
		if second := arrive(t, s).do(watch); !sameCards(second.game, eve.catchUp().game) || s.Health().ActiveGames != 0 {
			t.Errorf("a parked game shows as %v, with %+v", second.game, s.Health())
		}
		if wait(10 * time.Second); living(s, "game") > 0 {
			t.Error("the game stays in memory")
		}
		ann.comeBack()
		ben.comeBack()
		play(theEnd, ann, ben)
		eve.expectTheEnd()
	})
}

func TestAnIdleGameIsParkedAndAMoveOrACoverWakesIt(t *testing.T) {
	for name, wake := range map[string]func(asked, other *person){
		"move":  func(asked, _ *person) { asked.do(rig.AnyMove(asked.game)) },
		"cover": func(asked, other *person) { other.do(&messages.CoverSeat{Seat: asked.game.You}) },
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				asked, other := dealt(t, s, 0)
				if rig.AnyMove(asked.game) == nil {
					asked, other = other, asked
				}
				seq := asked.game.Seq
				if wait(599 * time.Second); s.Health().ActiveGames != 1 {
					t.Fatal("parked too early")
				}
				if wait(2 * time.Second); s.Health().ActiveGames != 0 || living(s, "game") > 0 {
					t.Fatal("not parked")
				}
				wake(asked, other)
				if other.catchUp().game.Seq <= seq || s.Health().ActiveGames != 1 {
					t.Errorf("the game stands at %v", other.game)
				}
			})
		})
	}
}

func TestAnIdleGameGoesOnWhenThePlayerInTurnGoes(t *testing.T) {
	for name, goes := range map[string]func(ann, ben *person){
		"drops":      func(_, ben *person) { ben.Drop() },
		"leaves":     func(_, ben *person) { ben.do(&messages.LeaveLobby{}) },
		"is removed": func(ann, _ *person) { ann.do(&messages.RemoveSeat{Seat: new(int32(1))}) },
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				ann, ben := dealt(t, s, 2)
				play(theEnd, ann)
				eve := arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
				wait(11 * time.Minute)
				eve.Drop()
				if wait(time.Second); s.Health().ActiveGames != 0 {
					t.Fatal("not parked")
				}
				goes(ann, ben)
				wait(31 * time.Second)
				play(theEnd, ann)
				ann.expectTheEnd()
			})
		})
	}
}

func TestAnAbsentPlayerKeepsASeatForTheSessionTTL(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		wait(time.Hour)
		ann.Drop()
		if wait(29 * time.Minute); len(ben.names()) != 3 {
			t.Fatalf("too early: %v", ben.lobby)
		}
		if wait(time.Minute); !slices.Equal(ben.names(), []string{"Ben", "Merlin"}) || ann.comeBack().Resumed {
			t.Fatalf("too late: %v", ben.lobby)
		}

		code := ben.lobby.Code
		ben.Drop()
		if wait(29 * time.Minute); ben.comeBack().GetCode() != code {
			t.Fatal("a lobby that was put away is lost")
		}
		ben.Drop()
		if wait(30*time.Minute + time.Second); ben.comeBack().Resumed {
			t.Error("the token outlives its seat")
		}
		ben.refused(&messages.JoinLobby{Code: code, Name: "Ben"}, notFound)
	})
}

func TestAParkedGameIsKeptForTheGameTTL(t *testing.T) {
	virtual(t, rig.Settings{"GAME_TTL": "2h"}, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		ann.Drop()
		ben.Drop()
		if wait(119 * time.Minute); !ben.comeBack().Resumed || ben.game == nil {
			t.Fatal("the game is lost too early")
		}
		ben.Drop()
		if wait(119 * time.Minute); !ann.comeBack().Resumed || ann.game == nil {
			t.Fatal("a visit does not keep the game")
		}
		ann.Drop()
		if wait(121 * time.Minute); ann.comeBack().Resumed {
			t.Error("the game is kept too long")
		}
	})
}

func TestAFinishedGameLeavesTheTableWithItsRecord(t *testing.T) {
	virtual(t, rig.Settings{"GAME_TTL": "2m"}, func(t *testing.T, s *rig.Inside) {
		ann, ben := finished(t, s)
		ann.Drop()
		ben.Drop()
		wait(110 * time.Second)
		ann.comeBack()
		ann.expectTheEnd()
		ann.Drop()
		wait(time.Minute)
		if ann.comeBack(); ann.game != nil || ann.lobby.Stage != messages.Stage_STAGE_GATHERING || len(ann.lobby.Seats) != 3 {
			t.Errorf("came back to %v and %v", ann.lobby, ann.game)
		}
	})
}

// goroutinesAtWork returns the stacks of this test's goroutines. It leaves out those that wait a second
// for the next mailbox, whose number is chance.
func goroutinesAtWork() []string {
	dump := make([]byte, 1<<20)
	return slices.DeleteFunc(strings.Split(string(dump[:runtime.Stack(dump, true)]), "\n\n"), func(stack string) bool {
		lines := strings.Split(stack, "\n")
		return !strings.Contains(lines[0], "synctest bubble") || strings.Contains(lines[1], "(*dispatcher).run(")
	})
}

func TestActorsAndGoroutinesReturnToTheBaseline(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		wait(65 * time.Second)
		actors, goroutines := len(s.Env.System.Tree()), goroutinesAtWork()
		began := time.Now()
		var everybody []*person
		for _, table := range []func() (*person, *person){
			func() (*person, *person) { return gathered(t, s) },
			func() (*person, *person) { return dealt(t, s, 0) },
			func() (*person, *person) { return finished(t, s) },
		} {
			ann, ben := table()
			lost := arrive(t, s)
			lost.refused(&messages.JoinLobby{Code: "AAAAAA", Name: "Lost"}, notFound)
			everybody = append(everybody, ann, ben, lost, arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code}))
		}
		for _, p := range everybody {
			p.Drop()
		}
		wait(32*time.Minute - time.Since(began))
		if now := s.Env.System.Tree(); len(now) != actors {
			t.Errorf("%d actors became %v", actors, now)
		}
		if now := goroutinesAtWork(); len(now) > len(goroutines) || len(now) == 0 {
			t.Errorf("%d goroutines became %d:\n%s", len(goroutines), len(now), strings.Join(now, "\n\n"))
		}
		if h := s.Health(); h.Lobbies+h.ActiveGames+h.Sessions+h.Connections != 0 {
			t.Errorf("health says %+v", h)
		}
	})
}
