// Package token makes and checks the tokens by which players return to their seats.
//
// A token is signed, so any node can check it and a client without a seat costs no state. The server
// knows a player only by a hash of the token. So the database, even with its key, gives no token away.
package token

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"
)

// A token is a format byte, a random part, the time of issue in Unix milliseconds, and their MAC.
const (
	format     = 1
	randomEnd  = 1 + 16
	signedEnd  = randomEnd + 8
	size       = signedEnd + 16
	playerSize = 16
)

var encoding = base64.RawURLEncoding.Strict()

// Signer holds the key. Tokens stay valid for as long as it stays the same.
type Signer struct{ key []byte }

// NewSigner returns a Signer with that key.
func NewSigner(key []byte) Signer { return Signer{key: key} }

// Issue returns a new token, and the player that it stands for.
func (s Signer) Issue(now time.Time) (token, player string) {
	raw := make([]byte, randomEnd, size)
	raw[0] = format
	_, _ = rand.Read(raw[1:]) // it never fails
	raw = binary.BigEndian.AppendUint64(raw, uint64(now.UnixMilli()))
	return encoding.EncodeToString(append(raw, s.mac(raw)...)), playerOf(raw)
}

// Check returns a token's player and time of issue, if this key signed it.
func (s Signer) Check(token string) (player string, issued time.Time, ok bool) {
	if len(token) != encoding.EncodedLen(size) {
		return "", time.Time{}, false
	}
	raw, err := encoding.DecodeString(token)
	if err != nil || len(raw) != size || !hmac.Equal(raw[signedEnd:], s.mac(raw[:signedEnd])) {
		return "", time.Time{}, false
	}
	return playerOf(raw), time.UnixMilli(int64(binary.BigEndian.Uint64(raw[randomEnd:]))), true
}

func (s Signer) mac(signed []byte) []byte {
	h := hmac.New(sha256.New, s.key)
	h.Write(signed)
	return h.Sum(nil)[:size-signedEnd]
}

func playerOf(raw []byte) string {
	sum := sha256.Sum256(raw[:randomEnd])
	return encoding.EncodeToString(sum[:playerSize])
}
