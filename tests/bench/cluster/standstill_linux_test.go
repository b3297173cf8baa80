package cluster

import (
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// BenchmarkStandstill takes one of three nodes away, and reports the longest time in which any player
// of 30 games saw no move. That includes the player's own return, and up to 0.15 s of thinking.
func BenchmarkStandstill(b *testing.B) {
	const ramp, faultAt = 2 * time.Second, 8 * time.Second
	signal := func(s syscall.Signal) func(*testing.B, *rig.Server) {
		return func(b *testing.B, node *rig.Server) {
			if err := node.Signal(s); err != nil {
				b.Error(err)
			}
		}
	}
	for _, fault := range []struct {
		name   string
		strike func(*testing.B, *rig.Server)
	}{
		{"killed", signal(syscall.SIGKILL)},
		{"frozen", signal(syscall.SIGSTOP)},
		{"drained", func(b *testing.B, node *rig.Server) {
			if _, stderr, status := rig.Run(b, rig.Settings{"DATA_DIR": node.Settings["DATA_DIR"]}, "admin", "drain", "--wait"); status != 0 {
				b.Error(stderr)
			}
		}},
	} {
		b.Run(fault.name, func(b *testing.B) {
			s := startSite(b, 3)
			// The heartbeats must not always be at the same point of their cycle.
			strike := time.AfterFunc(faultAt+rand.N(time.Second), func() { fault.strike(b, s.nodes[0]) })
			defer strike.Stop()
			report := s.play(b, loadtest.Options{Games: 30, Think: 100 * time.Millisecond, Ping: 2500 * time.Millisecond,
				Ramp: ramp, Duration: faultAt + 12*time.Second}, nil)
			b.ReportMetric(report.LongestStandstill/1000, "standstill-s")
		})
	}
}
