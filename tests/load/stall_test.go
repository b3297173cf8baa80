//go:build unix

package load

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

var moveCount = regexp.MustCompile(`(?m)^wizard_move_seconds_count (\d+)$`)

// movesMade asks the server's metrics.
func movesMade(t *testing.T, server *rig.Server) int {
	t.Helper()
	response, err := (&http.Client{Timeout: rig.Patience}).Get("http://" + server.Settings["METRICS_ADDR"] + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	match := moveCount.FindSubmatch(text)
	if match == nil {
		t.Fatalf("the metrics do not count the moves: %v", err)
	}
	moves, _ := strconv.Atoi(string(match[1]))
	return moves
}

func awaitMoreMoves(t *testing.T, server *rig.Server, more int) {
	t.Helper()
	before := movesMade(t, server)
	rig.Eventually(t, "more moves are made", func() bool { return movesMade(t, server) >= before+more })
}

func TestAStallCannotHide(t *testing.T) {
	const stall = 2 * time.Second
	for _, stalled := range []string{"server", "generator"} {
		t.Run(stalled, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, rig.Fast, rig.Roomy, rig.Settings{"METRICS_ADDR": rig.FreeAddr(t)})
			run := start(t, server, "--games 8 --humans 4 --think 100ms --duration 10m")
			awaitGames(server, 8, 32)
			awaitMoreMoves(t, server, 40)
			process := map[string]*rig.Process{"server": server.Process, "generator": run}[stalled]
			err := process.Signal(syscall.SIGSTOP)
			time.Sleep(stall) // a real stall of a process is what is under test
			if err := errors.Join(err, process.Signal(syscall.SIGCONT)); err != nil {
				t.Fatal(err)
			}
			// With five more moves a game, those that the stall held up have been answered and counted.
			awaitMoreMoves(t, server, 40)
			r := interrupt(t, run)
			if r.Latency.P99 < float64(stall.Milliseconds())/2 || r.Errors != 0 {
				t.Error("the stall should show in p99, and be no error")
			}
			if stalled == "generator" && !r.GeneratorLimited {
				t.Error("the generator should own up")
			}
		})
	}
}

// A frozen process keeps its connections, so only its silence tells.
func TestNodesStopWhenTheCoordinatorFreezes(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, node := startNode(t)
	run := start(t, server, "--games 2 --think 500ms --duration 10m --nodes "+a)
	awaitGames(server, 2, 2)
	if err := run.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	awaitEmpty(server)
	if !strings.Contains(node.Log(), "the coordinator is gone") {
		t.Errorf("the node does not say why it stopped: %s", node.Log())
	}
}
