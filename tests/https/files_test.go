package https_test

import (
	"bytes"
	"net"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/network/certificate/certtest"
	"github.com/wizard/wizard/messages"
	"github.com/wizard/wizard/tests/internal/rig"
)

func inFiles(t *testing.T, pair certtest.Pair) rig.Settings {
	dir := t.TempDir()
	settings := rig.Settings{"TLS_CERT_FILE": filepath.Join(dir, "cert.pem"), "TLS_KEY_FILE": filepath.Join(dir, "key.pem")}
	write(t, settings["TLS_CERT_FILE"], pair.Cert)
	write(t, settings["TLS_KEY_FILE"], pair.Key)
	return settings
}

func TestAnOwnCertificateIsReadAgainWhenBothFilesHaveChanged(t *testing.T) {
	t.Parallel()
	old, renewed := certtest.Valid(), certtest.Valid()
	server := rig.Serve(t, rig.Fast, rig.Roomy, inFiles(t, old))
	wantHealthy(t, server)
	early := overWSS(server, old.Client()).Hello(t, "")

	write(t, server.Settings["TLS_CERT_FILE"], renewed.Cert)
	awaitLine(t, server, "keeping the old certificate", "does not go with")
	awaitCertificate(t, server, old.Client(), nil)

	write(t, server.Settings["TLS_KEY_FILE"], renewed.Key)
	awaitCertificate(t, server, renewed.Client(), nil)
	early.Send(&messages.CreateLobby{Name: "Ada"})
	rig.Expect[*messages.LobbyState](t, early)
	rig.Play(t, shortGame(overWSS(server, renewed.Client()))).Wait()
}

func TestCertificatesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	pair := certtest.Valid()
	onWindows := func(text []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
	}
	both := slices.Concat(pair.Key, pair.Cert)
	for _, saved := range []certtest.Pair{{Cert: onWindows(pair.Cert), Key: onWindows(pair.Key)}, {Cert: both, Key: both}} {
		awaitCertificate(t, rig.Serve(t, inFiles(t, saved)), pair.Client(), nil)
	}
}

func TestAnExpiredCertificateIsLogged(t *testing.T) {
	t.Parallel()
	awaitLine(t, rig.Serve(t, inFiles(t, certtest.New(time.Now().Add(-time.Hour)))), "has expired", "TLS_CERT_FILE")
}

func TestAStartThatFailsGetsOneLineWithTheCure(t *testing.T) {
	t.Parallel()
	pair := certtest.Valid()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	acme := rig.Settings{"TLS_DOMAIN": site, "TLS_ACME_URL": "https://" + rig.FreeAddr(t), "TLS_REDIRECT_ADDR": "off"}
	locked := bytes.ReplaceAll(pair.Key, []byte("PRIVATE"), []byte("ENCRYPTED PRIVATE"))
	for _, c := range []struct {
		settings    rig.Settings
		cause, cure string
	}{
		{inFiles(t, certtest.Pair{Cert: pair.Cert, Key: certtest.Valid().Key}), "does not match", "use the key with which"},
		{inFiles(t, certtest.Pair{Cert: pair.Key, Key: pair.Cert}), "holds no CERTIFICATE", "swapped"},
		{inFiles(t, certtest.Pair{Cert: pair.Cert, Key: locked}), "passphrase", "openssl pkey"},
		{inFiles(t, certtest.Pair{Cert: slices.Concat(pair.Cert, pair.Cert[:100]), Key: pair.Key}), "cut off", "write the whole file"},
		{inFiles(t, pair).With(rig.Settings{"TLS_KEY_FILE": "absent.pem"}), "absent.pem", "check the path"},
		{inFiles(t, pair).With(rig.Settings{"TLS_KEY_FILE": ""}), "go together", "set both"},
		{inFiles(t, pair).With(acme), "TLS_DOMAIN", "only one"},
		{acme.With(rig.Settings{"TLS_DOMAIN": "*.wizard.test"}), "TLS_DOMAIN", "a host name"},
		{acme.With(rig.Settings{"TLS_REDIRECT_ADDR": taken.Addr().String()}), "TLS_REDIRECT_ADDR", "or to off"},
	} {
		wantOneLine(t, rig.Start(t, rig.Command(t, rig.NewServer(t, c.settings).Settings, "serve")), c.cause, c.cure)
	}
}
