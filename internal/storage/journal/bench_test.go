//go:build unix

package journal

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
)

// BenchmarkMove measures all that a move costs in the journal and the store, folding included, when so
// many share each commit. The process's CPU time leaves out PostgreSQL's own.
func BenchmarkMove(b *testing.B) {
	for _, kind := range []string{"sqlite", "postgres"} {
		for _, share := range []int{1, 5, 100} {
			b.Run(fmt.Sprintf("%s/%d-a-commit", kind, share), func(b *testing.B) {
				var s setup
				if kind == "postgres" {
					s.store.URL = storetest.StartPostgres(b).NewURL(b)
				}
				benchmarkMoves(b, open(b, s), share)
			})
		}
	}
}

func benchmarkMoves(b *testing.B, d *harness, share int) {
	// Each table makes 30 moves between two folds, as at one move a second.
	const betweenFolds = 30
	tables := make([]*messages.Commit, 20*share)
	for i := range tables {
		code := fmt.Sprintf("C%05d", i*7919%100_000)
		tables[i] = move(code, d.seat(code), 0)
	}
	answers := make(pending, share)
	answer := func(m proto.Message) { answers <- m }
	began, cpu := time.Now(), cpuTime()
	b.ReportAllocs()
	moves := 0
	for ; b.Loop(); moves++ {
		table := tables[moves%len(tables)]
		d.Commit(&messages.Commit{Id: uint64(moves), Code: table.Code, Epoch: table.Epoch, Game: 1, First: uint32(moves / len(tables)), Events: table.Events}, answer)
		if (moves+1)%share == 0 {
			for range share {
				<-answers
			}
		}
		for more := d.local != nil && (moves+1)%(betweenFolds*len(tables)) == 0; more; {
			more, _ = d.local.Fold(b.Context(), began.Add(time.Hour))
		}
	}
	b.ReportMetric(float64((cpuTime()-cpu).Microseconds())/float64(moves), "cpu-µs/move")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
