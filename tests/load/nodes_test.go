package load

import (
	"net"
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

func startNode(t *testing.T) (address string, node *rig.Process) {
	t.Helper()
	address = rig.FreeAddr(t)
	node = rig.Start(t, rig.Command(t, secret.With(rig.Settings{"REMOTE_ADDR": address}), "loadnode"))
	rig.Eventually(t, "the node listens", func() bool { return strings.Contains(node.Log(), "listening for other nodes") })
	return address, node
}

func needLoopbackRange(t *testing.T) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.1.0.1:0")
	if err != nil {
		rig.Missing(t, "this test needs all of 127.0.0.0/8 on loopback, as on Linux: %v", err)
	}
	_ = listener.Close()
}

func TestTwoNodesShareTheGames(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, _ := startNode(t)
	b, _ := startNode(t)
	for range 2 { // nodes outlive a run
		r := finish(t, start(t, server, "--games 7 --humans 3 --rounds 2 --duration 3 --nodes "+a+","+b), 0)
		if len(r.Nodes) != 2 || r.Nodes[0].Address != a || r.Nodes[0].Players != 12 || r.Nodes[1].Address != b || r.Nodes[1].Players != 9 {
			t.Fatal("want twelve players on one node and nine on the other")
		}
		if r.Nodes[0].Moves == 0 || r.Nodes[1].Moves == 0 || r.Moves != r.Nodes[0].Moves+r.Nodes[1].Moves || r.Latency.Max == 0 {
			t.Error("both nodes' moves should count")
		}
		if r.GamesStarted < 7 || r.GamesRefused+r.Errors+r.ConnectionsLost != 0 {
			t.Error("every game should run without trouble")
		}
		awaitEmpty(server)
	}
}

func TestANodeThatDiesIsReported(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, _ := startNode(t)
	b, doomed := startNode(t)
	run := start(t, server, "--games 5 --think 100ms --duration 10m --nodes "+a+","+b)
	awaitGames(server, 5, 5)
	doomed.Kill()
	rig.Eventually(t, "the loss is announced", func() bool { return strings.Contains(run.Log(), "a load node is lost") })
	r := interrupt(t, run)
	if r.Errors != 1 || r.ErrorKinds["node_lost"] != 1 || r.Nodes[0].Lost != "" || r.Nodes[1].Lost == "" || r.Nodes[1].Games != 2 {
		t.Error("want the second node lost, with its two games")
	}
}

func TestNodesStopWhenTheCoordinatorDies(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, node := startNode(t)
	run := start(t, server, "--games 3 --humans 2 --think 100ms --duration 10m --nodes "+a)
	awaitGames(server, 3, 6)
	run.Kill()
	awaitEmpty(server)
	rig.Eventually(t, "the node ends the run", func() bool { return strings.Contains(node.Log(), "run ended") })
}

func TestANodeWithAnotherSecretGetsNoRun(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	a, node := startNode(t)
	run := start(t, server, "--games 1 --ai-shared-secret another-secret-than-the-node-has --nodes "+a)
	if status := run.Wait(); status != 1 || !strings.Contains(run.Log(), "no load node answers at "+a) || strings.Contains(node.Log(), "run started") {
		t.Errorf("exit status %d: %s", status, run.Log())
	}
}
