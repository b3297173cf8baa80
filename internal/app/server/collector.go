package server

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/wizard/wizard/internal/ops/status"
)

// How far the heap may grow between two collections, in percent. The memory limit holds either way.
const (
	thriftyGrowth = 40
	lavishGrowth  = 200
)

// paceCollector spends idle CPU on keeping memory small, and memory on saving CPU when that gets
// short. GOGC turns it off.
func paceCollector(ctx context.Context, board *status.Board) {
	// An idle server would keep the garbage of its start for minutes.
	debug.FreeOSMemory()
	if os.Getenv("GOGC") != "" {
		return
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for growth := 0; ; {
		if next := heapGrowth(growth, board.CPU.Load()*float64(runtime.GOMAXPROCS(0))); next != growth {
			growth = next
			debug.SetGCPercent(growth)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// heapGrowth takes the CPU in use, in threads. It leaves a gap between its two thresholds, since
// collecting is itself part of that.
func heapGrowth(current int, cpu float64) int {
	if cpu >= 0.5 || cpu >= 0.3 && current == lavishGrowth {
		return lavishGrowth
	}
	return thriftyGrowth
}
