// Package coach tests hints and reviews on real servers and workers. Hints at the table are in tests/tables.
package coach

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

func finishGame(t *testing.T, server *rig.Server, options *messages.SetOptions) *messages.GameState {
	t.Helper()
	options.Rounds = new(int32(4))
	table := rig.Play(t, rig.Plan{Humans: []rig.Dialer{server.Dialer()}, Bots: 2, Options: options})
	defer table.Abandon()
	return table.Wait()
}

// askHint sits down with two bots, and asks for a hint on the first turn.
func askHint(t *testing.T, server *rig.Server) *rig.Client {
	t.Helper()
	c := server.Dialer().Hello(t, "")
	c.Send(&messages.CreateLobby{Name: "Ann"})
	c.Send(&messages.AddBot{})
	c.Send(&messages.AddBot{})
	c.Send(&messages.StartGame{})
	turn := rig.Expect(t, c, func(state *messages.GameState) bool { return rig.AnyMove(state) != nil })
	c.Send(&messages.GetHint{Seq: &turn.Seq})
	return c
}

func wantStatus(t *testing.T, answer rig.Answer, status int) {
	t.Helper()
	if answer.Status != status || (status == http.StatusServiceUnavailable) != (answer.Header.Get("Retry-After") != "") {
		t.Errorf("got %d %v %s, want %d", answer.Status, answer.Header, answer.Body, status)
	}
}

func TestTheRouteAndTheCommandGiveTheSameReview(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	for _, options := range []*messages.SetOptions{
		{HiddenBids: new(true)},
		{SpecialCards: rig.AllSpecialCards(), Forehead: new(true), SecretBids: new(true)},
	} {
		final := finishGame(t, server, options)
		wantStatus(t, server.AskReview(final, 1), http.StatusAccepted)
		served := server.AwaitReview(final, 1)

		file := filepath.Join(t.TempDir(), "game.jsonl")
		if err := os.WriteFile(file, server.Get("api/results/"+final.GetResult()+"/record").Body, 0o600); err != nil {
			t.Fatal(err)
		}
		if printed, complaint, _ := rig.Run(t, nil, "review", "--seat", "1", "--json", file); printed != served+"\n" || strings.Count(served, `"made"`) < 14 {
			t.Errorf("the route gives %s\nthe command %s %s", served, printed, complaint)
		}
	}
}

func TestWhatCannotBeReviewedIsRefused(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	route := "api/results/" + finishGame(t, server, &messages.SetOptions{}).GetResult() + "/review"
	for _, query := range []string{"", "?seat=3", "?seat=-1", "?seat=Ann"} {
		wantStatus(t, server.Get(route+query), http.StatusBadRequest)
	}
	wantStatus(t, server.Get("api/results/"+strings.Repeat("a", 26)+"/review?seat=0"), http.StatusNotFound)

	c := askHint(t, server)
	rig.Expect[*messages.Hint](t, c)
	running := rig.Expect[*messages.LobbyState](t, server.Dialer().Hello(t, c.Welcome.Token)).GetUpcomingResult()
	if running == "" {
		t.Fatal("the running game has no id yet")
	}
	wantStatus(t, server.Get(fmt.Sprintf("api/results/%s/review?seat=1", running)), http.StatusNotFound)
}

func TestAfterARestartABusyServerServesOnlyTheReviewsThatAreKept(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	final := finishGame(t, server, &messages.SetOptions{})
	before := server.AwaitReview(final, 0)
	server.Kill()
	server.Settings["LOAD_FORCE_LEVEL"] = "busy"
	server.Start()
	server.AwaitHealth("it is busy", func(h rig.Health) bool { return h.Load == "busy" })

	if after := server.AskReview(final, 0); string(after.Body) != before {
		t.Errorf("the review is now %d %s", after.Status, after.Body)
	}
	wantStatus(t, server.AskReview(final, 1), http.StatusServiceUnavailable)
	rig.Expect[*messages.Hint](t, askHint(t, server))
}

func TestAWorkerOfTheFirstReleaseIsLeftAloneAndANewOneCoaches(t *testing.T) {
	t.Parallel()
	const secret = "the secret of these tests alone"
	older, newer := rig.FreeAddr(t), rig.FreeAddr(t)
	cmd := rig.Command(t, rig.Settings{"REMOTE_ADDR": older, "AI_SHARED_SECRET": secret}, "worker")
	release.Use(t)(cmd)
	rig.Start(t, cmd)
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"AI_WORKER_ADDRS": older + "," + newer, "AI_SHARED_SECRET": secret})
	server.AwaitHealth("the old worker answers", func(h rig.Health) bool { return h.AI.Connections == 1 })

	final := finishGame(t, server, &messages.SetOptions{})
	if refusal := rig.ExpectError(t, askHint(t, server), messages.ErrorCode_ERROR_CODE_BUSY); refusal.GetCause() != "coach_busy" {
		t.Errorf("got %v", refusal)
	}
	rig.Eventually(t, "the review says that it stands still", func() bool { return server.AskReview(final, 0).Status == http.StatusServiceUnavailable })

	rig.Start(t, rig.Command(t, rig.Settings{"REMOTE_ADDR": newer, "AI_SHARED_SECRET": secret}, "worker"))
	server.AwaitReview(final, 0)
	rig.Expect[*messages.Hint](t, askHint(t, server))
	if strings.Contains(server.Log(), "connection_lost") {
		t.Error("a worker dropped its link")
	}
}
