//go:build unix

package cluster

import (
	"strings"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestNewLobbiesGoWhereThereIsRoom(t *testing.T) {
	c, a, _, _ := start(t, rig.Settings{"MAX_ACTIVE_GAMES": "1"})
	for games := 1; games <= 3; games++ {
		if status := rig.Expect[*messages.ServerStatus](t, a.Dialer().Hello(t, "")); !status.AcceptingGames {
			t.Fatal("the cluster has room, and a client is told that it has none")
		}
		c.play(c.plan(a))
		c.awaitCount("members WHERE NOT accepting", games)
		c.awaitMoves(c.tables...)
	}
	for i, n := range c.all() {
		if games := n.Health().ActiveGames; games != 1 {
			t.Errorf("node %d runs %d games", i, games)
		}
	}
	late := a.Dialer().Hello(t, "")
	rig.Expect(t, late, func(status *messages.ServerStatus) bool { return !status.AcceptingGames })
	late.Send(&messages.CreateLobby{Name: "Late"})
	rig.ExpectError(t, late, messages.ErrorCode_ERROR_CODE_BUSY)
	c.finish()
}

func (c *cluster) awaitCount(from string, want int) {
	c.t.Helper()
	rig.Eventually(c.t, "the database has the right number of "+from, func() bool {
		var count int
		return storetest.Exec(c.url, "SELECT count(*) FROM "+from, &count) == nil && count == want
	})
}

func TestTheLobbyQuotaHoldsAcrossNodes(t *testing.T) {
	c, a, b, d := start(t, rig.Settings{"LOBBY_CREATE_RATE": "2"})
	var seated *rig.Client
	for _, n := range []*node{a, b} {
		seated = n.Dialer().Hello(t, "")
		seated.Send(&messages.CreateLobby{Name: "Ann"})
		rig.Expect[*messages.LobbyState](t, seated)
	}
	c.awaitCount("quotas WHERE full_ms > extract(epoch FROM now() + interval '31 seconds') * 1000", 1)
	// A node reads the quotas every two seconds, and that delay is under test. Asking it sooner would spend a quota there.
	time.Sleep(3 * time.Second)
	third := d.Dialer().Hello(t, "")
	third.Send(&messages.CreateLobby{Name: "Ann"})
	rig.ExpectError(t, third, messages.ErrorCode_ERROR_CODE_RATE_LIMITED)
}

func TestATokenWorksOnEveryNode(t *testing.T) {
	_, a, b, d := start(t)
	first := a.Dialer().Hello(t, "")
	first.Send(&messages.CreateLobby{Name: "Ann"})
	code := rig.Expect[*messages.LobbyState](t, first).Code

	second := b.Dialer().Hello(t, first.Welcome.Token)
	if state := rig.Expect[*messages.LobbyState](t, second); !second.Welcome.Resumed || state.Code != code || state.You == nil {
		t.Errorf("got %v and %v", second.Welcome, state)
	}
	rig.ExpectError(t, first, messages.ErrorCode_ERROR_CODE_REPLACED)

	guest := d.Dialer().Hello(t, "")
	guest.Send(&messages.JoinLobby{Code: strings.Repeat("B", len(code)), Name: "Bob"})
	rig.ExpectError(t, guest, messages.ErrorCode_ERROR_CODE_NOT_FOUND)
}

func TestAdminSeesTheWholeCluster(t *testing.T) {
	c, a, b, d := start(t)
	table := c.play(c.plan(a, b))
	c.finish()
	if record := d.admin(t, "export", table.Code()); record != a.admin(t, "export", table.Code()) || strings.Count(record, "\n") < 8 {
		t.Errorf("the record is %q", record)
	}

	table.Abandon()
	rig.Eventually(t, "the parked lobby has no owner", func() bool {
		owner, listed := d.owners(t)[table.Code()]
		return listed && owner == ""
	})
	back := b.Dialer().Hello(t, table.Token(0))
	rig.Expect[*messages.GameState](t, back)

	d.admin(t, "close", table.Code())
	rig.Expect[*messages.Left](t, back)
	if owners := a.owners(t); len(owners) > 0 {
		t.Errorf("the list is %v", owners)
	}
}

func TestTheLastNodeKeepsItsGamesWhenItDrains(t *testing.T) {
	c, a, b, d := start(t)
	b.admin(t, "drain")
	d.admin(t, "drain")
	c.awaitCount("members WHERE draining", 2)
	table := c.play(c.plan(a, b, d))
	c.awaitMoves(table)

	a.admin(t, "drain")
	c.awaitCount("members WHERE draining", 3)
	if c.awaitMoves(table); a.owners(t)[table.Code()] != a.name {
		t.Error("the game has gone to a node that drains")
	}
	b.admin(t, "undrain")
	b.AwaitHealth("the game has moved", func(h rig.Health) bool { return h.ActiveGames == 1 })
	c.finish()
}
