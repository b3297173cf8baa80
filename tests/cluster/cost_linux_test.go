package cluster

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/wizard/wizard/internal/app/loadtest"
	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

var (
	costGames  = flag.Int("cost.games", 400, "the games of BenchmarkCost, each of which makes 2.5 moves a second")
	costHumans = flag.Int("cost.humans", 4, "the players in each; heuristic bots take the other seats")
)

// BenchmarkCost measures the CPU time for a move, in the servers and in PostgreSQL, with players spread
// over the nodes at random. Run it with -benchtime 1x.
func BenchmarkCost(b *testing.B) {
	for nodes := 1; nodes <= 3; nodes++ {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) { measureCost(b, nodes) })
	}
}

func measureCost(b *testing.B, nodes int) {
	const think, ramp, settle, measured = 400 * time.Millisecond, 5 * time.Second, 3 * time.Second, 15 * time.Second
	postgres := storetest.StartPostgres(b)
	url := postgres.NewURL(b)
	var addresses []string
	var servers []int
	for range nodes {
		server := rig.Serve(b, rig.Fast, rig.Roomy, rig.Settings{"AI_MOVE_DELAY": think.String(), "MAX_LOBBIES": "5000", "MAX_ACTIVE_GAMES": strconv.Itoa(2 * *costGames),
			"CLUSTER_NAME": "cost", "DATABASE_URL": url, "REMOTE_ADDR": rig.FreeAddr(b), "AI_SHARED_SECRET": "a secret for this test"})
		addresses, servers = append(addresses, server.Addr), append(servers, server.Pid)
	}

	var first, last cost
	var moves int64
	report, err := loadtest.Run(b.Context(), loadtest.Options{URL: "http://" + spread(b, addresses), Scenario: loadtest.Steady,
		Games: *costGames, Humans: *costHumans, Think: think, Ramp: ramp, Duration: settle + measured + 2*time.Second, Patience: rig.Patience,
	}, loadtest.Surroundings{Log: zerolog.Nop(), Progress: func(point loadtest.Point) {
		switch {
		case point.At < ramp+settle || !last.at.IsZero():
		case first.at.IsZero():
			first = costSoFar(b, servers, postgres.PID(), url)
		default:
			if moves += point.TableMoves; point.At >= ramp+settle+measured {
				last = costSoFar(b, servers, postgres.PID(), url)
			}
		}
	}})
	if err != nil || report.Errors > 0 || last.at.IsZero() {
		text, _ := json.Marshal(report)
		b.Fatalf("%v: %s", err, text)
	}
	each := func(total float64) float64 { return total / float64(moves) }
	server, database := each(last.servers-first.servers), each(last.database-first.database)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(moves)/last.at.Sub(first.at).Seconds(), "moves/s")
	b.ReportMetric(server, "servers-µs/move")
	b.ReportMetric(database, "database-µs/move")
	b.ReportMetric(100*database/(server+database), "database-%")
	b.ReportMetric(each(last.log-first.log), "wal-B/move")
	b.ReportMetric(each(last.size-first.size), "disk-B/move")
}

// cost is in microseconds of CPU and in bytes.
type cost struct {
	at                           time.Time
	servers, database, log, size float64
}

func costSoFar(b *testing.B, servers []int, postgres int, url string) cost {
	c := cost{at: time.Now(), database: cpuOf(postgres)}
	for _, pid := range servers {
		c.servers += cpuOf(pid)
	}
	const sizes = "SELECT (pg_current_wal_lsn() - '0/0')::float8, pg_total_relation_size('events')::float8"
	if err := storetest.Exec(url, sizes, &c.log, &c.size); err != nil {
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

// spread is a load balancer that sends each connection to any of the addresses.
func spread(b *testing.B, addresses []string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", addresses[rand.IntN(len(addresses))])
			if err != nil {
				_ = near.Close()
				continue
			}
			go pass(near, far)
			go pass(far, near)
		}
	}()
	return listener.Addr().String()
}
