package https_test

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, content []byte) {
	t.Helper()
	must(t, os.WriteFile(name, content, 0o600))
}

// awaitCertificate waits until the server presents one that the client trusts, and that is not old.
func awaitCertificate(t *testing.T, server *rig.Server, client *tls.Config, old *x509.Certificate) (leaf *x509.Certificate) {
	t.Helper()
	rig.Eventually(t, "the server has a new certificate", func() bool {
		conn, err := tls.Dial("tcp", server.Addr, client)
		if err != nil {
			return false
		}
		defer conn.Close()
		leaf = conn.ConnectionState().PeerCertificates[0]
		return !leaf.Equal(old)
	})
	return leaf
}

// awaitLine waits for one line of the log that holds all the parts.
func awaitLine(t *testing.T, server *rig.Server, parts ...string) {
	t.Helper()
	rig.Eventually(t, "a line of the log has "+strings.Join(parts, " and "), func() bool {
		for line := range strings.Lines(server.Log()) {
			if holdsAll(line, parts) {
				return true
			}
		}
		return false
	})
}

func holdsAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

// wantOneLine is for a server that must not start.
func wantOneLine(t *testing.T, p *rig.Process, parts ...string) {
	t.Helper()
	if status := p.Wait(); status == 0 || strings.Count(p.Log(), "\n") != 1 || !holdsAll(p.Log(), parts) {
		t.Errorf("want a failure and one line with %q, got status %d and:\n%s", parts, status, p.Log())
	}
}

func overWSS(server *rig.Server, client *tls.Config) rig.Dialer {
	dialer := server.Dialer()
	dialer.URL, dialer.TLS = strings.Replace(dialer.URL, "ws:", "wss:", 1), client
	return dialer
}

// shortGame has a player in each encoding.
func shortGame(dialer rig.Dialer) rig.Plan {
	inJSON := dialer
	inJSON.JSON = true
	return rig.Plan{Humans: []rig.Dialer{dialer, inJSON}, Bots: 2, Options: &messages.SetOptions{Rounds: new(int32(5))}}
}

func wantHealthy(t *testing.T, server *rig.Server) {
	t.Helper()
	if _, stderr, status := rig.Run(t, server.Settings, "health"); status != 0 {
		t.Errorf("wizard health: %s", stderr)
	}
}
