//go:build unix

package cluster

import (
	"maps"
	"strings"
	"sync"
	"testing"
	"time"
)

// stallDatabase holds back all that passes between the nodes and PostgreSQL, and then lets it through.
// The stall takes real time, since the nodes and the database are processes with their own clocks.
func (c *cluster) stallDatabase(stall time.Duration) {
	for _, n := range c.all() {
		n.database.silence("node", true)
	}
	time.Sleep(stall)
	for _, n := range c.all() {
		n.database.silence("node", false)
	}
}

func (c *cluster) wantNoEviction(nodes ...*node) {
	c.t.Helper()
	for _, n := range nodes {
		if strings.Contains(n.Log(), "evicted from the cluster") {
			c.t.Errorf("%s was alive, and was evicted", n.name)
		}
	}
}

func TestANodeIsKilledWhilePostgresKeepsStalling(t *testing.T) {
	c, a, b, victim := start(t)
	table := c.playFromAfar(victim, a, b)

	healed := make(chan struct{})
	var stalling sync.WaitGroup
	stalling.Go(func() {
		for {
			c.stallDatabase(1600 * time.Millisecond)
			select {
			case <-time.After(2400 * time.Millisecond):
			case <-healed:
				return
			}
		}
	})
	heal := sync.OnceFunc(func() { close(healed); stalling.Wait() })
	defer heal()

	victim.Kill()
	c.wantMovingWithin(15*time.Second, time.Now(), table)
	heal()
	c.wantNoEviction(a, b)
	c.finish()
}

// The heartbeats that the nodes have given up on still reach the database afterwards.
func TestOneLongStallOfPostgresEvictsNobody(t *testing.T) {
	c, a, b, d := start(t)
	tables := c.playEverywhere()
	c.awaitMoves(tables...)
	before := a.owners(t)

	c.stallDatabase(6 * time.Second)
	for range 3 {
		c.awaitMoves(tables...)
	}
	if after := a.owners(t); !maps.Equal(before, after) {
		t.Errorf("the owners went from %v to %v", before, after)
	}
	c.wantNoEviction(a, b, d)
	c.finish()
}
