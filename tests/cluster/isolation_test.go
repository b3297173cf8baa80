//go:build unix

package cluster

import (
	"net/http"
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

func TestANodeThatIsSetUpWronglyIsNeverReadyAndSaysWhy(t *testing.T) {
	c := unstarted(t)
	good := c.add()
	good.Start()
	wrongSecret, wrongAddress := c.add(), c.add()
	wrongSecret.Settings["AI_SHARED_SECRET"] = "another secret for this test"
	wrongAddress.Settings["REMOTE_ADVERTISE"] = rig.FreeAddr(t)

	for n, cause := range map[*node]string{wrongSecret: "wrong AI_SHARED_SECRET", wrongAddress: "check this node's REMOTE_ADVERTISE"} {
		n.Start()
		if status, body := get(n.URL("ready")); status == http.StatusOK {
			t.Fatalf("a node with the problem %q answers %q", cause, body)
		}
		awaitText(t, n.URL("ready"), "cannot reach the other nodes")
		awaitText(t, n.URL("health"), `"cluster":{"state":"isolated"`)
		awaitText(t, n.metricsURL(), "wizard_cluster_isolated 1")
		if _, health := get(n.URL("health")); strings.Contains(health, good.name) || n.Health().Status != "ok" {
			t.Errorf("/health says %s", health)
		}
		if status := n.admin(t, "status"); !strings.Contains(status, "isolated") || !strings.Contains(status, cause) {
			t.Errorf("the status does not say %q:\n%s", cause, status)
		}
		if _, line, _ := strings.Cut(n.Log(), `"unreachable":`); !strings.Contains(line, cause) {
			t.Errorf("the log does not say %q", cause)
		}
	}

	// The first node is outnumbered, says what it cannot reach, and goes on serving.
	awaitText(t, good.URL("health"), `"cluster":{"state":"degraded","members":3,"unreachable":2}`)
	awaitText(t, good.metricsURL(), "wizard_cluster_unreachable_members 2")
	c.play(c.plan(good, good))
	if strings.Contains(good.Log(), "isolated") {
		t.Error("the first node has given way")
	}

	wrongAddress.Kill()
	wrongSecret.Kill()
	wrongSecret.Settings["AI_SHARED_SECRET"] = good.Settings["AI_SHARED_SECRET"]
	wrongSecret.Start()
	awaitText(t, good.URL("health"), `"cluster":{"state":"ok","members":2,"unreachable":0}`)
	rig.Eventually(t, "the mended node is ready", wrongSecret.ready)
	c.finish()
}

func TestANodeThatStaysOutOfReachGivesItsTablesUp(t *testing.T) {
	c, a, b, parted := start(t)
	table := c.playFromAfar(parted, a, b)

	c.part(parted, true)
	awaitText(t, parted.URL("ready"), "cannot reach the other nodes")
	// No ready node reaches this table, so it must come to them.
	table.AwaitSeq(table.Seq() + 6)
	if owner := a.owners(t)[table.Code()]; owner == parted.name {
		t.Error("the table is still on the node that nobody reaches")
	}
	for _, n := range []*node{a, b} {
		if strings.Contains(n.Log(), "isolated") {
			t.Errorf("%s is of the majority, and has given way", n.name)
		}
	}

	c.part(parted, false)
	for _, n := range c.all() {
		awaitText(t, n.URL("health"), `"cluster":{"state":"ok","members":3,"unreachable":0}`)
	}
	c.play(c.plan(parted, a))
	c.finish()
}
