// Package load tests wizard loadtest, wizard loadnode and the bench against the real server. It asserts
// on what happened, never on how fast.
package load

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// These tests mostly wait for a run's clock, so more of them fit than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4")
	m.Run()
}

var secret = rig.Settings{"AI_SHARED_SECRET": "a secret for load nodes in tests"}

// start begins a load test with JSON output. Later flags win.
func start(t *testing.T, server *rig.Server, flags string) *rig.Process {
	t.Helper()
	args := strings.Fields("loadtest --json --ramp 0.2 --think 20ms --url " + server.URL("") + " " + flags)
	return rig.Start(t, rig.Command(t, secret, args...))
}

func finish(t *testing.T, run *rig.Process, wantStatus int) (report loadtest.Report) {
	t.Helper()
	if status := run.Wait(); status != wantStatus {
		t.Fatalf("exit status %d, want %d: %s", status, wantStatus, &run.Stdout)
	}
	if err := json.Unmarshal([]byte(run.Stdout.String()), &report); err != nil {
		t.Fatalf("%v: %s", err, &run.Stdout)
	}
	t.Log(run.Stdout.String())
	return report
}

// interrupt ends a long run once the test has seen what it waits for.
func interrupt(t *testing.T, run *rig.Process) loadtest.Report {
	t.Helper()
	if err := run.Signal(os.Interrupt); err != nil {
		rig.Missing(t, "this test needs signals: %v", err)
	}
	report := finish(t, run, 1)
	if !report.Interrupted {
		t.Error("the report does not say that the run was interrupted")
	}
	return report
}

func awaitGames(server *rig.Server, games, connections int) {
	server.AwaitHealth("the games run", func(h rig.Health) bool { return h.ActiveGames == games && h.Connections == connections })
}

func awaitEmpty(server *rig.Server) {
	server.AwaitHealth("the players have left", func(h rig.Health) bool { return h.ActiveGames+h.Sessions+h.Connections == 0 })
}

func TestFinishedGamesAreReplaced(t *testing.T) {
	for name, flags := range map[string]string{
		"by a rematch":           "--humans 4",
		"by new players in JSON": "--humans 2 --fresh --encoding json",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"BASE_PATH": "/cards/", "CREATE_PASSWORD": "sesame", "TRICK_PAUSE": "10ms"})
			page := filepath.Join(t.TempDir(), "report.html")
			r := finish(t, start(t, server, "--games 3 --rounds 1 --duration 4 --create-password sesame --report "+page+" "+flags), 0)
			if r.GamesStarted <= 3 || r.GamesFinished < r.GamesStarted-3 || r.GamesRefused != 0 || r.Moves == 0 || r.TableMoves < 8*r.GamesFinished {
				t.Error("the games or moves do not add up")
			}
			if r.Latency.P50 <= 0 || r.Latency.P99 < r.Latency.P50 || r.Latency.Max < r.Latency.P99 {
				t.Error("the latency makes no sense")
			}
			html, _ := os.ReadFile(page)
			for _, title := range []string{"Move latency", "Games running", "Refusals", "load level"} {
				if !strings.Contains(string(html), title) {
					t.Errorf("the page has no plot of %q", title)
				}
			}
			awaitEmpty(server)
		})
	}
}

func TestARefusalIsNoError(t *testing.T) {
	for name, limit := range map[string]rig.Settings{
		"games":       {"MAX_ACTIVE_GAMES": "2"},
		"connections": {"MAX_CONNECTIONS": "2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, rig.Roomy, limit)
			r := finish(t, start(t, server, "--games 4 --agent heuristic --ping 200ms --duration 4"), 0)
			if r.GamesStarted != 2 || r.GamesRefused != 2 || r.Refusals["busy"] < 2 {
				t.Error("want two games started and two refused")
			}
			if r.Pings == 0 {
				t.Error("players who wait for a bot should ping")
			}
			if r.Refusals["busy"] > 12 {
				t.Error("the players did not back off")
			}
		})
	}
}

