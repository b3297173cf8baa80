// Package storage tests what the whole product does with its database.
package storage

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

// solo is one player at a table with two bots, who moves only when the test says so.
type solo struct {
	t      *testing.T
	client *rig.Client
	// What the player expects to find on returning.
	Token, Code string
	Seq         int32
	Hand        []messages.Card

	state *messages.GameState
}

// deal returns when the player is first asked.
func deal(t *testing.T, site *rig.Site) *solo {
	t.Helper()
	s := sit(t, site)
	s.client.Send(&messages.StartGame{})
	s.awaitTurn(0)
	return s
}

// sit returns when the table is ready for its game.
func sit(t *testing.T, site *rig.Site) *solo {
	t.Helper()
	s := &solo{t: t, client: site.Dialer().Hello(t, "")}
	s.client.Send(&messages.CreateLobby{Name: "Zoë"})
	s.Token, s.Code = s.client.Welcome.Token, rig.Expect[*messages.LobbyState](t, s.client).Code
	s.client.Send(&messages.AddBot{})
	s.client.Send(&messages.AddBot{})
	s.client.Send(&messages.SetOptions{Rounds: new(int32(8)), UnevenBids: new(true)})
	rig.Expect(t, s.client, func(lobby *messages.LobbyState) bool { return lobby.Options.GetUnevenBids() })
	return s
}

func (s *solo) finished() bool { return s.state.Phase == messages.Phase_PHASE_FINISHED }

func (s *solo) awaitTurn(seq int32) {
	s.t.Helper()
	s.state = rig.Expect(s.t, s.client, func(state *messages.GameState) bool {
		return state.Seq >= seq && (rig.AnyMove(state) != nil || state.Phase == messages.Phase_PHASE_FINISHED)
	})
	s.Seq, s.Hand = s.state.Seq, s.state.Hand
}

func (s *solo) play(moves int) {
	s.t.Helper()
	for ; moves > 0 && !s.finished(); moves-- {
		s.client.Send(rig.AnyMove(s.state))
		s.awaitTurn(s.Seq + 1)
	}
}

func (s *solo) finish() {
	s.t.Helper()
	if s.play(1000); !s.finished() {
		s.t.Fatal("the game does not end")
	}
}

// comeBack expects the game at the very card at which the player left it.
func (s *solo) comeBack(site *rig.Site) {
	s.t.Helper()
	seq, hand := s.Seq, s.Hand
	s.client = site.Dialer().Hello(s.t, s.Token)
	if code := s.client.Welcome.GetCode(); code != s.Code {
		s.t.Fatalf("the seat is at %q, want %s", code, s.Code)
	}
	if s.awaitTurn(0); s.Seq != seq || !slices.Equal(s.Hand, hand) {
		s.t.Fatalf("left at seq %d with %v, and is back at %d with %v", seq, hand, s.Seq, s.Hand)
	}
}

func stop(t *testing.T, server *rig.Server) {
	t.Helper()
	if err := server.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if status := server.Wait(); status != 0 {
		t.Fatalf("the server ended with status %d", status)
	}
}

func run(t *testing.T, settings rig.Settings, args ...string) string {
	t.Helper()
	stdout, stderr, status := rig.Run(t, settings, args...)
	if status != 0 {
		t.Fatalf("wizard %v: %s", args, stderr)
	}
	return stdout
}

func wantRefusal(t *testing.T, settings rig.Settings, words ...string) {
	t.Helper()
	_, stderr, status := rig.Run(t, settings.With(rig.Settings{"LISTEN_ADDR": rig.FreeAddr(t)}), "serve")
	for _, word := range words {
		if status != 1 || !strings.Contains(stderr, word) {
			t.Errorf("got status %d and %q, want 1 and %q", status, stderr, word)
		}
	}
}

// awaitLine waits for a line of the log that has all the words.
func awaitLine(t *testing.T, server *rig.Server, words ...string) {
	t.Helper()
	rig.Eventually(t, "the log has a line with "+strings.Join(words, " and "), func() bool {
		for line := range strings.Lines(server.Log()) {
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) }) {
				return true
			}
		}
		return false
	})
}

func awaitStorage(site *rig.Site, state string) {
	site.AwaitHealth("storage is "+state, func(h rig.Health) bool { return h.Storage == state })
}

// killAndReturn expects each game at the very card at which a kill has left it.
func killAndReturn(server *rig.Server, players ...*solo) {
	server.Kill()
	server.Start()
	for _, player := range players {
		player.comeBack(&server.Site)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
