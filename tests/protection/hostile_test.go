package protection_test

import (
	"context"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lxzan/gws"
	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// nuisance runs what one hostile address does, until it is stopped or the test ends.
type nuisance struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newNuisance(t *testing.T) *nuisance {
	n := &nuisance{}
	n.ctx, n.cancel = context.WithCancel(t.Context())
	t.Cleanup(n.stop)
	return n
}

func (n *nuisance) repeat(every time.Duration, act func()) {
	n.running.Go(func() {
		for n.ctx.Err() == nil {
			act()
			time.Sleep(every)
		}
	})
}

func (n *nuisance) stop() {
	n.cancel()
	n.running.Wait()
}

func TestGamesThatOneAddressHoardsAndWakesLeaveRoomForOthers(t *testing.T) {
	virtual(t, rig.Settings{"MAX_ACTIVE_GAMES": "6", "MAX_LOBBIES": "21"}, func(t *testing.T, s *rig.Inside) {
		var tokens []string
		for range 25 {
			host, _ := deal(t, from(s, stranger))
			tokens = append(tokens, host.Welcome.Token)
			host.Drop()
			time.Sleep(6 * time.Second)
		}
		for i, token := range tokens {
			c := from(s, stranger).Hello(t, token)
			rig.Expect[*messages.GameState](t, c)
			if i < 5 {
				c.Drop()
				time.Sleep(time.Millisecond)
			}
		}
		wantGames(t, s, 25, true)
		rig.Play(t, group(t, from(s, home), 4)).Wait()
	})
}

// sprint has a table play one-round games as fast as MESSAGE_RATE allows, and counts them.
func sprint(t *testing.T, n *nuisance, dialer rig.Dialer, games *atomic.Int64) {
	host, code := create(t, dialer)
	players := []*rig.Client{host, dialer.Hello(t, ""), dialer.Hello(t, "")}
	for _, guest := range players[1:] {
		guest.Send(&messages.JoinLobby{Code: code, Name: "Guest"})
		rig.Expect[*messages.LobbyState](t, guest)
	}
	host.Send(&messages.SetOptions{Rounds: new(int32(1))})
	host.Send(&messages.StartGame{})
	for _, c := range players {
		var sent time.Time
		send := func(message proto.Message) {
			time.Sleep(time.Until(sent.Add(100 * time.Millisecond)))
			sent = time.Now()
			c.Send(message)
		}
		n.repeat(0, func() {
			message, _ := c.Next(100 * time.Millisecond)
			state, _ := message.(*messages.GameState)
			refusal, _ := message.(*messages.Error)
			switch {
			case state != nil && rig.AnyMove(state) != nil:
				send(rig.AnyMove(state))
			case c == host && state.GetPhase() == messages.Phase_PHASE_FINISHED:
				games.Add(1)
				send(&messages.StartGame{})
			case c == host && refusal != nil:
				send(&messages.StartGame{})
			}
		})
	}
}

func TestOneRoundGamesFromOneAddressLeaveStartsForOthers(t *testing.T) {
	virtual(t, rig.Settings{"GAME_START_RATE": "2"}, func(t *testing.T, s *rig.Inside) {
		var games atomic.Int64
		n := newNuisance(t)
		for range 3 {
			sprint(t, n, from(s, stranger), &games)
		}
		time.Sleep(20 * time.Second)
		if games.Load() < 60 {
			t.Fatalf("the stranger has played only %d games, too few to use up the starts", games.Load())
		}
		for range 3 {
			deal(t, from(s, home))
		}
		n.stop()
	})
}

// source skips the test where loopback has only one address.
func source(t *testing.T, s *rig.Server, address string) rig.Dialer {
	t.Helper()
	listener, err := net.Listen("tcp", address+":0")
	if err != nil {
		rig.Missing(t, "this test needs the loopback address %s: %v", address, err)
	}
	_ = listener.Close()
	dialer := s.Dialer()
	dialer.From = address
	return dialer
}

// besiege opens connections that never say a word, and websockets that stay silent or flood.
func besiege(t *testing.T, n *nuisance, s *rig.Server, hostile rig.Dialer) (attempts *atomic.Int64) {
	attempts = &atomic.Int64{}
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(hostile.From)}}
	n.repeat(0, func() {
		for range 100 {
			if mute, err := dialer.DialContext(n.ctx, "tcp", s.Addr); err == nil {
				attempts.Add(1)
				defer mute.Close()
			}
		}
		time.Sleep(500 * time.Millisecond)
	})
	upgrades := 0
	n.repeat(2*time.Millisecond, func() {
		attempts.Add(1)
		c, err := hostile.Try()
		if err != nil {
			return
		}
		t.Cleanup(c.Drop)
		if upgrades++; upgrades%2 == 0 {
			c.Send(&messages.Hello{})
			for i := 0; i < 500 && c.Conn.WriteMessage(gws.OpcodeBinary, []byte("nonsense")) == nil; i++ {
				attempts.Add(1)
			}
		}
	})
	return attempts
}

func TestOneHostileAddressKeepsNoGroupFromPlayingAndCannotFloodTheLog(t *testing.T) {
	t.Parallel()
	s := rig.Serve(t, ignoringLag, rig.Settings{"AI_MOVE_DELAY": "0", "TRICK_PAUSE": "0"})
	hostile, friends := source(t, s, "127.0.0.2"), source(t, s, "127.0.0.3")
	began := time.Now()

	n := newNuisance(t)
	for range 5 {
		deal(t, hostile)
	}
	for range 2 {
		host, _ := gather(t, hostile)
		n.repeat(110*time.Millisecond, func() { host.Send(&messages.StartGame{}) })
	}
	guesser := hostile.Hello(t, "")
	n.repeat(110*time.Millisecond, func() { guesser.Send(&messages.JoinLobby{Code: "BBBB", Name: "Guesser"}) })
	attempts := besiege(t, n, s, hostile)
	for _, reason := range []string{"max_games_per_ip", "connect_rate", "waiting_requests", "flood"} {
		rig.Eventually(t, "the log mentions "+reason, func() bool { return strings.Contains(s.Log(), `"reason":"`+reason+`"`) })
	}

	plan := group(t, friends, 6)
	plan.Think = 50 * time.Millisecond
	table := rig.Play(t, plan)
	table.AwaitSeq(10)
	for player := range 6 {
		table.Drop(player)
	}
	table.Wait()
	n.stop()

	if lines, most := strings.Count(s.Log(), "\n"), 20+int(2*time.Since(began).Seconds()); lines > most {
		t.Errorf("%d hostile acts made %d log lines, want at most %d", attempts.Load(), lines, most)
	}
}
