package tables

import (
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestALockedTableTakesNobodyNew(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		code := ann.lobby.Code
		eve, late := arrive(t, s).do(&messages.WatchLobby{Code: code}), arrive(t, s)
		ann.do(&messages.SetOptions{Locked: new(true)})
		late.refusedFor(&messages.JoinLobby{Code: code, Name: "Late"}, "locked")
		late.refusedFor(&messages.WatchLobby{Code: code}, "locked")
		if info := late.do(&messages.PeekLobby{Code: code}).info; info.CanJoin || info.CanWatch || !info.Locked {
			t.Errorf("a peek shows %v", info)
		}

		s.Env.System.Root.Send(s.Env.Lobbies, &messages.Evict{})
		if wait(time.Second); ben.comeBack().GetCode() != code || eve.do().left != nil || ben.lobby.Watchers != 1 {
			t.Errorf("those who were there are locked out: %v, %v", eve.left, ben.lobby)
		}
		ann.do(&messages.StartGame{}).refusedFor(&messages.SetOptions{Locked: new(false), Quick: new(true)}, "game_running")
		ann.do(&messages.SetOptions{Locked: new(false)})
		late.do(&messages.WatchLobby{Code: code})
	})
}

func TestWhoeverIsRemovedCannotWalkStraightBackIn(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		watch, join := &messages.WatchLobby{Code: ann.lobby.Code}, &messages.JoinLobby{Code: ann.lobby.Code, Name: "Again"}
		eve := arrive(t, s).do(watch)
		remove := &messages.RemoveWatcher{WatcherId: ann.catchUp().lobby.WatcherIds[0]}
		ben.refusedFor(remove, "not_host")
		ann.do(remove, &messages.RemoveSeat{SeatId: new(ann.seatID(1))}).refused(remove, notFound)
		for _, p := range []*person{ben, eve} {
			if p.catchUp().left.GetReason() != messages.LeftReason_LEFT_REASON_REMOVED {
				t.Errorf("heard %v", p.left)
			}
			p.comeBack()
			p.refusedFor(watch, "removed_before")
			p.refusedFor(join, "removed_before")
		}
		wait(10 * time.Minute)
		eve.do(watch)
		if ben.do(join); len(ann.names()) != 3 || ann.lobby.Watchers != 1 {
			t.Errorf("later the table is %v", ann.lobby)
		}
	})
}

func TestTheMakerGetsTheRoleBackUnlessItWasHandedOn(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, ben := gathered(t, s)
		ann.Drop()
		wait(30 * time.Second)
		ann.comeBack()
		ben.wasTold("joined Ben, host Ben, host Ann")

		ann.refusedFor(&messages.MakeHost{SeatId: ann.seatID(2)}, "bot_seat")
		ann.do(&messages.MakeHost{SeatId: ann.seatID(1)}).comeBack()
		ben.wasTold("host Ben")
		ann.refusedFor(&messages.AddBot{}, "not_host")
	})
}

func TestThePaceSetsHowLongBotsTake(t *testing.T) {
	for pace, want := range map[messages.Pace]time.Duration{
		messages.Pace_PACE_RELAXED: 17500 * time.Millisecond, messages.Pace_PACE_NORMAL: 10 * time.Second, messages.Pace_PACE_FAST: 4 * time.Second,
	} {
		virtual(t, rig.Settings{"AI_MOVE_DELAY": "10"}, func(t *testing.T, s *rig.Inside) {
			ann := arrive(t, s).do(&messages.CreateLobby{Name: "Ann"}, &messages.AddBot{}, &messages.AddBot{},
				&messages.SetOptions{Pace: &pace}, &messages.StartGame{})
			play(theEnd, ann)
			seq := ann.game.Seq
			if wait(want - time.Second); ann.catchUp().game.Seq != seq {
				t.Errorf("%v: too early", pace)
			}
			if wait(time.Second); ann.catchUp().game.Seq != seq+1 {
				t.Errorf("%v: too late", pace)
			}
		})
	}
}

func TestOnlyAPersonTakesASeatFromALiveDevice(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		ann, _ := gathered(t, s)
		connect := func(device string, automatic bool) *rig.Client {
			c := s.Dialer().Dial(t)
			c.Send(&messages.Hello{Token: &ann.token, Device: &device, Automatic: automatic})
			wait(time.Second)
			return c
		}
		desktop := connect("desktop", false)
		rig.ExpectError(t, ann.Client, messages.ErrorCode_ERROR_CODE_REPLACED)
		rig.ExpectError(t, connect("phone", true), messages.ErrorCode_ERROR_CODE_REPLACED)
		desktop.Send(&messages.Ping{})
		rig.Expect[*messages.Pong](t, desktop)

		again := connect("desktop", true)
		rig.Expect[*messages.LobbyState](t, again)
		rig.ExpectError(t, desktop, messages.ErrorCode_ERROR_CODE_REPLACED)
		again.Drop()
		wait(time.Second)
		rig.Expect[*messages.LobbyState](t, connect("phone", true))
	})
}
