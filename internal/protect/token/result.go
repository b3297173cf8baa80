package token

import (
	"encoding/base32"
	"encoding/binary"
	"fmt"
)

// An id has no dash and no capital, so it survives a chat app and a command line.
var idEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// What is signed here begins with a letter, and a token with its format, so neither can pass for the other.

// ResultID names the result of a lobby's game. Every node gives the same, and nobody without the key can guess it.
func (s Signer) ResultID(code string, game uint64) string {
	return idEncoding.EncodeToString(s.mac(fmt.Appendf(nil, "result %s %d", code, game)))
}

// Origin tells one client address from most others without naming it: 65,536 IPv4 addresses share each value.
func (s Signer) Origin(address string) uint16 {
	return binary.BigEndian.Uint16(s.mac([]byte("origin " + address)))
}
