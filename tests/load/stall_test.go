//go:build unix

package load

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestAStallCannotHide(t *testing.T) {
	const stall = 2 * time.Second
	for _, stalled := range []string{"server", "generator"} {
		t.Run(stalled, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, rig.Fast, rig.Roomy)
			run := start(t, server, "--games 8 --humans 4 --think 100ms --duration 10m")
			awaitGames(server, 8, 32)
			time.Sleep(500 * time.Millisecond) // for the first moves
			process := map[string]*rig.Process{"server": server.Process, "generator": run}[stalled]
			err := process.Signal(syscall.SIGSTOP)
			time.Sleep(stall)
			if err := errors.Join(err, process.Signal(syscall.SIGCONT)); err != nil {
				t.Fatal(err)
			}
			time.Sleep(500 * time.Millisecond)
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
