package operators_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func wantRefusal(t *testing.T, c *rig.Client, cause string) {
	t.Helper()
	if got := rig.Expect[*messages.Error](t, c); got.GetCause() != cause {
		t.Fatalf("got %v, want %s", got, cause)
	}
}

func TestSetChangesTheLimitsOnTables(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t), "LOAD_FORCE_LEVEL": "normal", "LOBBY_CREATE_RATE": "0.01", "AI_MOVE_DELAY": "1m"})
	rig.Play(t, game(server.Dialer())).AwaitSeq(0)
	c := server.Dialer().Hello(t, "")
	c.Send(&messages.CreateLobby{Name: "Ada"})
	wantRefusal(t, c, "lobby_create_rate")
	for _, name := range []string{"MAX_ACTIVE_GAMES", "MAX_LOBBIES", "MAX_LOBBIES_PER_IP"} {
		wantAll(t, runAdmin(t, server.Settings, "set", name+"=1"), name+" is now 1", "until the next start")
		c.Send(&messages.CreateLobby{Name: "Ada"})
		wantRefusal(t, c, strings.ToLower(name))
		runAdmin(t, server.Settings, "set", name+"=")
	}
	wantAll(t, runAdmin(t, server.Settings, "set", "MAX_GAMES_PER_IP=1", "LOBBY_CREATE_RATE=5", "MAX_ACTIVE_GAMES=70"), "Warning: AI_MAX_INFLIGHT")
	for _, message := range []proto.Message{&messages.CreateLobby{Name: "Ada"}, &messages.AddBot{}, &messages.AddBot{}, &messages.StartGame{}} {
		c.Send(message)
	}
	wantRefusal(t, c, "max_games_per_ip")
	if got := scrape(t, server.Settings).value("wizard_max_active_games"); got != 70 {
		t.Errorf("the metrics have a limit of %v", got)
	}

	wantFailure(t, server.Settings, "admin set MAX_ACTIVE_GAMES=5 MAX_LOBBIES=many", 2, `MAX_LOBBIES="many" is not allowed: use a whole number`)
	wantFailure(t, server.Settings, "admin set MAX_ACTIVE_GAMES=5 CREATE_PASSWORD=sesame CHAT=off", 2, "CREATE_PASSWORD, CHAT can change only with a restart")
	wantAll(t, runAdmin(t, server.Settings, "status"), "1 of 70")
	server.Kill()
	server.Start()
	wantAll(t, runAdmin(t, server.Settings, "status"), " of 50")
}

func TestSetChangesTheLimitsOnSocketsAndTheLogLevel(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Settings{"MAX_CONNECTIONS_PER_IP": "1", "LOG_LEVEL": "warn"})
	first, second := server.Dialer().Hello(t, ""), server.Dialer().Dial(t)
	second.Send(&messages.Hello{})
	wantRefusal(t, second, "max_connections_per_ip")
	wantAll(t, runAdmin(t, server.Settings, "set", "max_connections_per_ip=50"), "CONNECT_RATE is now 10, and was 0.2")
	for range 10 { // beyond the burst of the connect rate before
		server.Dialer().Hello(t, "")
	}
	runAdmin(t, server.Settings, "set", "MAX_CONNECTIONS=11")
	last := server.Dialer().Dial(t)
	last.Send(&messages.Hello{})
	wantRefusal(t, last, "max_connections")
	if strings.Contains(server.Log(), `"level":"debug"`) || strings.Contains(server.Log(), `"level":"info"`) {
		t.Errorf("the log has more than warnings:\n%s", server.Log())
	}

	// A socket that is open already gets the new rate.
	runAdmin(t, server.Settings, "set", "MESSAGE_RATE=0.01", "MESSAGE_BURST=2", "MAX_RATE_VIOLATIONS=3", "LOG_LEVEL=debug", "MAX_CONNECTIONS=")
	for range 10 {
		first.Send(&messages.Ping{})
	}
	wantRefusal(t, first, "message_rate")
	wantRefusal(t, first, "flood")
	server.Dialer().Hello(t, "").Drop()
	awaitLine(t, server.Process, "connection closed", "level=debug")
}

func TestNodesOnASingleServer(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t)
	createLobby(t, server.Dialer(), "Ada")
	if nodes := adminJSON[[]admin.Node](t, server.Settings, "nodes"); len(nodes) != 1 || !nodes[0].Self || nodes[0].Connections != 1 || nodes[0].Lobbies != 1 {
		t.Errorf("got %+v", nodes)
	}
	wantAll(t, runAdmin(t, server.Settings, "nodes"), "(no cluster)")
}

func TestTopInAPipe(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	plan := game(server.Dialer())
	plan.Options = &messages.SetOptions{Rounds: new(int32(2))}
	moves := rig.Play(t, plan).Wait().Seq
	rig.Eventually(t, "the game is counted", func() bool {
		counts := adminJSON[admin.Sample](t, server.Settings, "top", "--count", "1").Counts
		return counts.Games["finished"] == 1 && counts.Moves == int64(moves) && counts.Decisions["ok"] > 0 && len(counts.Workers) == 1
	})
	if out := runAdmin(t, server.Settings, "top", "--count", "2", "--every", "0.1"); strings.Count(out, "finished 1") != 2 || strings.Contains(out, "\x1b") {
		t.Errorf("got:\n%s", out)
	}
	wantFailure(t, rig.Settings{"DATA_DIR": t.TempDir()}, "admin top", 1, "no server is running")
}

func TestTopInATerminal(t *testing.T) {
	t.Parallel()
	program, socket := rig.Program(t, "tmux"), filepath.Join(t.TempDir(), "s")
	tmux := func(args ...string) string {
		out, err := exec.Command(program, append([]string{"-S", socket, "-f", "/dev/null"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("tmux %v: %v: %s", args, err, out)
		}
		return string(out)
	}
	await := func(text string) (screen string) {
		t.Helper()
		rig.Eventually(t, "the terminal shows "+text, func() bool {
			screen = tmux("capture-pane", "-p")
			return strings.Contains(screen, text)
		})
		return screen
	}
	server := rig.Serve(t, rig.Settings{"LOAD_FORCE_LEVEL": "overloaded"})
	tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c",
		`echo before; "$0" admin --data-dir "$1" top --every 0.2; echo "status $?"; read line; echo "typed $line"; sleep 60`, rig.Binary(t), server.Settings["DATA_DIR"])
	t.Cleanup(func() { tmux("kill-session") })
	await("Connections  0 of 500")

	server.Dialer().Hello(t, "").Send(&messages.CreateLobby{Name: "Ada"})
	if screen := await("overloaded 1"); strings.Count(screen, "Connections") != 1 {
		t.Errorf("the view is not drawn in place:\n%s", screen)
	}
	tmux("resize-window", "-x", "25", "-y", "9")
	await("New games    refused: t>")
	tmux("resize-window", "-x", "80", "-y", "24")
	server.Kill()
	await("no server is running")
	server.Start()
	await("Connections  0 of 500")

	tmux("send-keys", "q")
	wantAll(t, await("status 0"), "before")
	tmux("send-keys", "again", "Enter")
	await("typed again")
}
