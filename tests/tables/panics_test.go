package tables

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// curse makes the actors of one kind, whose path holds a lobby's code, panic a number of times.
type curse struct {
	mu         sync.Mutex
	kind, code string
	times      int
}

const always = 1 << 30

func (c *curse) cast(kind, code string, times int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kind, c.code, c.times = kind, code, times
}

func (c *curse) intercept(kind string, self *actor.PID, _ any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.times > 0 && kind == c.kind && strings.Contains(self.Id, c.code) {
		c.times--
		panic("cursed")
	}
}

func cursed(t *testing.T, test func(t *testing.T, s *rig.Inside, c *curse)) {
	t.Helper()
	c := &curse{}
	rig.Virtual(t, server.Seams{Intercept: c.intercept}, rig.Fast.With(rig.Roomy), func(t *testing.T, s *rig.Inside) { test(t, s, c) })
}

func TestAfterAPanicEverySeatGetsTheStateAgain(t *testing.T) {
	for _, kind := range []string{"game", "lobby"} {
		t.Run(kind, func(t *testing.T) {
			cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
				ann, ben := dealt(t, s, 3)
				play(8, ann, ben)
				before := ann.catchUp().game
				ann.game, ben.game = nil, nil
				c.cast(kind, ann.lobby.Code, 1)
				ann.do(&messages.StartGame{})
				if !sameCards(ann.game, before) || ben.catchUp().game == nil || s.Health().ActiveGames != 1 {
					t.Fatalf("was %v, is %v", before, ann.game)
				}
				began := time.Now()
				if ann.do(&messages.PauseGame{}); !ann.game.Paused || time.Since(began) > time.Second {
					t.Errorf("the next request took %v", time.Since(began))
				}
				ann.do(&messages.ResumeGame{})
				play(theEnd, ann, ben)
				ann.expectTheEnd()
				if lines := strings.Count(s.Log.String(), `"stack"`); lines != 1 {
					t.Errorf("%d log lines with a stack", lines)
				}
			})
		})
	}
}

func TestAPanicInASharedActorCostsNoGameAndNoCount(t *testing.T) {
	for _, kind := range []string{"admission", "monitor", "bridge", "pool", "journal", "lobbies", "connections"} {
		t.Run(kind, func(t *testing.T) {
			cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
				ann, ben := dealt(t, s, 2)
				c.cast(kind, "", 3)
				for range 5 {
					play(6, ann, ben)
					wait(8 * time.Second)
				}
				if h := s.Health(); h.ActiveGames != 1 || !h.AcceptingGames || !strings.Contains(s.Log.String(), "cursed") {
					t.Errorf("health says %+v", h)
				}
				c.cast("", "", 0)
				play(theEnd, ann, ben)
				ann.expectTheEnd()
			})
		})
	}
}

// A second claim would give the lobby a newer epoch than it knows, and its next commit would be refused.
func TestALateRepeatOfALobbysLoadCostsNoRequest(t *testing.T) {
	var inside *rig.Inside
	var seen sync.Map
	repeat := func(kind string, self *actor.PID, message any) {
		if _, load := message.(*messages.LoadLobby); load && kind == "journal" {
			if _, repeated := seen.LoadOrStore(message, true); !repeated {
				time.AfterFunc(10*time.Millisecond, func() { inside.Env.System.Root.Send(self, message) })
			}
		}
	}
	rig.Virtual(t, server.Seams{Intercept: repeat}, rig.Fast.With(rig.Roomy), func(t *testing.T, s *rig.Inside) {
		inside = s
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}).do(&messages.AddBot{})
		ann.Drop()
		wait(10 * time.Second)
		ann.comeBack()
		if names := ann.do(&messages.AddBot{}).names(); len(names) != 3 {
			t.Errorf("the table is %v", names)
		}
	})
}

