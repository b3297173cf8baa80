// Package crashes tests that games outlive whatever happens to their server.
package crashes

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

var (
	kills = flag.Int("kills", 10, "how often the server is killed")
	seed  = flag.Uint64("seed", 0, "the seed of the faults; 0 draws one")
)

func seeded(t *testing.T) *rand.Rand {
	used := *seed
	if used == 0 {
		used = rand.Uint64()
	}
	t.Logf("seed %d; repeat with -seed", used)
	return rand.New(rand.NewPCG(used, 0))
}

// The rig's players fail the test if a move that any of them saw is missing or different afterwards.
func TestNoSeenMoveIsLostToSIGKILL(t *testing.T) {
	random := seeded(t)
	server := rig.Serve(t, rig.Fast, rig.Roomy)
	newTable := func() *rig.Table {
		return rig.Play(t, rig.Plan{Humans: []rig.Dialer{server.Dialer(), server.Dialer()}, Bots: 2,
			Options: &messages.SetOptions{Rounds: new(int32(8))}, Think: 10 * time.Millisecond})
	}
	var all []*rig.Table
	for range *kills {
		running := slices.DeleteFunc(slices.Clone(all), func(table *rig.Table) bool {
			if table.Finished() {
				table.Abandon()
			}
			return table.Finished()
		})
		for len(running) < 20 {
			table := newTable()
			running, all = append(running, table), append(all, table)
		}
		// Kills fall on returns and wakings too, since only one table has to be moving.
		moving := running[random.IntN(len(running))]
		moving.AwaitSeq(moving.Seq() + 1)
		// A real pause lets the kill fall at any point of the process's work.
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond)
		server.Kill()
		server.Start()
	}
	moves := 0
	for _, table := range all {
		moves += int(table.Wait().Seq)
		server.ResultOf(table.Wait())
	}
	t.Logf("%d kills: all %d games ended, with none of their %d moves lost", *kills, len(all), moves)
}
