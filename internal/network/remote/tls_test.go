//go:build !race

package remote_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/wizard/wizard/internal/ops/config"
)

type identity struct {
	certificate *x509.Certificate
	key         ed25519.PrivateKey
	file        string // holds both
}

// newIdentity is self-signed if there is no signer.
func newIdentity(t *testing.T, name string, signer *identity) *identity {
	t.Helper()
	public, key, _ := ed25519.GenerateKey(nil)
	id := &identity{key: key, file: filepath.Join(t.TempDir(), name+".pem"), certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour), IsCA: signer == nil, BasicConstraintsValid: true,
	}}
	if signer == nil {
		signer = id
	}
	der, err := x509.CreateCertificate(rand.Reader, id.certificate, signer.certificate, public, signer.key)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, _ := x509.MarshalPKCS8PrivateKey(key)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})...)
	if err := os.WriteFile(id.file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return id
}

func (id *identity) trusting(authority *identity) config.Remote {
	settings := config.Remote{RemoteTLSCert: id.file, RemoteTLSKey: id.file}
	if authority != nil {
		settings.RemoteTLSCA = authority.file
	}
	return settings
}

func TestOnlyNodesThatTrustEachOthersCertificatesTalk(t *testing.T) {
	authority, outsider := newIdentity(t, "authority", nil), newIdentity(t, "outsider", nil)
	a, b := newIdentity(t, "a", authority), newIdentity(t, "b", authority)
	for _, c := range []struct {
		name             string
		sender, receiver config.Remote
		arrives          bool
	}{
		{"both signed by the authority", a.trusting(authority), b.trusting(authority), true},
		{"one self-signed certificate for both", outsider.trusting(nil), outsider.trusting(nil), true},
		{"a sender signed by another", outsider.trusting(authority), b.trusting(authority), false},
		{"a receiver signed by another", a.trusting(authority), outsider.trusting(authority), false},
		{"a sender without TLS", config.Remote{}, b.trusting(authority), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			sender, receiver := newNode(t, c.sender), newNode(t, c.receiver)
			sender.say(receiver.Address(), "hello")
			if c.arrives {
				receiver.expect(t, "hello")
				return
			}
			sender.expectLog(t, "cannot reach another node")
			if len(receiver.inbox) > 0 {
				t.Error("the message arrived")
			}
		})
	}
}
