package tables

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestANumberedRequestIsAnsweredAfterTheStatesThatItCaused(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		expect := func(p *person, request proto.Message, want ...string) {
			t.Helper()
			p.catchUp().heard, p.acks = nil, nil
			p.SendNumbered(2147483647, request)
			if p.do(); !slices.Equal(p.heard[:len(want)], want) || !slices.Equal(p.acks, []int32{2147483647}) {
				t.Errorf("%T got %v and the acks %v", request, p.heard, p.acks)
			}
		}
		expect(ann, &messages.Ping{}, "Pong", "Ack")
		expect(ann, &messages.SetOptions{Quick: new(true)}, "LobbyState", "Ack")
		expect(ann, &messages.StartGame{}, "LobbyState", "GameState", "Ack")
		expect(ann, &messages.PauseGame{}, "GameState", "Ack")
		expect(arrive(t, s), &messages.WatchLobby{Code: ann.lobby.Code}, "LobbyState", "Scoreboard", "GameState", "Ack")
		expect(ben, &messages.LeaveLobby{}, "Left", "Ack")

		for _, refused := range []proto.Message{&messages.AddBot{}, &messages.PlaceBid{}, &messages.PlaceBid{Seq: new(int32(99)), Bid: new(int32(0))}} {
			ann.errors, ann.acks = nil, nil
			ann.SendNumbered(5, refused)
			if ann.catchUp(); len(ann.errors) != 1 || ann.errors[0].GetRequestId() != 5 || len(ann.acks) > 0 {
				t.Errorf("%v got %v and the acks %v", refused, ann.errors, ann.acks)
			}
		}
		ann.errors = nil
		ann.SendNumbered(0, &messages.ResumeGame{})
		if ann.catchUp(); len(ann.errors) != 1 || ann.errors[0].Code != badMessage || !ann.game.Paused {
			t.Errorf("a request_id of 0 got %v", ann.errors)
		}
	})
}

func TestNobodyIsRemovedInThePlaceOfAPlayerWhoHasJustLeft(t *testing.T) {
	stalling(t, nil, func(t *testing.T, s *rig.Inside, stall func(time.Duration)) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
		ben, _ := arrive(t, s).join(ann, "Ben"), arrive(t, s).join(ann, "Cy")
		bens := ann.seatID(1)
		stall(time.Second)
		ben.do(&messages.LeaveLobby{})
		ann.Send(&messages.RemoveSeat{Seat: new(int32(1))})
		wait(time.Second)
		ann.refusedFor(nil, "no_such_seat")
		ann.refused(&messages.RemoveSeat{SeatId: &bens}, notFound)

		ben.join(ann, "Ben")
		if names := ann.names(); !slices.Equal(names, []string{"Ann", "Cy", "Ben"}) || ann.seatID(2) == bens {
			t.Errorf("the table is %v", ann.lobby)
		}
	})
}

// interfering runs a test that can have something happen when an actor next gets a message of some kind.
func interfering(t *testing.T, test func(t *testing.T, s *rig.Inside, next func(kind string, like func(any) bool, do func()))) {
	t.Helper()
	type trap struct {
		kind string
		like func(any) bool
		do   func()
	}
	var set atomic.Pointer[trap]
	spring := func(kind string, _ *actor.PID, message any) {
		if tr := set.Load(); tr != nil && tr.kind == kind && tr.like(message) && set.CompareAndSwap(tr, nil) {
			tr.do()
		}
	}
	rig.Virtual(t, server.Seams{Intercept: spring}, rig.Fast.With(rig.Roomy), func(t *testing.T, s *rig.Inside) {
		test(t, s, func(kind string, like func(any) bool, do func()) { set.Store(&trap{kind, like, do}) })
	})
}

func is[M any](message any) bool {
	_, ok := message.(M)
	return ok
}

