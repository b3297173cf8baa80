package https_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

const ninetyDays = 90 * 24 * 3600

func TestACertificateIsObtainedAndRenewedWhileSocketsStayOpen(t *testing.T) {
	t.Parallel()
	p := startPebble(t, 15)
	server := rig.Serve(t, rig.Fast, rig.Roomy, p.settings)
	first := awaitCertificate(t, server, p.client, nil)
	early := overWSS(server, p.client).Hello(t, "")
	rig.Play(t, shortGame(overWSS(server, p.client))).Wait()

	if second := awaitCertificate(t, server, p.client, first); !second.NotAfter.After(first.NotAfter) {
		t.Errorf("the first certificate ends at %v, and the second at %v", first.NotAfter, second.NotAfter)
	}
	early.Send(&messages.CreateLobby{Name: "Ada"})
	rig.Expect[*messages.LobbyState](t, early)
	rig.Play(t, shortGame(overWSS(server, p.client))).Wait()
}

func TestARestartKeepsTheCertificate(t *testing.T) {
	t.Parallel()
	p := startPebble(t, ninetyDays)
	server := rig.Serve(t, p.settings)
	first := awaitCertificate(t, server, p.client, nil)
	server.Kill()
	server.Start()
	if !awaitCertificate(t, server, p.client, nil).Equal(first) || strings.Count(p.log.String(), "Issued certificate") != 1 {
		t.Errorf("a second certificate was ordered:\n%s", &p.log)
	}

	files, _ := filepath.Glob(filepath.Join(server.Settings["DATA_DIR"], "certificates", "*", "*"))
	if len(files) != 2 {
		t.Fatalf("DATA_DIR has %v, want an account and a certificate", files)
	}
	server.Kill()
	for _, name := range files {
		if file, err := os.Stat(name); err != nil || file.Mode().Perm() != 0o600 {
			t.Errorf("others can read %s", name)
		}
		write(t, name, []byte("damaged"))
	}
	server.Start()
	awaitCertificate(t, server, p.client, first)
}

func TestEitherPortIsEnough(t *testing.T) {
	t.Parallel()
	for open, closed := range map[string]rig.Settings{"443": {"TLS_REDIRECT_ADDR": "off"}, "80": {"LISTEN_ADDR": rig.FreeAddr(t)}} {
		t.Run(open, func(t *testing.T) {
			t.Parallel()
			p := startPebble(t, ninetyDays)
			awaitCertificate(t, rig.Serve(t, p.settings, closed), p.client, nil)
		})
	}
}

func TestPlainHTTPLeadsToTheSiteAndNowhereElse(t *testing.T) {
	t.Parallel()
	p := startPebble(t, ninetyDays)
	server := rig.Serve(t, p.settings, rig.Settings{"TLS_DOMAIN": " HTTPS://Wizard.Test./ "})
	for _, host := range []string{site, site + ":80", "elsewhere.test"} {
		request, err := http.NewRequest(http.MethodGet, "http://"+p.httpAddr+"/a?b", nil)
		must(t, err)
		request.Host = host
		response, err := new(http.Transport).RoundTrip(request)
		must(t, err)
		_ = response.Body.Close()
		if got := response.Header.Get("Location"); got != "https://wizard.test/a?b" {
			t.Errorf("%s leads to %q", host, got)
		}
	}
	awaitLine(t, server, "listening", "https://wizard.test/")
}

func TestACertificateThatCannotBeHadGetsALineWithTheCure(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings    rig.Settings
		cause, cure string
	}{
		"unknown name":   {rig.Settings{"TLS_DOMAIN": "unknown.test"}, "unknown.test", "A and AAAA records"},
		"closed ports":   {rig.Settings{"LISTEN_ADDR": rig.FreeAddr(t), "TLS_REDIRECT_ADDR": "off"}, "acme:error:", "open port 80 or 443"},
		"no authority":   {rig.Settings{"TLS_ACME_URL": fmt.Sprintf("https://%s/dir", rig.FreeAddr(t))}, "connection refused", "check TLS_ACME_URL"},
		"no trust in it": {rig.Settings{"SSL_CERT_FILE": os.DevNull}, "unknown authority", "SSL_CERT_FILE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := rig.Serve(t, startPebble(t, ninetyDays).settings, c.settings)
			awaitLine(t, server, "cannot get a certificate", c.cause, c.cure)
			wantHealthy(t, server) // a restart would not help, and would spend the authority's patience
		})
	}
}
