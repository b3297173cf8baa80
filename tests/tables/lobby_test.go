package tables

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestFriendsGatherByACodeHoweverItIsTyped(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: " Ann "})
		code := ann.lobby.Code
		twin := arrive(t, s).do(&messages.JoinLobby{Code: strings.ToLower(code[:3] + " - " + code[3:]), Name: "Ann"})
		if names := ann.names(); !slices.Equal(names, []string{"Ann", "Ann 2"}) || twin.lobby.GetYou() != 1 {
			t.Errorf("the table is %v, and the twin sees %v", names, twin.lobby)
		}
		if again := twin.do(&messages.CreateLobby{Name: "Other"}).lobby; again.Code != code || len(again.Seats) != 2 {
			t.Errorf("a seated player's create_lobby made %v", again)
		}
		ann.do(&messages.AddBot{Agent: new("random")}, &messages.AddBot{}, &messages.AddBot{}, &messages.AddBot{})
		if seats := ann.lobby.Seats; seats[2].GetAgent() != "random" || seats[3].GetAgent() != "heuristic" || !seats[3].Bot {
			t.Errorf("the bots are %v", seats)
		}
		ann.refused(&messages.AddBot{}, lobbyFull)
		late := arrive(t, s)
		late.refused(&messages.JoinLobby{Code: code, Name: "Late"}, lobbyFull)
		late.refused(&messages.JoinLobby{Code: "AAAAAA", Name: "Late"}, notFound)
		late.do(&messages.CreateLobby{Name: "Late"}).refused(&messages.JoinLobby{Code: code, Name: "Late"}, notAllowed)
	})
}

func TestOnlyTheHostSetsTheTable(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		for _, order := range []proto.Message{&messages.AddBot{}, &messages.RemoveSeat{Seat: new(int32(2))}, &messages.SetOptions{}, &messages.StartGame{}} {
			ben.refused(order, notAllowed)
			arrive(t, s).refused(order, notAllowed)
		}
		ann.do(&messages.SetOptions{Rounds: new(int32(3)), HiddenBids: new(true)}, &messages.SetOptions{Quick: new(true)})
		ann.refused(&messages.SetOptions{UnevenBids: new(true), Rounds: new(int32(5))}, badMessage)
		if options := ben.catchUp().lobby.Options; !proto.Equal(options, &messages.Options{Rounds: 3, HiddenBids: true, Quick: true}) {
			t.Errorf("the options are %v", options)
		}
		ann.refused(&messages.RemoveSeat{Seat: new(int32(3))}, badMessage)
		ann.do(&messages.RemoveSeat{Seat: new(int32(1))}).refused(&messages.StartGame{}, notAllowed)
		if ben.catchUp().left.GetReason() != messages.LeftReason_LEFT_REASON_REMOVED || len(ann.lobby.Seats) != 2 {
			t.Errorf("Ben heard %v, and the lobby is %v", ben.left, ann.lobby)
		}
	})
}

func TestARunningGameIsStartedOnceAndClosedToChanges(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		before := ben.game
		ann.do(&messages.StartGame{})
		if !sameCards(ben.catchUp().game, before) || s.Health().ActiveGames != 1 {
			t.Errorf("a second start made %v of %v", ben.game, before)
		}
		ann.refused(&messages.AddBot{}, notAllowed)
		ann.refused(&messages.ReturnToLobby{}, notAllowed)
		ann.refused(&messages.GetRecord{}, notAllowed)
		arrive(t, s).refused(&messages.JoinLobby{Code: ann.lobby.Code, Name: "Late"}, notAllowed)
	})
}

func TestAReturnBringsTheWholeTableAndReplacesTheOldSocket(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 0)
		play(8, ann, ben)
		old, before := ann.Client, ann.catchUp().game
		if welcome := ann.comeBack(); !welcome.Resumed || !slices.Equal(ann.heard, []string{"ServerStatus", "LobbyState", "Scoreboard", "GameState"}) {
			t.Errorf("came back to %v and %v", welcome, ann.heard)
		}
		rig.ExpectError(t, old, messages.ErrorCode_ERROR_CODE_REPLACED)
		if code := old.CloseCode(t); code != 4001 || !sameCards(ann.game, before) || !ben.catchUp().lobby.Seats[0].Connected {
			t.Errorf("closed with %d, and the game is %v", code, ann.game)
		}
	})
}

