package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Prepare checks that a node with a RemoteAddr has what its endpoint needs, and
// fills AISharedSecret from its file. Loading Serve, Worker or LoadNode does it.
func (r *Remote) Prepare() error {
	if (r.RemoteTLSCert == "") != (r.RemoteTLSKey == "") {
		return &Error{"REMOTE_TLS_CERT", " and REMOTE_TLS_KEY go together: set both or neither"}
	}
	if r.RemoteAddr == "" || r.AISharedSecret != "" {
		return nil
	}
	if r.AISharedSecretFile == "" {
		return &Error{"AI_SHARED_SECRET", " is needed to talk to other nodes: give all of them the same long random text, or set AI_SHARED_SECRET_FILE"}
	}
	secret, err := readOrCreateSecret(r.AISharedSecretFile)
	if err != nil {
		return &Error{"AI_SHARED_SECRET_FILE", fmt.Sprintf("=%q cannot be used: %v", r.AISharedSecretFile, err)}
	}
	r.AISharedSecret = secret
	return nil
}

func readOrCreateSecret(name string) (string, error) {
	content, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if err = createSecret(name); err == nil || errors.Is(err, fs.ErrExist) {
			content, err = os.ReadFile(name)
		}
	}
	if err != nil {
		return "", err
	}
	secret := clean(string(content))
	if secret == "" {
		return "", errors.New("it is empty: write a secret into it, or delete it to get a random one")
	}
	return secret, nil
}

// createSecret links a finished file into place. Of several nodes that start
// together exactly one wins, and none can read half a secret.
func createSecret(name string) error {
	draft, err := os.CreateTemp(filepath.Dir(name), ".secret-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), name)
}
