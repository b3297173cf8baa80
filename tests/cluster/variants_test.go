//go:build unix

package cluster

import (
	"strings"
	"syscall"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/release"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestNoVariantMeetsANodeOfTheFirstRelease(t *testing.T) {
	c := unstarted(t)
	old := c.add()
	old.Prepare = release.Use(t)
	old.Start()
	upgraded := c.add()
	upgraded.Start()
	c.awaitAcquaintance()

	host := upgraded.Dialer().Hello(t, "")
	host.Send(&messages.CreateLobby{Name: "Ann"})
	host.Send(&messages.SetOptions{Forehead: new(true)})
	if why := rig.ExpectError(t, host, messages.ErrorCode_ERROR_CODE_NOT_ALLOWED); why.GetCause() != "upgrade_under_way" {
		t.Fatalf("beside an old node, a variant gets %v", why)
	}

	c.signal(old, syscall.SIGSTOP)
	rig.Eventually(t, "the frozen node is evicted", func() bool { return strings.Contains(upgraded.Log(), "a node has left") })
	plan := c.plan(upgraded)
	plan.Options.SpecialCards = rig.AllSpecialCards()
	c.play(plan)

	c.signal(old, syscall.SIGCONT)
	rig.Eventually(t, "the old node is kept out", func() bool { return strings.Contains(old.Log(), "first_release") })
	c.finish()
}
