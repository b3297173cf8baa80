//go:build unix

package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wizard/wizard/internal/network/certificate/certtest"
	"github.com/wizard/wizard/tests/internal/rig"
)

func TestNodesThatServeHTTPSShareATable(t *testing.T) {
	pair, file := certtest.Valid(), filepath.Join(t.TempDir(), "site.pem")
	if err := os.WriteFile(file, slices.Concat(pair.Cert, pair.Key), 0o600); err != nil {
		t.Fatal(err)
	}
	c, a, b, d := start(t, rig.Settings{"TLS_CERT_FILE": file, "TLS_KEY_FILE": file})
	secure := func(dialer rig.Dialer) rig.Dialer {
		dialer.URL, dialer.TLS = strings.Replace(dialer.URL, "ws:", "wss:", 1), pair.Client()
		return dialer
	}
	plan := c.plan(a, b, d)
	plan.Humans = []rig.Dialer{secure(a.Dialer()), secure(b.Dialer()), secure(d.Dialer())}
	plan.Elsewhere = func() rig.Dialer { return secure(balance(c.all())) } // by /ready, in plain HTTP
	c.play(plan).Drop(1)
	c.finish()
}