func TestAGameThatAlwaysPanicsFailsAloneAmongTen(t *testing.T) {
	cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
		ann, ben := dealt(t, s, 0)
		play(8, ann, ben)
		var others []*rig.Table
		for range 9 {
			others = append(others, rig.Play(t, rig.Plan{Humans: []rig.Dialer{s.Dialer(), s.Dialer()}, Bots: 1,
				Options: &messages.SetOptions{Rounds: new(int32(4))}, Think: 300 * time.Millisecond, OnMessage: nothingUnusual(t)}))
		}
		wait(time.Second)
		c.cast("game", ann.lobby.Code, always)
		ann.Send(&messages.PauseGame{})
		wait(4 * time.Second)
		for _, p := range []*person{ann, ben} {
			p.expectGameFailed()
		}
		if slices.ContainsFunc(others, (*rig.Table).Finished) {
			t.Error("the other games were over before this one failed")
		}
		for _, table := range others {
			table.Wait()
		}

		if log := s.Log.String(); !strings.Contains(log, `"lobby":"`+ann.lobby.Code+`","game"`) {
			t.Error("the log does not say which game failed")
		}
		ann.Send(&messages.GetRecord{})
		if record := rig.Expect[*messages.GameRecord](t, ann.Client).Text; !strings.Contains(record, `"round":1`) {
			t.Errorf("the record for the bug report is %q", record)
		}
		c.cast("", "", 0)
		if ann.do(&messages.StartGame{}).game.Round != 1 {
			t.Error("the table cannot play again")
		}
	})
}

func TestALobbyThatKeepsPanickingCostsItsGame(t *testing.T) {
	cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
		ann, ben := dealt(t, s, 0)
		// Nine starts, each with a Restarting or the two messages of a stop.
		c.cast("lobby", ann.lobby.Code, 19)
		ann.Send(&messages.AddBot{})
		wait(5 * time.Second)
		ann.expectGameFailed()
		ben.expectGameFailed()
		if s.Health().ActiveGames != 0 {
			t.Error("the slot has not come back")
		}
	})
}

func TestEverybodyHearsOfAFailedGameOnce(t *testing.T) {
	cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
		ann, ben := dealt(t, s, 0)
		ben.Drop()
		watcher := arrive(t, s).do(&messages.WatchLobby{Code: ann.lobby.Code})
		c.cast("game", ann.lobby.Code, always)
		ann.Send(&messages.PauseGame{})
		wait(5 * time.Second)
		ann.expectGameFailed()
		watcher.expectGameFailed()

		ann.Drop()
		watcher.Drop()
		if wait(10 * time.Second); living(s, "lobby") != 0 {
			t.Fatal("the lobby has not been put away")
		}
		if ann.comeBack(); len(ann.errors) > 0 {
			t.Errorf("Ann hears again: %v", ann.errors)
		}
		ben.comeBack()
		ben.expectGameFailed()
	})
}

func TestALobbyThatAlwaysPanicsIsGivenUp(t *testing.T) {
	cursed(t, func(t *testing.T, s *rig.Inside, c *curse) {
		ann, _ := dealt(t, s, 0)
		c.cast("lobby", ann.lobby.Code, always)
		ann.Send(&messages.AddBot{})
		wait(10 * time.Second)
		if ann.catchUp(); len(ann.errors) != 1 || ann.errors[0].Code != messages.ErrorCode_ERROR_CODE_GAME_FAILED || ann.left == nil {
			t.Fatalf("Ann heard %v and %v", ann.errors, ann.left)
		}
		ann.errors = nil
		if ann.do(&messages.CreateLobby{Name: "Ann"}); s.Health().Lobbies != 1 {
			t.Errorf("health says %+v", s.Health())
		}
	})
}

func (p *person) expectGameFailed() {
	p.t.Helper()
	p.catchUp()
	failed := slices.DeleteFunc(p.errors, func(e *messages.Error) bool { return e.Code != messages.ErrorCode_ERROR_CODE_GAME_FAILED })
	if p.errors = nil; len(failed) != 1 || p.lobby.Stage != messages.Stage_STAGE_GATHERING {
		p.t.Fatalf("heard %v, in %v", failed, p.lobby)
	}
}

// nothingUnusual fails the test on an error, a second welcome or a repeated state.
func nothingUnusual(t *testing.T) func(int, proto.Message, *rig.Client) {
	var welcomes [2]int
	last := [2]int32{-1, -1}
	return func(player int, message proto.Message, _ *rig.Client) {
		usual := true
		switch m := message.(type) {
		case *messages.Error:
			usual = false
		case *messages.Welcome:
			welcomes[player]++
			usual = welcomes[player] == 1
		case *messages.GameState:
			last[player]++
			usual = m.Seq == last[player]
		}
		if !usual {
			t.Errorf("another table noticed: %v", message)
		}
	}
}
