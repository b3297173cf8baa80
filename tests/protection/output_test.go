package protection_test

import (
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// slowLine receives 128 kbit a second.
type slowLine struct{ net.Conn }

func (l slowLine) Read(p []byte) (int, error) {
	n, err := l.Conn.Read(p)
	time.Sleep(time.Duration(n) * time.Second / 16_000)
	return n, err
}

// keepReading throws away what a client gets, and counts its bytes.
func (n *nuisance) keepReading(c *rig.Client, bytes *atomic.Int64) {
	n.repeat(0, func() {
		switch _, err := c.Next(time.Second); {
		case err == nil:
			bytes.Add(int64(len(c.Frame)))
		case !errors.Is(err, rig.ErrSilent):
			time.Sleep(time.Second)
		}
	})
}

func TestWatchersWhoComeAndGoCostAPlayerOnASlowLineNothing(t *testing.T) {
	virtual(t, nil, func(t *testing.T, s *rig.Inside) {
		var sockets, lobbyStates atomic.Int64
		slow := from(s, home)
		slow.JSON, slow.Wrap = true, func(c net.Conn) net.Conn { sockets.Add(1); return slowLine{c} }
		plan := group(t, from(s, office), 2)
		plan.Humans[0], plan.Bots, plan.Options.Rounds = slow, 4, new(int32(2))
		plan.OnMessage = func(player int, message proto.Message, _ *rig.Client) {
			if _, ok := message.(*messages.LobbyState); ok && player == 1 {
				lobbyStates.Add(1)
			}
		}
		table := rig.Play(t, plan)
		table.AwaitSeq(0)

		n, began, before := newNuisance(t), time.Now(), lobbyStates.Load()
		for range 10 {
			c := from(s, stranger).Hello(t, "")
			n.keepReading(c, &atomic.Int64{})
			n.repeat(110*time.Millisecond, func() {
				c.Send(&messages.WatchLobby{Code: table.Code()})
				time.Sleep(110 * time.Millisecond)
				c.Send(&messages.LeaveLobby{})
			})
		}
		table.Wait()
		took := time.Since(began)
		n.stop()

		// The bots' moves and the pauses after tricks take about 20 s.
		if sockets.Load() != 1 || took > 25*time.Second {
			t.Errorf("the slow player needed %d sockets, and the game took %v", sockets.Load(), took)
		}
		if pace := float64(lobbyStates.Load()-before) / took.Seconds(); pace > 2 {
			t.Errorf("the other player got %.0f lobby states a second", pace)
		}
	})
}

func TestAskingForALongRecordAgainAndAgainDrawsLittle(t *testing.T) {
	virtual(t, rig.Settings{"AI_MOVE_DELAY": "0", "TRICK_PAUSE": "0"}, func(t *testing.T, s *rig.Inside) {
		plan := group(t, from(s, home), 1)
		plan.Options.Rounds, plan.Think = new(int32(20)), 100*time.Millisecond
		table := rig.Play(t, plan)
		table.Wait()

		const seconds = 20
		n, drawn := newNuisance(t), &atomic.Int64{}
		for range 8 {
			c := from(s, stranger).Hello(t, "")
			c.Send(&messages.WatchLobby{Code: table.Code()})
			n.keepReading(c, drawn)
			n.repeat(110*time.Millisecond, func() { c.Send(&messages.GetRecord{}) })
		}
		time.Sleep(seconds * time.Second)
		n.stop()
		if each := drawn.Load() / 8 / seconds; each > 12<<10 {
			t.Errorf("each socket drew %d bytes a second, want about 10 KiB at most", each)
		}

		table.Abandon()
		player := from(s, home).Hello(t, table.Token(0))
		for range 2 { // a double click
			player.Send(&messages.GetRecord{})
			rig.Expect[*messages.GameRecord](t, player)
		}
	})
}
