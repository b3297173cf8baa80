// Package certtest makes certificates for tests and benchmarks.
package certtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"time"
)

// Pair is a certificate and its key, in PEM form.
type Pair struct{ Cert, Key []byte }

// New returns a self-signed certificate for localhost and 127.0.0.1. Its key is of the kind that ACME gets.
func New(expires time.Time) Pair {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: expires}
	return Pair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	}
}

// Valid returns a certificate that outlasts any run.
func Valid() Pair { return New(time.Now().AddDate(0, 1, 0)) }

// Server presents the certificate.
func (p Pair) Server() *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(p.Cert, p.Key))}}
}

// Client trusts this certificate and no other.
func (p Pair) Client() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(p.Cert)
	return &tls.Config{RootCAs: roots, ServerName: "localhost"}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
