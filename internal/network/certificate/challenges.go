package certificate

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/mholt/acmez/v3"
	"github.com/mholt/acmez/v3/acme"
)

// challenges answers the checks by which an authority sees that a name leads to this server: a file on
// port 80, or a special certificate on port 443. Either port is enough, since the library tries both.
type challenges struct {
	files        sync.Map // the answers, by path
	certificates sync.Map // by name
}

// Present implements acmez.Solver.
func (c *challenges) Present(_ context.Context, challenge acme.Challenge) error {
	if challenge.Type == acme.ChallengeTypeHTTP01 {
		c.files.Store(challenge.HTTP01ResourcePath(), challenge.KeyAuthorization)
		return nil
	}
	certificate, err := acmez.TLSALPN01ChallengeCert(challenge)
	if err == nil {
		c.certificates.Store(challenge.Identifier.Value, certificate)
	}
	return err
}

// CleanUp implements acmez.Solver.
func (c *challenges) CleanUp(_ context.Context, challenge acme.Challenge) error {
	c.files.Delete(challenge.HTTP01ResourcePath())
	c.certificates.Delete(challenge.Identifier.Value)
	return nil
}

// AnswerChallenge answers a request if it is the authority's check, and reports whether it was.
func (c *challenges) AnswerChallenge(w http.ResponseWriter, r *http.Request) bool {
	answer, ok := c.files.Load(r.URL.Path)
	if ok {
		_, _ = io.WriteString(w, answer.(string))
	}
	return ok
}

func (c *challenges) challengeCertificate(name string) (*tls.Certificate, error) {
	if certificate, ok := c.certificates.Load(strings.ToLower(name)); ok {
		return certificate.(*tls.Certificate), nil
	}
	return nil, errors.New("no challenge is open for this name")
}
