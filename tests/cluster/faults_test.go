//go:build unix

package cluster

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestANodeIsKilled(t *testing.T) {
	c, a, b, victim := start(t)
	tables := append(c.playEverywhere(), c.playFromAfar(victim, a, b))
	victim.Kill()
	c.wantMovingAgain(time.Now(), tables...)

	if owners := a.owners(t); owners[tables[0].Code()] != a.name || owners[tables[1].Code()] != b.name {
		t.Errorf("a game has left a living node: %v", owners)
	}
	c.finish()
}

func TestANodeIsFrozenAndThawed(t *testing.T) {
	c, a, b, victim := start(t)
	c.playEverywhere()
	afar := c.playFromAfar(victim, a, b)
	// These players stay with the old copy of their game, which would show them nothing new.
	loyal := c.plan(victim, a)
	loyal.Elsewhere = nil
	c.play(loyal)

	frozen := time.Now()
	c.signal(victim, syscall.SIGSTOP)
	c.wantMovingAgain(frozen, afar)
	// The process really stands still for this long, which is far beyond its eviction.
	time.Sleep(time.Until(frozen.Add(15 * time.Second)))
	c.signal(victim, syscall.SIGCONT)

	rig.Eventually(t, "it has joined again", func() bool { return strings.Contains(victim.Log(), "evicted from the cluster") && victim.ready() })
	c.awaitMoves(c.tables...)
	if fresh := c.play(c.plan(victim, a)); a.owners(t)[fresh.Code()] != victim.name {
		t.Error("it takes no new lobbies")
	}
	c.finish()
}

func TestAJoinMovesNoGame(t *testing.T) {
	c, a, b, _ := start(t)
	tables := c.playEverywhere()
	before := a.owners(t)
	newcomer := c.add()
	newcomer.Start()
	c.awaitAcquaintance()
	c.awaitMoves(tables...)
	if after := newcomer.owners(t); !maps.Equal(before, after) {
		t.Errorf("the owners were %v, and are %v", before, after)
	}
	c.play(c.plan(newcomer, a, b))
	c.play(c.plan(a, newcomer))
	c.finish()
}

func TestARollingRestart(t *testing.T) {
	c, _, _, _ := start(t)
	c.restartOneByOne()
}

// For a while the release's nodes and this version's play the same games.
func TestARollingUpgradeFromTheRelease(t *testing.T) {
	c := unstarted(t)
	for range 3 {
		c.add().Prepare = release.Use(t)
	}
	c.startAll()
	c.restartOneByOne()
}

func (c *cluster) restartOneByOne() {
	t, tables := c.t, c.playEverywhere()
	for i, n := range c.all() {
		// One node is stopped without being drained first.
		if i != 1 {
			n.admin(t, "drain", "--wait")
			if n.ready() || slices.Contains(slices.Collect(maps.Values(n.owners(t))), n.name) {
				t.Errorf("node %d is drained, and is ready or owns a lobby", i)
			}
			c.awaitMoves(tables...)
		}
		c.signal(n, syscall.SIGTERM)
		if status := n.Wait(); status != 0 {
			t.Errorf("node %d ended with status %d", i, status)
		}
		c.awaitMoves(tables...)
		n.Prepare = nil
		n.Start()
		c.awaitAcquaintance()
	}
	c.finish()
}

func TestPostgresIsRestarted(t *testing.T) {
	t.Parallel()
	c, a, b, d := startOn(t, storetest.StartPostgres(t))
	tables := c.playEverywhere()
	var told, sockets atomic.Int32
	plan := c.plan(a, b, d)
	think := plan.OnMessage
	plan.OnMessage = func(player int, message proto.Message, client *rig.Client) {
		if state, ok := message.(*messages.GameState); ok && state.Waiting {
			told.Or(1 << player)
		} else if _, ok := message.(*messages.Welcome); ok {
			sockets.Add(1)
		}
		think(player, message, client)
	}
	tables = append(tables, c.play(plan))
	before := a.owners(t)

	c.postgres.Stop()
	stopped := time.Now()
	rig.Eventually(t, "every player is told that the table waits", func() bool { return told.Load() == 0b111 })
	waiting := seqs(tables)
	b.AwaitHealth("storage is degraded", func(h rig.Health) bool { return h.Storage == "degraded" && !h.AcceptingGames })
	visitor := b.Dialer().Hello(t, "")
	visitor.Send(&messages.CreateLobby{Name: "Late"})
	rig.ExpectError(t, visitor, messages.ErrorCode_ERROR_CODE_BUSY)
	// The database is really away, for twice as long as a silent node is a member.
	time.Sleep(time.Until(stopped.Add(8 * time.Second)))
	if now := seqs(tables); !slices.Equal(now, waiting) || b.ready() {
		t.Errorf("without the database, games went from %v to %v, or a node is ready", waiting, now)
	}

	if err := c.postgres.Start(); err != nil {
		t.Fatal(err)
	}
	c.awaitMoves(tables...)
	if after := a.owners(t); !maps.Equal(before, after) || sockets.Load() != 3 {
		t.Errorf("the owners went from %v to %v, and three players needed %d sockets", before, after, sockets.Load())
	}
	c.finish()
}

func TestNodesCannotReachEachOther(t *testing.T) {
	c, a, b, parted := start(t)
	tables := c.playEverywhere()
	before := a.owners(t)

	c.part(parted, true)
	// Players who cannot reach their table are sent back to the load balancer, until they can.
	// The cut lasts a real second first, so that no move from before it is counted.
	time.Sleep(time.Second)
	for _, table := range tables[:2] {
		table.AwaitSeq(table.Seq() + 6)
	}
	c.part(parted, false)

	c.awaitMoves(tables...)
	if after := b.owners(t); !maps.Equal(before, after) {
		t.Errorf("no node has died, and the owners went from %v to %v", before, after)
	}
	c.finish()
}

func TestANodeLosesTheDatabase(t *testing.T) {
	for name, alsoTheOthers := range map[string]bool{"alone": false, "and the other nodes": true} {
		t.Run(name, func(t *testing.T) {
			c, a, b, victim := start(t)
			tables := append(c.playEverywhere(), c.playFromAfar(victim, a, b))

			victim.database.silence("node", true)
			c.part(victim, alsoTheOthers)
			c.wantMovingAgain(time.Now(), tables[3])
			// Its players are not left with its old copy: a turn comes round to each.
			for _, table := range tables {
				table.AwaitSeq(table.Seq() + 8)
			}
			if victim.ready() {
				t.Error("it says that it is ready")
			}

			victim.database.silence("node", false)
			c.part(victim, false)
			rig.Eventually(t, "it is ready again", victim.ready)
			c.play(c.plan(victim, a))
			c.finish()
		})
	}
}

func TestALinkBreaksOneWay(t *testing.T) {
	c, a, b, _ := start(t)
	table := c.play(c.plan(a, b))
	// The lobby takes the player for gone. The player's node has lost nothing, and so is not told.
	for range 3 {
		rig.Eventually(t, "there is a link to break", func() bool { return b.inbound.reset(a.name) > 0 })
		table.AwaitSeq(table.Seq() + 6)
	}
	c.finish()
}