func TestAnAnswerThatEndsWithTheGamesStateComesWholeBeforeTheNext(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		expect := func(p *person, request proto.Message, want ...string) {
			t.Helper()
			p.heard = nil
			if p.do(request, &messages.Ping{}); !slices.Contains(p.heard, "Pong") || !slices.Equal(p.heard[:len(want)], want) {
				t.Errorf("%T and a ping got %v", request, p.heard)
			}
		}
		expect(ann, &messages.StartGame{}, "LobbyState", "GameState")
		expect(ann, &messages.StartGame{}, "Scoreboard", "GameState")
		expect(arrive(t, s), &messages.WatchLobby{Code: ann.lobby.Code}, "LobbyState", "Scoreboard", "GameState")

		ann.Drop()
		ben.Drop()
		wait(10 * time.Second)
		ben.Client = s.Dialer().Dial(t)
		expect(ben, &messages.Hello{Token: &ben.token}, "Welcome", "ServerStatus", "LobbyState", "Scoreboard", "GameState")
	})
}

func TestABotTakesTheSeatOfWhoeverGoesUntilTheLastHumanLeaves(t *testing.T) {
	for name, goes := range map[string]func(ann, ben *person){
		"leaves":     func(_, ben *person) { ben.do(&messages.LeaveLobby{}) },
		"is removed": func(ann, _ *person) { ann.do(&messages.RemoveSeat{Seat: new(int32(1))}) },
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				ann, ben := dealt(t, s, 0)
				goes(ann, ben)
				play(20, ann)
				if ben.catchUp().left == nil || !ann.lobby.Seats[1].Bot || ann.game.Seq < 20 || ben.comeBack().Code != nil {
					t.Fatalf("Ben heard %v, and Ann sees %v and %v", ben.left, ann.lobby, ann.game)
				}
				code := ann.lobby.Code
				ann.do(&messages.LeaveLobby{}).refused(&messages.WatchLobby{Code: code}, notFound)
				if health := s.Health(); ann.left == nil || health.ActiveGames != 0 || health.Lobbies != 0 {
					t.Errorf("after the last human: %+v", health)
				}
			})
		})
	}
}

func TestARematchHasTheSameSeatsAndOptions(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := finished(t, s)
		if ben.comeBack(); ben.game.GetPhase() != messages.Phase_PHASE_FINISHED || s.Health().ActiveGames != 0 {
			t.Errorf("a return after the end shows %v", ben.game)
		}
		ben.do(&messages.ReturnToLobby{})
		ann.do(&messages.ReturnToLobby{})
		if ben.comeBack(); ben.game != nil || len(ben.lobby.Seats) != 3 || ben.lobby.Options.Rounds != 2 {
			t.Errorf("back in the lobby with %v and %v", ben.lobby, ben.game)
		}
		if ann.do(&messages.StartGame{}).game.Round != 1 {
			t.Errorf("the rematch begins with %v", ann.game)
		}
		play(theEnd, ann, ben)
		ben.expectTheEnd()
	})
}

func TestSeatsKeepTheirNumbersWhileAFinishedGameIsOnTheTable(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := finished(t, s)
		ann.do(&messages.LeaveLobby{})
		cai := arrive(t, s).join(ben, "Cai")
		if ben.comeBack(); ben.lobby.GetYou() != 1 || ben.game.GetYou() != 1 || ben.lobby.Host != 1 || cai.game.You != nil {
			t.Errorf("Ben sees %v, and Cai %v", ben.lobby, cai.game)
		}
		ben.do(&messages.StartGame{})
		if names := cai.names(); !slices.Equal(names, []string{"Ben", "Merlin", "Cai"}) || cai.game.GetYou() != 2 || cai.lobby.Host != 0 {
			t.Errorf("the next game has %v", cai.lobby)
		}
	})
}

func TestASeatThatIsRemovedAfterAGameIsGone(t *testing.T) {
	for seat, want := range map[int32][]string{1: {"Ann", "Merlin"}, 2: {"Ann", "Ben"}} {
		virtual(t, nil, func(t *testing.T, s *rig.Inside) {
			ann, _ := finished(t, s)
			if names := ann.do(&messages.RemoveSeat{Seat: &seat}).names(); !slices.Equal(names, want) {
				t.Errorf("without seat %d the table is %v", seat, names)
			}
		})
	}
}

func TestEightMayWatchAndNoneMayPlay(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 1)
		watch := &messages.WatchLobby{Code: ann.lobby.Code}
		for range 7 {
			arrive(t, s).do(watch)
		}
		eve := arrive(t, s).do(watch)
		arrive(t, s).refused(watch, lobbyFull)
		if eve.lobby.You != nil || eve.game.You != nil || len(eve.game.Hand) > 0 || ann.catchUp().lobby.Watchers != 8 {
			t.Errorf("a watcher sees %v and %v", eve.lobby, eve.game)
		}
		eve.refused(&messages.PauseGame{}, notAllowed)
		play(theEnd, ann, ben)
		eve.expectTheEnd()
		if eve.join(ann, "Eve").lobby.GetYou() != 3 || ann.catchUp().lobby.Watchers != 7 {
			t.Errorf("a watcher sat down as %v", eve.lobby)
		}
	})
}
