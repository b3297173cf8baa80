//go:build unix

package cluster

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/storage/store/storetest"
	"github.com/wizard/wizard/tests/internal/rig"
)

func unstarted(t *testing.T) *cluster {
	t.Parallel()
	postgres := storetest.SharedPostgres(t)
	return &cluster{t: t, postgres: postgres, url: postgres.NewURL(t), settings: rig.Fast}
}

// Settings that were copied from host to host make two nodes take each other's place, again and again.
func TestTheLogNamesAnAddressThatTwoNodesClaim(t *testing.T) {
	c := unstarted(t)
	a, b := c.add(), c.add()
	b.Settings["REMOTE_ADVERTISE"] = a.name
	a.Start()
	b.Start()
	rig.Eventually(t, "the log names the cause", func() bool { return strings.Contains(a.Log(), "its own REMOTE_ADVERTISE") })
}

// Prometheus sees no increase in a counter that appears with the value 1.
func TestTheFirstCrashOfTheDirectoryWouldRaiseAnAlert(t *testing.T) {
	n := unstarted(t).add()
	n.Settings["METRICS_ADDR"] = rig.FreeAddr(t)
	n.Start()
	response, err := http.Get("http://" + n.Settings["METRICS_ADDR"] + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	const series = `wizard_actor_restarts_total{kind="directory"} 0`
	if scrape, err := io.ReadAll(response.Body); !strings.Contains(string(scrape), series) {
		t.Errorf("the scrape lacks %s (%v)", series, err)
	}
}
