// Package results tests what players and operators get of finished games.
package results

import (
	"testing"

	"github.com/wizard/wizard/internal/app/server"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func virtual(t *testing.T, settings rig.Settings, test func(t *testing.T, s *rig.Inside)) {
	t.Parallel()
	rig.Virtual(t, server.Seams{}, rig.Fast.With(rig.Roomy, settings), test)
}

// host is one player at a table with two bots.
type host struct {
	*rig.Client
	t *testing.T
	// lobby is the latest, and seen has the last state of each seq in the latest game.
	lobby *messages.LobbyState
	seen  map[int32]*messages.GameState
}

func sit(t *testing.T, dialer rig.Dialer, options *messages.SetOptions) *host {
	t.Helper()
	h := &host{Client: dialer.Hello(t, ""), t: t}
	h.Send(&messages.CreateLobby{Name: `Zoë "<b>"`})
	h.Send(&messages.AddBot{})
	h.Send(&messages.AddBot{})
	h.SendNumbered(1, options)
	rig.Expect[*messages.Ack](t, h.Client)
	return h
}

func rounds(n int32) *messages.SetOptions { return &messages.SetOptions{Rounds: &n} }

// play plays a game, and calls beforeMove, unless that is nil, whenever the player is asked.
func (h *host) play(beforeMove func(*messages.GameState)) (final *messages.GameState) {
	h.t.Helper()
	h.seen = map[int32]*messages.GameState{}
	h.Send(&messages.StartGame{})
	h.lobby = rig.Expect(h.t, h.Client, at(messages.Stage_STAGE_RUNNING))
	for final == nil || h.lobby.Stage != messages.Stage_STAGE_FINISHED {
		message, err := h.Next(rig.Patience)
		check(h.t, err)
		switch m := message.(type) {
		case *messages.LobbyState:
			h.lobby = m
		case *messages.GameState:
			_, repeated := h.seen[m.Seq]
			if h.seen[m.Seq] = m; m.Phase == messages.Phase_PHASE_FINISHED {
				final = m
			} else if move := rig.AnyMove(m); move != nil && !repeated {
				if beforeMove != nil {
					beforeMove(m)
				}
				h.Send(move)
			}
		}
	}
	return final
}

func at(stage messages.Stage) func(*messages.LobbyState) bool {
	return func(lobby *messages.LobbyState) bool { return lobby.Stage == stage }
}

func wantStatus(t *testing.T, site *rig.Site, want int, route string, headers ...string) rig.Answer {
	t.Helper()
	answer := site.Get("api/results/"+route, headers...)
	if answer.Status != want {
		t.Fatalf("%s gets %d, want %d: %s", route, answer.Status, want, answer.Body)
	}
	return answer
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
