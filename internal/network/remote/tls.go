package remote

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/wizard/wizard/internal/ops/config"
)

// transportSecurity returns mutual TLS if the node has a certificate. Without an authority, that
// certificate is the only one trusted, so that all nodes can share a self-signed one.
func transportSecurity(settings config.Remote) (server, client credentials.TransportCredentials, err error) {
	if settings.RemoteTLSCert == "" {
		if settings.RemoteTLSCA != "" {
			return nil, nil, errors.New("REMOTE_TLS_CA needs REMOTE_TLS_CERT and REMOTE_TLS_KEY too")
		}
		return insecure.NewCredentials(), insecure.NewCredentials(), nil
	}
	certificate, err := tls.LoadX509KeyPair(settings.RemoteTLSCert, settings.RemoteTLSKey)
	if err != nil {
		return nil, nil, fmt.Errorf("REMOTE_TLS_CERT and REMOTE_TLS_KEY: %w", err)
	}
	trusted := x509.NewCertPool()
	if settings.RemoteTLSCA == "" {
		trusted.AddCert(certificate.Leaf)
	} else if pem, err := os.ReadFile(settings.RemoteTLSCA); err != nil || !trusted.AppendCertsFromPEM(pem) {
		return nil, nil, fmt.Errorf("REMOTE_TLS_CA: %w", cmp.Or(err, errors.New("it holds no PEM certificate")))
	}
	mutual := credentials.NewTLS(&tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{certificate},
		ClientAuth:   tls.RequireAnyClientCert,
		// Nodes are dialled at addresses that no certificate can name beforehand. So the standard check,
		// which includes the name, gives way to one of the signature alone, on both sides.
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return signedBy(trusted, state.PeerCertificates) },
	})
	return mutual, mutual, nil
}

func signedBy(trusted *x509.CertPool, chain []*x509.Certificate) error {
	if len(chain) == 0 {
		return errors.New("the other node has no certificate")
	}
	options := x509.VerifyOptions{Roots: trusted, Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := chain[0].Verify(options)
	return err
}
