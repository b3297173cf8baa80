package protection_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// fault makes the actors of one kind panic on their next messages.
type fault struct {
	kind   string
	panics atomic.Int64
}

func (f *fault) seams() server.Seams {
	return server.Seams{Intercept: func(kind string, _ *actor.PID, _ any) {
		if kind == f.kind && f.panics.Load() > 0 && f.panics.Add(-1) >= 0 {
			panic("a crash that the test asked for")
		}
	}}
}

func expectAccepting(t *testing.T, c *rig.Client, accepting bool) {
	t.Helper()
	if status := rig.Expect[*messages.ServerStatus](t, c); status.AcceptingGames != accepting {
		t.Fatalf("heard {%v}, want accepting_games %v", status, accepting)
	}
}

func TestACrowdCannotOvershootMaxActiveGames(t *testing.T) {
	virtual(t, rig.Settings{"MAX_ACTIVE_GAMES": "5"}, func(t *testing.T, s *rig.Inside) {
		hosts := gatherCrowd(t, s, 40)
		for _, host := range hosts {
			go host.Send(&messages.StartGame{})
		}
		refusals := 0
		for _, host := range hosts {
			for _, message := range heard(t, host) {
				if e, _ := message.(*messages.Error); e.GetCode() == busy {
					refusals++
				}
			}
		}
		if refusals != 35 {
			t.Errorf("%d hosts heard busy, want 35", refusals)
		}
		wantGames(t, s, 5, false)
	})
}

func TestASlotComesBackHoweverItsGameEnds(t *testing.T) {
	type table struct {
		server *rig.Inside
		host   *rig.Client
		code   string
		fault  *fault
	}
	crashLoop := func(t *testing.T, x table) {
		x.fault.panics.Store(1 << 20)
		x.host.Send(&messages.PauseGame{})
		x.host.Send(&messages.AddBot{})
		rig.Eventually(t, "the game is given up", func() bool { return x.server.Health().ActiveGames == 0 })
		x.fault.panics.Store(0)
	}
	for name, c := range map[string]struct {
		faulty string
		end    func(*testing.T, table)
	}{
		"it is played to its end": {end: func(t *testing.T, x table) {
			x.host.Send(&messages.StartGame{})
			playToTheEnd(t, x.host)
		}},
		"its last human leaves": {end: func(t *testing.T, x table) { leave(t, x.host) }},
		"nobody is connected": {end: func(_ *testing.T, x table) {
			x.host.Drop()
			time.Sleep(9 * time.Second)
		}},
		"nobody moves": {end: func(*testing.T, table) { time.Sleep(10 * time.Minute) }},
		"an operator closes it": {end: func(_ *testing.T, x table) {
			env := x.server.Env
			env.System.Root.RequestFuture(env.Directory, &messages.CloseLobby{Code: x.code}, time.Second)
		}},
		"the game keeps panicking":  {faulty: "game", end: crashLoop},
		"the lobby keeps panicking": {faulty: "lobby", end: crashLoop},
	} {
		t.Run(name, func(t *testing.T) {
			f := &fault{kind: c.faulty}
			rig.Virtual(t, f.seams(), behindProxy.With(rig.Settings{"MAX_ACTIVE_GAMES": "1"}), func(t *testing.T, s *rig.Inside) {
				waiting, _ := gather(t, from(s, office))
				host, code := gather(t, from(s, home))
				host.Send(&messages.SetOptions{Rounds: new(int32(1))})
				host.Send(&messages.StartGame{})
				expectAccepting(t, waiting, false)
				refused(t, waiting, &messages.StartGame{}, busy)

				c.end(t, table{s, host, code, f})
				time.Sleep(time.Second)
				wantGames(t, s, 0, true)
				expectAccepting(t, waiting, true)
				waiting.Send(&messages.StartGame{})
				rig.Expect[*messages.GameState](t, waiting)
			})
		})
	}
}

func TestAnOverloadRefusesNewTablesAndNothingElse(t *testing.T) {
	data := rig.Settings{"DATA_DIR": t.TempDir()}
	var parked, gathering, code string
	virtual(t, data, func(t *testing.T, s *rig.Inside) {
		host, _ := gather(t, from(s, home))
		host.Send(&messages.SetOptions{Rounds: new(int32(2))})
		host.Send(&messages.StartGame{})
		rig.Expect[*messages.GameState](t, host)
		parked = host.Welcome.Token
		host, code = gather(t, from(s, home))
		gathering = host.Welcome.Token
	})
	virtual(t, data.With(rig.Settings{"LOAD_FORCE_LEVEL": "overloaded"}), func(t *testing.T, s *rig.Inside) {
		friend := from(s, office).Hello(t, "unknown")
		if status := rig.Expect[*messages.ServerStatus](t, friend); friend.Welcome.Resumed || status.Load != messages.Load_LOAD_OVERLOADED || status.AcceptingGames {
			t.Errorf("an unknown token got {%v} and {%v}", friend.Welcome, status)
		}
		refused(t, friend, createLobby, busy)
		friend.Send(&messages.JoinLobby{Code: code, Name: "Friend"})
		rig.Expect[*messages.LobbyState](t, friend)
		refused(t, from(s, home).Hello(t, gathering), &messages.StartGame{}, busy)
		leave(t, friend)

		player := from(s, home).Hello(t, parked)
		playToTheEnd(t, player)
		player.Send(&messages.ReturnToLobby{})
		rig.Expect(t, player, func(l *messages.LobbyState) bool { return l.Stage == messages.Stage_STAGE_GATHERING })
	})
}

func TestAdmissionHasTheTrueCountAfterACrashAndNobodyNotices(t *testing.T) {
	f := &fault{kind: "admission"}
	rig.Virtual(t, f.seams(), behindProxy.With(rig.Settings{"MAX_ACTIVE_GAMES": "3"}), func(t *testing.T, s *rig.Inside) {
		leaving, _ := deal(t, from(s, home))
		deal(t, from(s, home))
		third, _ := gather(t, from(s, office))
		fourth, _ := gather(t, from(s, office))
		fifth, _ := gather(t, from(s, office))

		// The panic drops the news that this game has ended.
		f.panics.Store(1)
		leave(t, leaving)
		if news := heard(t, third); len(news) > 0 || f.panics.Load() != 0 {
			t.Errorf("a player heard %v, with %d panics to come", news, f.panics.Load())
		}
		wantGames(t, s, 1, true)
		for _, host := range []*rig.Client{third, fourth} {
			host.Send(&messages.StartGame{})
			rig.Expect[*messages.GameState](t, host)
		}
		refused(t, fifth, &messages.StartGame{}, busy)
	})
}

func TestAConnectionSlotComesBackWhenItsActorCrashes(t *testing.T) {
	f := &fault{kind: "connection"}
	rig.Virtual(t, f.seams(), rig.Settings{"MAX_CONNECTIONS": "1"}, func(t *testing.T, s *rig.Inside) {
		for range 5 {
			c := s.Dialer().Hello(t, "")
			f.panics.Store(1)
			c.Send(&messages.Ping{})
			c.CloseCode(t)
		}
		if open := s.Health().Connections; open != 0 {
			t.Errorf("/health has %d connections", open)
		}
	})
}

// playToTheEnd answers each seq once, since a state may come again.
func playToTheEnd(t *testing.T, c *rig.Client) {
	t.Helper()
	answered := int32(-1)
	rig.Expect(t, c, func(state *messages.GameState) bool {
		if move := rig.AnyMove(state); move != nil && state.Seq > answered {
			answered = state.Seq
			c.Send(move)
		}
		return state.Phase == messages.Phase_PHASE_FINISHED
	})
}
