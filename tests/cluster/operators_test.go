//go:build unix

package cluster

import (
	"strings"
	"testing"

	"github.com/wizard/wizard/tests/internal/rig"
)

// Settings that were copied from host to host make two nodes take each other's place, again and again.
func TestTheLogNamesAnAddressThatTwoNodesClaim(t *testing.T) {
	c := unstarted(t)
	a, b := c.add(), c.add()
	b.Settings["REMOTE_ADVERTISE"] = a.name
	a.Start()
	b.Start()
	rig.Eventually(t, "the log names the cause", func() bool { return strings.Contains(a.Log(), "its own REMOTE_ADVERTISE") })
	awaitText(t, a.URL("health"), `"state":"degraded"`)
}

// Prometheus sees no increase in a counter that appears with the value 1.
func TestTheFirstCrashOfTheDirectoryWouldRaiseAnAlert(t *testing.T) {
	n := unstarted(t).add()
	n.Start()
	awaitText(t, n.metricsURL(), `wizard_actor_restarts_total{kind="directory"} 0`)
}
