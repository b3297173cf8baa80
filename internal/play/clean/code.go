package clean

import (
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// alphabet has no vowel, so that a code spells few words, and leaves out 0, 1, L, S, Z, B and G,
	// which look like O, I, 5, 2, 8 and 6.
	alphabet   = "CDFHJKMNPQRTVWX23456789"
	codeLength = 6
	// maxTyped bounds what is looked at of a code, spaces and dashes included.
	maxTyped = 64
)

// ErrNoSuchCode is Code's answer to a code that no lobby can have.
var ErrNoSuchCode = errors.New("no lobby has this code")

// offensive matches what people read as an insult, an obscenity or a hate symbol in English or German.
// They fill in missing vowels, and take V for U, 3 for E, 4 for A, 5 for S, 7 for T, 6 and 9 for G, and 2 for Z.
var offensive = regexp.MustCompile(strings.Join([]string{
	`(F|PH)[V4X]?[CKQ]{2}`, `(F|PH)[V4]?[KQ]`, `FVC`, `FC[NR]`, `MFR`, `W[T7]F`, `[T7]FV`,
	`[CK]V?N[T7]`, `[CK]VM`, `[CDK]CK`, `D[CK]K`, `PRCK`, `[T7]W4?[T7]`, `WNK`, `W4NK`, `WHR`,
	`5H[T7]`, `CR4?P`, `D4?MN`, `455`, `4R5`, `4N4`, `53X`, `5X[35]`, `XXX`, `PRN`, `P3?N5`, `P55`, `5V?CK`, `J22`,
	`F4[69]`, `F[69][69T7]`, `N[69][69R34]`, `R3?[T7]4?R?D`, `R4P3`, `CHNK`,
	`KKK`, `N42`, `H[T7]R`, `88`, `666`, `HHH`, `N5D`, `F[T7]2`, `HRN`,
}, "|"))

// NewCode returns one of about 140 million lobby codes, from a cryptographic source.
func NewCode() string {
	for {
		if code := randomCode(); !offensive.MatchString(code) {
			return code
		}
	}
}

func randomCode() string {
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
