package certificate

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	accountFile = "account.pem"
	// certificateFile holds the key too, so that both are replaced in one step.
	certificateFile = "certificate.pem"
)

// folder keeps what one authority has issued. So a change from a test authority to a real one gets a real certificate.
type folder string

func folderFor(dir, authorityURL string) folder {
	hash := sha256.Sum256([]byte(authorityURL))
	return folder(filepath.Join(dir, fmt.Sprintf("%x", hash[:6])))
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// accountKey makes a new key if none can be read. An account holds nothing that would be missed.
func (f folder) accountKey() (crypto.Signer, error) {
	stored, _ := os.ReadFile(f.path(accountFile))
	if block, _ := pem.Decode(stored); block != nil {
		if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
			return key, nil
		}
	}
	key, err := newKey()
	if err != nil {
		return nil, err
	}
	return key, f.write(accountFile, encodeKey(key))
}

func (f folder) readCertificate() (tls.Certificate, error) {
	return tls.LoadX509KeyPair(f.path(certificateFile), f.path(certificateFile))
}

// write replaces a file whole or not at all. Only the server's user may read it.
func (f folder) write(name string, content []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(f), name+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.path(name))
}

func encodeKey(key *ecdsa.PrivateKey) []byte {
	der, _ := x509.MarshalECPrivateKey(key) // fails only for an unknown curve
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})
}