func TestPlayersReturnAfterAKill(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	run := start(t, server, "--games 4 --humans 2 --think 100ms --duration 10m")
	awaitGames(server, 4, 8)
	server.Kill()
	server.Start()
	awaitGames(server, 4, 8)
	if r := interrupt(t, run); r.Errors != 0 || r.GamesStarted != 4 || r.ConnectionsLost != 8 || r.Returns != 8 {
		t.Error("want all eight players back in their games")
	}
	awaitEmpty(server)
}

func TestAServerThatForgetsIsCaught(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	run := start(t, server, "--games 2 --think 100ms --duration 10m")
	awaitGames(server, 2, 2)
	server.Kill()
	server.Settings["DATA_DIR"] = t.TempDir()
	server.Start()
	awaitGames(server, 2, 2) // their replacements
	if r := interrupt(t, run); r.ErrorKinds["seat_lost"] != 2 {
		t.Error("want two lost seats")
	}
}

func TestAServerThatStaysAwayIsAnError(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	run := start(t, server, "--games 2 --duration 5 --patience 3")
	awaitGames(server, 2, 2)
	server.Kill()
	if r := finish(t, run, 1); r.ErrorKinds["connection"] < 2 {
		t.Error("want an error for each player")
	}
}

func TestScenarios(t *testing.T) {
	for flags, disturbed := range map[string]func(loadtest.Report) bool{
		"overload":         func(r loadtest.Report) bool { return r.Crowd.GamesStarted == 2 && r.Crowd.GamesRefused == 28 },
		"storm --crowd 50": func(r loadtest.Report) bool { return r.Crowd.Connections > 0 && r.Crowd.Refusals["http_429"] > 0 },
		"flood": func(r loadtest.Report) bool {
			return r.Crowd.FloodMessages > 50 && r.Crowd.Refusals["rate_limited"] > 0
		},
		"reconnect": func(r loadtest.Report) bool { return r.Returns == 6 },
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			needLoopbackRange(t)
			server := rig.Serve(t, rig.Settings{"MAX_ACTIVE_GAMES": "5", "LOAD_FORCE_LEVEL": "normal", "AI_MOVE_DELAY": "50ms", "TRICK_PAUSE": "50ms"})
			crowd := "127.2.0.1"
			if flags == "overload" {
				crowd = "127.2.0.0/16"
			}
			r := finish(t, start(t, server, "--games 3 --humans 2 --agent heuristic --think 150ms --ramp 1 --duration 4.5 --from 127.1.0.0/16 --crowd-from "+crowd+" --scenario "+flags), 0)
			if !disturbed(r) {
				t.Error("the disturbance did not happen")
			}
			if len(r.Phases) != 3 || r.Phases[2].Name != "disturbed" || r.Phases[2].Moves == 0 || r.Returns == 0 || r.ReturnsFailed != 0 {
				t.Error("the paced games should go on, and their players come back")
			}
		})
	}
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	nobody := "http://" + rig.FreeAddr(t)
	for _, c := range []struct {
		flags  string
		status int
		says   string
	}{
		{"--games 1", 2, "--url"},
		{"--games 0 --url " + nobody, 2, "--games"},
		{"--games 1 --duration forever --url " + nobody, 2, "--duration"},
		{"--games 1 --nodes 127.0.0.1 --url " + nobody, 2, "host:port"},
		{"--games 1 --nodes " + rig.FreeAddr(t) + " --url " + nobody, 2, "AI_SHARED_SECRET"},
		{"--games 1 --report " + filepath.Join(t.TempDir(), "missing", "r.html") + " --url " + nobody, 1, "--report"},
		{"--games 1 --max-p99 50 --url " + nobody, 2, "write 50ms or 50s"},
		{"--games 1 --max-refused=-1 --url " + nobody, 2, "negative"},
		{"--games 1 --compare " + save(t, "") + " --url " + nobody, 1, "holds no result"},
		{"--games 1 --url " + nobody, 1, "no server answers"},
	} {
		stdout, stderr, status := rig.Run(t, nil, strings.Fields("loadtest "+c.flags)...)
		if status != c.status || !strings.Contains(stderr, c.says) || stdout != "" {
			t.Errorf("%s: status %d, %q, %q", c.flags, status, stdout, stderr)
		}
	}
}
