package cluster

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/storage/store/storetest"
)

// BenchmarkCost measures the CPU time for a move in 400 games, each of which makes 2.5 moves a second.
func BenchmarkCost(b *testing.B) {
	for nodes := 1; nodes <= 3; nodes++ {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) { measureCost(b, startSite(b, nodes)) })
	}
}

func measureCost(b *testing.B, s *site) {
	const ramp, settle, measured = 5 * time.Second, 5 * time.Second, 15 * time.Second
	var first, last cost
	var moves int64
	s.play(b, loadtest.Options{Games: 400, Think: 400 * time.Millisecond, Ramp: ramp, Duration: settle + measured + 2*time.Second}, func(point loadtest.Point) {
		switch {
		case point.At < ramp+settle || !last.at.IsZero():
		case first.at.IsZero():
			first = s.costSoFar(b)
		default:
			if moves += point.TableMoves; point.At >= ramp+settle+measured {
				last = s.costSoFar(b)
			}
		}
	})
	each := func(total float64) float64 { return total / float64(moves) }
	b.ReportMetric(float64(moves)/last.at.Sub(first.at).Seconds(), "moves/s")
	b.ReportMetric(each(last.servers-first.servers), "servers-µs/move")
	b.ReportMetric(each(last.database-first.database), "database-µs/move")
	b.ReportMetric(each(last.caddy-first.caddy), "caddy-µs/move")
	b.ReportMetric(each(last.log-first.log), "wal-B/move")
}

// cost is in microseconds of CPU, and the log in bytes.
type cost struct {
	at                            time.Time
	servers, database, caddy, log float64
}

func (s *site) costSoFar(b *testing.B) cost {
	c := cost{at: time.Now(), database: cpuOf(s.postgres.PID()), caddy: cpuOf(s.caddy.Pid)}
	for _, node := range s.nodes {
		c.servers += cpuOf(node.Pid)
	}
	if err := storetest.Exec(s.database, "SELECT (pg_current_wal_lsn() - '0/0')::float8", &c.log); err != nil {
		b.Error(err)
	}
	return c
}

// cpuOf counts a process and its children, living or not.
func cpuOf(pid int) (microseconds float64) {
	const tick = 10_000
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	if fields := strings.Fields(afterName); len(fields) > 14 {
		for _, field := range fields[11:15] {
			ticks, _ := strconv.ParseFloat(field, 64)
			microseconds += ticks * tick
		}
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/children", pid, pid))
	for field := range strings.FieldsSeq(string(children)) {
		child, _ := strconv.Atoi(field)
		microseconds += cpuOf(child)
	}
	return microseconds
}
