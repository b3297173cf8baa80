//go:build unix

package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/app/admin"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

// dialAs needs TRUSTED_PROXIES.
func (n *node) dialAs(address string) rig.Dialer {
	dialer := n.Dialer()
	dialer.Header = http.Header{"X-Forwarded-For": {address}}
	return dialer
}

func (n *node) forbids(address string) bool {
	c, err := n.dialAs(address).Try()
	if err == nil {
		c.Drop()
	}
	refusal, ok := errors.AsType[rig.StatusError](err)
	return ok && refusal.StatusCode == http.StatusForbidden
}

func askJSON[T any](t *testing.T, n *node, args ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(n.admin(t, append(args, "--json")...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (n *node) awaitReach(t *testing.T, others ...*node) {
	t.Helper()
	for _, other := range others {
		awaitText(t, n.metricsURL(), fmt.Sprintf("wizard_cluster_member_reachable{member=%q} 1", other.name))
	}
}

func expectAnnouncement(t *testing.T, c *rig.Client, text string) {
	t.Helper()
	notice := rig.Expect(t, c, func(n *messages.Notice) bool { return n.Kind == messages.NoticeKind_NOTICE_KIND_ANNOUNCEMENT })
	if notice.GetText() != text {
		t.Errorf("got %q, want %q", notice.GetText(), text)
	}
}

func TestModerationReachesEveryNode(t *testing.T) {
	c, a, b, d := start(t, rig.Settings{"TRUSTED_PROXIES": "127.0.0.1"})
	d.awaitReach(t, a, b)
	a.awaitReach(t, b, d)
	host, guest, idle := a.dialAs("198.51.100.1").Hello(t, ""), b.dialAs("203.0.113.7").Hello(t, ""), d.dialAs("203.0.113.8").Hello(t, "")
	host.Send(&messages.CreateLobby{Name: "Ada"})
	code := rig.Expect[*messages.LobbyState](t, host).Code
	guest.Send(&messages.JoinLobby{Code: code, Name: "Rude"})
	rig.Expect[*messages.LobbyState](t, guest)

	people := askJSON[admin.Company](t, d, "show", code).People
	if len(people) != 2 || people[0].Node != a.name || people[1].Node != b.name || people[1].Address != "203.0.113.7" {
		t.Errorf("got %+v", people)
	}
	for _, n := range askJSON[[]admin.Node](t, d, "nodes") {
		if !n.Reachable || n.Version == "" || n.Connections != 1 || n.Self != (n.Address == d.name) {
			t.Errorf("got %+v", n)
		}
	}
	for _, text := range []string{"Be kind.", "Thank you."} {
		if got := askJSON[admin.Announced](t, d, "announce", text); got.Clients != 3 || got.Nodes != 3 {
			t.Errorf("got %+v", got)
		}
		for _, client := range []*rig.Client{host, guest, idle} {
			expectAnnouncement(t, client, text)
		}
	}

	a.admin(t, "ban", "203.0.113.0/24")
	for _, client := range []*rig.Client{guest, idle} {
		rig.ExpectError(t, client, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED)
	}
	b.Kill()
	b.Start()
	for _, n := range c.all() {
		if !n.forbids("203.0.113.9") || n.forbids("198.51.100.1") {
			t.Errorf("%s refuses the wrong addresses", n.name)
		}
	}
	d.admin(t, "unban", "203.0.113.0/24")
	rig.Eventually(t, "every node has lifted the ban", func() bool {
		return !slices.ContainsFunc(c.all(), func(n *node) bool { return n.forbids("203.0.113.9") })
	})

	c.part(d, true)
	awaitText(t, a.metricsURL(), fmt.Sprintf("wizard_cluster_member_reachable{member=%q} 0", d.name))
	if out := a.admin(t, "nodes"); !strings.Contains(out, "out of reach") || !strings.Contains(out, d.name+`: "`) {
		t.Errorf("got:\n%s", out)
	}
	if _, stderr, status := rig.Run(t, a.Settings, "admin", "announce", "Hello"); status != 1 || !strings.Contains(stderr, d.name+" has not confirmed") {
		t.Errorf("status %d: %s", status, stderr)
	}
	expectAnnouncement(t, host, "Hello")
}

func TestModerationLeavesANodeOfTheReleaseInPeace(t *testing.T) {
	c := unstarted(t)
	old, upgraded := c.add(), c.add()
	old.Prepare = release.Use(t)
	old.Start() // it would refuse the newer schema
	upgraded.Start()
	upgraded.awaitReach(t, old)
	table := c.play(c.plan(old, upgraded))
	here := upgraded.Dialer().Hello(t, "")

	for _, args := range [][]string{{"show", table.Code()}, {"announce", "Hello"}} {
		if _, stderr, status := rig.Run(t, upgraded.Settings, append([]string{"admin"}, args...)...); status != 1 || !strings.Contains(stderr, "older release") {
			t.Errorf("%v: status %d: %s", args, status, stderr)
		}
	}
	expectAnnouncement(t, here, "Hello")
	if out := upgraded.admin(t, "nodes"); !strings.Contains(out, old.name+`: "it runs an older release`) {
		t.Errorf("got:\n%s", out)
	}
	c.finish()
	if strings.Contains(old.Log(), "dropped a message") {
		t.Errorf("the older node was sent what it does not know:\n%s", old.Log())
	}
}
