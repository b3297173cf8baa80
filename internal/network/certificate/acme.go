package certificate

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/mholt/acmez/v3"
	"github.com/mholt/acmez/v3/acme"
	"github.com/rs/zerolog"
)

const (
	// adviceEvery is how often the authority is asked whether to renew early, as it wants before it revokes.
	adviceEvery = 6 * time.Hour
	// clockEvery is how often the wall clock is read, since timers stand still while a machine sleeps.
	clockEvery     = time.Minute
	requestTimeout = 30 * time.Second
	orderTimeout   = 5 * time.Minute

	// The wait after a failure doubles up to longestRetry. Let's Encrypt allows only five failed
	// validations an hour, so it starts longer once the authority has refused.
	firstRetry        = 2 * time.Second
	firstRefusedRetry = 10 * time.Minute
	longestRetry      = time.Hour
)

// ACMEOptions say what certificate to get, and where.
type ACMEOptions struct {
	// Names all go into one certificate.
	Names []string
	// URL is the authority's directory. No other authority is ever asked.
	URL string
	// Dir keeps the account and the certificate, in a folder for each authority.
	Dir string
	Log zerolog.Logger
}

// ACME gets a certificate from an authority, and renews it when a third of its life is left.
type ACME struct {
	current
	challenges
	names      []string
	folder     folder
	accountKey crypto.Signer
	client     acmez.Client
}

// FromACME reads what an earlier run has stored. It asks nobody: Maintain does.
func FromACME(options ACMEOptions) (*ACME, error) {
	a := &ACME{current: current{log: options.Log}, names: options.Names, folder: folderFor(options.Dir, options.URL)}
	a.client = acmez.Client{
		Client:           &acme.Client{Directory: options.URL, UserAgent: "wizard", HTTPClient: &http.Client{Timeout: requestTimeout}},
		ChallengeSolvers: map[string]acmez.Solver{acme.ChallengeTypeHTTP01: &a.challenges, acme.ChallengeTypeTLSALPN01: &a.challenges},
	}
	var err error
	if a.accountKey, err = a.folder.accountKey(); err != nil {
		return nil, fmt.Errorf("TLS_DOMAIN needs a place for its keys (%w): let the server's user write to DATA_DIR", err)
	}
	// One that is missing or damaged is simply ordered anew.
	if stored, err := a.folder.readCertificate(); err == nil {
		a.pair.Store(&stored)
	}
	return a, nil
}

// TLSConfig implements Source. It also answers the authority's check on the HTTPS port.
func (a *ACME) TLSConfig() *tls.Config {
	return &tls.Config{NextProtos: []string{acmez.ACMETLS1Protocol}, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if slices.Equal(hello.SupportedProtos, []string{acmez.ACMETLS1Protocol}) {
			return a.challengeCertificate(hello.ServerName)
		}
		return a.get(hello)
	}}
}

// Maintain implements Source.
func (a *ACME) Maintain(ctx context.Context) {
	if a.pair.Load() != nil {
		a.announce()
	}
	var retry time.Duration
	for a.awaitRenewal(ctx) {
		err := a.order(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			a.announce()
			retry = 0
			// Even if the new one seems due at once, as with a wrong clock, orders never follow each other closely.
			sleep(ctx, min(lifeOf(a.pair.Load().Leaf)/3, adviceEvery))
		default:
			retry = nextRetry(retry, err)
			a.log.Error().Err(err).Strs("names", a.names).Stringer("retry_in", retry).Msg("cannot get a certificate: " + cure(err))
			sleep(ctx, retry)
		}
	}
}

func lifeOf(leaf *x509.Certificate) time.Duration { return leaf.NotAfter.Sub(leaf.NotBefore) }

// awaitRenewal returns true when a certificate must be ordered, and false if ctx ends first.
func (a *ACME) awaitRenewal(ctx context.Context) bool {
	pair := a.pair.Load()
	if pair == nil || slices.ContainsFunc(a.names, func(name string) bool { return pair.Leaf.VerifyHostname(name) != nil }) {
		return ctx.Err() == nil
	}
	due := pair.Leaf.NotAfter.Add(-lifeOf(pair.Leaf) / 3)
	var asked time.Time
	for time.Now().Before(due) {
		if time.Since(asked) >= adviceEvery {
			asked = time.Now()
			// Not every authority gives advice, and none is needed.
			if advice, err := a.client.GetRenewalInfo(ctx, pair.Leaf); err == nil && advice.SelectedTime.Before(due) {
				due = advice.SelectedTime
			}
		}
		if !sleep(ctx, min(time.Until(due), clockEvery)) {
			break
		}
	}
	return ctx.Err() == nil
}

func (a *ACME) order(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, orderTimeout)
	defer cancel()
	// For a key that it knows, the authority returns the account that it has.
	account, err := a.client.NewAccount(ctx, acme.Account{PrivateKey: a.accountKey, TermsOfServiceAgreed: true})
	if err != nil {
		return err
	}
	key, err := newKey()
	if err != nil {
		return err
	}
	chains, err := a.client.ObtainCertificateForSANs(ctx, account, key, a.names)
	if err != nil {
		return err
	}
	if len(chains) == 0 {
		return errors.New("the authority sent no certificate")
	}
	both := append(encodeKey(key), chains[0].ChainPEM...)
	pair, err := tls.X509KeyPair(both, both)
	if err != nil {
		return err
	}
	if err := a.folder.write(certificateFile, both); err != nil {
		a.log.Error().Err(err).Msg("cannot store the new certificate, so each start will order another: make room in DATA_DIR, and let the server's user write to it")
	}
	a.pair.Store(&pair)
	return nil
}

// newKey makes an ECDSA key. Signing a handshake with one takes a twentieth of the time that RSA does.
func newKey() (*ecdsa.PrivateKey, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }

func nextRetry(last time.Duration, err error) time.Duration {
	least := firstRetry
	if problem, refused := errors.AsType[acme.Problem](err); refused && problem.Status < http.StatusInternalServerError {
		least = firstRefusedRetry
	}
	return min(max(2*last, least), longestRetry)
}

// cure says what an operator can do about a failed order.
func cure(err error) string {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "this host does not trust the authority's own certificate, so install its root, or name it in SSL_CERT_FILE"
	}
	problem, answered := errors.AsType[acme.Problem](err)
	if !answered {
		return "the authority does not answer, so check TLS_ACME_URL, and that this host may connect to it"
	}
	switch problem.Type {
	case acme.ProblemTypeDNS:
		return "the authority cannot find the name, so give it an A or AAAA record with this host's address"
	case acme.ProblemTypeConnection, acme.ProblemTypeTLS, acme.ProblemTypeUnauthorized, acme.ProblemTypeIncorrectResponse:
		return "the authority does not reach this server, so point the name's A and AAAA records here, and open port 80 or 443"
	case acme.ProblemTypeRateLimited:
		return "the authority has had too many orders, so wait, and keep DATA_DIR from one start to the next"
	case acme.ProblemTypeCAA:
		return "the name's CAA record forbids this authority, so add it there"
	case acme.ProblemTypeRejectedIdentifier:
		return "the authority does not serve this name, so put a public one in TLS_DOMAIN, or use TLS_CERT_FILE"
	}
	return "the authority refuses, so follow its message, and check that the name's A and AAAA records lead here"
}
