//go:build unix

package workers

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/wizard/wizard/tests/internal/cgroup"
	"github.com/wizard/wizard/tests/internal/rig"
)

var quiet = flag.Duration("quiet", 0, "play the fifty games for this long, with the default lag thresholds")

func TestFiftyGamesAgainstSearchOnOneCoreNeverLeaveServing(t *testing.T) {
	metrics, duration := rig.FreeAddr(t), *quiet
	server := rig.NewServer(t, rig.Settings{"METRICS_ADDR": metrics})
	if duration == 0 {
		// Beside other tests, lag measures them and not this server. Its CPU is still its own.
		duration = 6 * time.Second
		server.Settings = server.Settings.With(rig.Settings{"LOAD_LAG_OVERLOAD": "1m", "LOAD_LAG_SEVERE": "1m"})
	}
	server.Prepare = cgroup.New(t, 1).Wrap
	server.Start()

	tables := make([]*rig.Table, 50)
	for i := range tables {
		player := server.Dialer()
		player.From = fmt.Sprint("127.0.0.", i+2)
		tables[i] = rig.Play(t, rig.Plan{Humans: []rig.Dialer{player}, Bots: 3, Think: 100 * time.Millisecond})
	}
	server.AwaitHealth("50 games run", func(h rig.Health) bool { return h.ActiveGames == len(tables) })

	var cpu, lag float64
	// The server measures its real CPU time, so it is watched for a real while.
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		h := server.Health()
		if h.Admission != "serving" || h.AI.Breaker != "serving" || !h.AIAvailable || h.Load == "overloaded" {
			t.Fatalf("it left serving: %+v", h)
		}
		cpu, lag = max(cpu, h.CPU), max(lag, h.LoopLag)
	}
	for _, table := range tables {
		table.AwaitSeq(4)
	}
	all, searched := metric(t, metrics, "wizard_ai_decisions_total", ""), metric(t, metrics, "wizard_ai_decisions_total", `agent="search"`)
	t.Logf("search made %v of %v bot moves; highest CPU %.2f, highest lag %.3f s", searched, all, cpu, lag)
	if searched == 0 {
		t.Error("search made no move")
	}
}
