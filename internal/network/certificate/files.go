package certificate

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/rs/zerolog"
)

// rereadEvery is how often the files are read. Comparing their contents also notices a replaced link, and
// a copy that has kept its old time.
const rereadEvery = 2 * time.Second

// Files is the operator's own certificate.
type Files struct {
	current
	certFile, keyFile string
	inUse             contents
}

type contents struct{ cert, key string }

// FromFiles reads a PEM certificate with its chain, and its PEM key. Both may be in one file.
func FromFiles(certFile, keyFile string, log zerolog.Logger) (*Files, error) {
	f := &Files{current: current{log: log}, certFile: certFile, keyFile: keyFile}
	_, err := f.load()
	return f, err
}

// TLSConfig implements Source.
func (f *Files) TLSConfig() *tls.Config { return &tls.Config{GetCertificate: f.get} }

// Maintain implements Source.
func (f *Files) Maintain(ctx context.Context) {
	f.announce()
	var lastProblem string
	var warnedOf time.Time
	for {
		if expiry := f.Expiry(); time.Now().After(expiry) && !expiry.Equal(warnedOf) {
			warnedOf = expiry
			f.log.Error().Time("expired", expiry).Msg("the certificate has expired, so browsers refuse it: put a new one in TLS_CERT_FILE")
		}
		if !sleep(ctx, rereadEvery) {
			return
		}
		switch changed, err := f.load(); {
		case err == nil:
			if changed || lastProblem != "" {
				f.announce()
			}
			lastProblem = ""
		case err.Error() != lastProblem:
			lastProblem = err.Error()
			f.log.Warn().Err(err).Msg("keeping the old certificate")
		}
	}
}

func (f *Files) load() (changed bool, err error) {
	cert, err := readPEM("TLS_CERT_FILE", f.certFile, "CERTIFICATE")
	if err != nil {
		return false, err
	}
	key, err := readPEM("TLS_KEY_FILE", f.keyFile, "PRIVATE KEY")
	if err != nil {
		return false, err
	}
	found := contents{string(cert), string(key)}
	if found == f.inUse {
		return false, nil
	}
	if bytes.Contains(key, []byte("ENCRYPTED PRIVATE KEY-----")) || bytes.Contains(key, []byte("Proc-Type: 4,ENCRYPTED")) {
		return false, fmt.Errorf("TLS_KEY_FILE %s has a passphrase: remove it with `openssl pkey -in OLD -out NEW`", f.keyFile)
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return false, fmt.Errorf("TLS_KEY_FILE %s does not go with TLS_CERT_FILE %s (%w): use the key with which the certificate was requested, "+
			"and put the site's certificate before the rest of its chain", f.keyFile, f.certFile, err)
	}
	f.inUse = found
	f.pair.Store(&pair)
	return true, nil
}

// readPEM reads a file that must hold a block of this kind.
func readPEM(setting, name, kind string) ([]byte, error) {
	content, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s cannot be read (%w): let the server's user read it", setting, err)
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read (%w): check the path", setting, err)
	case !bytes.Contains(content, []byte(kind+"-----")):
		return nil, fmt.Errorf("%s %s holds no %s in PEM form: check that the two files are not swapped, or convert it with openssl", setting, name, kind)
	case bytes.Count(content, []byte("-----BEGIN ")) != bytes.Count(content, []byte("-----END ")):
		// crypto/tls would take a chain whose last certificate is cut off.
		return nil, fmt.Errorf("%s %s is cut off: write the whole file", setting, name)
	}
	return bytes.TrimPrefix(content, []byte("\ufeff")), nil
}
