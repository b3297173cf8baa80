// Package https_test tests the server's own TLS with the real binary. The only authority that it ever
// names is Pebble, Let's Encrypt's test authority, which runs in this process and on loopback.
package https_test

import (
	"crypto/tls"
	"crypto/x509"
	"log"
	"net"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/wizard/wizard/internal/network/certificate/certtest"
	"github.com/wizard/wizard/tests/internal/rig"
)

// site is the only name that Pebble's resolver knows. It leads to 127.0.0.1.
const site = "wizard.test"

func TestMain(m *testing.M) {
	// Pebble then neither dawdles nor fails at random, and checks the name again for each order.
	for name, value := range map[string]string{"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

type pebble struct {
	// httpAddr and tlsAddr stand for ports 80 and 443: Pebble checks a name there.
	httpAddr, tlsAddr string
	// settings make a server listen there, and ask this Pebble.
	settings rig.Settings
	// client trusts what Pebble issues.
	client *tls.Config
	log    rig.Output
}

// startPebble issues certificates that last this many seconds.
func startPebble(t *testing.T, seconds uint64) *pebble {
	if runtime.GOOS != "linux" {
		rig.Missing(t, "this test needs Linux, where SSL_CERT_FILE makes the server trust Pebble")
	}
	p := &pebble{httpAddr: rig.FreeAddr(t), tlsAddr: rig.FreeAddr(t)}
	logger, store := log.New(&p.log, "", 0), db.NewMemoryStore()
	issuer := ca.New(logger, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: seconds}})
	checker := va.New(logger, port(p.httpAddr), port(p.tlsAddr), true, startResolver(t), store)
	front := wfe.New(logger, store, checker, issuer, []string{"pebble.test"}, true, false, 0, 0)

	own, server := certtest.Valid(), httptest.NewUnstartedServer(front.Handler())
	server.TLS, server.Config.ErrorLog = own.Server(), logger
	server.StartTLS()
	t.Cleanup(server.Close)

	trusted := filepath.Join(t.TempDir(), "pebble.pem")
	write(t, trusted, own.Cert)
	p.settings = rig.Settings{"TLS_DOMAIN": site, "TLS_ACME_URL": server.URL + wfe.DirectoryPath, "SSL_CERT_FILE": trusted,
		"LISTEN_ADDR": p.tlsAddr, "TLS_REDIRECT_ADDR": p.httpAddr}
	p.client = &tls.Config{ServerName: site, RootCAs: x509.NewCertPool()}
	p.client.RootCAs.AddCert(issuer.GetRootCert(0).Cert)
	return p
}

func port(addr string) int { return int(netip.MustParseAddrPort(addr).Port()) }

func startResolver(t *testing.T) (addr string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		_ = dns.ActivateAndServe(listener, nil, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
			answer := new(dns.Msg).SetReply(query)
			if q := query.Question[0]; q.Name == site+"." && q.Qtype == dns.TypeA {
				answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
			}
			_ = w.WriteMsg(answer)
		}))
	}()
	return listener.Addr().String()
}