func TestALeaveThatWaitsInALobbyTakesEffectWhateverBecomesOfTheLobby(t *testing.T) {
	for _, fate := range []string{"panics", "is evicted"} {
		t.Run(fate, func(t *testing.T) {
			interfering(t, func(t *testing.T, s *rig.Inside, next func(string, func(any) bool, func())) {
				ann, ben := gathered(t, s)
				next("journal", is[*messages.Commit], func() { time.Sleep(time.Second) })
				ann.SendNumbered(1, &messages.AddBot{})
				wait(time.Millisecond)
				ben.SendNumbered(1, &messages.LeaveLobby{})
				if wait(time.Millisecond); fate == "panics" {
					next("lobby", is[*messages.Committed], func() { panic("on purpose") })
				} else {
					s.Env.System.Root.Send(s.Env.Lobbies, &messages.Evict{})
				}
				wait(5 * time.Second)
				if names := ann.do().names(); !slices.Equal(names, []string{"Ann", "Merlin", "Circe"}) || len(ann.acks) != 1 {
					t.Errorf("the table is %v, and Ann has the acks %v", names, ann.acks)
				}
				if ben.do(); ben.left.GetReason() != messages.LeftReason_LEFT_REASON_ASKED || len(ben.acks) != 1 {
					t.Errorf("Ben heard %v and the acks %v", ben.left, ben.acks)
				}
			})
		})
	}
}

func TestARequestThatAlwaysMakesTheGamePanicIsRefusedAndTheGameGoesOn(t *testing.T) {
	poison := func(kind string, _ *actor.PID, message any) {
		if r, _ := message.(*messages.Request); kind == "game" && r.GetMessage().GetPauseGame() != nil {
			panic("poison")
		}
	}
	rig.Virtual(t, server.Seams{Intercept: poison}, rig.Fast.With(rig.Roomy), func(t *testing.T, s *rig.Inside) {
		ann, ben := dealt(t, s, 2)
		ann.SendNumbered(1, &messages.PauseGame{})
		wait(time.Second)
		ann.refusedFor(nil, "crashed")
		play(theEnd, ann, ben)
		ann.expectTheEnd()
	})
}

func TestRequestsThatChangeNothingHoldNoSlot(t *testing.T) {
	for name, request := range map[string]proto.Message{
		"resume": &messages.ResumeGame{}, "reclaim": &messages.ReclaimSeat{}, "start": &messages.StartGame{},
		"create": &messages.CreateLobby{Name: "Ann"}, "chat": &messages.Chat{Text: "Anybody?"},
	} {
		t.Run(name, func(t *testing.T) {
			virtual(t, nil, func(t *testing.T, s *rig.Inside) {
				ann, ben := dealt(t, s, 1)
				wait(9 * time.Minute)
				ann.do(request)
				wait(2 * time.Minute)
				if games := s.Health().ActiveGames; games != 0 {
					t.Fatal("not parked")
				}
				if ann.do(request); s.Health().ActiveGames != 0 {
					t.Error("woken")
				}
				play(theEnd, ann, ben)
				ann.expectTheEnd()
			})
		})
	}
}

func TestATurnLimitOfOverTenMinutesRunsOut(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, _ := gathered(t, s)
		seq := ann.do(&messages.SetOptions{TurnSeconds: new(int32(610))}, &messages.StartGame{}).game.Seq
		if wait(609 * time.Second); ann.catchUp().game.Seq != seq {
			t.Fatal("too early")
		}
		if wait(2 * time.Second); ann.catchUp().game.Seq == seq {
			t.Fatal("no bot has moved")
		}
		if wait(11 * time.Minute); s.Health().ActiveGames != 0 {
			t.Error("a game in which every player has let the time run out is not parked")
		}
	})
}

func TestARecordIsGoneAfterTheGameTTLEvenIfItWasRead(t *testing.T) {
	virtual(t, rig.Settings{"GAME_TTL": "2m"}, func(t *testing.T, s *rig.Inside) {
		ann, _ := finished(t, s)
		if ann.do(&messages.GetRecord{}); !slices.Contains(ann.heard, "GameRecord") {
			t.Fatalf("heard %v", ann.heard)
		}
		wait(2 * time.Minute)
		ann.refused(&messages.GetRecord{}, notFound)
	})
}

func TestABotThatWasCalledInStaysWhenItsTableMoves(t *testing.T) {
	virtual(t, rig.Settings{"AI_MOVE_DELAY": "2m"}, func(t *testing.T, s *rig.Inside) {
		ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"})
		people := []*person{ann, arrive(t, s).join(ann, "Ben"), arrive(t, s).join(ann, "Cy")}
		turn := int(ann.do(&messages.StartGame{}).game.GetTurn())
		other := people[(turn+1)%3]
		wait(time.Minute)
		other.do(&messages.CoverSeat{SeatId: new(other.seatID(turn))})
		s.Env.System.Root.Send(s.Env.Lobbies, &messages.Evict{})
		wait(3 * time.Minute)
		if game := other.do().game; game.Seq != 1 || !game.Seats[turn].StandIn {
			t.Errorf("the game stands at %v", game)
		}
	})
}
