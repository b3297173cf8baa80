// Package certificate keeps the server's TLS certificate current: the operator's own, from two files, or one
// from an ACME authority such as Let's Encrypt.
//
// A handshake only reads the certificate that is in memory. It never waits for a disk or an authority, and
// cannot cause a request to one. When a new certificate cannot be had, the old one stays.
package certificate

import (
	"context"
	"crypto/tls"
	"errors"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
)

// Source is where a server's certificate comes from.
type Source interface {
	// TLSConfig serves whichever certificate is current.
	TLSConfig() *tls.Config
	// Expiry is when the current certificate ends, and the zero time while there is none.
	Expiry() time.Time
	// Maintain keeps the certificate current until ctx ends. It logs what goes wrong, and tries again.
	Maintain(ctx context.Context)
}

// current holds the certificate in use.
type current struct {
	log  zerolog.Logger
	pair atomic.Pointer[tls.Certificate]
}

func (c *current) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if pair := c.pair.Load(); pair != nil {
		return pair, nil
	}
	return nil, errors.New("there is no certificate yet")
}

// Expiry implements Source.
func (c *current) Expiry() time.Time {
	if pair := c.pair.Load(); pair != nil {
		return pair.Leaf.NotAfter
	}
	return time.Time{}
}

func (c *current) announce() {
	leaf := c.pair.Load().Leaf
	c.log.Info().Strs("names", leaf.DNSNames).Time("expires", leaf.NotAfter).Msg("using a certificate")
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
