package clean

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// alphabet has no vowel, so that a code spells no word, and leaves out 0, 1, L, S, Z, B and G,
	// which look like O, I, 5, 2, 8 and 6.
	alphabet   = "CDFHJKMNPQRTVWX23456789"
	codeLength = 6
	// maxTyped bounds what is looked at of a code, spaces and dashes included.
	maxTyped = 64
)

// ErrNoSuchCode is Code's answer to a code that no lobby can have.
var ErrNoSuchCode = errors.New("no lobby has this code")

// NewCode returns one of 148 million lobby codes, from a cryptographic source.
func NewCode() string {
	code := make([]byte, 0, codeLength)
	var b [1]byte
	for len(code) < codeLength {
		_, _ = rand.Read(b[:]) // never fails
		if i := int(b[0] % 32); i < len(alphabet) {
			code = append(code, alphabet[i])
		}
	}
	return string(code)
}

// Code returns a typed code in upper case, without spaces and dashes. It takes any letters and
// digits, so that a mistyped code is simply not found, and counts as a wrong guess like any other.
func Code(typed string) (string, error) {
	if len(typed) > maxTyped {
		return "", fmt.Errorf("code must have %d letters and digits", codeLength)
	}
	var code strings.Builder
	for _, r := range norm.NFKC.String(typed) { // a phone may type full-width letters
		switch {
		case unicode.IsSpace(r) || isInvisible(r) || unicode.Is(unicode.Dash, r):
		case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			code.WriteRune(unicode.ToUpper(r))
		default:
			return "", ErrNoSuchCode
		}
	}
	switch {
	case code.Len() == 0:
		return "", errors.New("code is missing")
	case code.Len() > maxTyped:
		return "", ErrNoSuchCode
	}
	return code.String(), nil
}
