package load

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func save(t *testing.T, text string) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "earlier.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestThresholdsSetTheExitStatus(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"MAX_ACTIVE_GAMES": "2"})
	first := start(t, server, "--games 2 --think 100ms --duration 3 --max-p99 1m --min-games 2 --max-refused 0")
	if r := finish(t, first, 0); !r.Verdict.Passed || len(r.Verdict.Met) != 3 {
		t.Errorf("got %+v", r.Verdict)
	}
	awaitEmpty(server)

	second := start(t, server, "--games 3 --think 100ms --duration 3 --max-p99 1us --min-games 3 --max-refused 0 --compare "+save(t, first.Stdout.String()))
	r := finish(t, second, 1)
	wantAll(t, second.Log(), "misses --max-p99 1µs", "2 games started, which misses --min-games 3", "1 games were refused, which misses --max-refused 0")
	wantAll(t, second.Stdout.String(), `{"name":"games_refused","before":0,"now":1}`, `"latency_ms.p95"`, "--games was 2, and is now 3")
	if r.Verdict.Passed || r.Comparison.ServerVersion != r.ServerVersion || r.Comparison.StartedAt.IsZero() {
		t.Errorf("got %+v, %+v", r.Verdict, r.Comparison)
	}
}

func TestARunInWhichNothingIsPlayedFails(t *testing.T) {
	t.Parallel()
	run := start(t, rig.Serve(t, rig.Settings{"LOAD_FORCE_LEVEL": "overloaded"}), "--games 2 --duration 1")
	finish(t, run, 1)
	wantAll(t, run.Log(), "nothing was played")
}

func TestAReportFromLoadNodesShowsTheReconnects(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, _ := startNode(t)
	b, _ := startNode(t)
	page, began := filepath.Join(t.TempDir(), "report.html"), time.Now().Truncate(time.Second)
	run := start(t, server, "--scenario reconnect --games 4 --think 100ms --ramp 1 --duration 4.5 --min-games 4 --nodes "+a+","+b+" --report "+page)
	r := finish(t, run, 0)

	var moves, returns int64
	for _, point := range r.Timeline {
		moves, returns = moves+point.TableMoves, returns+point.Returns
	}
	if moves != r.TableMoves || returns != r.Returns || returns == 0 {
		t.Errorf("the timeline has %d moves and %d returns", moves, returns)
	}
	if want := float64(r.TableMoves-r.Phases[0].TableMoves) / 4.5; r.MovesPerSecond < want-0.1 || r.MovesPerSecond > want+0.1 {
		t.Errorf("want %.1f moves a second", want)
	}
	if version := server.Dialer().Hello(t, "").Welcome.Version; r.ServerVersion != version || r.StartedAt.Before(began) {
		t.Errorf("want the version %s, and a start after %v", version, began)
	}
	wantAll(t, run.Stdout.String(), `{"seconds":2.5,"phase":"quiet"`)
	html, _ := os.ReadFile(page)
	wantAll(t, string(html), r.StartedAt.Format(time.DateTime), "returns to a seat", "back in the seat", "Time away", "Moves a second", "passed")
}

func TestAComparisonWithTheReleasesResult(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	args := strings.Fields("loadtest --games 2 --ramp 0.2 --think 20ms --duration 2 --url " + server.URL(""))
	cmd := rig.Command(t, nil, append(args, "--json")...)
	release.Use(t)(cmd)
	result, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	stdout, stderr, status := rig.Run(t, nil, append(args, "--compare", save(t, string(result)))...)
	if status != 0 || strings.Contains(stdout, "latency_ms.p95") || strings.Contains(stdout, "--games was") {
		t.Errorf("status %d: %s%s", status, stdout, stderr)
	}
	wantAll(t, stdout, "Compared with an earlier run", "latency_ms.p99", "moves_per_second")
}
